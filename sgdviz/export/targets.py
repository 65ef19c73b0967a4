"""Which existing files an export may replace."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from sgdviz.files import Target
from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.toml_text import comments


def export_target(path: Path, inputs: Iterable[Path], force: bool = False) -> Target:
    """A table, script or lesson is replaced only if it is an earlier export; a picture or film, always."""
    objections = {".csv": _foreign_table, ".py": _foreign_script, ".toml": _foreign_lesson}
    return Target(path, tuple(inputs), objections.get(path.suffix.lower()), force)


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(4096).removeprefix(codecs.BOM_UTF8)


def _foreign_table(path: Path) -> str | None:
    ours = _first_line(path).startswith(b"run,update,records_read")
    return None if ours else "is a table that sgdviz did not export"


def _foreign_script(path: Path) -> str | None:
    return None if b"exported from sgdviz" in _first_line(path) else "is a script that sgdviz did not export"


def _foreign_lesson(path: Path) -> str | None:
    try:
        lesson = read_lesson(path)
    except LessonError:
        return "is not a lesson that sgdviz exported"
    if len(lesson.scenes) > 1:
        return f"is a lesson of {len(lesson.scenes):,} scenes"
    if lesson.title or (lesson.source and comments(lesson.source.text)):
        return "is a lesson with a title or comments of its own"
    return None
