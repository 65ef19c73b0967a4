"""Reads a column of dates as days."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import filterfalse, islice
from math import nan

import numpy as np

from sgdviz.tables.cells import is_missing
from sgdviz.tables.column_parser import TEXTS, Cells, ExampleCell
from sgdviz.tables.columns import Floats, quoted
from sgdviz.tables.progress import UnreadableTable

Readings = tuple[float, float, float]
"""A cell's day number if the day comes first, if the month does, and if the year does; NaN if impossible."""

_NO_DATE = (nan, nan, nan)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: str(n) for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_DATE_AND_TIME = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+)?(?P<date>[^:]{3,30}?)"
    r"(?:[t, ]+(?P<hour>\d\d?)(?P<rest>:\d\d[\d:.]*) ?(?P<half>[ap]m)? ?(?:z|utc|gmt|(?P<zone>[-+][\d:]+))?)?"
)
_BETWEEN_PARTS = re.compile(r"(?:[-/., 年月日]|(?<=\d)(?:st|nd|rd|th)\b)+")
# As in POSIX, a year written 69 is 1969, and 68 is 2068.
_FIRST_SHORT_YEAR = 1969
# Ninety years, since a long table repeats its days and need not be in their order.
_DAYS_REMEMBERED = 32_768


def is_date(cell: str) -> bool:
    return not np.isnan(_readings(cell)[0]).all()


def holds_dates(cells: list[str]) -> bool:
    present = list(islice(filterfalse(is_missing, cells), 20))
    return 2 * sum(map(is_date, present)) > len(present)


class DateParser:
    """Keeps every reading of each date, until the whole column shows whether day or month comes first."""

    dtype = TEXTS

    def __init__(self, name: str) -> None:
        self._title = f"column {quoted(name)}"
        self._days = [np.empty((0, 3))]
        self._first_zone: float | None = None
        self._ambiguous: ExampleCell | None = None
        self._against: dict[int, ExampleCell] = {}
        """For each reading, the first date that rules it out."""

    def add(self, cells: Cells, lines: Sequence[int]) -> None:
        if not isinstance(cells, list) or not cells:
            return
        readings, zones = zip(*map(_readings, cells), strict=True)
        days = np.array(readings)
        dated = ~np.isnan(days).all(axis=1)
        if self._first_zone is None and dated.any():
            self._first_zone = zones[dated.argmax()]
        self._days.append(days - (np.array(zones) - (self._first_zone or 0))[:, None])
        for reading in range(3):
            for row in np.flatnonzero(dated & np.isnan(days[:, reading]))[:1]:
                self._against.setdefault(reading, ExampleCell(lines[row], cells[row]))
        for row in np.flatnonzero(np.fmax.reduce(days, axis=1) > np.fmin.reduce(days, axis=1))[:1]:
            self._ambiguous = self._ambiguous or ExampleCell(lines[row], cells[row])

    def days(self) -> Floats:
        """Day numbers as `date.toordinal` counts them, with NaN for a cell that is no date."""
        days = np.concatenate(self._days)
        possible = [days[:, reading] for reading in (0, 1) if reading not in self._against]
        # Most dates like 27/02/24 could start with the year. Only a shorter span of time speaks for that.
        if 2 not in self._against and all(_span(days[:, 2]) < _span(other) for other in possible):
            possible.append(days[:, 2])
        advice = "write the dates year first, as in 2024-01-31"
        if not possible:
            first, second = self._against[0], self._against[1]
            raise UnreadableTable(
                f"{self._title} mixes orders of day and month, in {first} and {second}; {advice}"
            )
        if not all(np.array_equal(possible[0], other, equal_nan=True) for other in possible[1:]):
            raise UnreadableTable(
                f"in {self._title}, nothing shows which part of the date {self._ambiguous} is the day "
                f"and which the month; {advice}"
            )
        return possible[0]


def _span(days: Floats) -> float:
    return float(np.fmax.reduce(days, initial=-np.inf) - np.fmin.reduce(days, initial=np.inf))


@lru_cache(maxsize=_DAYS_REMEMBERED)
def _readings(cell: str) -> tuple[Readings, float]:
    """Also returns how far the cell's time zone is ahead of UTC, in days."""
    parts = _DATE_AND_TIME.fullmatch(" ".join(cell.lower().split()))
    if parts is None:
        return _NO_DATE, 0
    day_first, month_first, year_first = days = _day_numbers(parts["date"])
    if parts["hour"] is None:
        return days, 0
    hour = int(parts["hour"]) % 12 + 12 * (parts["half"] == "pm") if parts["half"] else int(parts["hour"])
    try:
        clock = time.fromisoformat(f"{hour:02}{parts['rest']}{parts['zone'] or ''}")
    except ValueError:
        return _NO_DATE, 0
    share = (datetime.combine(date.min, clock, None) - datetime.min) / timedelta(1)
    zone = (clock.utcoffset() or timedelta()) / timedelta(1)
    return (day_first + share, month_first + share, year_first + share), zone


@lru_cache(maxsize=_DAYS_REMEMBERED)
def _day_numbers(text: str) -> Readings:
    parts = _BETWEEN_PARTS.sub(" ", text).split()
    named = [part in _MONTH_NUMBERS for part in parts]
    parts = [_MONTH_NUMBERS.get(part, part) for part in parts]
    match parts:
        case [year, month] | [year, month, _] if len(year) == 4:
            return (_day_number(year, month, [*parts, "1"][2]),) * 3
        case [month, year] if len(year) == 4:
            return (_day_number(year, month, "1"),) * 3
        case [first, second, last]:
            day_first, month_first = _day_number(last, second, first), _day_number(last, first, second)
            if any(named):
                return (month_first if named[0] else day_first,) * 3
            return day_first, month_first, _day_number(first, second, last) if len(last) == 2 else nan
    return _NO_DATE


def _day_number(year: str, month: str, day: str) -> float:
    with suppress(ValueError, OverflowError):
        if len(year) in (2, 4) and (year + month + day).isdigit():
            short = _FIRST_SHORT_YEAR + (int(year) - _FIRST_SHORT_YEAR) % 100
            return date(int(year) if len(year) == 4 else short, int(month), int(day)).toordinal()
    return nan
