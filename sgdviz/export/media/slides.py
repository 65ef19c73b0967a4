"""A lesson as a PDF, with a page for each thing that the class is shown."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QPainter

from sgdviz.export.lesson_races import LessonRaces, Picture, presses_by_scene
from sgdviz.export.media.offscreen import open_offscreen, start_qt_unseen
from sgdviz.export.media.pdf_text import with_copyable_text
from sgdviz.export.media.pictures import pdf_writer
from sgdviz.export.work import Work, between
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.presses import Press

_PAGE_SECONDS = 0.3


def write_slides(lesson: Lesson, draft: Path, size: tuple[int, int], theme: str) -> Work[list[str]]:
    pictures = [
        Picture(number, press, _PAGE_SECONDS)
        for number, presses in enumerate(presses_by_scene(lesson), start=1)
        for press in _worth_a_page(presses)
    ]
    races = LessonRaces()
    shares = yield from races.schedule(pictures)
    start_qt_unseen()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    document = pdf_writer(buffer, size, lesson.title)
    with QPainter(document) as painter:
        for picture, (low, high) in zip(pictures, shares, strict=True):
            race, ghost = yield from between(low, high, races.race_of(picture))
            with open_offscreen(race, ghost, size, theme, "stage") as offscreen:
                offscreen.present(picture.press, f"{picture.number} / {len(lesson.scenes)}")
                yield from between(high, high, offscreen.move_to(offscreen.rests_at))
                if picture is not pictures[0]:
                    document.newPage()
                offscreen.paint(painter)
            yield high
    draft.write_bytes(with_copyable_text(bytes(buffer.data().data())))
    return list(dict.fromkeys(races.notices))


def _worth_a_page(presses: list[Press]) -> list[Press]:
    """A race with no words of its own needs no page if the next press shows the same picture."""
    return [
        press
        for before, press, after in zip([None, *presses], presses, [*presses[1:], None], strict=False)
        if not (
            press.act in ("play", "step")
            and (before and before.text == press.text)
            and (after and after.act == "rest" and after.scene == press.scene)
        )
    ]
