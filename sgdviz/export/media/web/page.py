"""Writes the page, a part at a time as it is drawn."""

from contextlib import closing
from pathlib import Path

from sgdviz.export.lesson_races import LessonRaces, Picture, presses_by_scene
from sgdviz.export.media.web import markup
from sgdviz.export.media.web.cards import OffscreenCards
from sgdviz.export.media.web.frames import Allowance, Drawn, draw_press
from sgdviz.export.media.web.outline import parts_of
from sgdviz.export.work import Work, between
from sgdviz.lessons.lesson import Lesson

_ALL_FILMS = Allowance(size=10_000_000, seconds=300)
_ONE_FILM = Allowance(size=1_500_000, seconds=20)
_FILM_SECONDS = 2.0
_STILL_SECONDS = 0.3
_MOST_NAMED = 6


def write_page(lesson: Lesson, draft: Path, theme: str) -> Work[list[str]]:
    outline = [parts_of(presses) for presses in presses_by_scene(lesson)]
    pictures = [
        Picture(number, part.shows, _FILM_SECONDS if part.shows.act in ("play", "step") else _STILL_SECONDS)
        for number, parts in enumerate(outline, start=1)
        for part in parts
        if part.shows
    ]
    films = sum(picture.drawing_seconds == _FILM_SECONDS for picture in pictures)
    room, seconds = _ALL_FILMS.size, min(_ONE_FILM.seconds, _ALL_FILMS.seconds / max(films, 1))
    races = LessonRaces()
    due = zip(pictures, (yield from races.schedule(pictures)), strict=True)
    thinned: dict[int, None] = {}
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write(markup.page_opening(lesson, theme))
        for number, (scene, parts) in enumerate(zip(lesson.scenes, outline, strict=True), start=1):
            file.write(markup.scene_opening(lesson, number))
            for part in parts:
                drawn = None
                if part.shows:
                    picture, (low, high) = next(due)
                    # Most films leave much of their share unused, so a busy one may take two shares.
                    allowance = Allowance(min(_ONE_FILM.size, max(2 * room / (films + 1), 1)), seconds)
                    drawn = yield from between(low, high, _draw(races, picture, theme, allowance))
                if drawn and (film := drawn.film):
                    room, films = room - len(film.changes), films - 1
                    if film.left_out > 2 * len(film.seconds):
                        thinned[number] = None
                file.write(markup.part_html(part, drawn, scene))
            file.write(markup.scene_ending(parts))
        file.write(markup.page_ending())
    notices = list(dict.fromkeys(races.notices))
    if thinned:
        scenes = f"scene{'s' * (len(thinned) > 1)} {', '.join(map(str, thinned))}"
        if len(thinned) > _MOST_NAMED:
            scenes = f"{len(thinned)} scenes"
        notices.append(f"To stay small and quick, the page leaves out most frames of {scenes}.")
    return notices


def _draw(races: LessonRaces, picture: Picture, theme: str, allowance: Allowance) -> Work[Drawn]:
    race, ghost = yield from between(0, 0.2, races.race_of(picture))
    with closing(OffscreenCards(race, ghost, theme)) as cards:
        return (yield from between(0.2, 1, draw_press(cards, picture.press, allowance)))
