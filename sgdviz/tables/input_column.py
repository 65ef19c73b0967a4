"""One column chosen as x: numbers, dates, or two labels. Beside others it may be left out."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from sgdviz.tables.cells import Flags
from sgdviz.tables.column_parser import TEXTS, Cells, ColumnParser
from sgdviz.tables.columns import Floats, quoted
from sgdviz.tables.date_parser import DateParser
from sgdviz.tables.progress import UnreadableTable

MOST_NAMES_LISTED = 5


class InputColumn:
    def __init__(self, name: str, number: int, parser: ColumnParser | DateParser, alone: bool) -> None:
        self.name, self.number, self.parser = name, number, parser
        self._alone = alone
        self.values: Floats = np.empty(0)
        """NaN where a cell cannot be used."""
        self.labels: tuple[str, ...] = ()
        self.left_out = ""
        """Why, if it is."""

    @property
    def dtype(self) -> str:
        return TEXTS if self.left_out else self.parser.dtype

    @property
    def holds_text(self) -> bool:
        return isinstance(self.parser, ColumnParser) and not self.parser.is_numeric

    def add(self, cells: Cells, lines: Sequence[int]) -> None:
        if not self.left_out:
            try:
                self.parser.add(cells, lines)
            except UnreadableTable:
                self._leave_out_as_text()

    def read_labels(self, wanted: Flags) -> None:
        assert isinstance(self.parser, ColumnParser)
        try:
            self.values, self.labels = self.parser.labels(wanted, most=2)
        except UnreadableTable:
            self._leave_out_as_text()

    def leave_out_if_constant(self, rows: Flags) -> None:
        """A lone x is refused later, with its value in the message."""
        if not (self._alone or self.left_out):
            values = self.values[rows & np.isfinite(self.values)]
            if not len(values) or values.min() == values.max():
                self.left_out = "constant" if len(values) else "empty"

    def count_days_from_first(self) -> date | None:
        """The first date, if it holds dates."""
        if not isinstance(self.parser, DateParser) or not len(self.values):
            return None
        first = date.fromordinal(min(max(int(self.values.min()), 1), date.max.toordinal()))
        self.values -= first.toordinal()
        return first

    def _leave_out_as_text(self) -> None:
        assert isinstance(self.parser, ColumnParser)
        if self._alone:
            raise self.parser.not_numbers() from None
        self.left_out = "text" if self.parser.has_text else "empty"


def some_names(columns: list[InputColumn]) -> str:
    more = len(columns) - MOST_NAMES_LISTED
    return ", ".join(quoted(each.name) for each in columns[:MOST_NAMES_LISTED]) + f" and {more} more" * (
        more > 0
    )


def about_left_out(columns: list[InputColumn]) -> str:
    """Such as `"name", "town" (text); "year" (constant)`."""
    reasons = dict.fromkeys(column.left_out for column in columns if column.left_out)
    return "; ".join(
        f"{some_names([each for each in columns if each.left_out == reason])} ({reason})"
        for reason in reasons
    )
