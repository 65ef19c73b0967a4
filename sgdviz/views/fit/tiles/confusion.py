"""How many records of each actual class are predicted to be of each class."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Ints
from sgdviz.drawing.axes import Tick
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_marker, draw_markers
from sgdviz.drawing.text import CENTRE, elided, steady_width, text_width, write
from sgdviz.drawing.theme import COUNTER_TEXT, TEXT, Theme, blend
from sgdviz.views.fit.figures.run_fits import RunFit
from sgdviz.views.fit.figures.shown_records import ShownRecords
from sgdviz.views.fit.tiles.picture import Picture, RunTile

_LONGEST_NAME = 120
_SHORTEST_NAME = 52
_MOST_NAMED = 4
_SMALLEST_COUNT = 12
_LEAST_FOR_TWO_LINES = 54
_PALEST = 0.1
_shade = lru_cache(maxsize=512)(blend)


class Confusion(Picture):
    draws_records = False

    def __init__(self, records: ShownRecords) -> None:
        super().__init__(records)
        self._classes = len(self.class_names)
        # Under many narrow columns, names would be cut down to their first letters.
        self._numbered = self._classes > _MOST_NAMED and max(map(len, self.class_names)) > 2
        self.x = self.y = Axis(0, self._classes)
        self.x_title, self.y_title = f"predicted {self.problem.y_name}", "actual"

    def x_ticks(self, frame: Frame) -> list[Tick]:
        cell, names = frame.box.width() / self._classes, self.class_names
        if self._numbered and max(map(text_width, names)) + 6 > cell:
            names = [str(number + 1) for number in range(self._classes)]
        every = math.ceil((min(max(map(text_width, names)), _SHORTEST_NAME) + 6) / cell)
        named = list(enumerate(names))[::every]
        return [Tick(number + 0.5, elided(name, every * cell - 6)) for number, name in named]

    def y_ticks(self, height: float) -> list[Tick]:
        names = [elided(name, _LONGEST_NAME) for name in self.class_names]
        if self._numbered:
            names = [f"{name} ({number + 1})" for number, name in enumerate(names)]
        named = list(enumerate(names))[:: math.ceil(TEXT * self._classes / height)]
        return [Tick(self._classes - number - 0.5, name) for number, name in named]

    def cell(self, box: QRectF, actual: int, predicted: int) -> QRectF:
        width, height = box.width() / self._classes, box.height() / self._classes
        return QRectF(box.left() + predicted * width, box.top() + actual * height, width, height)

    def paint(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit | None) -> None:
        if fit is None:
            return
        counts, box = fit.trained.confusion, tile.frame.box
        assert counts is not None
        first = self.cell(box, 0, 0)
        # The lower line of a large cell is kept for the batch.
        two_lines = min(first.width(), first.height()) >= _LEAST_FOR_TWO_LINES
        size = self._count_size(first, two_lines, counts)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        gap = min(first.width() / 30, 1.5)
        for actual, predicted in np.argwhere(counts).tolist():
            cell = self.cell(box, actual, predicted)
            hue = theme.accent if actual == predicted else theme.warning
            # Numbers need a pale ground. Without them, the shade alone has to tell.
            strength = _PALEST + (0.3 if size else 0.8) * math.sqrt(shares[actual, predicted])
            painter.fillRect(cell.adjusted(gap, gap, -gap, -gap), _shade(theme.card, hue, round(strength, 2)))
            if size:
                x, y = cell.center().x(), cell.center().y() - 0.14 * cell.height() * two_lines
                write(painter, f"{counts[actual, predicted]:,}", x, y, theme.text, CENTRE, size, True, True)
        batch = fit.trained if fit.full_batch else fit.batch_outcome
        if batch and batch.confusion is not None:
            if two_lines:
                self._count_batch(painter, theme, tile, batch.confusion, batch.exact)
            else:
                self._mark_batch(painter, theme, tile, batch.confusion, in_corner=size > 0)

    def _count_size(self, cell: QRectF, two_lines: bool, counts: Ints) -> int:
        """One that suits any count which the run could reach, or 0 if none could be read."""
        widest = steady_width(f"{counts.sum(axis=1).max():,}", TEXT, bold=True)
        tallest = cell.height() * (0.4 if two_lines else 0.7)
        size = int(min(TEXT * 0.94 * cell.width() / widest, tallest, COUNTER_TEXT))
        return size if size >= _SMALLEST_COUNT else 0

    def _count_batch(self, painter: QPainter, theme: Theme, tile: RunTile, counts: Ints, exact: bool) -> None:
        for actual, predicted in np.argwhere(counts).tolist():
            cell, text = self.cell(tile.frame.box, actual, predicted), f"{counts[actual, predicted]:,}"
            size = int(min(max(0.2 * cell.height(), 18), 30))
            radius, width = 0.3 * size, steady_width(text, size) + 4
            width *= exact and width + 2 * radius <= cell.width() - 6
            x, y = cell.center().x() - width / 2, cell.top() + 0.76 * cell.height()
            draw_marker(painter, theme, tile.style, x, y, radius)
            if width:
                write(painter, text, x + radius + 4, y, theme.text, size=size, steady=True)

    def _mark_batch(
        self, painter: QPainter, theme: Theme, tile: RunTile, counts: Ints, in_corner: bool
    ) -> None:
        cell = self.cell(tile.frame.box, 0, 0)
        sides = np.array([cell.width(), cell.height()])
        radius = round(max(min(sides) * (0.11 if in_corner else 0.2), 1.5), 1)
        within = sides - 1.3 * radius if in_corner else sides / 2
        spots = np.argwhere(counts)[:, ::-1] * sides + within + (cell.left(), cell.top())
        draw_markers(painter, theme, tile.style, spots, radius)
