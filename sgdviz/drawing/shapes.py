"""Markers, lines and arrows."""

import math
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from sgdviz.core.data import Floats
from sgdviz.drawing.sprites import draw_sprites, is_raster
from sgdviz.drawing.theme import Theme

_CORNERS = (
    ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    tuple((math.cos(turn * math.pi / 12), math.sin(turn * math.pi / 12)) for turn in range(24)),
    ((0, -1.3), (1.2, 0.85), (-1.2, 0.85)),
    ((0, 1.3), (1.2, -0.85), (-1.2, -0.85)),
    tuple(
        (reach * math.sin(turn * math.pi / 5), -reach * math.cos(turn * math.pi / 5))
        for turn, reach in enumerate((1.4, 0.65) * 5)
    ),
)
MARKER_REACH = 1.4
"""How far past its radius the most pointed marker goes."""


@lru_cache(maxsize=256)
def pen(colour: str, width: float, dashed: bool = False) -> QPen:
    """Shared, so not to be altered."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    cap = Qt.PenCapStyle.FlatCap if dashed else Qt.PenCapStyle.RoundCap
    return QPen(QColor(colour), width, style, cap, Qt.PenJoinStyle.RoundJoin)


@lru_cache(maxsize=64)
def _flat_pen(colour: str, width: float) -> QPen:
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


@lru_cache(maxsize=64)
def _outline(style: int, radius: float) -> QPolygonF:
    return QPolygonF([QPointF(radius * across, radius * down) for across, down in _CORNERS[style]])


def draw_marker(painter: QPainter, theme: Theme, style: int, x: float, y: float, radius: float = 9) -> None:
    """A run's own shape in its own colour, with a rim that parts it from whatever is below."""
    painter.setPen(pen(theme.card, min(1.6, radius / 4)))
    painter.setBrush(QColor(theme.runs[style]))
    painter.drawPolygon(_outline(style, radius).translated(x, y))


def draw_markers(painter: QPainter, theme: Theme, style: int, spots: Floats, radius: float) -> None:
    draw_sprites(painter, spots, MARKER_REACH * radius + 1, draw_marker, theme, style, 0, 0, radius)


def draw_plate(painter: QPainter, box: QRectF, colour: str | QColor, radius: float = 6) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def draw_outline(painter: QPainter, box: QRectF, outline: QPen) -> None:
    painter.setPen(outline)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def segments_of(points: Floats) -> Floats:
    """Rows of x0, y0, x1, y1 that join the points in turn."""
    return np.hstack([points[:-1], points[1:]])


def draw_segments(
    painter: QPainter, segments: Floats, colour: str, width: float, joint: float | None = None
) -> None:
    """Lines with a disc of diameter `joint` (by default their width) at each end point."""
    if not len(segments):
        return
    joint = width if joint is None else joint
    if is_raster(painter):
        # Qt strokes a round cap eight times slower than it draws a flat one and a dot.
        painter.setPen(_flat_pen(colour, width))
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        painter.drawLines(*lines.drawargs())
    else:
        painter.strokePath(_joined(segments), pen(colour, width))
    if joint > (0 if is_raster(painter) else width):
        draw_dots(painter, segments[:, 2:], colour, joint)


def _joined(segments: Floats) -> QPainterPath:
    path = QPainterPath()
    end = None
    for x0, y0, x1, y1 in segments.tolist():
        if (x0, y0) != end:
            path.moveTo(x0, y0)
        path.lineTo(x1, y1)
        end = x1, y1
    return path


def draw_dots(painter: QPainter, points: Floats, colour: str, diameter: float) -> None:
    draw_sprites(painter, points, diameter / 2, _draw_dot, colour, diameter)


def _draw_dot(painter: QPainter, colour: str, diameter: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(), diameter / 2, diameter / 2)


def polygon(points: Floats) -> QPolygonF:
    result: QPolygonF = pg.functions.create_qpolygonf(len(points))
    if len(points):
        pg.functions.ndarray_from_qpolygonf(result)[:] = points
    return result


def draw_arrow(
    painter: QPainter, tail: QPointF, tip: QPointF, colour: str, width: float, rim: str | None = None
) -> None:
    """A rim of that colour parts it from whatever is below."""
    shaft = QLineF(tail, tip)
    if shaft.length() < 1:
        return
    along = (tip - tail) * (min(3 * width + 4, shaft.length()) / shaft.length())
    across = QPointF(-along.y(), along.x()) * 0.45
    for ink, extra in [(rim, 3), (colour, 0)] if rim else [(colour, 0)]:
        painter.setPen(pen(ink, width + extra))
        painter.drawLine(tail, tip - along)
        painter.setPen(pen(ink, extra) if extra else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink))
        painter.drawPolygon(QPolygonF([tip, tip - along + across, tip - along - across]))


def layer_width(layer: int, layers: int) -> float:
    """Each line is thinner than the one below, so that paths which overlap all stay visible."""
    if layers == 1:
        return 4.0
    return 3.1 + (layers - 1 - layer) * (3.0 if layers <= 3 else 2.0) - (0.8 if 0 < layer < layers - 1 else 0)
