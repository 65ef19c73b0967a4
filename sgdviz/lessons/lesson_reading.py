"""From the text of a lesson file to a Lesson."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sgdviz.lessons.carried_table import columns_of
from sgdviz.lessons.file_keys import ANY_TEXT, SETTINGS_BY_KEY, check_keys, checked_value
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.setting_types import Whole
from sgdviz.lessons.table_source import READING_SETTINGS
from sgdviz.tables.columns import Columns, quoted

FORMAT = 1
MOST_SCENES = 1000
_UP_TO_VALUE = re.compile(r"^[\w \xa0-]*=[ \xa0]*", re.MULTILINE)


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Turns any refusal in the block into one line that begins with the place."""
    try:
        yield
    except ValueError as error:
        raise LessonError(" ".join(f"{place}: {error}".splitlines())) from None


def parse_lesson(text: str, folder: Path) -> Lesson:
    """`folder` is where the paths of tables start from."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\xa0" in text:
        # Lines copied from a web page hold no-break spaces, which TOML refuses and nobody can see.
        text = _UP_TO_VALUE.sub(lambda start: start[0].replace("\xa0", " "), text)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise LessonError(f"it is not valid TOML: {str(error)[-160:]}") from None
    if "format" not in document:
        raise LessonError(f"format is missing: a lesson begins with the line format = {FORMAT}")
    if (found := checked_value(document, "format", Whole(1, 1000))) > FORMAT:
        raise LessonError(f"format {found} needs a newer sgdviz; this one reads format {FORMAT}")
    check_keys(document, ("format", "title", "scene", "table"))
    tables, scenes = [], []
    for number, entry in _sections(document, "table"):
        with naming(f"table {number}"):
            tables.append(columns_of(entry))
    for number, entry in _sections(document, "scene"):
        with naming(f"scene {number}"):
            scenes.append(_scene(entry, tables, folder))
    return Lesson(tuple(scenes), checked_value(document, "title", ANY_TEXT, ""))


def _sections(document: dict[str, Any], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    entries = document.get(name, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise LessonError(f"each {name} must begin with the line [[{name}]]")
    if len(entries) > MOST_SCENES:
        raise LessonError(f"it has {len(entries):,} {name}s; the limit is {MOST_SCENES:,}")
    return enumerate(entries, 1)


def _scene(entry: dict[str, Any], tables: list[Columns], folder: Path) -> Scene:
    check_keys(entry, SETTINGS_BY_KEY)
    settings = {SETTINGS_BY_KEY[key].name: value for key, value in entry.items()}
    if "table" in settings:
        settings["table"] = _table(settings["table"], tables, folder)
    if not isinstance(settings.get("table"), Path):
        for key in READING_SETTINGS:
            if key in settings:
                raise LessonError(f"{key} needs a table that is the path of a file")
    return Scene(**settings)


def _table(value: object, tables: list[Columns], folder: Path) -> Path | Columns:
    if isinstance(value, str) and value and "\0" not in value:
        # A lesson made on Windows must open anywhere.
        return Path(os.path.normpath(folder / value.replace("\\", "/")))
    if type(value) is int and 1 <= value <= len(tables):
        return tables[value - 1]
    raise LessonError(
        f"table must be a path in quotes or the number of a [[table]] (the file has {len(tables)}), "
        f"not {quoted(str(value))}"
    )
