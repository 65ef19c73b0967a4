"""Opening and saving lessons."""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sgdviz.files import ForceNeededError, Target, decode, replacing, resource, same_file
from sgdviz.lessons.lesson import Lesson, LessonError, LessonSource, table_files
from sgdviz.lessons.lesson_reading import naming, parse_lesson
from sgdviz.lessons.saved_tables import TableChoice
from sgdviz.tables.columns import quoted

MOST_BYTES = 100_000_000
USUAL_LESSON = "batch-size"


class Saved(NamedTuple):
    """The outcome of a save."""

    lesson: Lesson
    """The same lesson, with the new file as its source."""
    notices: list[str]


def built_in_names() -> list[str]:
    """Those of the lesson files that come with sgdviz, the usual one first."""
    names = (path.stem for path in resource("lessons").glob("*.toml"))
    return sorted(names, key=lambda name: (name != USUAL_LESSON, name))


def built_in_lesson(name: str = USUAL_LESSON) -> Lesson:
    if name not in (names := built_in_names()):
        raise LessonError(f"there is no built-in lesson {quoted(name)}; choose from {', '.join(names)}")
    path = resource("lessons", f"{name}.toml")
    return parse_lesson(path.read_text(encoding="utf-8"), path.parent)


def read_lesson(path: Path) -> Lesson:
    with naming(path.name or str(path)):
        text = decode(content := _content(path))
        if text is None:
            raise LessonError("it is not text in UTF-8, UTF-16 or Windows-1252")
        return belonging_to(parse_lesson(text, path.resolve().parent), path, _checksum(content))


def write_lesson(
    lesson: Lesson, path: Path, tables: TableChoice = "carry new", overwrite: bool = False
) -> Saved:
    """Without `overwrite`, it replaces only the lesson's own file, and only if that is as it was read."""

    def objection(existing: Path) -> str | None:
        if not is_own_file(lesson, existing):
            return "already exists"
        return "has changed since it was read" if changed_on_disk(lesson) else None

    target = Target(path, table_files(lesson.scenes), None if overwrite else objection)
    try:
        with replacing(target) as draft:
            source, notices = write_draft(lesson, draft, path, tables)
    except ForceNeededError as error:
        raise LessonError(error.reason) from None
    except OSError as error:
        raise LessonError(
            f"{path.name} cannot be saved in {path.parent}: {error.strerror or error}"
        ) from None
    except ValueError as error:
        raise LessonError(str(error)) from None
    return Saved(Lesson(source.scenes, lesson.title, source), notices)


def write_draft(
    lesson: Lesson, draft: Path, path: Path, tables: TableChoice
) -> tuple[LessonSource, list[str]]:
    """Writes to `draft` the file that is to lie at `path`."""
    from sgdviz.lessons.lesson_writing import updated_source

    with naming(path.name):
        source, notices = updated_source(lesson, path.resolve().parent, tables)
        content = source.text.replace("\n", source.line_end).encode(errors="replace")
        _check_size(len(content), "; keep its large tables in files of their own")
    draft.write_bytes(content)
    return replace(source, path=path.absolute(), checksum=_checksum(content)), notices


def belonging_to(lesson: Lesson, path: Path | None, checksum: str) -> Lesson:
    """The lesson, marked as read from this file when the file had this checksum."""
    source = lesson.source or LessonSource("", (), ())
    return replace(lesson, source=replace(source, path=path and path.absolute(), checksum=checksum))


def is_own_file(lesson: Lesson, path: Path) -> bool:
    return bool(lesson.source and lesson.source.path and same_file(lesson.source.path, path))


def changed_on_disk(lesson: Lesson) -> bool:
    """Whether the lesson's file now holds something else than was last read or saved."""
    source = lesson.source
    if source is None or source.path is None or not source.path.exists():
        return False
    try:
        return _checksum(_content(source.path)) != source.checksum
    except LessonError:
        return True


def _checksum(content: bytes) -> str:
    return f"{len(content)}-{zlib.crc32(content):08x}"


def _content(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        # Reading a pipe or a device could hang for ever.
        if not path.is_file():
            raise LessonError("it is a folder" if path.is_dir() else "it is not an ordinary file")
        return path.read_bytes()
    except FileNotFoundError:
        raise LessonError(f"there is no such file in {path.absolute().parent}") from None
    except OSError as error:
        raise LessonError(f"it cannot be read: {error.strerror or error}") from None


def _check_size(size: int, advice: str = "") -> None:
    if size > MOST_BYTES:
        raise LessonError(f"it is larger than a lesson's limit of {MOST_BYTES // 10**6} MB{advice}")
