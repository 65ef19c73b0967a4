"""The clouds of seeds and the target ring, on the landscape."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import MARKER_REACH, draw_markers, draw_segments, polygon
from sgdviz.drawing.theme import Theme

_RADIUS = 4.8
_REACH = _RADIUS * MARKER_REACH + 1
_CELL = 3
"""Of seeds within one square of this size, one is drawn: the rest would be hidden behind it."""
_RING_WIDTH = 3.5
_TURNS = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_SMALL_RING = 220
"""Names keep out of a ring up to this wide, where they would hide the seeds that count."""


def cloud_marks(theme: Theme, frame: Frame, style: int, points: Floats) -> list[Mark]:
    spots, box = frame.place(points), frame.box
    x, y = spots.T
    spots = spots[(box.left() <= x) & (x <= box.right()) & (box.top() <= y) & (y <= box.bottom())]
    if not len(spots):
        return []
    cells = (spots // _CELL).astype(np.int64)
    spots = spots[np.sort(np.unique(cells[:, 0] << 20 | cells[:, 1], return_index=True)[1])]
    low, high = (spots.min(axis=0) - _REACH - 1).tolist(), (spots.max(axis=0) + _REACH + 1).tolist()

    def paint(painter: QPainter) -> None:
        draw_markers(painter, theme, style, spots, _RADIUS)

    return [Mark(("cloud", style, theme.name, spots.tobytes()), QRectF(QPointF(*low), QPointF(*high)), paint)]


def ring_marks(theme: Theme, frame: Frame, centre: Point, across: float, up: float) -> list[Mark]:
    segments = frame.line(centre + _CIRCLE * (across, up))
    box = polygon(segments.reshape(-1, 2)).boundingRect()
    covered = box.adjusted(-_RING_WIDTH, -_RING_WIDTH, _RING_WIDTH, _RING_WIDTH) & frame.box
    if covered.isEmpty() or not len(segments):
        return []

    def paint(painter: QPainter) -> None:
        draw_segments(painter, segments, theme.accent, _RING_WIDTH)

    return [Mark(("ring", segments.tobytes(), theme.name), covered, paint, box.width() < _SMALL_RING)]
