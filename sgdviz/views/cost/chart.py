"""The part of the Cost view that does not move: its axes, and the curves in design units."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.axes import BOTTOM_MARGIN, draw_axis_lines, left_margin, paint_axes, y_ticks
from sgdviz.drawing.flags import FLAG_HEIGHT, draw_flag
from sgdviz.drawing.frame import Axis, Frame, clip_segments
from sgdviz.drawing.shapes import draw_segments, layer_width, pen, polygon, segments_of
from sgdviz.drawing.text import CENTRE, elided, text_width, write
from sgdviz.drawing.theme import Theme, faded
from sgdviz.race.names import changes_in_words
from sgdviz.race.numbers import significant
from sgdviz.race.plan import Plan
from sgdviz.views.cost.figures import MOST_MEASURED, Curve, Curves, clock_range, sample_size, skips_updates

_TOP = 14
_NOTE = 28
_LEAST_TITLED = 220
_TICK_ROW = 34
_WILD_HEADROOM = 10
_WILD_HELD_WHOLE = 100
_MOST_HEADROOM = 1e4
_DEEPEST = 1e-8
_NARROWEST_STAIR = 8
_BAND_OPACITY = 0.4
_BEST_LABEL = 30
_THINNEST = 3.4
_LABEL_GAP = 20
# Round joints cost more than the lines, and do not show between segments this short.
_MOST_JOINTS = 400


@dataclass(frozen=True, eq=False)
class Chart:
    plan: Plan
    area: QRectF
    frame: Frame
    baseline: float | None
    """The best cost, when it is the excess over it that is shown."""
    note: str
    curves: dict[int, Curve]
    lines: dict[int, Floats]
    """For each run that is drawn, from the lowest layer up, the corners of its curve."""
    held_out: dict[int, tuple[Curve, Floats]]
    """The same runs' curves on the held-out records, and their corners."""

    @cached_property
    def banded(self) -> bool:
        return any((curve.highs > curve.lows).any() for curve in self.curves.values())

    @cached_property
    def best_level(self) -> float | None:
        """The height of the best cost's line, where there is one."""
        best = self.plan.problem.best_fit
        if best is None or self.baseline is not None or best.cost < self.frame.y.low:
            return None
        return float(self.heights(np.array(best.cost)))

    def heights(self, costs: Floats) -> Floats:
        return _heights(self.frame, costs - (self.baseline or 0))

    def across(self, position: float) -> float:
        return float(_across(self.frame, np.array(position, dtype=float)))


def make_chart(curves: Curves, drawn: list[int], excess: bool, area: QRectF, gutter: float) -> Chart:
    plan, best = curves.plan, curves.plan.problem.best_fit
    baseline = best.cost if excess and best else None
    held_out = {run: curves.held_out[run] for run in drawn if curves.held_out}
    note = _note(plan, excess, curves.stride)
    titled = area.height() >= _LEAST_TITLED
    box = area.adjusted(0, _TOP + _NOTE * bool(note), -gutter, -(BOTTOM_MARGIN if titled else _TICK_ROW))
    y = _cost_axis(
        plan,
        [*(curves.runs[run] for run in drawn), *held_out.values()] or list(curves.runs),
        baseline,
        box.height(),
    )
    box.setLeft(left_margin(y, box.height()))
    frame = Frame(box, Axis(*clock_range(plan), log=plan.timeline.logarithmic), y)
    shown = {run: curves.runs[run] for run in drawn}
    lines = {run: _corners(frame, plan, curve, baseline or 0) for run, curve in shown.items()}
    held_lines = {
        run: (curve, _corners(frame, plan, curve, baseline or 0)) for run, curve in held_out.items()
    }
    return Chart(plan, area, frame, baseline, note, shown, lines, held_lines)


def _note(plan: Plan, excess: bool, stride: int) -> str:
    notes = ["No best fit, so no excess"] if excess and plan.problem.best_fit is None else []
    if size := sample_size(plan.problem):
        notes.append(f"from a sample of {size:,} records")
    if skips_updates(plan):
        notes.append(f"at {MOST_MEASURED:,} of the updates")
    elif stride > 1:
        notes.append(f"at one update in {stride:,}")
    text = ", ".join(notes)
    text = f"Cost {text}" if text[:1].islower() else text
    return f"Dashed: held-out records. {text}" if plan.problem.held_out else text


