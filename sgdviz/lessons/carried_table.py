"""A table inside a lesson file: its `[[table]]` section, read and written."""

from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from sgdviz.lessons.file_keys import ANY_TEXT, check_keys, checked_value
from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.setting_types import Whole
from sgdviz.tables.columns import Columns, Floats, about_dates, quoted


def section_of(columns: Columns) -> dict[str, Any]:
    """Its keys and their values, where None means that a key is left out."""
    # Rows in one string read as a table, and parse many times faster than TOML's arrays.
    rows = "".join(f"{x!r} {y!r}\n" for x, y in zip(columns.x.tolist(), columns.y.tolist(), strict=True))
    return {
        "name": columns.name or None,
        "x": columns.x_name,
        "y": columns.y_name,
        "classes": columns.classes,
        "skipped": columns.skipped or None,
        "first-date": columns.first_date,
        "rows": rows,
    }


def columns_of(entry: dict[str, Any]) -> Columns:
    check_keys(entry, ("name", "x", "y", "classes", "skipped", "first-date", "rows"))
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
    first_date = entry.get("first-date")
    if first_date is not None and type(first_date) is not date:
        raise LessonError("first-date must be a date without quotes, such as 2024-01-31")
    return Columns(
        x,
        y,
        checked_value(entry, "x", ANY_TEXT, "x"),
        checked_value(entry, "y", ANY_TEXT, "y"),
        skipped=checked_value(entry, "skipped", Whole(0, 10**12), 0),
        classes=classes,
        name=checked_value(entry, "name", ANY_TEXT, ""),
        first_date=first_date,
        assumptions=(about_dates(first_date),) if first_date else (),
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
