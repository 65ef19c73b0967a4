"""From the text of a lesson file to a Lesson."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.lessons.columns import Columns, Floats, quoted
from sgdviz.lessons.kinds import Kind, Text, Whole
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.scene import SETTINGS, Scene

FORMAT = 1
MOST_SCENES = 1000
COLUMN_CHOICES = ("x", "y", "sheet")
"""The settings that pick columns out of a file. A carried table has no others to pick."""

_SETTINGS_BY_KEY = {setting.key: setting for setting in SETTINGS.values()}
_OTHER_NAMES = {"learning-rate": "lr", "eta": "lr", "batch": "batch-size", "updates": "steps"}
_UP_TO_VALUE = re.compile(r"^[\w \xa0-]*=[ \xa0]*", re.MULTILINE)
_ANY_TEXT = Text(1_000_000)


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
    if (found := _value(document, "format", Whole(1, 1000))) > FORMAT:
        raise LessonError(f"format {found} needs a newer sgdviz; this one reads format {FORMAT}")
    _check_keys(document, ("format", "title", "scene", "table"))
    tables, scenes = [], []
    for number, entry in _sections(document, "table"):
        with naming(f"table {number}"):
            tables.append(_columns(entry))
    for number, entry in _sections(document, "scene"):
        with naming(f"scene {number}"):
            scenes.append(_scene(entry, tables, folder))
    return Lesson(tuple(scenes), _value(document, "title", _ANY_TEXT, ""))


def _sections(document: dict[str, Any], name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    entries = document.get(name, [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise LessonError(f"each {name} must begin with the line [[{name}]]")
    if len(entries) > MOST_SCENES:
        raise LessonError(f"it has {len(entries):,} {name}s; the limit is {MOST_SCENES:,}")
    return enumerate(entries, 1)


def _check_keys(entry: dict[str, Any], known: Collection[str]) -> None:
    for key in entry:
        if key not in known:
            from difflib import get_close_matches

            word = key[:80].lower().replace("_", "-")
            nearest = get_close_matches(_OTHER_NAMES.get(word, word), known, n=1)
            if nearest:
                advice = f'; did you mean "{nearest[0]}"?'
            else:
                advice = "; settings go below a [[scene]] line" if key in _SETTINGS_BY_KEY else ""
            raise LessonError(f"unknown key {quoted(key)}{advice}")


def _value(entry: dict[str, Any], key: str, kind: Kind, default: object = None) -> Any:
    try:
        return kind.check(entry.get(key, default))
    except ValueError as error:
        raise LessonError(f"{key} {error}") from None


def _scene(entry: dict[str, Any], tables: list[Columns], folder: Path) -> Scene:
    _check_keys(entry, _SETTINGS_BY_KEY)
    settings = {_SETTINGS_BY_KEY[key].name: value for key, value in entry.items()}
    if "table" in settings:
        settings["table"] = _table(settings["table"], tables, folder)
    if not isinstance(settings.get("table"), Path):
        for key in COLUMN_CHOICES:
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


def _columns(entry: dict[str, Any]) -> Columns:
    _check_keys(entry, ("name", "x", "y", "classes", "skipped", "rows"))
    if not isinstance(entry.get("rows"), str):
        raise LessonError("rows must be text with an x and a y on each line")
    x, y = _rows(entry["rows"]).T.copy()
    match entry.get("classes"):
        case None:
            classes = None
        case [str(zero), str(one)] if np.isin(y, (0, 1)).all():
            classes = zero, one
        case _:
            raise LessonError("classes must be two names, for a y that holds only 0 and 1")
    return Columns(
        x,
        y,
        _value(entry, "x", _ANY_TEXT, "x"),
        _value(entry, "y", _ANY_TEXT, "y"),
        skipped=_value(entry, "skipped", Whole(0, 10**12), 0),
        classes=classes,
        name=_value(entry, "name", _ANY_TEXT, ""),
    )


def _rows(text: str) -> Floats:
    numbers: list[float] = []
    for line, row in enumerate(text.splitlines(), 1):
        if cells := row.split():
            with suppress(ValueError):
                x, y = cells
                numbers += float(x), float(y)
                continue
            raise LessonError(f"line {line:,} of rows must be two numbers, not {quoted(row)}")
    return np.array(numbers).reshape(-1, 2)
