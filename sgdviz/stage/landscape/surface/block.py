"""The block's near walls, and the axes along its edges."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.axes import ticks
from sgdviz.drawing.frame import Axis
from sgdviz.drawing.shapes import draw_segments, pen, polygon, segments_of
from sgdviz.drawing.text import CENTRE, RIGHT, elided, text_box, text_width, write
from sgdviz.drawing.theme import TEXT, Theme, blend
from sgdviz.stage.landscape.surface.frame import SurfaceFrame
from sgdviz.stage.landscape.surface.projection import BASE, CORNERS, Projection

_TICK = 7
_SHORTEST_AXIS = 60
_BETWEEN_COSTS = 44


def _near_edges(projection: Projection) -> Iterator[tuple[int, Floats, Floats]]:
    """Each side of the ground that faces the viewer: its number from the low edge in b, and its two ends."""
    for side in range(4):
        if math.cos(math.radians(projection.pose.turn - 90 * side)) > -1e-9:
            yield side, CORNERS[side], CORNERS[(side + 1) % 4]


def paint_walls(painter: QPainter, theme: Theme, projection: Projection, width: float) -> None:
    """Their tops are cuts through the valley, which show its shape better than any shading."""
    for side, first, last in _near_edges(projection):
        top = projection.spots(np.linspace(first, last, 96))
        wall = np.vstack([top, projection.spots(np.array([last, first]), BASE), top[:1]])
        rightward = math.sin(math.radians(90 * side - projection.pose.turn))
        # The lines around a wall cover its jagged edges.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(blend(theme.card, theme.axis, 0.17 + 0.1 * rightward))
        painter.drawPolygon(polygon(wall))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_segments(painter, segments_of(wall), theme.ring, width, joint=0)


class BlockAxes:
    """Ticks and titles for w and b along the foot of the block, and for the cost up its left corner."""

    def __init__(self, frame: SurfaceFrame, titles: tuple[str, str]) -> None:
        self._frame = frame
        self._lines: list[QLineF] = []
        self._numbers: list[tuple[str, QRectF]] = []
        self._titles: list[tuple[str, QPointF, float]] = []
        for side, first, last in _near_edges(frame.projection):
            ends = frame.projection.spots(np.array([first, last]), BASE).tolist()
            edge = QLineF(QPointF(*ends[0]), QPointF(*ends[1]))
            if edge.length() >= _SHORTEST_AXIS:
                self._add_edge(edge, (frame.x, frame.y)[side % 2], side >= 2, titles[side % 2])
        self._add_cost()

    @property
    def boxes(self) -> list[QRectF]:
        """For names to keep off."""
        titles = [text_box(text, spot.x(), spot.y(), CENTRE) for text, spot, _ in self._titles]
        return [*titles, *(box for _, box in self._numbers)]

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.setPen(pen(theme.axis, 1.3))
        painter.drawLines(self._lines)
        for text, box in self._numbers:
            write(painter, text, box.center().x(), box.center().y(), theme.muted, CENTRE)
        for text, spot, angle in self._titles:
            painter.save()
            painter.translate(spot)
            painter.rotate(angle)
            write(painter, text, 0, 0, theme.text, CENTRE)
            painter.restore()

    def _add_edge(self, edge: QLineF, axis: Axis, backwards: bool, title: str) -> None:
        outward = QPointF(-edge.dy(), edge.dx()) / edge.length()
        widest = 0.0
        for tick in ticks(axis, max(int(edge.length() / 85), 4)):
            share = axis.share(tick.value)
            foot = edge.pointAt(1 - share if backwards else share)
            reach = (abs(outward.x()) * text_width(tick.text) + abs(outward.y()) * TEXT) / 2
            middle = foot + outward * (_TICK + 3 + reach)
            if self._add_number(tick.text, text_box(tick.text, middle.x(), middle.y(), CENTRE)):
                self._lines.append(QLineF(foot, foot + outward * _TICK))
                widest = max(widest, 2 * reach)
        spot = edge.center() + outward * (_TICK + widest + TEXT)
        title = elided(title, max(edge.length(), 150))
        # A title whose lower end would be cut off slides up along its edge.
        lowest = spot.y() + (abs(outward.x()) * text_width(title) + TEXT) / 2
        if (beyond := lowest - self._frame.box.bottom()) > 0:
            slide = min(beyond / max(abs(edge.dy()), 1), 0.3)
            spot += (edge.p2() - edge.p1()) * math.copysign(slide, -edge.dy())
            spot.setY(spot.y() - max(beyond - slide * abs(edge.dy()), 0))
        spot.setX(min(max(spot.x(), self._frame.box.left() + 14), self._frame.box.right() - 14))
        angle = -90 if abs(edge.dx()) < 1e-6 else math.degrees(math.atan(edge.dy() / edge.dx()))
        self._titles.append((title, spot, angle))

    def _add_cost(self) -> None:
        projection = self._frame.projection
        feet = projection.spots(CORNERS, BASE)
        corner = int(np.argmin(feet[:, 0] - 1e-6 * feet[:, 1]))
        w, b = CORNERS[corner]
        x, foot = feet[corner].tolist()
        top = max(float(projection.screen(w, b, 1.0)[1]), self._frame.box.top() + 2.5 * TEXT)
        if foot - top < 2 * _SHORTEST_AXIS or abs(projection.pose.sign) < 0.5:
            return
        self._lines.append(QLineF(x, foot, x, top))
        self._titles.append(("cost", QPointF(x - _TICK - 4 - text_width("cost") / 2, top - TEXT / 2), 0))
        scale = projection.relief.scale
        costs = ticks(Axis(scale.low, scale.high), 5)
        if scale.knee:
            # Round costs that lie about evenly up the logarithmic height.
            costs = ticks(Axis(scale.low + scale.knee / 2, scale.high, log=scale.low + scale.knee / 2 > 0), 9)
        levels = projection.level(scale.height(np.array([tick.value for tick in costs])))
        last = math.inf
        for tick, y in zip(costs, projection.screen(w, b, levels)[1].tolist(), strict=True):
            spaced = abs(y - last) >= _BETWEEN_COSTS and y >= top + TEXT / 2
            if spaced and self._add_number(tick.text, text_box(tick.text, x - _TICK - 4, y, RIGHT)):
                self._lines.append(QLineF(x - _TICK, y, x, y))
                last = y

    def _add_number(self, text: str, box: QRectF) -> bool:
        wider = box.adjusted(-8, 0, 8, 0)
        fits = self._frame.box.contains(box) and not any(
            wider.intersects(other) for _, other in self._numbers
        )
        if fits:
            self._numbers.append((text, box))
        return fits
