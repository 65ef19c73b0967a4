"""A table inside a lesson file: its `[[table]]` section, read and written."""

from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from sgdviz.core.data import MAX_CLASSES
from sgdviz.lessons.file_keys import ANY_TEXT, check_keys, checked_value
from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.setting_types import Whole
from sgdviz.tables.columns import Columns, Floats, about_dates, quoted


def section_of(columns: Columns) -> dict[str, Any]:
    """Its keys and their values, where None means that a key is left out."""
    # Rows in one string read as a table, and parse many times faster than TOML's arrays.
    cells = (map(repr, column.tolist()) for column in (*columns.inputs.T, columns.y))
    rows = "\n".join(map(" ".join, zip(*cells, strict=True))) + "\n"
    # Format 1 has one x and at most two classes. The key `inputs` marks a table that needs more.
    simple = len(columns.x_names) == 1 and len(columns.classes or ()) <= 2
    return {
        "name": columns.name or None,
        "x": columns.x_name if simple else None,
        "inputs": None if simple else columns.x_names,
        "y": columns.y_name,
        "classes": columns.classes,
        "skipped": columns.skipped or None,
        "first-date": columns.first_date,
        "meanings": None
        if columns.meanings in ((), _usual_meanings(columns.first_date))
        else columns.meanings,
        "rows": rows,
    }


def columns_of(entry: dict[str, Any]) -> Columns:
    check_keys(entry, ("name", "x", "inputs", "y", "classes", "skipped", "first-date", "meanings", "rows"))
    if not isinstance(entry.get("rows"), str):
        raise LessonError("rows must be text with an x and a y on each line")
    if "inputs" in entry and "x" in entry:
        raise LessonError("inputs takes the place of x, so give only one of them")
    names = _texts(entry, "inputs") or (checked_value(entry, "x", ANY_TEXT, "x"),)
    rows, classes = _rows(entry["rows"], len(names) + 1), _texts(entry, "classes")
    if classes and not (2 <= len(classes) <= MAX_CLASSES and np.isin(rows[:, -1], range(len(classes))).all()):
        raise LessonError(
            f"classes must be 2 to {MAX_CLASSES} names, for a y that holds only their numbers from 0"
        )
    first_date = entry.get("first-date")
    if first_date is not None and type(first_date) is not date:
        raise LessonError("first-date must be a date without quotes, such as 2024-01-31")
    meanings = _texts(entry, "meanings") or _usual_meanings(first_date)
    return Columns(
        rows[:, :-1].copy(),
        rows[:, -1].copy(),
        names,
        checked_value(entry, "y", ANY_TEXT, "y"),
        skipped=checked_value(entry, "skipped", Whole(0, 10**12), 0),
        classes=classes,
        name=checked_value(entry, "name", ANY_TEXT, ""),
        first_date=first_date,
        meanings=meanings,
        assumptions=meanings,
    )


def _usual_meanings(first_date: date | None) -> tuple[str, ...]:
    return (about_dates(first_date),) if first_date else ()


def _texts(entry: dict[str, Any], key: str) -> tuple[str, ...] | None:
    if (texts := entry.get(key)) is None:
        return None
    if not (isinstance(texts, list | tuple) and texts and all(isinstance(each, str) for each in texts)):
        raise LessonError(f'{key} must be a list of texts, such as ["a", "b"]')
    return tuple(texts)


def _rows(text: str, width: int) -> Floats:
    numbers: list[float] = []
    for line, row in enumerate(text.splitlines(), 1):
        if cells := row.split():
            with suppress(ValueError):
                if len(cells) == width:
                    numbers += map(float, cells)
                    continue
            count = "two" if width == 2 else width
            raise LessonError(f"line {line:,} of rows must be {count} numbers, not {quoted(row)}")
    return np.array(numbers).reshape(-1, width)
