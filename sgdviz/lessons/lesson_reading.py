"""From the text of a lesson file to a Lesson."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sgdviz.lessons.carried_table import columns_of
from sgdviz.lessons.file_keys import ANY_TEXT, SETTINGS_BY_KEY, advice_on_quotes, check_keys, checked_value
from sgdviz.lessons.further_presses import OWN_KEYS
from sgdviz.lessons.lesson import Lesson, LessonError, LessonSource
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.lessons.setting_types import Whole
from sgdviz.lessons.table_source import READING_SETTINGS
from sgdviz.lessons.toml_text import masked
from sgdviz.tables.columns import Columns, quoted

NEWEST_FORMAT = 2
MOST_SCENES = 1000
_UP_TO_VALUE = re.compile(r"^[\w \xa0-]*=[ \xa0]*", re.MULTILINE)
# tomllib's time and memory grow with the square of the number of a key's parts.
_LONG_DOTTED_KEY = re.compile(r"(?:\.[ \t]*+[\w-]++[ \t]*+){8}")


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Turns any refusal in the block into one line that begins with the place."""
    try:
        yield
    except ValueError as error:
        raise LessonError(" ".join(f"{place}: {error}".splitlines())) from None


def parse_lesson(text: str, folder: Path) -> Lesson:
    """`folder` is where the paths of tables start from."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\xa0" in text:
        # Lines copied from a web page hold no-break spaces, which TOML refuses and nobody can see.
        text = _UP_TO_VALUE.sub(lambda start: start[0].replace("\xa0", " "), text)
    document = _parsed(text)
    if "format" not in document:
        raise LessonError("format is missing: a lesson begins with the line format = 1")
    if (found := checked_value(document, "format", Whole(1, 1000))) > NEWEST_FORMAT:
        raise LessonError(f"format {found} needs a newer sgdviz; this one reads up to format {NEWEST_FORMAT}")
    check_keys(document, ("format", "title", "scene", "table"))
    tables, scenes = [], []
    for number, entry in _sections(document, "table"):
        with naming(f"table {number}"):
            tables.append(columns_of(entry))
    for number, entry in _sections(document, "scene"):
        with naming(f"scene {number}"):
            scenes.append(_scene(entry, tables, folder))
    source = LessonSource(text, tuple(scenes), tuple(tables), line_end)
    return Lesson(source.scenes, checked_value(document, "title", ANY_TEXT, ""), source)


def table_path(reference: str, folder: Path) -> Path:
    # A lesson made on Windows must open anywhere.
    return Path(os.path.normpath(folder / reference.replace("\\", "/")))


def _parsed(text: str) -> dict[str, Any]:
    def line_of(found: re.Match[str]) -> str:
        return "line {:,}".format(text.count("\n", 0, found.start()) + 1)

    syntax = masked(text)
    if found := _LONG_DOTTED_KEY.search(syntax):
        raise LessonError(f"{line_of(found)} has a key of more than 8 dotted parts, which no lesson has")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if found := re.search(r"^[ \t]*+(```|~~~)", syntax, re.MULTILINE):
            raise LessonError(
                f"{line_of(found)} begins with {found[1]}; remove the code fence around the lesson"
            ) from None
        raise LessonError(f"it is not valid TOML: {str(error)[-160:]}") from None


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
    if "ghosts" in settings:
        ghosts = settings["ghosts"]
        if not isinstance(ghosts, dict) or "ghosts" in ghosts:
            raise LessonError(
                "ghosts must be settings below a [scene.ghosts] line, without ghosts of their own"
            )
        with naming("ghosts"):
            settings["ghosts"] = _scene(ghosts, tables, folder)
    if "table" in settings:
        settings["table"] = _table(settings["table"], tables, folder)
    if not isinstance(settings.get("table"), Path):
        for key in READING_SETTINGS:
            if key in settings:
                raise LessonError(f"{key} needs a table that is the path of a file")
    for number, press in enumerate(entry["press"] if isinstance(entry.get("press"), list) else [], 1):
        with naming(f"press {number}"):
            check_keys(press if isinstance(press, dict) else {}, [*OWN_KEYS, *SETTINGS_BY_KEY])
    try:
        scene = Scene(**settings)
        presses_of(scene)
    except SettingError as error:
        advice = advice_on_quotes(entry.get(error.key), SETTINGS_BY_KEY[error.key].check)
        raise LessonError(f"{error}{advice}") from None
    return scene


def _table(value: object, tables: list[Columns], folder: Path) -> Path | Columns:
    if isinstance(value, str) and value and "\0" not in value:
        return table_path(value, folder)
    if type(value) is int and 1 <= value <= len(tables):
        return tables[value - 1]
    raise LessonError(
        f"table must be a path in quotes or the number of a [[table]] (the file has {len(tables)}), "
        f"not {quoted(str(value))}"
    )
