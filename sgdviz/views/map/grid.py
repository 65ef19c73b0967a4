"""The map's cells, ticks and legend."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.drawing.axes import BOTTOM_MARGIN, Tick, paint_axes
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_outline, pen
from sgdviz.drawing.text import RIGHT, elided, text_width, write
from sgdviz.drawing.theme import Theme, blend
from sgdviz.race.numbers import short, significant
from sgdviz.race.trials import seeds_used
from sgdviz.views.map.figures.final_costs import CostMap

BANDS = 8
_SIDE = 16
_LINE = 32
_DIVERGED, _BLANK = -1, -2


def band_colour(theme: Theme, band: int) -> QColor:
    """The lowest costs stand out most from the card, in either theme."""
    return blend(theme.accent, theme.card, 0.9 * band / (BANDS - 1))


@dataclass(frozen=True)
class Grid:
    """Cells of one size, with learning rates across and batch sizes up."""

    cells: CostMap
    area: QRectF
    box: QRectF

    @classmethod
    def filling(cls, area: QRectF, cells: CostMap) -> "Grid":
        left = _SIDE + 36 + text_width(f"{cells.sizes[-1]:,}")
        top = _LINE * (1 if area.height() < 240 else 2) + 12
        return cls(cells, area, area.adjusted(left, top, -_SIDE, -BOTTOM_MARGIN))

    @cached_property
    def frame(self) -> Frame:
        """Its coordinates are column and row, which are whole in the middle of a cell."""
        rows, columns = self.cells.costs.shape
        return Frame(self.box, Axis(-0.5, columns - 0.5), Axis(-0.5, rows - 0.5))

    def spot_of(self, batch_size: int, lr: float) -> QPointF:
        """Between the cells for a setting that lies between theirs, and in the outermost one beyond them."""
        row, column = (
            float(np.interp(math.log(value), np.log(values), np.arange(len(values))))
            for value, values in ((batch_size, self.cells.sizes), (lr, self.cells.lrs))
        )
        return self.frame.at((column, row))

    def setting_at(self, spot: QPointF) -> tuple[int, float] | None:
        sizes, lrs = self.cells.sizes, self.cells.lrs
        if self.box.height() <= 0 or not self.box.contains(spot):
            return None
        column, row = map(round, self.frame.data_at(spot))
        return sizes[min(row, len(sizes) - 1)], float(lrs[min(column, len(lrs) - 1)])

    def paint(self, painter: QPainter, theme: Theme, asking: bool, changed: bool) -> None:
        if self.box.top() > 2 * _LINE:
            text = caption(self.cells) + ", without the changes" * changed
            write(painter, elided(text, self.area.width() - 2 * _SIDE), _SIDE, 18, theme.muted)
        if not asking:
            self._paint_legend(painter, theme, self.box.top() - 24)
            self._paint_cells(painter, theme)
        draw_outline(painter, self.box, pen(theme.axis, 1))
        titles = "learning rate η", "batch size" if self.box.height() > 110 else "batch"
        area = self.area.adjusted(_SIDE - 4, 0, 0, 0)
        paint_axes(painter, theme, self.frame, area, *titles, self._rate_ticks(), self._size_ticks())

    def _paint_cells(self, painter: QPainter, theme: Theme) -> None:
        costs = self.cells.costs
        bands = self.cells.shading.bands(np.nan_to_num(costs), BANDS)
        bands[np.isinf(costs)], bands[np.isnan(costs)] = _DIVERGED, _BLANK
        colours = [band_colour(theme, band) for band in range(BANDS)]
        # Smoothed edges would leave hairlines between neighbouring cells.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        hatching = []
        width, height = self.box.width() / costs.shape[1], self.box.height() / costs.shape[0]
        for row, values in enumerate(bands.tolist(), start=1):
            first = 0
            for band, alike in groupby(values):
                count = len(list(alike))
                part = QRectF(
                    self.box.left() + first * width, self.box.bottom() - row * height, count * width, height
                )
                first += count
                if band == _DIVERGED:
                    hatching += _hatching(part, count)
                elif band != _BLANK:
                    painter.fillRect(part, colours[band])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(theme.warning, 1.6))
        painter.drawLines(hatching)

    def _paint_legend(self, painter: QPainter, theme: Theme, y: float) -> None:
        shading, x = self.cells.shading, float(_SIDE)
        least, most = significant(shading.cost(0), 4), significant(shading.cost(1), 3) + "+"
        write(painter, least, x, y, theme.text)
        x += text_width(least) + 10
        for band in range(BANDS):
            painter.fillRect(QRectF(x + 18 * band, y - 9, 17, 18), band_colour(theme, band))
        write(painter, most, x + 18 * BANDS + 9, y, theme.text)
        write(painter, "diverged", self.box.right(), y, theme.text, RIGHT)
        swatch = QRectF(self.box.right() - text_width("diverged") - 46, y - 9, 36, 18)
        painter.setPen(pen(theme.warning, 1.6))
        painter.drawLines(_hatching(swatch, 3))

    def _rate_ticks(self) -> list[Tick]:
        """At 1 and 3 times a power of ten, or only at 1 where the numbers are long."""
        lrs = self.cells.lrs.tolist()
        widest = max(text_width(short(lr)) for lr in lrs if f"{lr:e}".startswith("3.0"))
        leads = ("1.0", "3.0") if widest + 12 < self.box.width() / 8 else "1.0"
        return [Tick(column, short(lr)) for column, lr in enumerate(lrs) if f"{lr:e}".startswith(leads)]

    def _size_ticks(self) -> list[Tick]:
        sizes = self.cells.sizes
        every = next((step for step in (1, 2, 7) if step * self.box.height() / len(sizes) >= 21), 14)
        return [Tick(row, f"{sizes[row]:,}") for row in range(0, len(sizes), every)]


def caption(cells: CostMap) -> str:
    if not any(cells.seeds):
        return "Even one seed would take too long: shorten the race"
    text = f"Median final cost of {seeds_used(cells.seeds)}"
    return text + ("; blank rows take too long" if 0 in cells.seeds else "")


def _hatching(part: QRectF, cells: int) -> list[QLineF]:
    """One stroke across each of the cells that lie side by side in this part."""
    width, left = part.width() / cells, part.left()
    return [
        QLineF(left + at * width, part.bottom(), left + (at + 1) * width, part.top()) for at in range(cells)
    ]
