"""Opening and saving lessons."""

from pathlib import Path

from sgdviz.files import decode, replacing, resource
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_reading import naming, parse_lesson

MOST_BYTES = 100_000_000


def built_in_lesson() -> Lesson:
    path = resource("lessons", "batch-size.toml")
    return parse_lesson(path.read_text(encoding="utf-8"), path.parent)


def read_lesson(path: Path) -> Lesson:
    with naming(path.name or str(path)):
        text = decode(_content(path))
        if text is None:
            raise LessonError("it is not text in UTF-8, UTF-16 or Windows-1252")
        return parse_lesson(text, path.resolve().parent)


def write_lesson(lesson: Lesson, path: Path) -> list[str]:
    """Returns what the user should be told: which tables the file does not carry."""
    from sgdviz.lessons.lesson_writing import lesson_text

    with naming(path.name or str(path)):
        try:
            text, notices = lesson_text(lesson, path.resolve().parent)
            content = text.encode(errors="replace")
            _check_size(len(content), "; keep its large tables in files of their own")
            with replacing(path) as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise LessonError(f"it cannot be saved in {path.parent}: {error.strerror or error}") from None
    return notices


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
