"""The data as dots or a shading, and a batch as markers."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sgdviz.core.data import Floats, Ints
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.shapes import draw_dots, draw_markers, pen
from sgdviz.drawing.sprites import draw_sprites
from sgdviz.drawing.theme import Theme, blend
from sgdviz.views.fit.figures.scatter import Scatter

_CROWD = 200


def _magnification(frame: Frame) -> float:
    return min(max(math.sqrt(frame.box.width() * frame.box.height() / 175_000), 1), 1.7)


def paint_scatter(painter: QPainter, theme: Theme, frame: Frame, scatter: Scatter, style: int | None) -> None:
    """With a run's style, every record is in that run's batch."""
    n = scatter.problem.n
    diameter = round(float(np.interp(math.log10(n), (1.3, 3), (9, 3.4))) * _magnification(frame), 1)
    draw_rings(painter, frame.place(scatter.held_out), theme.accent, diameter + 2)
    if style is not None and n <= _CROWD:
        paint_batch(painter, theme, frame, style, scatter.dots)
        return
    colour = QColor(theme.axis if style is None else theme.runs[style])
    if scatter.counts is not None:
        (left, right), (low, high) = scatter.x_range, scatter.y_range
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        box = QRectF(frame.at((left, high)), frame.at((right, low)))
        painter.drawImage(box, _shading(scatter.counts, colour))
    if style is None and n > _CROWD:
        # A crowd is paler, so that the batch and the lines stand out against it.
        colour = blend(theme.card, theme.axis, 0.7)
    draw_dots(painter, frame.place(scatter.dots), colour.name(), diameter)


def _shading(counts: Ints, colour: QColor) -> QImage:
    rows, columns = counts.shape
    cells = np.empty((rows, columns, 4), dtype=np.uint8)
    cells[..., :3] = colour.red(), colour.green(), colour.blue()
    cells[..., 3] = np.where(counts, 135 + 100 * np.sqrt(counts / max(counts.max(), 1)), 0)[::-1]
    return QImage(cells.data, columns, rows, QImage.Format.Format_RGBA8888).copy()


def paint_batch(painter: QPainter, theme: Theme, frame: Frame, style: int, records: Floats) -> None:
    """The more records, the smaller their markers."""
    radius = float(np.interp(math.log10(len(records)), (0.7, 1.7, 3), (8.5, 5, 2.2))) * _magnification(frame)
    draw_markers(painter, theme, style, frame.place(records), round(radius, 1))


def draw_rings(painter: QPainter, spots: Floats, colour: str, diameter: float) -> None:
    """Held-out records are hollow wherever they are drawn."""
    draw_sprites(painter, spots, diameter / 2 + 1, _draw_ring, colour, diameter)


def _draw_ring(painter: QPainter, colour: str, diameter: float) -> None:
    painter.setPen(pen(colour, max(diameter / 6, 1.2)))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(QPointF(), diameter / 2, diameter / 2)
