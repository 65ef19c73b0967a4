"""The types of value that a setting can take, each with its range.

`check` accepts what TOML, the command line or a control hands over and returns the value to keep,
or raises ValueError with the end of a sentence that begins with the setting's name.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal, Protocol

import numpy as np

from sgdviz.tables.columns import Columns

ALL: Final = "all"
BatchSize = int | Literal["all"]


class SettingType(Protocol):
    def check(self, value: object) -> object: ...


def number_or_word(text: str) -> int | float | str:
    """Typed text as the number it spells, if it spells one. A comma groups thousands or else is decimal."""
    text = text.strip()
    grouped = re.fullmatch(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    digits = text.replace(",", "" if grouped else ".").replace("−", "-")
    for convert in (int, float):
        with suppress(ValueError):
            number: int | float = convert(digits)
            return number
    return text


def as_written(value: Any) -> Any:
    """A checked value as a lesson file holds it."""
    if isinstance(value, tuple):
        return tuple(each.as_written() if hasattr(each, "as_written") else each for each in value)
    return value


def _refusal(wanted: str, value: object) -> ValueError:
    shown = repr(value)
    return ValueError(f"must be {wanted}, not {shown if len(shown) <= 40 else shown[:40] + '…'}")


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def check(self, value: object) -> int:
        if isinstance(value, np.integer) or (isinstance(value, float) and value.is_integer()):
            value = int(value)
        if type(value) is not int or not self.low <= value <= self.high:
            raise _refusal(f"a whole number from {self.low:,} to {self.high:,}", value)
        return value


@dataclass(frozen=True)
class WholeOrAll:
    whole: Whole

    def check(self, value: object) -> BatchSize:
        if isinstance(value, str) and value.lower() == ALL:
            return ALL
        try:
            return self.whole.check(value)
        except ValueError:
            wanted = f"'all' or a whole number from {self.whole.low:,} to {self.whole.high:,}"
            raise _refusal(wanted, value) from None


@dataclass(frozen=True)
class Real:
    low: float
    high: float

    def check(self, value: object) -> float:
        value = value.item() if isinstance(value, np.generic) else value
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or not self.low <= value <= self.high
        ):
            raise _refusal(f"a number from {self.low:g} to {self.high:g}", value)
        return float(value)


@dataclass(frozen=True)
class Reals:
    """A fixed number of reals. With `rising`, they are pairs of a low and a high end."""

    parts: tuple[str, ...]
    each: Real
    rising: bool = False

    def check(self, value: object) -> tuple[float, ...]:
        value = np.asarray(value).tolist() if hasattr(value, "__array__") else value
        if not isinstance(value, list | tuple) or len(value) != len(self.parts):
            names = f" ({', '.join(self.parts)})" if self.parts[0] else ""
            raise _refusal(f"{len(self.parts)} numbers{names}", value)
        numbers = tuple(self.each.check(part) for part in value)
        ends = zip(numbers[::2], numbers[1::2], strict=True)
        if self.rising and any(high - low <= 1e-9 * max(abs(low), abs(high), 1e-20) for low, high in ends):
            raise _refusal("a low end followed by a higher one", value)
        return numbers


@dataclass(frozen=True)
class Choice:
    options: Collection[str]
    """It may gain entries later, as when a model or a view is added."""

    def check(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.options:
            raise _refusal(f"one of {', '.join(self.options)}", value)
        return value


@dataclass(frozen=True)
class Flag:
    def check(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise _refusal("true or false", value)
        return value


@dataclass(frozen=True)
class Text:
    longest: int

    def check(self, value: object) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise _refusal(f"text of at most {self.longest} characters", value)
        return value


@dataclass(frozen=True)
class NameOrNumber:
    def check(self, value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise _refusal("a name, or a number from 1", value)
        return str(value)


@dataclass(frozen=True)
class OneOrSeveral:
    """A single value stays as it is, and a list of two or more becomes a tuple."""

    each: SettingType
    most: int

    def check(self, value: object) -> object:
        if not isinstance(value, list | tuple):
            return self.each.check(value)
        if not 1 <= len(value) <= self.most:
            raise ValueError(f"takes 1 to {self.most:,} values, not {len(value):,}")
        values = tuple(map(self.each.check, value))
        return values if len(values) > 1 else values[0]


@dataclass(frozen=True)
class Wholes:
    """A list of whole numbers, which may be empty."""

    each: Whole
    most: int

    def check(self, value: object) -> tuple[int, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if len(values) > self.most:
            raise ValueError(f"takes at most {self.most} values, not {len(values):,}")
        return tuple(map(self.each.check, values))


@dataclass(frozen=True)
class TableSource:
    def check(self, value: object) -> Path | Columns:
        if not isinstance(value, Path | Columns):
            raise _refusal("a table", value)
        return value
