"""Where the parts of the Fit view go. Nothing here depends on the playhead, so nothing jumps."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from sgdviz.core.data import Point, Weights
from sgdviz.drawing.axes import BOTTOM_MARGIN, Tick, left_margin
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.text import elided
from sgdviz.race.plan import Plan
from sgdviz.views.fit.figures.scatter import Scatter, predicted
from sgdviz.views.fit.worked_update import worked_update_size

_EDGE = 10
_STRIP = 36
_TICK_ROW = 34
_PADDING = 9
_LEAST_PADDED = 0.027
_LEAST_TITLED = 260
_MOST_COVERED = 0.62
_CLASS_NAME = 110


@dataclass(frozen=True)
class Layout:
    frame: Frame
    strip: QRectF
    working: QRectF | None
    """The corner of the frame that is kept free of records for the worked update, if there is room."""
    x_title: str
    """Empty where it has no row of its own."""
    y_ticks: list[Tick] | None


def layout_key(plan: Plan, area: QRectF) -> tuple[object, ...]:
    """All that `lay_out` reads of the plan and the area."""
    return area.getRect(), _worked_update_size(plan, area), _line_kept_in_view(plan), plan.scene.point


def strip_row(area: QRectF) -> QRectF:
    return QRectF(_EDGE, area.bottom() - _STRIP, area.width() - 2 * _EDGE, _STRIP)


def lay_out(scatter: Scatter, plan: Plan, area: QRectF) -> Layout:
    problem = scatter.problem
    strip = strip_row(area)
    title = _x_title(scatter) if area.height() >= _LEAST_TITLED else ""
    box = area.adjusted(0, 4, -_EDGE, -_STRIP - (BOTTOM_MARGIN if title else _TICK_ROW))
    if not problem.columns and not title:
        box.setRight(box.right() - 22)
    start = _line_kept_in_view(plan)
    low, high = _y_range(scatter, start, 3.0 if pinned_weights(plan) else 0.8)
    ticks = None
    if problem.objective.model.classifies or problem.classes:
        names = problem.classes or ("0", "1")
        ticks = [Tick(value, elided(name, _CLASS_NAME)) for value, name in enumerate(names)]

    # The margin depends on the ticks and those on the room for the working, so go round twice.
    y, working = Axis(low, high), None
    for _ in range(2):
        box.setLeft(left_margin(y, box.height(), ticks))
        x = _padded(scatter.x_range, _LEAST_PADDED / 2, _LEAST_PADDED / 2)
        y, working = _make_room(
            scatter, start, Frame(box, x, Axis(low, high)), _worked_update_size(plan, area)
        )
    box.setLeft(left_margin(y, box.height(), ticks))
    return Layout(Frame(box, x, y), strip, working and _moved_into(working, box), title, ticks)


def _x_title(scatter: Scatter) -> str:
    problem = scatter.problem
    title = problem.x_name + "  (standardised before training)" * bool(problem.scaling)
    if problem.held_out:
        return f"{title}    ○ held out" + " (a sample)" * (len(scatter.held_out) < problem.held_out.n)
    return title if problem.columns or problem.scaling else ""


def _worked_update_size(plan: Plan, area: QRectF) -> QSizeF | None:
    if not (plan.problem.two_weights and (plan.scene.worked or plan.scene.stepwise)):
        return None
    return worked_update_size([run.method for run in plan.runs], area)


def pinned_weights(plan: Plan) -> tuple[float, ...] | None:
    """A point of a slice through more weights is no run's fit, and is not drawn."""
    point = plan.scene.point if plan.problem.two_weights else None
    return point and tuple(plan.problem.plane.weights_at(*np.array(point)).tolist())


def _line_kept_in_view(plan: Plan) -> Weights | None:
    """The start's line takes room from the data, which is worth it when the first updates are dwelt on.

    A pinned point's line has the first claim on that room.
    """
    return pinned_weights(plan) or (plan.start if plan.scene.stepwise or plan.scene.enlarged else None)


def _y_range(scatter: Scatter, start: Weights | None, spare: float) -> Point:
    """To show the line, it grows by at most `spare` times the range of the data."""
    low, high = (0.0, 1.0) if scatter.problem.objective.model.classifies else scatter.y_range
    if start is None:
        return low, high
    line, reach = predicted(scatter.problem, start, np.array(scatter.x_range)), spare * (high - low)
    return float(np.clip(line.min(), low - reach, low)), float(np.clip(line.max(), high, high + reach))


def _padded(values: Point, below: float, above: float) -> Axis:
    """An axis on which these shares lie below and above the values."""
    span = (values[1] - values[0]) / (1 - below - above)
    return Axis(values[0] - below * span, values[1] + above * span)


def _make_room(
    scatter: Scatter, start: Weights | None, frame: Frame, size: QSizeF | None
) -> tuple[Axis, QRectF | None]:
    """Stretch the y axis just enough to empty a corner, and take the corner that needs the least."""
    box, low, high = frame.box, frame.y.low, frame.y.high
    padding = max(_PADDING / box.height(), _LEAST_PADDED)
    if size is None or (covered := size.height() / box.height()) > _MOST_COVERED:
        return _padded((low, high), padding, padding), None
    width = min(size.width() / box.width(), 1)
    options = []
    for top in (True, False):
        for left in (0, 1 - width):
            ends = frame.x.value(left), frame.x.value(left + width)
            least, most = scatter.extremes(*ends) or (high, low)
            if start is not None:
                line = predicted(scatter.problem, start, np.array(ends)).clip(low, high).tolist()
                least, most = min(least, *line), max(most, *line)
            reach = (most - low if top else high - least) / (high - low)
            spare = max(padding, 1 - padding - (1 - covered - 2 * padding) / max(reach, 1e-9))
            corner = QRectF(box.left() + left * box.width(), box.top(), width * box.width(), size.height())
            if not top:
                corner.moveBottom(box.bottom())
            axis = _padded((low, high), *((padding, spare) if top else (spare, padding)))
            # Lines usually rise into place from below, so the top is worth a little more room.
            options.append((spare + (0 if top else 0.2), axis, corner))
    return min(options, key=lambda option: option[0])[1:]


def _moved_into(corner: QRectF, box: QRectF) -> QRectF:
    return corner.translated(max(box.left() + 2 - corner.left(), 0), 0) & box
