"""The data as dots or a shading, and a batch as markers."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from sgdviz.core.data import Floats, Ints
from sgdviz.plots.frame import Frame
from sgdviz.plots.shapes import MARKER_REACH, draw_dots, draw_marker, is_raster
from sgdviz.plots.theme import Theme, blend
from sgdviz.race.figures.fit.scatter import Scatter

_CROWD = 200


def _magnification(frame: Frame) -> float:
    return min(max(math.sqrt(frame.box.width() * frame.box.height() / 175_000), 1), 1.7)


def paint_scatter(painter: QPainter, theme: Theme, frame: Frame, scatter: Scatter, look: int | None) -> None:
    """With a run's look, every record is in that run's batch."""
    n = scatter.problem.n
    if look is not None and n <= _CROWD:
        paint_batch(painter, theme, frame, look, scatter.dots)
        return
    colour = QColor(theme.axis if look is None else theme.runs[look])
    if scatter.counts is not None:
        (left, right), (low, high) = scatter.x_range, scatter.y_range
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        box = QRectF(frame.at((left, high)), frame.at((right, low)))
        painter.drawImage(box, _shading(scatter.counts, colour))
    if look is None and n > _CROWD:
        # A crowd is paler, so that the batch and the lines stand out against it.
        colour = blend(theme.card, theme.axis, 0.7)
    diameter = float(np.interp(math.log10(n), (1.3, 3), (9, 3.4))) * _magnification(frame)
    draw_dots(painter, frame.place(scatter.dots), colour, diameter)


def _shading(counts: Ints, colour: QColor) -> QImage:
    rows, columns = counts.shape
    cells = np.empty((rows, columns, 4), dtype=np.uint8)
    cells[..., :3] = colour.red(), colour.green(), colour.blue()
    cells[..., 3] = np.where(counts, 135 + 100 * np.sqrt(counts / max(counts.max(), 1)), 0)[::-1]
    return QImage(cells.data, columns, rows, QImage.Format.Format_RGBA8888).copy()


def paint_batch(painter: QPainter, theme: Theme, frame: Frame, look: int, records: Floats) -> None:
    """The more records, the smaller their markers."""
    radius = float(np.interp(math.log10(len(records)), (0.7, 1.7, 3), (8.5, 5, 2.2))) * _magnification(frame)
    spots = frame.place(records)
    if not is_raster(painter):
        for x, y in spots.tolist():
            draw_marker(painter, theme, look, x, y, radius)
        return
    # Stamping one image is many times faster than filling a polygon for each record.
    pixel = painter.deviceTransform().m11()
    stamp = _stamp(theme, look, round(radius, 1), pixel)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(spots))
    fields = fragments.ndarray()
    fields[:, :2] = np.rint(spots * pixel)
    fields[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1, 1, 0, 1
    painter.save()
    painter.scale(1 / pixel, 1 / pixel)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), QPixmap.fromImage(stamp))  # type: ignore[call-arg]
    painter.restore()


@lru_cache(maxsize=32)
def _stamp(theme: Theme, look: int, radius: float, pixel: float) -> QImage:
    half = math.ceil((radius * MARKER_REACH + 1) * pixel)
    image = QImage(2 * half, 2 * half, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(half, half)
        painter.scale(pixel, pixel)
        draw_marker(painter, theme, look, 0, 0, radius)
    return image
