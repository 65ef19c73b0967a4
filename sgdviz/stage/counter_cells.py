"""Fits the runs' names, large numbers and small lines into the scoreboard. Nothing is ever cut short."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF

from sgdviz.drawing.text import text_width, wrapped
from sgdviz.drawing.theme import LARGE_TEXT, TEXT

RECORDS_WORDS = " records read"
LINE = 1.2
"""The height of a line, as a multiple of its type's size."""
_NUMBER_LINE = 1.08
_NUMBER_SIZES = (*range(114, 60, -6), *range(60, 27, -4))
_MOST_ENLARGED = 1.7
_SIDE = 14
_ABOVE = 4
_GAP = 18


@dataclass(frozen=True)
class Texts:
    """The widest that a run's texts become during the race."""

    name: str
    number: str
    words: str
    records: str
    """The count of records read, or nothing where that is the large number."""


@dataclass(frozen=True)
class Type:
    """The sizes of type, which all runs share."""

    number: int
    name: int
    small: int

    @classmethod
    def around(cls, number: int) -> "Type":
        name, small = round(0.42 * number), round(0.28 * number)
        return cls(number, min(max(name, LARGE_TEXT), 42), min(max(small, TEXT), 30))


@dataclass(frozen=True)
class Cell:
    """Where one run's parts go."""

    box: QRectF
    name: QRectF
    """The marker stands to its left."""
    number: QRectF
    words: QRectF
    records: QRectF
    """Of the count alone, which RECORDS_WORDS follow."""
    stacked: bool

    def records_for(self, width: float) -> QRectF:
        """For a count of this width, which lines up with the number over it or else with the name."""
        spare = self.records.width() - width
        return (
            self.records.adjusted(spare, 0, 0, 0) if self.stacked else self.records.adjusted(0, 0, -spare, 0)
        )


@dataclass(frozen=True)
class Arrangement:
    type: Type
    columns: int
    stacked: bool
    """The number stands under the name, not beside it."""
    width: float
    """Of a cell."""
    name_lines: int
    words_lines: int
    records_line: bool
    """The records read need a line of their own."""

    @property
    def height(self) -> float:
        """The least that a cell needs."""
        lines, number = self._lines_height, _NUMBER_LINE * self.type.number
        return 2 * _ABOVE + (lines + number if self.stacked else max(lines, number))

    @property
    def _lines_height(self) -> float:
        small_lines = self.words_lines + self.records_line
        return LINE * (self.name_lines * self.type.name + small_lines * self.type.small)

    def cells(self, runs: tuple[Texts, ...], area: QRectF) -> list[Cell]:
        height = area.height() / math.ceil(len(runs) / self.columns)
        corners = (divmod(index, self.columns) for index in range(len(runs)))
        boxes = (
            QRectF(area.left() + column * self.width, area.top() + row * height, self.width, height)
            for row, column in corners
        )
        return [
            self._cell(texts, box, in_one_row=1 < len(runs) == self.columns)
            for texts, box in zip(runs, boxes, strict=True)
        ]

    def _cell(self, texts: Texts, box: QRectF, in_one_row: bool) -> Cell:
        size = self.type
        left, right = box.left() + _SIDE + _marker_room(size), box.right() - _SIDE
        name_room, words_room = _rooms(texts, size, self.width, self.stacked, self.records_line)
        if in_one_row and not self.stacked:
            # At the far end of its cell, a number would seem to belong to the next run's name.
            used = text_width(texts.name, size.name, bold=True), text_width(texts.words, size.small)
            spare = max(name_room - max(*used, _records_width(texts, size)) - _GAP, 0)
            left, right = left + spare / 2, right - spare / 2
            name_room = words_room = name_room - spare
        number_height, line = _NUMBER_LINE * size.number, LINE * size.small
        spacing = min(max(box.height() - self.height, 0) / 5, 8) if self.stacked else 0
        height = self._lines_height + self.stacked * (number_height + 2 * spacing)
        name = QRectF(left, box.center().y() - height / 2, name_room, LINE * size.name * self.name_lines)
        if self.stacked:
            number = QRectF(
                box.left() + _SIDE, name.bottom() + spacing, self.width - 2 * _SIDE, number_height
            )
            words = QRectF(number.left(), number.bottom() + spacing, words_room, line * self.words_lines)
            if self.records_line or not texts.records:
                # Words with a line to themselves go with the name, lest they seem to be the next run's.
                words = QRectF(left, name.bottom(), words_room, words.height())
                number.moveTop(words.bottom() + spacing)
            records_left = right - _records_width(texts, size)
        else:
            width = _number_width(texts, size)
            number = QRectF(right - width, box.center().y() - number_height / 2, width, number_height)
            words = QRectF(left, name.bottom(), words_room, line * self.words_lines)
            records_left = left
        records_top = number.bottom() + spacing if self.stacked else words.bottom()
        records = QRectF(records_left, records_top, text_width(texts.records, size.small, steady=True), line)
        return Cell(box, name, number, words, records, self.stacked)


