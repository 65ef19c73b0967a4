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


def paint_lines(
    painter: QPainter, theme: Theme, frame: Frame, scatter: Scatter, runs: list[tuple[int, Weights]]
) -> None:
    """`runs` holds each one's style and weights, from the lowest layer up."""
    box = frame.box.adjusted(0, 4, 0, -4)
    for layer, (style, point) in enumerate(runs):
        x = _samples(scatter, point)
        # Not clamped like `Frame.place`, which would change the slope of a line that ends far outside.
        with np.errstate(all="ignore"):
            down = np.nan_to_num(frame.down(predicted(scatter.problem, point, x))).clip(-1e15, 1e15)
        segments, _ = clip_segments(segments_of(np.column_stack([frame.across(x), down])), box)
        draw_segments(painter, segments, theme.runs[style], layer_width(layer, len(runs)), joint=0)
        if not len(segments):
            _point_outside(painter, theme, frame, style, layer, above=bool(down[0] < box.top()))


def _samples(scatter: Scatter, point: Weights) -> Floats:
    """Enough values of x to follow the curve, which bends once for each unit of w·x."""
    low, high = scatter.x_range
    if scatter.problem.objective.model.quadratic:
        return np.array([low, high])
    bends = abs(scatter.problem.in_file_units(point)[0]) * (high - low)
    return np.linspace(low, high, int(min(max(_POINTS_PER_RADIAN * bends, _FEWEST_POINTS), _MOST_POINTS)))


def _point_outside(
    painter: QPainter, theme: Theme, frame: Frame, style: int, layer: int, above: bool
) -> None:
    """A line that misses the plot leaves its marker at the edge, with an arrow towards it."""
    x = frame.box.right() - 14 - 28 * layer
    edge, inward = (frame.box.top(), 1) if above else (frame.box.bottom(), -1)
    draw_arrow(painter, QPointF(x, edge + 28 * inward), QPointF(x, edge + inward), theme.runs[style], 2.5)
    draw_marker(painter, theme, style, x, edge + 30 * inward, 8)
