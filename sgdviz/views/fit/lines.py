"""Each run's current line or curve."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats, Weights
from sgdviz.drawing.frame import Frame, clip_segments
from sgdviz.drawing.shapes import draw_arrow, draw_marker, draw_segments, layer_width, segments_of
from sgdviz.drawing.theme import Theme
from sgdviz.views.fit.figures.scatter import Scatter, predicted

_POINTS_PER_RADIAN = 4
_FEWEST_POINTS, _MOST_POINTS = 40, 400
_SECONDS_FOR_A_CURVE = 7e-4


def paint_lines(
    painter: QPainter, theme: Theme, frame: Frame, scatter: Scatter, runs: list[tuple[int, Weights]]
) -> None:
    """`runs` holds each one's style and weights, from the lowest layer up."""
    for layer, (style, point) in enumerate(runs):
        segments, above = line_segments(frame, scatter, point)
        # A network's curve can bend sharply, which would open gaps between its segments.
        joint = None if scatter.problem.objective.network.hidden else 0
        draw_segments(painter, segments, theme.runs[style], layer_width(layer, len(runs)), joint)
        if not len(segments):
            tail = point_outside(painter, frame, theme.runs[style], layer, above)
            draw_marker(painter, theme, style, tail.x(), tail.y(), 8)


def line_segments(frame: Frame, scatter: Scatter, point: Weights) -> tuple[Floats, bool]:
    """The part of these weights' line that is in the plot, and whether the line begins above it."""
    box, x = frame.box.adjusted(0, 4, 0, -4), _samples(scatter, point)
    # Not clamped like `Frame.place`, which would change the slope of a line that ends far outside.
    with np.errstate(all="ignore"):
        down = np.nan_to_num(frame.down(predicted(scatter.problem, point, x))).clip(-1e15, 1e15)
    segments, _ = clip_segments(segments_of(np.column_stack([frame.across(x), down])), box)
    return segments, bool(down[0] < box.top())


def _samples(scatter: Scatter, point: Weights) -> Floats:
    """Enough values of x to follow the curve, which for two weights bends once for each unit of w·x."""
    low, high = scatter.x_range
    objective = scatter.problem.objective
    if objective.network.hidden:
        affordable = _SECONDS_FOR_A_CURVE / objective.record_seconds
        return np.linspace(low, high, int(min(max(affordable, 2 * _FEWEST_POINTS), _MOST_POINTS // 2)))
    if objective.model.quadratic:
        return np.array([low, high])
    bends = abs(scatter.problem.in_file_units(point)[0]) * (high - low)
    return np.linspace(low, high, int(min(max(_POINTS_PER_RADIAN * bends, _FEWEST_POINTS), _MOST_POINTS)))


def point_outside(painter: QPainter, frame: Frame, colour: str, layer: int, above: bool) -> QPointF:
    """A line that misses the plot leaves an arrow towards it at the edge. Returns the arrow's tail."""
    x = frame.box.right() - 14 - 28 * layer
    edge, inward = (frame.box.top(), 1) if above else (frame.box.bottom(), -1)
    tail = QPointF(x, edge + 30 * inward)
    draw_arrow(painter, tail, QPointF(x, edge + inward), colour, 2.5)
    return tail
