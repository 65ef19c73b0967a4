"""Turns one column's cells into numbers or labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sgdviz.tables.cells import (
    CURRENCIES,
    Flags,
    Notation,
    PackedCells,
    floats,
    is_missing,
    notation_of,
    shapes,
    values_of,
)
from sgdviz.tables.columns import Floats, quoted
from sgdviz.tables.progress import UnreadableTable

# Past this many different texts, a column of mostly text is refused without reading on.
MOST_TEXTS = 1000

TEXTS = "O"
Cells = list[str] | Floats

_DTYPES: dict[Notation | None, str] = {Notation("."): "f8", Notation(""): "i8"}
_DATE = re.compile(r"\d+[-/. ]\w+[-/. ]\d+|\d+:\d\d|\d{4}-\d\d$")


class ExampleCell(NamedTuple):
    """A cell to quote in a message."""

    line: int
    cell: str

    def __str__(self) -> str:
        return f"{quoted(self.cell)} on line {self.line:,}"


class ColumnParser:
    """Collects a column piece by piece, since a late cell can show what an earlier 1,234 means.

    Each cell is stored with its kind: the notation of its number, or else its text.
    """

    def __init__(self, name: str) -> None:
        self._title = f"column {quoted(name)}"
        self._codes: dict[Notation | str, int] = {}
        self._examples: dict[Notation | str, ExampleCell] = {}
        self._numbers: Counter[Notation] = Counter()
        self._texts = 0
        self._kinds = [np.empty(0, np.int32)]
        self._values = [np.empty(0)]
        self._round_marks: set[str] = set()
        self._has_hundreds = False

    @property
    def dtype(self) -> str:
        """What NumPy may convert further cells to, with no risk of misreading one."""
        return _DTYPES.get(self._usual_notation, TEXTS)

    def add(self, cells: Cells, lines: Sequence[int]) -> None:
        if isinstance(cells, list):
            self._add_texts(cells, lines)
        elif notation := self._usual_notation:
            self._values.append(cells)
            self._kinds.append(np.full(len(cells), self._count_ordinary(notation, cells), np.int32))

    def _add_texts(self, cells: list[str], lines: Sequence[int]) -> None:
        packed = PackedCells(cells)
        values, kinds = np.full(len(cells), np.nan), np.empty(len(cells), np.int32)
        rest = self._add_bare(packed, values, kinds)
        cell_shapes = shapes(packed.only(rest))
        notations: dict[Notation | None, int] = {}
        group_of = {
            shape: notations.setdefault(notation_of(shape), len(notations))
            for shape in dict.fromkeys(cell_shapes)
        }
        groups = np.full(len(cells), -1)
        groups[rest] = np.fromiter(map(group_of.__getitem__, cell_shapes), np.int32, len(cell_shapes))
        for notation, group in notations.items():
            rows = np.flatnonzero(groups == group)
            if notation is None:
                kinds[rows] = self._text_codes(rows.tolist(), cells, lines)
                continue
            values[rows] = values_of(packed.only(groups == group), notation)
            for kind, alike in self._split_by_evidence(notation, rows, np.abs(values[rows])):
                if len(alike):
                    kinds[alike] = self._code(kind, cells[alike[0]], lines[alike[0]])
                    self._numbers[kind] += len(alike)
        self._values.append(values)
        self._kinds.append(kinds)
        if len(self._codes) > MOST_TEXTS and not self.is_numeric:
            raise self.not_numbers()

    @property
    def is_numeric(self) -> bool:
        return self._numbers.total() >= max(self._texts, 1)

    @property
    def has_text(self) -> bool:
        return self._texts > 0

    @property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that some cell proves."""
        proven = {kind.decimal for kind in self._numbers if kind.decimal and not kind.ambiguous}
        return proven or ({"."} if self._looks_grouped(",") else set())

    def numbers(self, marks_nearby: set[str], delimiter: str) -> Floats:
        """The values, with NaN for a cell that is missing or unreadable."""
        if not self.is_numeric:
            raise self.not_numbers()
        factors = np.full(len(self._codes), np.nan)
        for kind in self._in_one_unit():
            thousands = kind.ambiguous and self._decimal_mark(kind, marks_nearby, delimiter) != kind.decimal
            factors[self._codes[kind]] = 1000 if thousands else 1
        values, factor = np.concatenate(self._values), factors[np.concatenate(self._kinds)]
        values *= factor
        np.rint(values, out=values, where=factor > 1)
        return values

    def labels(self, wanted: Flags, most: int) -> tuple[Floats, tuple[str, ...]]:
        """Text labels as 0, 1, … in sorted order, and NaN if missing. Only the wanted rows are looked at."""
        kinds = np.concatenate(self._kinds)
        present = np.bincount(kinds[wanted], minlength=len(self._codes))
        seen = [kind for kind, code in self._codes.items() if present[code]]
        texts = [kind for kind in seen if isinstance(kind, str)]
        spellings = _by_label(texts, str.casefold)
        if sum(not is_missing(label) for label in spellings) > 2:
            spellings = _by_label(texts, _loosely)
        found = [label for label in spellings if not is_missing(label)]
        if len(found) == 1:
            # Beside one other label, these are the second class and not a gap.
            found += [label for label in ("none", "-") if label in spellings]
        # A y of two texts can only be labels. Elsewhere, times or numbers among the texts speak against it.
        is_two_classes = len(found) <= 2 < most
        if not found or (not is_two_classes and (_DATE.match(found[0]) or len(texts) < len(seen))):
            raise self.not_numbers()
        if not 2 <= len(found) <= most:
            shown = ", ".join(str(self._examples[spellings[label][0]]) for label in found[:3])
            raise UnreadableTable(
                f"y needs numbers or 2 to {most} labels, and {self._title} has {len(found):,}: {shown}"
                + ", …" * (len(found) > 3)
            )
        values = np.full(len(self._codes), np.nan)
        for number, label in enumerate(sorted(found)):
            values[[self._codes[text] for text in spellings[label]]] = number
        return values[kinds], tuple(spellings[label][0].strip() for label in sorted(found))

    @property
    def _usual_notation(self) -> Notation | None:
        """The notation of the column's ordinary numbers, once a cell has shown it."""
        known = (kind for kind in map(Notation, (".", ",", "")) if kind in self._numbers)
        return next(known, None) if len(self.decimal_marks) < 2 else None

    def _add_bare(self, packed: PackedCells, values: Floats, kinds: NDArray[np.int32]) -> Flags:
        """Converts ordinary numbers without a look at their shapes. Returns which cells are left."""
        if notation := self._usual_notation:
            bare = packed.bare(notation.decimal)
            with suppress(ValueError):
                values[bare] = floats(packed.only(bare))
                kinds[bare] = self._count_ordinary(notation, values[bare])
                return ~bare
        return np.ones(len(values), np.bool_)

    def _count_ordinary(self, notation: Notation, values: Floats) -> int:
        self._numbers[notation] += len(values)
        self._note_hundreds(notation, np.abs(values))
        return self._codes[notation]

    def _code(self, kind: Notation | str, cell: str, line: int) -> int:
        if kind not in self._codes:
            self._codes[kind] = len(self._codes)
            self._examples[kind] = ExampleCell(line, cell)
        return self._codes[kind]

    def _text_codes(self, rows: list[int], cells: list[str], lines: Sequence[int]) -> list[int]:
        texts = [cells[row] for row in rows]
        first_rows = dict(zip(reversed(texts), reversed(rows), strict=True))
        for text, count in Counter(texts).items():
            self._code(text, text, lines[first_rows[text]])
            self._texts += 0 if is_missing(text) else count
        return list(map(self._codes.__getitem__, texts))

    def _split_by_evidence(
        self, notation: Notation, rows: NDArray[np.intp], sizes: Floats
    ) -> list[tuple[Notation, NDArray[np.intp]]]:
        """Separates the cells whose digits settle an ambiguous mark: 0,125 has no thousands."""
        if not notation.ambiguous:
            self._note_hundreds(notation, sizes)
            return [(notation, rows)]
        if np.any(np.rint(sizes * 1000) % 10 == 0):
            self._round_marks.add(notation.decimal)
        return [(notation, rows[sizes >= 1]), (notation._replace(ambiguous=False), rows[sizes < 1])]

    def _note_hundreds(self, notation: Notation, sizes: Floats) -> None:
        self._has_hundreds |= not (notation.decimal or notation.scientific) and bool(np.any(sizes >= 100))

    def _looks_grouped(self, mark: str) -> bool:
        """Whether the mark groups thousands: a column that has 950 would not write 1.2 as 1,200."""
        return self._has_hundreds and mark in self._round_marks

    def _decimal_mark(self, kind: Notation, marks_nearby: set[str], delimiter: str) -> str:
        proven = self.decimal_marks or marks_nearby
        if len(proven) == 1:
            return next(iter(proven))
        usual = "," if delimiter == ";" else "."
        alone = not any(other.ambiguous and other.decimal != kind.decimal for other in self._numbers)
        plain = alone and kind.decimal == usual and not self._looks_grouped(usual)
        if not self.decimal_marks and (delimiter == "," or plain):
            return usual
        example = self._examples[kind]
        digits = re.sub(r"[^\d.,]", "", example.cell).strip(".,")
        raise UnreadableTable(
            f"in {self._title}, {example} could have a decimal mark or a thousands mark; save the column "
            f"without thousands marks ({digits.replace(kind.decimal, '')}) or with four decimals ({digits}0)"
        )

    def _in_one_unit(self) -> list[Notation]:
        """The notations in the column's own unit; 12abc among plain numbers is unreadable."""
        units: Counter[str] = Counter()
        for kind, count in self._numbers.items():
            units[_unit(kind)] += count
        usual = units.most_common(1)[0][0]
        money = [unit for unit in units if unit and unit[-1] in CURRENCIES]
        clashing = [unit for unit in units if unit] if usual else money
        if len(clashing) > 1:
            first, second = (
                next(self._examples[kind] for kind in self._numbers if _unit(kind) == unit)
                for unit in clashing[:2]
            )
            raise UnreadableTable(
                f"{self._title} mixes units, as in {first} and {second}; write it in one unit"
            )
        # Accountants put the currency on some rows only.
        readable = {"", *money} if usual in ("", *money) else {usual}
        return [kind for kind in self._numbers if _unit(kind) in readable]

    def not_numbers(self) -> UnreadableTable:
        for kind, example in self._examples.items():
            if isinstance(kind, str) and not is_missing(kind):
                if _DATE.match(kind.strip()):
                    return UnreadableTable(
                        f"{self._title} holds dates or times, such as {example}; only x can hold dates, "
                        "written in full as in 2024-01-31 or 2024-01-31 14:30"
                    )
                return UnreadableTable(
                    f"{self._title} holds text, such as {example}; choose a column of numbers"
                )
        return UnreadableTable(f"{self._title} has no values")


def _by_label(texts: list[str], fold: Callable[[str], str]) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for text in texts:
        spellings.setdefault(fold(text.strip()), []).append(text)
    return spellings


def _loosely(text: str) -> str:
    """A full stop, or another way of storing the same letters, makes no new label."""
    label = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return label if is_missing(label) else label.removesuffix(".")


def _unit(notation: Notation) -> str:
    """1 year and 2 years share a unit; m and ms do not."""
    return notation.unit.removesuffix("s") if len(notation.unit) > 3 else notation.unit