def _cost_axis(plan: Plan, curves: list[Curve], baseline: float | None, height: float) -> Axis:
    """Holds the tame runs whole, down to where rounding would take over. Very wild ones leave by the top."""
    start, best, zero = float(curves[0].means[0]), plan.problem.best_fit, baseline or 0
    if baseline is None and min(best.cost if best else 0, *(curve.lows.min() for curve in curves)) < 0:
        return _signed_axis(curves, start, best.cost if best else None)
    first, tops = start - zero, [float(curve.highs.max()) - zero for curve in curves]
    tame = max([first, *(top for top, curve in zip(tops, curves, strict=True) if not curve.wild)])
    usual = max(tame, start)
    high = max(top if top <= _WILD_HELD_WHOLE * usual else _WILD_HEADROOM * usual for top in tops)
    high = min(high, _MOST_HEADROOM * start or tame)
    high = high if high > 1e-280 else 1.0
    lowest = min(float(min(curve.means.min(), curve.lasts[-1])) for curve in curves) - zero
    low = best.cost if best and baseline is None else lowest
    low = min(low, lowest) if plan.problem.held_out and baseline is None else low
    low = min(max(low, _DEEPEST * (first if first > _DEEPEST * high else high)), high / 2)
    # The best cost's label goes below its line.
    below = min(_BEST_LABEL / height, 0.3) if best and baseline is None else 0.04
    return Axis(low * (low / high) ** (below / (1 - below)), high * (high / low) ** 0.02, log=True)


def _signed_axis(curves: list[Curve], start: float, best: float | None) -> Axis:
    """For a typed cost that goes below zero, where there is no logarithm. Wild runs may leave it."""
    tame = [curve for curve in curves if not curve.wild] or curves
    low = min(start, *(float(curve.lows.min()) for curve in tame)) if best is None else best
    high = max([start, *(float(curve.highs.max()) for curve in curves if not curve.wild)])
    span = max(high - low, 1e-6 * abs(low), 1e-200)
    return Axis(low - 0.12 * span, low + 1.03 * span)


def _heights(frame: Frame, values: Floats) -> Floats:
    """What lies below the axis is as good as zero, and runs along its bottom."""
    with np.errstate(over="ignore"):
        return np.maximum(frame.down(np.maximum(values, frame.y.low)), -1e6)


def _across(frame: Frame, positions: Floats) -> Floats:
    return frame.across(np.maximum(positions, frame.x.low))


def _corners(frame: Frame, plan: Plan, curve: Curve, baseline: float) -> Floats:
    x = _across(frame, np.append(curve.positions, curve.reach))
    y = _heights(frame, np.append(curve.means, curve.means[-1]) - baseline)
    if plan.clock.name != "steps":
        # The cost stays where it is while an update is being paid for, and that wait is the lesson.
        waits = np.flatnonzero(np.diff(x) > _NARROWEST_STAIR) + 1
        x, y = np.insert(x, waits, x[waits]), np.insert(y, waits, y[waits - 1])
    return np.column_stack([x, y])


def paint_backdrop(painter: QPainter, theme: Theme, chart: Chart) -> None:
    frame, box, best = chart.frame, chart.frame.box, chart.plan.problem.best_fit
    x_title = chart.plan.clock.unit + "  (line: mean, band: range)" * chart.banded
    y_title = "cost" if chart.baseline is None else "excess cost" if box.height() > 130 else "excess"
    painter.setPen(pen(theme.rule, 1))
    for y in frame.down(np.array([tick.value for tick in y_ticks(frame.y, box.height())])).tolist():
        painter.drawLine(QLineF(box.left(), y, box.right(), y))
    draw_axis_lines(painter, theme, box)
    paint_axes(painter, theme, frame, chart.area, x_title * (chart.area.height() >= _LEAST_TITLED), y_title)
    write(painter, elided(chart.note, chart.area.width() - 20), 10, _NOTE / 2, theme.muted)
    if best and (level := chart.best_level) is not None:
        painter.setPen(pen(theme.accent, 2, dashed=True))
        painter.drawLine(QLineF(box.left(), level, box.right(), level))
        if box.bottom() - level > _BEST_LABEL - 4:
            write(
                painter,
                f"best {chart.plan.problem.figure(best.cost, 4)}",
                box.left() + 8,
                level + 16,
                theme.accent,
            )


