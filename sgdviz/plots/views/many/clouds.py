"""The clouds of seeds and the target ring, on the landscape."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from sgdviz.core.data import Floats, Point
from sgdviz.plots.frame import Frame
from sgdviz.plots.marks import Mark
from sgdviz.plots.shapes import MARKER_REACH, draw_marker, is_raster, pen
from sgdviz.plots.theme import Theme

_RADIUS = 4.8
_REACH = _RADIUS * MARKER_REACH + 1
_OPACITY = 0.9
_CELL = 3
"""Of seeds within one square of this size, one is drawn: the rest would be hidden behind it."""
_RING_WIDTH = 3.5
_SMALL_RING = 220
"""Names keep out of a ring up to this wide, where they would hide the seeds that count."""


def cloud_marks(theme: Theme, frame: Frame, look: int, points: Floats) -> list[Mark]:
    spots, box = frame.place(points), frame.box
    x, y = spots.T
    spots = spots[(box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())]
    if not len(spots):
        return []
    cells = (spots // _CELL).astype(np.int64)
    spots = spots[np.sort(np.unique(cells[:, 0] << 20 | cells[:, 1], return_index=True)[1])]
    low, high = (spots.min(axis=0) - _REACH - 1).tolist(), (spots.max(axis=0) + _REACH + 1).tolist()

    def paint(painter: QPainter) -> None:
        painter.save()
        if is_raster(painter):
            _stamp(painter, theme, look, spots)
        else:
            painter.setOpacity(_OPACITY)
            for spot in spots.tolist():
                draw_marker(painter, theme, look, spot[0], spot[1], _RADIUS)
        painter.restore()

    return [Mark(("cloud", look, theme.name, spots.tobytes()), QRectF(QPointF(*low), QPointF(*high)), paint)]


def _stamp(painter: QPainter, theme: Theme, look: int, spots: Floats) -> None:
    """Copying one small image is many times faster than filling and stroking each marker."""
    pixel = painter.deviceTransform().m11()
    sprite = _sprite(theme, look, pixel)
    painter.scale(1 / pixel, 1 / pixel)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for x, y in np.rint(spots * pixel - sprite.width() / 2).astype(int).tolist():
        painter.drawImage(x, y, sprite)


@lru_cache(maxsize=12)
def _sprite(theme: Theme, look: int, pixel: float) -> QImage:
    side = math.ceil(2 * _REACH * pixel)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(_OPACITY)
        painter.translate(side / 2, side / 2)
        painter.scale(pixel, pixel)
        draw_marker(painter, theme, look, 0, 0, _RADIUS)
    return image


def ring_marks(theme: Theme, frame: Frame, centre: Point, ring: float) -> list[Mark]:
    """An ellipse where the axes have unequal scales."""
    w, b = centre
    box = QRectF(frame.at((w - ring, b + ring)), frame.at((w + ring, b - ring)))
    covered = box.adjusted(-_RING_WIDTH, -_RING_WIDTH, _RING_WIDTH, _RING_WIDTH) & frame.box
    if covered.isEmpty():
        return []

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(theme.accent, _RING_WIDTH))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box)

    return [Mark(("ring", box.getRect(), theme.name), covered, paint, box.width() < _SMALL_RING)]
