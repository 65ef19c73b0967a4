"""An opened table: its columns' names, a preview, and the choice of x and y."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sgdviz.tables.columns import TableError, quoted
from sgdviz.tables.date_parser import holds_dates
from sgdviz.tables.default_columns import ColumnProfile, default_columns, default_y, profile
from sgdviz.tables.layout import Layout, is_blank
from sgdviz.tables.progress import UnreadableTable
from sgdviz.tables.row_sources import DelimitedText, Row, Worksheet

PREVIEW_ROWS = 50
MOST_NAMES_LISTED = 40
MOST_COLUMNS_WEIGHED = 200


class Origin(NamedTuple):
    """Where a table comes from, and what the user said about reading it."""

    name: str
    path: Path | None = None
    encoding: str | None = None
    header: bool | None = None
    assumed_code_page: str | None = None


class Table:
    """A table whose layout is known, but whose records have not been read yet."""

    def __init__(
        self,
        origin: Origin,
        source: DelimitedText | Worksheet,
        layout: Layout,
        sample: list[Row],
        shown: list[Row],
        sheets: tuple[str, ...] = (),
        sheet: str | None = None,
    ) -> None:
        self.origin, self.name, self.sheets, self.sheet = origin, origin.name, sheets, sheet
        self.source, self.layout = source, layout
        self.sample = [row for row in self._body(sample) if len(row.cells) == layout.width]
        self.rows_above = [row for row in sample if row.line < layout.first_line]
        self.headers = _headers(layout)
        self.preview = tuple(
            tuple(row.cells[index].strip() if index < len(row.cells) else "" for index in layout.columns)
            for row in self._body(shown)[:PREVIEW_ROWS]
        )
        if len(self.headers) < 2:
            raise UnreadableTable("it has one column only; x and y need a column each")

    def choose(self, x: str | tuple[str, ...] | None, y: str | None) -> tuple[int | tuple[int, ...], int]:
        """The indices of the columns given by name or by number from 1. None leaves the choice open.

        Several x give a tuple, as does "all", which is every column but y unless one has that name.
        """
        headers = self.headers
        every = (
            isinstance(x, str) and _folded(x) == "all" and all("all" not in _spellings(h) for h in headers)
        )
        names = () if x is None or every else (x,) if isinstance(x, str) else x
        try:
            found = [find_named(name, headers, "column") for name in names]
            y_index = None if y is None else find_named(y, headers, "column")
            if every or isinstance(x, tuple):
                return self._choose_several(found, y_index)
        except UnreadableTable as refusal:
            raise TableError.about(self.name, str(refusal)) from None
        x_index = found[0] if found else None
        if x_index is None or y_index is None:
            x_index, y_index = default_columns(self._profiles, x_index, y_index)
        return x_index, y_index

    def _choose_several(self, x: list[int], y: int | None) -> tuple[tuple[int, ...], int]:
        """No x stands for all."""
        if y is None:
            others = {index: column for index, column in self._profiles.items() if index not in x}
            if not others:
                raise UnreadableTable("x leaves no column for y; name y as well")
            y = default_y(others, any_labels=True)
        return tuple(x or (index for index in range(len(self.headers)) if index != y)), y

    def holds_dates(self, index: int) -> bool:
        place = self.layout.columns[index]
        return place not in self.layout.numeric and holds_dates([row.cells[place] for row in self.sample])

    def _body(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.line >= self.layout.first_line and not is_blank(row.cells)]

    @cached_property
    def _profiles(self) -> dict[int, ColumnProfile]:
        layout, last = self.layout, len(self.headers) - 1
        return {
            index: profile(
                layout.names[place] if layout.names else None,
                [row.cells[place] for row in self.sample],
                place in layout.numeric,
                self.holds_dates(index),
            )
            for index, place in enumerate(layout.columns)
            if index < MOST_COLUMNS_WEIGHED or index == last
        }


def find_named(wanted: str, names: Sequence[str], what: str) -> int:
    """The index of a column or a sheet, given its number from 1 or its name."""
    if re.fullmatch(r"[0-9]{1,9}", wanted.strip()) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if wanted in names:
        return names.index(wanted)
    matches = [index for index, name in enumerate(names) if _folded(wanted) in _spellings(name)]
    if len(matches) == 1:
        return matches[0]
    listed = matches or range(len(names))
    there = ", ".join(f"{index + 1} {quoted(names[index])}" for index in listed[:MOST_NAMES_LISTED])
    there += f" and {len(listed) - MOST_NAMES_LISTED:,} more" * (len(listed) > MOST_NAMES_LISTED)
    if matches:
        count = "two" if len(matches) == 2 else len(matches)
        raise UnreadableTable(
            f"{count} {what}s have the name {quoted(wanted)}; choose by number from {there}"
        )
    raise UnreadableTable(f"there is no {what} {quoted(wanted)}; choose from {there}")


def _spellings(name: str) -> tuple[str, str]:
    return _folded(name), _folded(re.sub(r" \(column \d+\)$", "", name))


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").split()).casefold()


def _headers(layout: Layout) -> tuple[str, ...]:
    names = [layout.names[index] if layout.names else "" for index in layout.columns]
    uses = Counter(names)
    return tuple(
        f"column {number}" if not name else name if uses[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(names, 1)
    )
