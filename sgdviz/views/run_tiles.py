"""One tile for each run, side by side: its name, a small picture, and a large figure under that."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.text import CENTRE, steady_width, text_width, write
from sgdviz.drawing.theme import TEXT
from sgdviz.race.names import FAMILIES, SINGLE_RECORD
from sgdviz.race.plan import Plan

_GAP = 16


@dataclass(frozen=True)
class Tile:
    box: QRectF

    @property
    def _figure_size(self) -> int:
        return round(max(min(0.16 * self.box.height(), 0.26 * self.box.width(), 112), TEXT + 4))

    @property
    def _name_size(self) -> int:
        return max(round(0.44 * self._figure_size), TEXT)

    @property
    def picture(self) -> QRectF:
        room = self.box.adjusted(_GAP / 2, 1.4 * self._name_size, -_GAP / 2, -1.25 * self._figure_size)
        width, height = max(room.width(), 1), max(min(room.height(), 1.3 * room.width()), 1)
        return QRectF(room.left(), room.center().y() - height / 2, width, height)

    @property
    def side(self) -> float:
        """Of the largest square in the picture."""
        return min(self.picture.width(), self.picture.height())

    def paint_words(
        self, painter: QPainter, name: str, figure: str, unit: str, colour: str, ink: str
    ) -> None:
        """The `unit` follows the figure in smaller type, in the colour `ink`. Long words shrink to fit."""
        picture, middle, room = self.picture, self.box.center().x(), self.box.width() - _GAP
        size = self._name_size
        fitted = min(size, math.floor(size * room / text_width(name, size, bold=True)))
        write(painter, name, middle, picture.top() - 0.75 * size, colour, CENTRE, fitted, bold=True)
        large, small, y = self._figure_size, size, picture.bottom() + 0.68 * self._figure_size
        share = min(room / (steady_width(figure, large, bold=True) + text_width(f" {unit}", small)), 1)
        large, small = math.floor(share * large), math.floor(share * small)
        figure_width = steady_width(figure, large, bold=True)
        left = middle - (figure_width + text_width(f" {unit}", small)) / 2
        write(painter, figure, left, y, colour, size=large, bold=True, steady=True)
        write(painter, f" {unit}", left + figure_width, y + 0.364 * (large - small), ink, size=small)


def tile_name(plan: Plan, name: str) -> str:
    """Among runs that are named by their batch size, SGD says its own."""
    by_size = any(run.name.startswith("Batch ") for run in plan.runs)
    return f"{name}, batch 1" if by_size and name == FAMILIES[SINGLE_RECORD] else name


def tiles(box: QRectF, count: int) -> list[Tile]:
    """In one row, unless two give much larger pictures."""

    def in_rows(rows: int) -> list[Tile]:
        columns = math.ceil(count / rows)
        width, height = box.width() / columns, box.height() / rows
        places = (divmod(index, columns) for index in range(count))
        return [
            Tile(QRectF(box.left() + column * width, box.top() + row * height, width, height))
            for row, column in places
        ]

    one, two = in_rows(1), in_rows(2)
    return two if two[0].side > 1.3 * one[0].side else one