def paint_curves(painter: QPainter, theme: Theme, chart: Chart, right: float) -> None:
    """The curves as far as this distance across."""
    box = chart.frame.box.adjusted(-1, 0, 0, 1)
    box.setRight(right)
    for run, curve in chart.curves.items():
        _paint_band(
            painter, chart, curve, faded(theme.runs[chart.plan.runs[run].style], _BAND_OPACITY), right
        )
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    for run, (_, corners) in chart.held_out.items():
        painter.setPen(pen(theme.runs[chart.plan.runs[run].style], _THINNEST, dashed=True))
        painter.drawPolyline(polygon(np.maximum(corners, (0, box.top() - 50))))
    painter.restore()
    for layer, (run, corners) in enumerate(chart.lines.items()):
        segments, _ = clip_segments(segments_of(corners), box)
        colour, width = theme.runs[chart.plan.runs[run].style], layer_width(layer, len(chart.lines))
        draw_segments(
            painter, segments, colour, max(width, _THINNEST), joint=0 if len(corners) > _MOST_JOINTS else None
        )


def paint_changes(painter: QPainter, theme: Theme, chart: Chart, right: float) -> None:
    """A flag on the curve for each change that the playhead has reached."""
    for run, corners in chart.lines.items():
        plan = chart.plan.runs[run]
        for after, _ in changes_in_words(plan.segments):
            x = chart.across(chart.plan.clock.position_after(plan.segments, after))
            if x <= min(right, corners[-1, 0]):
                y = max(float(np.interp(x, *corners.T)), chart.frame.box.top() + FLAG_HEIGHT)
                draw_flag(painter, theme, plan.style, x, y)


def paint_lowest_held_out(painter: QPainter, theme: Theme, chart: Chart, right: float) -> None:
    """Rings each held-out curve's lowest point once the playhead is past it, and names the selected run's."""
    box = chart.frame.box
    for run, (curve, _) in chart.held_out.items():
        lowest = int(curve.means.argmin())
        spot = QPointF(chart.across(curve.positions[lowest]), float(chart.heights(curve.means[lowest])))
        if spot.x() <= right and spot.y() >= box.top():
            colour = theme.runs[chart.plan.runs[run].style]
            painter.setPen(pen(colour, 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(spot, 11, 11)
            if run == chart.plan.selected or len(chart.held_out) == 1:
                text = f"lowest: {significant(float(curve.means[lowest]), 2)}"
                place = place_clear_of_curves(chart, spot, text_width(text, bold=True))
                side = math.copysign(1, place.y() - spot.y())
                painter.setPen(pen(colour, 1.3))
                painter.drawLine(QLineF(spot.x(), spot.y() + 11 * side, spot.x(), place.y() - 14 * side))
                write(painter, text, place.x(), place.y(), colour, CENTRE, bold=True)


def place_clear_of_curves(chart: Chart, spot: QPointF, width: float) -> QPointF:
    """The middle of a label for this spot: above all the curves that pass there, or else below them."""
    box = chart.frame.box
    x = min(max(spot.x(), box.left() + width / 2 + 6), box.right() - width / 2)
    span = np.linspace(x - width / 2, x + width / 2, 200)
    lines = [*chart.lines.values(), *(corners for _, corners in chart.held_out.values())]
    passing = np.array([np.interp(span, *corners.T) for corners in lines])
    above = min(float(passing.min()) - _LABEL_GAP, spot.y() - 2 * _LABEL_GAP)
    below = max(float(passing.max()) + _LABEL_GAP, spot.y() + 2 * _LABEL_GAP)
    return QPointF(x, above if above >= box.top() + 10 else min(below, box.bottom() - 14))


def _paint_band(painter: QPainter, chart: Chart, curve: Curve, colour: QColor, right: float) -> None:
    """Where many updates share a column, all from their lowest cost to their highest, so no spike is lost."""
    crowded = np.flatnonzero(curve.highs > curve.lows)
    if not len(crowded):
        return
    first = int(crowded[0])
    x = np.repeat(np.minimum(_across(chart.frame, curve.positions[first - 1 :]), right), 2)[1:-1]
    highs, lows = (
        np.repeat(np.maximum(chart.heights(costs[first:]), chart.frame.box.top()), 2)
        for costs in (curve.highs, curve.lows)
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(polygon(np.column_stack([np.append(x, x[::-1]), np.append(highs, lows[::-1])])))
    painter.restore()
