"""The two columns of a user's table that a scene is trained on."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sgdviz.user_text import isolated

Floats = NDArray[np.float64]

# Leaves room to square a value and add up the squares of every row.
LARGEST_VALUE = 1e150
# With fewer rows, two values of y are more likely a small worked example than two classes.
FEWEST_LABELLED_ROWS = 10


class TableError(ValueError):
    """One line that names the file and the cause."""

    @classmethod
    def about(cls, name: str, cause: str) -> "TableError":
        return cls(" ".join((f"{name}: {cause}" if name else cause).splitlines()))


def quoted(text: str) -> str:
    """A user's text, cut short and made printable for a one-line message."""
    text = "".join(letter if letter.isprintable() else " " for letter in text.strip()[:41])
    return f'"{isolated(text[:40])}{"…" * (len(text) > 40)}"'


def about_dates(first_date: date) -> str:
    return f"x counts days from {first_date}."


def _name_or_number(name: str, number: int | None) -> str | int:
    """A column or sheet named 2 would be taken for the second one."""
    return number if number and name.strip().isdigit() else name


@dataclass(frozen=True, eq=False)
class Columns:
    """The values of x and y, with where they came from and how they were read."""

    x: Floats
    y: Floats
    x_name: str
    y_name: str
    skipped: int = 0
    classes: tuple[str, str] | None = None
    """The text labels that y's 0 and 1 stand for."""
    name: str = ""
    path: Path | None = None
    sheet: str | None = None
    x_number: int = 1
    y_number: int = 2
    first_date: date | None = None
    """Where x holds dates: the day that x = 0 stands for."""
    assumptions: tuple[str, ...] = ()
    """What the reader had to assume, in short sentences for the summary."""
    likely_missing: float | None = None
    """A number among the values that looks like a code for a missing one."""
    sheet_number: int | None = None
    encoding: str | None = None
    header: bool | None = None
    missing: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "x", self._checked(self.x, self.x_name))
        object.__setattr__(self, "y", self._checked(self.y, self.y_name))
        x, y = quoted(self.x_name), quoted(self.y_name)
        if len(self.x) != len(self.y):
            raise self._error(f"column {x} has {len(self.x):,} values but column {y} has {len(self.y):,}")
        if len(self.x) < 2:
            skipped = f" ({self.skipped:,} skipped)" if self.skipped else ""
            raise self._error(f"fewer than two rows have both {x} and {y}{skipped}")
        spread = np.ptp(self.x)
        if spread == 0:
            raise self._error(f"column {x} is constant ({self.x[0]:g} in every row); choose an x that varies")
        if spread < 1 / LARGEST_VALUE:
            raise self._error(f"column {x} varies too little to compute with; use a smaller unit")

    @cached_property
    def suggested_model(self) -> str:
        values = self._two_values()
        labelled = self.classes or values == (0, 1) or (values and len(self.y) >= FEWEST_LABELLED_ROWS)
        return "logistic" if labelled else "line"

    @property
    def reading_settings(self) -> dict[str, object]:
        """The settings of a scene that read these very columns from `path` again."""
        return {
            "x": _name_or_number(self.x_name, self.x_number),
            "y": _name_or_number(self.y_name, self.y_number),
            "sheet": self.sheet and _name_or_number(self.sheet, self.sheet_number),
            "encoding": self.encoding,
            "header": self.header,
            "missing": self.missing,
        }

    def labels(self) -> tuple[Floats, tuple[str, str]]:
        """y as 0 and 1, and the names of those two classes."""
        values = self._two_values()
        if values is None:
            raise self._error(
                f"the logistic model needs a y with exactly two values, "
                f"and column {quoted(self.y_name)} has {len(np.unique(self.y)):,}"
            )
        low, high = (repr(value).removesuffix(".0") for value in values)
        return (self.y == values[1]).astype(np.float64), self.classes or (low, high)

    def _two_values(self) -> tuple[float, float] | None:
        low, high = float(self.y.min()), float(self.y.max())
        return (low, high) if low < high and np.all((self.y == low) | (self.y == high)) else None

    def _checked(self, given: Floats, name: str) -> Floats:
        column = f"column {quoted(name)}"
        try:
            values = np.asarray(given, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            values = None
        if values is None or values.ndim != 1:
            raise self._error(f"{column} is not a list of numbers")
        size = np.maximum(values.max(initial=0), -values.min(initial=0))
        if not np.isfinite(size):
            raise self._error(f"{column} holds a value that is not a finite number")
        if size > LARGEST_VALUE:
            raise self._error(f"{column} holds a value of size {size:g}, too large to square; rescale it")
        return values

    def _error(self, cause: str) -> TableError:
        return TableError.about(self.name, cause)
