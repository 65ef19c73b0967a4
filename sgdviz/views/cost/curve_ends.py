"""The markers at the ends of the growing curves, and the names and costs beside them."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.shapes import draw_marker, pen
from sgdviz.drawing.text import elided, text_box, text_width, write
from sgdviz.drawing.theme import Theme
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import short
from sgdviz.race.plan import Plan
from sgdviz.views.cost.chart import Chart
from sgdviz.views.cost.figures import sample_size

_LINE = 26
_LEAD = 26
_WIDEST_NAME = 230
_BEST_LABEL_WIDTH = 160
_ROUNDING = 1e-13
# A name follows its curve's average over this distance, so that a jittering run does not shake it.
_CALMING = np.linspace(-60, 0, 24)


@dataclass(frozen=True)
class Head:
    style: int
    x: float
    y: float
    level: float
    """The height at which its name would like to stand."""
    name: str
    value: str


def gutter_for(plan: Plan) -> float:
    """Room right of the frame for the names at the end of the race."""
    widest = max(text_width(run.name, bold=True) for run in plan.runs)
    return _LEAD + min(max(widest, 110), _WIDEST_NAME) + 6


def heads_at(chart: Chart, moment: Moment, position: float, playhead: float, current: bool) -> list[Head]:
    """`playhead` is the position in design units. `current` says that the chart is of this very race."""
    heads, box = [], chart.frame.box
    for index, corners in chart.lines.items():
        run, curve = chart.plan.runs[index], chart.curves[index]
        latest = int(curve.positions.searchsorted(position * (1 + 1e-12), side="right")) - 1
        cost, state, known = float(curve.lasts[latest]), "", False
        if current:
            standing = moment.standings[index]
            state, known = standing.state, position <= curve.reach
            if chart.plan.problem.objective.cost_is_cheap:
                cost, known = standing.cost(), True
        x, y = min(playhead, float(corners[-1, 0])), float(chart.heights(np.array(cost)))
        if y < box.top():
            x, y = _exit(corners, x, box.top()), box.top()
        level = float(np.interp(x + _CALMING, *corners.T).mean()) if moment.playing else y
        text = _value_text(chart, cost, moment, index, latest) if known and not moment.playing else ""
        heads.append(Head(run.style, x, y, level, run.name, state or text))
    return heads


def _exit(corners: Floats, x: float, top: float) -> float:
    """How far across the curve last left the plot by the top, before x."""
    inside = np.flatnonzero((corners[:-1, 0] <= x) & (corners[:-1, 1] >= top))
    if not len(inside):
        return x
    (x_in, y_in), (x_out, y_out) = corners[inside[-1] : inside[-1] + 2].tolist()
    return x if y_out >= top else min(x, float(np.interp(top, (y_out, y_in), (x_out, x_in))))


def _value_text(chart: Chart, cost: float, moment: Moment, index: int, latest: int) -> str:
    plan, standing = chart.plan, moment.standings[index]
    measured_here = chart.curves[index].positions[latest] == plan.clock.position_after(
        standing.run.segments, standing.update
    )
    exact = plan.problem.objective.cost_is_cheap or (measured_here and sample_size(plan.problem) is None)
    value = cost - (chart.baseline or 0)
    if chart.baseline is not None and value <= _ROUNDING * abs(cost):
        return "≈ 0"
    text = plan.problem.figure(value, 4) if chart.baseline is None or value >= 1e6 else short(value, 3)
    return text if exact else f"≈ {text}"


def head_room(chart: Chart, heads: list[Head], playhead: float) -> QRectF:
    """All that `paint_heads` may cover."""
    left = min((head.x for head in heads), default=playhead) - 24
    width = playhead + chart.area.right() - chart.frame.box.right() - left
    return QRectF(left, 0, width, chart.area.height())


def paint_heads(
    painter: QPainter, theme: Theme, chart: Chart, heads: list[Head], playhead: float, named: bool
) -> None:
    if named:
        _paint_names(painter, theme, chart, heads, playhead)
    for layer, head in enumerate(heads):
        radius = 7.5 + (len(heads) - 1 - layer) * min(2.0, 6 / len(heads))
        draw_marker(painter, theme, head.style, head.x, head.y, radius)


def _paint_names(painter: QPainter, theme: Theme, chart: Chart, heads: list[Head], playhead: float) -> None:
    """Names ride ahead of the playhead, where no curve is drawn yet."""
    box = chart.frame.box
    top, bottom = box.top() - 12, box.bottom() + 6
    if chart.best_level is not None and playhead < box.left() + _BEST_LABEL_WIDTH:
        bottom = chart.best_level + 2
    lines = min(int((bottom - top) / (_LINE * max(len(heads), 1))), 2 if any(h.value for h in heads) else 1)
    if not lines:
        return
    pitch = min(_LINE * lines + 4, (bottom - top) / max(len(heads), 1))
    ordered = sorted(heads, key=lambda head: head.level)
    levels = spread([head.level for head in ordered], pitch, top + pitch / 2, bottom - pitch / 2)
    left, room = playhead + _LEAD, chart.area.right() - box.right() - _LEAD - 4
    for head, level in zip(ordered, levels, strict=True):
        colour, y = theme.runs[head.style], level - _LINE * (lines - 1) / 2
        if head.x == playhead:
            painter.setPen(pen(colour, 1.3))
            painter.drawLine(QLineF(head.x, head.y, left - 4, y))
        _write_clear(painter, theme, elided(head.name, room, bold=True), left, y, colour, bold=True)
        if lines == 2:
            _write_clear(painter, theme, elided(head.value, room), left, y + _LINE, theme.text, bold=False)


def _write_clear(
    painter: QPainter, theme: Theme, text: str, x: float, y: float, colour: str, bold: bool
) -> None:
    painter.fillRect(text_box(text, x, y, bold=bold).adjusted(-3, 1, 3, -1), QColor(theme.card))
    write(painter, text, x, y, colour, bold=bold)


def spread(wanted: list[float], pitch: float, low: float, high: float) -> list[float]:
    """Heights in the same rising order, at least `pitch` apart, as near the wanted ones as can be."""
    groups: list[list[float]] = []
    for place, level in enumerate(wanted):
        groups.append([level - place * pitch])
        while len(groups) > 1 and sum(groups[-2]) / len(groups[-2]) > sum(groups[-1]) / len(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    bases = (sum(group) / len(group) for group in groups for _ in group)
    highest = high - (len(wanted) - 1) * pitch
    return [min(max(base, low), highest) + place * pitch for place, base in enumerate(bases)]
