"""Sensible first choices of x and y, judged from a table's names and first rows."""

import re
from typing import NamedTuple

from sgdviz.core.data import MAX_CLASSES
from sgdviz.tables.cells import is_missing

_IDENTIFIER = re.compile(
    r"(?i:|#|id|idx|index|no\.?|nr\.?|s\.? ?no\.?|row ?(names?|number)?|unnamed: 0|.*[ _.]id)|.*[a-z](Id|ID)"
)
_CALENDAR = re.compile(r"year|month|day|date")
_OUTCOME = re.compile(r"y|target|label|class|outcome|response")


class ColumnProfile(NamedTuple):
    """What a column's name and first cells say about its use as x or y."""

    name: str
    numeric: bool
    dates: bool
    two_labels: bool
    few_labels: bool
    constant: bool
    identifies: bool
    serial_numbers: bool
    counts_up: bool


def profile(name: str | None, cells: list[str], numeric: bool, dates: bool) -> ColumnProfile:
    """`name` is None in a table without a header."""
    cells = [cell.strip().casefold() for cell in cells]
    different = len([cell for cell in set(cells) if not is_missing(cell)])
    return ColumnProfile(
        (name or "").casefold(),
        numeric,
        dates,
        two_labels=different == 2 < len(cells) and not dates,
        few_labels=2 <= different <= min(MAX_CLASSES, len(cells) / 2) and not dates,
        constant=different < 2,
        identifies=name is not None and _IDENTIFIER.fullmatch(name) is not None,
        serial_numbers=name is None and _are_serial_numbers(cells),
        counts_up=any(all(cell == str(count) for count, cell in enumerate(cells, start)) for start in (0, 1)),
    )


def _are_serial_numbers(cells: list[str]) -> bool:
    """Long whole numbers that, unlike prices, are seldom round."""
    long = all(cell.isdigit() and len(cell) > 4 for cell in cells)
    return long and 2 * sum(cell.endswith("0") for cell in cells) < len(cells)


def default_columns(profiles: dict[int, ColumnProfile], x: int | None, y: int | None) -> tuple[int, int]:
    """Fills in whichever is None: the first column that suits x, and the last that suits y."""
    # 1, 2, 3 may be the hours of a worked example, so it is passed over only where others can stand in.
    usable = sum(column.numeric or column.two_labels for column in profiles.values())
    spare = usable > 2

    def as_x(index: int) -> tuple[bool, ...]:
        column = profiles[index]
        return (
            not (column.dates and usable < 2),
            not column.numeric,
            not column.dates,
            column.name != "x",
            spare and (column.identifies or (column.serial_numbers and index == 0)),
            column.constant,
            _OUTCOME.fullmatch(column.name) is not None,
            spare and column.counts_up,
            spare and column.two_labels,
        )

    if x is None:
        x = min((index for index in profiles if index != y), key=as_x)
    if y is None:
        y = default_y({index: column for index, column in profiles.items() if index != x}, any_labels=False)
    return x, y


def default_y(profiles: dict[int, ColumnProfile], any_labels: bool) -> int:
    """The last column that suits. Without `any_labels`, more than two labels come second to numbers."""

    def as_y(index: int) -> tuple[bool, ...]:
        column = profiles[index]
        return (
            not (column.numeric or column.two_labels or (any_labels and column.few_labels)),
            not (column.numeric or column.two_labels or column.few_labels),
            _OUTCOME.fullmatch(column.name) is None,
            column.identifies,
            column.constant,
            _CALENDAR.fullmatch(column.name) is not None,
            column.counts_up,
        )

    return min(reversed(profiles), key=as_y)