@lru_cache(maxsize=32)
def height_needed(runs: tuple[Texts, ...], width: float, columns: tuple[int, ...], number: int) -> float:
    """For numbers of this size, or of the largest below it that fits the width."""
    for size in _types():
        if size.number <= number and (found := list(_arrangements(runs, size, width, columns))):
            return min(each.height * math.ceil(len(runs) / each.columns) for each in found)
    return math.inf


@lru_cache(maxsize=32)
def largest_fitting(
    runs: tuple[Texts, ...], width: float, height: float, columns: tuple[int, ...]
) -> Arrangement:
    def fitting(size: Type) -> Iterator[Arrangement]:
        found = sorted(_arrangements(runs, size, width, columns), key=lambda each: each.words_lines > 1)
        return (each for each in found if each.height * math.ceil(len(runs) / each.columns) <= height + 2)

    for size in _types():
        if plain := next(fitting(size), None):
            # Where a long number has made the type small, the words may still use the room that is left.
            larger = (
                replace(Type.around(number), number=size.number)
                for number in _NUMBER_SIZES
                if plain.stacked and size.number < number <= _MOST_ENLARGED * size.number
            )
            roomy = (each for type_ in larger for each in fitting(type_))
            return next((each for each in roomy if each.stacked and each.words_lines == 1), plain)
    return Arrangement(size, 1, False, width, 1, 1, False)


def _types() -> Iterator[Type]:
    """From the largest down. Only the longest names and counts on a small stage get past the first line."""
    yield from map(Type.around, _NUMBER_SIZES)
    yield from (Type(size + 4, size, size) for size in range(TEXT, 5, -1))


def _arrangements(
    runs: tuple[Texts, ...], size: Type, width: float, columns: tuple[int, ...]
) -> Iterator[Arrangement]:
    """Those that fit the width, the plainest first."""
    has_records = any(texts.records for texts in runs)
    forms = [(True, False), (True, True), (False, True)] if has_records else [(True, False), (False, False)]
    for count in columns:
        for stacked, records_line in forms:
            lines = [_lines(texts, size, width / count, stacked, records_line) for texts in runs]
            if len(fitting := [each for each in lines if each]) == len(runs):
                names, words = zip(*fitting, strict=True)
                yield Arrangement(size, count, stacked, width / count, max(names), max(words), records_line)


def _lines(
    texts: Texts, size: Type, width: float, stacked: bool, records_line: bool
) -> tuple[int, int] | None:
    """How many lines the name and the words take. None if something would be cut short."""
    name_room, words_room = _rooms(texts, size, width, stacked, records_line)
    inner = width - 2 * _SIDE
    if _number_width(texts, size) > inner or _records_width(texts, size) > (inner if stacked else name_room):
        return None
    name = wrapped(texts.name, name_room, size.name, bold=True)
    words = wrapped(texts.words, words_room, size.small)
    whole = " ".join(name) == texts.name and " ".join(words) == texts.words
    # A name is broken over lines only to spare the type from shrinking further.
    if not whole or (len(name) > 1 and size.name > LARGE_TEXT):
        return None
    return len(name), len(words)


def _rooms(texts: Texts, size: Type, width: float, stacked: bool, records_line: bool) -> tuple[float, float]:
    """The widths left for the name and for the words."""
    inner = width - 2 * _SIDE
    if not stacked:
        room = inner - _marker_room(size) - _number_width(texts, size) - _GAP
        return room, room
    name_room = inner - _marker_room(size)
    if records_line or not texts.records:
        return name_room, name_room
    return name_room, inner - _records_width(texts, size) - _GAP


def _marker_room(size: Type) -> float:
    return 1.35 * size.name


def _number_width(texts: Texts, size: Type) -> float:
    return text_width(texts.number, size.number, bold=True, steady=True) + 4


def _records_width(texts: Texts, size: Type) -> float:
    if not texts.records:
        return 0
    return text_width(texts.records, size.small, steady=True) + text_width(RECORDS_WORDS, size.small)
