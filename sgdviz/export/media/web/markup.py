"""The page's HTML. Every text that goes into it passes through `_text`."""

import hashlib
import html
import json
import re
from base64 import b64encode

from sgdviz.drawing.theme import THEMES
from sgdviz.export.media.web.frames import Drawn, Film, Still
from sgdviz.export.media.web.outline import Part
from sgdviz.export.targets import PAGE_MARK
from sgdviz.files import resource
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS

_NOT_HTML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_COLOURS = ("page", "card", "rule", "axis", "text", "muted", "accent")


def page_opening(lesson: Lesson, theme: str) -> str:
    several = len(lesson.scenes) > 1
    title = _text(lesson.title or ("" if several else lesson.scenes[0].title) or "Gradient descent")
    colours = "".join(f"--{role}: {getattr(THEMES[theme], role)}; " for role in _COLOURS)
    # The browser is told to run our one script, and to fetch nothing.
    digest = _base64(hashlib.sha256(_resource("player.js").encode()).digest())
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    links = "".join(
        f'<li><a href="#scene-{number}" dir="auto">{_text(scene.title or f"Scene {number}")}</a></li>'
        for number, scene in enumerate(lesson.scenes, start=1)
    )
    contents = f'<nav aria-label="Scenes"><ol>{links}</ol></nav>' if several else ""
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
{PAGE_MARK}
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: {theme}; {colours}}}
{_resource("page.css")}</style>
</head>
<body>
<header><h1 dir="auto">{title}</h1>{contents}</header>
<main>
"""


def page_ending() -> str:
    return f"</main>\n<script>{_resource('player.js')}</script>\n</body>\n</html>\n"


def scene_opening(lesson: Lesson, number: int) -> str:
    section, title = f'<section id="scene-{number}">', lesson.scenes[number - 1].title
    if len(lesson.scenes) == 1 and not (lesson.title and title):
        return section
    return f'{section}<h2 dir="auto">{_text(f"{number}. {title}" if title else f"Scene {number}")}</h2>\n'


def scene_ending(parts: list[Part]) -> str:
    return "</details>" * sum(part.behind_click for part in parts) + "</section>\n"


def part_html(part: Part, drawn: Drawn | None, scene: Scene) -> str:
    """A part that is behind a click opens an element which `scene_ending` closes."""
    summary = "Show the answer" if scene.question else "Show the takeaway"
    pieces = [f'<details class="answer"><summary>{summary}</summary>'] if part.behind_click else []
    if part.text:
        kind = "takeaway" if part.text == scene.takeaway else "result" if part.concludes else "question"
        pieces.append(f'<p class="{kind}" dir="auto">{_text(part.text)}</p>')
    if drawn and part.shows:
        pieces.append(_figure(drawn, part.shows.scene))
    return "\n".join(pieces) + "\n"


def _figure(drawn: Drawn, scene: Scene) -> str:
    pictures = _pictures(drawn.first, scene)
    if not (drawn.film and drawn.last):
        return f"<figure>{pictures}</figure>"
    # Previews of attachments, as on an iPhone, run no scripts.
    end = f'<details class="end"><summary>Show the end of the race</summary>{_pictures(drawn.last, scene)}'
    return f"<figure>{pictures}{_controls(drawn.film, scene)}{end}</details></figure>"


def _pictures(still: Still, scene: Scene) -> str:
    view = f"{VIEWS[scene.side_view].title} view" if scene.side_view else ""
    alone = view and scene.enlarged
    beside = f" Below it, the {view}." if view and not alone else ""
    descriptions = view if alone else "Loss landscape", f"Scoreboard. {still.words}{beside}"
    images = "".join(
        f'<div><img width="{still.width}" height="{height}" alt="{_text(words)}" loading="lazy" '
        f'src="data:image/png;base64,{_base64(png)}"></div>'
        for png, height, words in zip(still.pngs, still.heights, descriptions, strict=True)
    )
    return f'<div class="cards{" tall" if beside else ""}">{images}</div>'


def _controls(film: Film, scene: Scene) -> str:
    data = {
        "colours": _base64(film.colours),
        "seconds": film.seconds,
        "words": film.words,
        "changes": _base64(film.changes),
    }
    written = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    name = _text(f"Timeline: {scene.title}" if scene.title else "Timeline")
    return (
        '<div class="controls" hidden><button type="button">Play</button>'
        f'<input type="range" min="0" max="{len(film.seconds) - 1}" value="0" autocomplete="off" '
        f'aria-label="{name}" aria-valuetext="{_text(film.words[0])}">'
        f'<span class="spoken" role="status"></span></div><script type="application/json">{written}</script>'
    )


def _text(text: str) -> str:
    return html.escape(_NOT_HTML.sub(" ", text))


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def _resource(name: str) -> str:
    return resource("handout", name).read_text(encoding="utf-8")
