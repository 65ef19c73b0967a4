"""The columns of a user's table that a scene is trained on."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sgdviz.core.data import MAX_CLASSES
from sgdviz.user_text import isolated

Floats = NDArray[np.float64]
ClassNames = tuple[str, ...]

MOST_INPUTS = 1000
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


def about_dates(first_date: date, column: str = "x") -> str:
    return f"{column} counts days from {first_date}."


def _name_or_number(name: str, number: int | None) -> str | int:
    """A column or sheet named 2 would be taken for the second one."""
    return number if number and name.strip().isdigit() else name


@dataclass(frozen=True, eq=False)
class Columns:
    """The values of x and y, with where they came from and how they were read."""

    inputs: Floats
    """A row for each record and a column for each x. A single x and its name may be given bare."""
    y: Floats
    x_names: tuple[str, ...]
    y_name: str
    skipped: int = 0
    classes: ClassNames | None = None
    """The text labels that y's 0, 1, … stand for."""
    name: str = ""
    path: Path | None = None
    sheet: str | None = None
    chosen_x: tuple[tuple[str, int], ...] = ()
    """The name and number of each column that was chosen as x, those left out included."""
    y_number: int = 2
    first_date: date | None = None
    """Where the first x holds dates: the day that 0 stands for."""
    meanings: tuple[str, ...] = ()
    """Those of the assumptions that say what the inputs' numbers stand for."""
    assumptions: tuple[str, ...] = ()
    """What the reader had to assume, in short sentences for the summary."""
    likely_missing: float | None = None
    """A number among the values that looks like a code for a missing one."""
    sheet_number: int | None = None
    encoding: str | None = None
    header: bool | None = None
    missing: float | None = None

    def __post_init__(self) -> None:
        names = (self.x_names,) if isinstance(self.x_names, str) else tuple(self.x_names)
        object.__setattr__(self, "x_names", names)
        if not 1 <= len(names) <= MOST_INPUTS:
            raise self._error(f"x takes 1 to {MOST_INPUTS:,} columns, not {len(names):,}")
        object.__setattr__(self, "inputs", self._checked(self.inputs, names))
        object.__setattr__(self, "y", self._checked(self.y, (self.y_name,))[:, 0])
        x, y = quoted(self.x_name), quoted(self.y_name)
        if len(self.x) != len(self.y):
            raise self._error(f"column {x} has {len(self.x):,} values but column {y} has {len(self.y):,}")
        if len(self.x) < 2:
            skipped = f" ({self.skipped:,} skipped)" if self.skipped else ""
            wanted = f"both {x}" if len(names) == 1 else f"all {len(names)} columns of x"
            raise self._error(f"fewer than two rows have {wanted} and {y}{skipped}")
        for name, first, spread in zip(names, self.inputs[0], np.ptp(self.inputs, axis=0), strict=True):
            column = f"column {quoted(name)}"
            if spread == 0:
                raise self._error(f"{column} is constant ({first:g} in every row); choose an x that varies")
            if spread < 1 / LARGEST_VALUE:
                raise self._error(f"{column} varies too little to compute with; use a smaller unit")

    @property
    def x(self) -> Floats:
        """The first input."""
        return self.inputs[:, 0]

    @property
    def x_name(self) -> str:
        return self.x_names[0]

    @cached_property
    def suggested_model(self) -> str:
        values = self._two_values()
        labelled = self.classes or values == (0, 1) or (values and len(self.y) >= FEWEST_LABELLED_ROWS)
        return "logistic" if labelled else "line"

    @property
    def reading_settings(self) -> dict[str, object]:
        """The settings of a scene that read these very columns from `path` again."""
        x = tuple(_name_or_number(*each) for each in self.chosen_x) or self.x_names
        return {
            "x": x if len(x) > 1 else x[0],
            "y": _name_or_number(self.y_name, self.y_number),
            "sheet": self.sheet and _name_or_number(self.sheet, self.sheet_number),
            "encoding": self.encoding,
            "header": self.header,
            "missing": self.missing,
        }

    def labels(self) -> tuple[Floats, ClassNames]:
        """y as 0, 1, … in sorted order, and the names of those classes."""
        if self.classes and len(self.classes) > 2:
            return self.y, self.classes
        values = self._two_values() or np.unique(self.y).tolist()
        if not 2 <= len(values) <= MAX_CLASSES:
            raise self._error(
                f"the logistic model needs a y with 2 to {MAX_CLASSES} different values, "
                f"and column {quoted(self.y_name)} has {len(values):,}"
            )
        names = self.classes or tuple(repr(value).removesuffix(".0") for value in values)
        return np.searchsorted(values, self.y).astype(np.float64), names

    def targets(self, classifies: bool) -> tuple[Floats, ClassNames | None]:
        """y and its classes' names, for a model that classifies or for one that does not."""
        if classifies:
            return self.labels()
        if self.classes and len(self.classes) > 2:
            raise self._error(
                f"column {quoted(self.y_name)} holds {len(self.classes)} labels, which are not amounts; "
                "use the logistic model"
            )
        return self.y, self.classes

    def same_as(self, other: "Columns") -> bool:
        """Whether both hold the same values under the same names, however they were read."""
        one, two = ((c.name, c.x_names, c.y_name, c.classes, c.first_date) for c in (self, other))
        return one == two and np.array_equal(self.inputs, other.inputs) and np.array_equal(self.y, other.y)

    def _two_values(self) -> tuple[float, float] | None:
        low, high = float(self.y.min()), float(self.y.max())
        return (low, high) if low < high and np.all((self.y == low) | (self.y == high)) else None

    def _checked(self, given: Floats, names: tuple[str, ...]) -> Floats:
        """With a column for each name."""
        try:
            values = np.asarray(given, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            values = np.empty(())
        if values.ndim == 1:
            values = values[:, None]
        if values.shape[1:] != (len(names),):
            if len(names) > 1:
                raise self._error(f"x must have {len(names)} numbers in each row, one for each of its names")
            raise self._error(f"column {quoted(names[0])} is not a list of numbers")
        sizes = np.maximum(values.max(axis=0, initial=0), -values.min(axis=0, initial=0))
        for name, size in zip(names, sizes, strict=True):
            column = f"column {quoted(name)}"
            if not np.isfinite(size):
                raise self._error(f"{column} holds a value that is not a finite number")
            if size > LARGEST_VALUE:
                raise self._error(f"{column} holds a value of size {size:g}, too large to square; rescale it")
        return values

    def _error(self, cause: str) -> TableError:
        return TableError.about(self.name, cause)
