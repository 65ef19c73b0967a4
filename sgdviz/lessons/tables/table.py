"""An opened table: its columns' names, a preview, and the choice of x and y."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sgdviz.lessons.columns import TableError, quoted
from sgdviz.lessons.tables.cells import is_missing
from sgdviz.lessons.tables.layout import Layout, is_blank
from sgdviz.lessons.tables.sources import Row, Sheet, Text
from sgdviz.lessons.tables.steps import Refusal

PREVIEW_ROWS = 50
MOST_NAMES_LISTED = 40

_IDENTIFIER = re.compile(
    r"(?i:|#|id|idx|index|no\.?|nr\.?|s\.? ?no\.?|row ?(names?|number)?|unnamed: 0|.*[ _.]id)|.*[a-z](Id|ID)"
)
_CALENDAR = re.compile(r"year|month|day|date", re.IGNORECASE)
_OUTCOME = re.compile(r"y|target|label|class|outcome|response", re.IGNORECASE)


class Table:
    def __init__(
        self,
        name: str,
        path: Path | None,
        source: Text | Sheet,
        layout: Layout,
        sample: list[Row],
        shown: list[Row],
        sheets: tuple[str, ...] = (),
        sheet: str | None = None,
    ) -> None:
        self.name, self.path, self.sheets, self.sheet = name, path, sheets, sheet
        self.source, self.layout = source, layout
        self.sample = [row for row in self._body(sample) if len(row.cells) == layout.width]
        self.headers = _headers(layout)
        self.preview = tuple(
            tuple(row.cells[index].strip() if index < len(row.cells) else "" for index in layout.columns)
            for row in self._body(shown)[:PREVIEW_ROWS]
        )
        if len(self.headers) < 2:
            raise Refusal("it has one column only; x and y need a column each")

    def choose(self, x: str | None, y: str | None) -> tuple[int, int]:
        """The indices of the columns given by name or by number from 1. None leaves the choice open."""
        try:
            x_index = None if x is None else find_named(x, self.headers, "column")
            y_index = None if y is None else find_named(y, self.headers, "column")
        except Refusal as refusal:
            raise TableError.about(self.name, str(refusal)) from None
        indices = range(len(self.headers))
        if x_index is None:
            x_index = min((index for index in indices if index != y_index), key=self._rank_as_x)
        if y_index is None:
            y_index = min((index for index in reversed(indices) if index != x_index), key=self._rank_as_y)
        return x_index, y_index

    def _body(self, rows: list[Row]) -> list[Row]:
        return [row for row in rows if row.line >= self.layout.first_line and not is_blank(row.cells)]

    def _rank_as_x(self, index: int) -> tuple[bool, ...]:
        name, values = self.headers[index], self._values(index)
        return (
            not self._is_numeric(index),
            name.casefold() != "x",
            self._numbers_rows(index),
            len(set(values)) < 2,
            _OUTCOME.fullmatch(name) is not None,
            _counts_up(values) and self._numeric_count > 2,
            len(set(values)) < 3 <= len(values) // 3,
        )

    def _rank_as_y(self, index: int) -> tuple[bool, ...]:
        name, values = self.headers[index], self._values(index)
        different = len(set(values))
        return (
            not (self._is_numeric(index) or different == 2 < len(values)),
            _OUTCOME.fullmatch(name) is None,
            self._numbers_rows(index),
            different < 2,
            _CALENDAR.fullmatch(name) is not None,
            _counts_up(values) and self._numeric_count > 2,
        )

    @property
    def _numeric_count(self) -> int:
        return len(self.layout.numeric)

    def _is_numeric(self, index: int) -> bool:
        return self.layout.columns[index] in self.layout.numeric

    def _numbers_rows(self, index: int) -> bool:
        if not self.layout.names:
            return False
        name = self.layout.names[self.layout.columns[index]]
        return _IDENTIFIER.fullmatch(name) is not None

    def _values(self, index: int) -> list[str]:
        cells = [row.cells[self.layout.columns[index]].strip().casefold() for row in self.sample]
        gaps = set(filter(is_missing, set(cells)))
        return [cell for cell in cells if cell not in gaps]


def find_named(wanted: str, names: Sequence[str], what: str) -> int:
    """The index of a column or a sheet, given its number from 1 or its name."""
    if re.fullmatch(r"[0-9]{1,9}", wanted.strip()) and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if wanted in names:
        return names.index(wanted)
    matches = [index for index, name in enumerate(names) if _folded(name) == _folded(wanted)]
    if len(matches) == 1:
        return matches[0]
    listed = matches or range(len(names))
    there = ", ".join(f"{index + 1} {quoted(names[index])}" for index in listed[:MOST_NAMES_LISTED])
    there += f" and {len(listed) - MOST_NAMES_LISTED:,} more" * (len(listed) > MOST_NAMES_LISTED)
    raise Refusal(
        f"there is {'more than one' if matches else 'no'} {what} {quoted(wanted)}; choose from {there}"
    )


def _folded(name: str) -> str:
    return " ".join(name.split()).casefold()


def _counts_up(values: list[str]) -> bool:
    return any(values == [str(count + start) for count in range(len(values))] for start in (0, 1))


def _headers(layout: Layout) -> tuple[str, ...]:
    names = [layout.names[index] if layout.names else "" for index in layout.columns]
    uses = Counter(names)
    return tuple(
        f"column {number}" if not name else name if uses[name] == 1 else f"{name} (column {number})"
        for number, name in enumerate(names, 1)
    )
