"""The marks on the landscape: the start, the best fit, the runs' heads, and their names."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.canvas import CachedLayer, Paint
from sgdviz.drawing.flags import FLAG_HEIGHT, draw_flag
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import (
    MARKER_REACH,
    draw_marker,
    draw_outline,
    draw_plate,
    draw_segments,
    pen,
    polygon,
)
from sgdviz.drawing.sprites import draw_sprites
from sgdviz.drawing.text import CENTRE, text_width, write
from sgdviz.drawing.theme import Theme, faded
from sgdviz.stage.landscape.labels import nearest_point

HIDDEN_OPACITY = 0.33
"""Of what lies behind a ridge."""
_START_RADIUS = 10


def around(spot: QPointF, reach: float) -> QRectF:
    return QRectF(spot.x() - reach, spot.y() - reach, 2 * reach, 2 * reach)


def _sprite_mark(spot: QPointF, reach: float, draw: Callable[..., None], *styles: Hashable) -> Mark:
    place = spot.x(), spot.y()
    return Mark(
        (draw, styles, place),
        around(spot, reach + 1),
        lambda painter: draw_sprites(painter, np.array([place]), reach, draw, *styles),
    )


def faint(mark: Mark) -> Mark:
    def paint(painter: QPainter) -> None:
        painter.setOpacity(HIDDEN_OPACITY)
        mark.paint(painter)
        painter.setOpacity(1)

    return Mark(("faint", mark.key), mark.box, paint)


def pinned_mark(theme: Theme, spot: QPointF) -> Mark:
    return _sprite_mark(spot, 14, _draw_pinned, theme)


def _draw_pinned(painter: QPainter, theme: Theme) -> None:
    painter.setPen(pen(theme.card, 3))
    painter.setBrush(QColor(theme.warning))
    painter.drawEllipse(QPointF(), 12, 12)


def start_mark(theme: Theme, spot: QPointF) -> Mark:
    return _sprite_mark(spot, _START_RADIUS + 2, _draw_start, theme)


def _draw_start(painter: QPainter, theme: Theme) -> None:
    painter.setPen(pen(theme.text, 3))
    painter.setBrush(QColor(theme.card))
    painter.drawEllipse(QPointF(), _START_RADIUS, _START_RADIUS)


def best_fit_mark(theme: Theme, spot: QPointF) -> Mark:
    return _sprite_mark(spot, 12, _draw_best_fit, theme)


def _draw_best_fit(painter: QPainter, theme: Theme) -> None:
    for colour, width in ((theme.card, 6), (theme.accent, 3)):
        painter.setPen(pen(colour, width))
        painter.drawLines([QLineF(-9, 0, 9, 0), QLineF(0, -9, 0, 9)])


def flag_mark(theme: Theme, style: int, spot: QPointF) -> Mark:
    return _sprite_mark(spot, FLAG_HEIGHT + 4, draw_flag, theme, style, 0, 0)


def head_mark(theme: Theme, style: int, spot: QPointF, radius: float) -> Mark:
    return _sprite_mark(spot, radius * MARKER_REACH + 1, draw_marker, theme, style, 0, 0, radius)


@lru_cache(maxsize=32)
def _layer_for(key: Hashable) -> CachedLayer:
    return CachedLayer()


def _kept(key: Hashable, box: QRectF, paint: Paint) -> Mark:
    """For a mark that stays put while others move past it and have it painted again."""
    return Mark(key, box, lambda painter: _layer_for(key).draw(painter, box, key, paint))


def line_mark(colour: str, segments: Floats, width: float) -> Mark:
    ends = segments.reshape(-1, 2)
    box = polygon(ends).boundingRect().adjusted(-width, -width, width, width)
    return Mark(
        (colour, segments.tobytes()), box, lambda painter: draw_segments(painter, segments, colour, width, 0)
    )


def outline_mark(theme: Theme, box: QRectF) -> Mark:
    return _kept(
        ("outline", theme, box.getRect()),
        box.adjusted(-2, -2, 2, 2),
        lambda painter: draw_outline(painter, box, pen(theme.muted, 1.5, dashed=True)),
    )


def label_width(text: str, bold: bool = False) -> float:
    return text_width(text, bold=bold) + 14


def label_mark(
    theme: Theme, text: str, colour: str, box: QRectF, bold: bool = False, opacity: float = 0.86
) -> Mark:
    def paint(painter: QPainter) -> None:
        draw_plate(painter, box, faded(theme.card, opacity))
        write(painter, text, box.center().x(), box.center().y(), colour, CENTRE, bold=bold)

    return _kept((text, colour, theme, opacity, box.getRect()), box, paint)


def leader_mark(colour: str, box: QRectF, anchor: QPointF) -> Mark:
    end = nearest_point(box, anchor)

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(colour, 1.3))
        painter.drawLine(anchor, end)

    return Mark((colour, anchor.toTuple(), end.toTuple()), around(anchor, 2) | around(end, 2), paint)
