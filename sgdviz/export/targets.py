"""Which existing files an export may replace."""

import codecs
import json
from collections.abc import Iterable
from pathlib import Path

from sgdviz.files import Target
from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.toml_text import comments

PAGE_MARK = '<meta name="generator" content="sgdviz">'
# As Qt writes a PDF's creator, near the start of the file.
_PDF_MARK = b"/Creator (" + codecs.BOM_UTF16_BE + "sgdviz".encode("utf-16-be") + b")"
_SCRIPT_MARK = "exported from sgdviz"


def export_target(
    path: Path, inputs: Iterable[Path], force: bool = False, whole_lesson: bool = False
) -> Target:
    """A picture or film is always replaced; anything else, only if it is an earlier export."""
    objections = {
        ".csv": _foreign_table,
        ".py": _foreign_script,
        ".ipynb": _foreign_notebook,
        ".toml": _foreign_lesson,
        ".html": _foreign_page,
        ".pdf": _foreign_slides if whole_lesson else None,
    }
    return Target(path, tuple(inputs), objections.get(path.suffix.lower()), force)


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(4096).removeprefix(codecs.BOM_UTF8)


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _foreign_page(path: Path) -> str | None:
    return None if PAGE_MARK.encode() in _opening(path) else "is a page that sgdviz did not export"


def _foreign_slides(path: Path) -> str | None:
    return None if _PDF_MARK in _opening(path) else "is a PDF that sgdviz did not export"


def _foreign_notebook(path: Path) -> str | None:
    if _SCRIPT_MARK.encode() not in _opening(path):
        return "is a notebook that sgdviz did not export"
    try:
        untouched = not any(cell.get("execution_count") for cell in json.loads(path.read_bytes())["cells"])
    except (ValueError, LookupError, TypeError, AttributeError):
        untouched = False
    return None if untouched else "is a notebook that has been worked in"


def _foreign_table(path: Path) -> str | None:
    ours = _first_line(path).startswith(b"run,update,records_read")
    return None if ours else "is a table that sgdviz did not export"


def _foreign_script(path: Path) -> str | None:
    return None if _SCRIPT_MARK.encode() in _first_line(path) else "is a script that sgdviz did not export"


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
