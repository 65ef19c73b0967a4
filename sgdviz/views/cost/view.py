"""The Cost view as a widget."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.sprites import is_raster
from sgdviz.drawing.theme import Look
from sgdviz.race.jobs import InlineJobs, Jobs
from sgdviz.race.moment import Moment
from sgdviz.views.cost.chart import (
    Chart,
    make_chart,
    paint_backdrop,
    paint_changes,
    paint_curves,
    paint_lowest_held_out,
)
from sgdviz.views.cost.curve_ends import Head, gutter_for, head_room, heads_at, paint_heads
from sgdviz.views.cost.figures import CostTracer, Curves
from sgdviz.views.side_view import SideView

_JOB = "view"


@dataclass(frozen=True)
class Picture:
    chart: Chart
    playhead: float
    """In design units across."""
    heads: list[Head]
    asking: bool


class CostView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self._forget()

    def _forget(self) -> None:
        self._moment: Moment | None = None
        self._tracer: CostTracer | None = None
        self._tracing = False
        self._chart: tuple[object, Chart] | None = None
        self._backdrop, self._ink = CachedLayer(), CachedLayer()
        self.curves: Curves | None = None
        self.picture: Picture | None = None

    def rest(self) -> None:
        self.jobs.cancel(_JOB)
        self._forget()

    def display(self, moment: Moment) -> None:
        self._moment = moment
        if self._tracer is None or self._tracer.tracks is not moment.race.tracks:
            self.jobs.cancel(_JOB)
            self._tracer, self._tracing = CostTracer(moment.race), False
        self._trace()
        self._refresh()

    def _trace(self) -> None:
        if (tracer := self._tracer) and tracer.behind and not self._tracing:
            self._tracing = True
            (InlineJobs() if tracer.quick else self.jobs).submit(_JOB, tracer.trace(), self._on_curves)

    def _on_curves(self, curves: Curves) -> None:
        # Curves that began anew at every move of a slider would flicker.
        if curves.settled or self.curves is None or not (self._moment and self._moment.dragging):
            self.curves = curves
        if curves.settled:
            self._tracing = False
            self._trace()
        self._refresh()

    def _refresh(self) -> None:
        before, after = self.picture, self._picture()
        self.picture = after
        if before is None or after is None or before.chart is not after.chart or after.chart.held_out:
            self.update()
        elif before != after:
            old, new = (head_room(each.chart, each.heads, each.playhead) for each in (before, after))
            part, scale = old | new, self.look.scale
            self.update(
                QRect(math.floor(part.left() * scale), 0, math.ceil(part.width() * scale) + 1, self.height())
            )

    def _picture(self) -> Picture | None:
        moment, curves, area = self._moment, self.curves, self.area
        if moment is None or curves is None or area.width() < 500 or area.height() < 140:
            return None
        # Until a changed race has curves of its own the old ones stay, so that a drag does not flicker.
        current = curves.plan.training == moment.plan.training
        drawn = [run for run in moment.drawn if run < len(curves.runs)]
        key = curves, drawn, moment.plan.scene.excess, area
        if self._chart is None or self._chart[0] != key:
            self._chart = key, make_chart(*key, gutter_for(curves.plan))
        chart, position = self._chart[1], moment.position
        if not current:
            position *= curves.plan.clock.length / moment.plan.clock.length
        if curves.plan.clock.name == "steps":
            position = math.floor(position)
        playhead = chart.across(position)
        return Picture(chart, playhead, heads_at(chart, moment, position, playhead, current), moment.asking)

    def paint(self, painter: QPainter) -> None:
        if self.picture and self.picture.chart.area != self.area:
            self.picture = self._picture()
        if (picture := self.picture) is None:
            return
        theme, chart = self.theme, picture.chart
        self._backdrop.draw(
            painter,
            chart.area,
            (
                chart.frame,
                chart.note,
                chart.banded,
                chart.baseline,
                chart.plan.problem,
                chart.plan.clock,
                theme,
            ),
            lambda inner: paint_backdrop(inner, theme, chart),
            theme.card,
        )
        if picture.playhead > chart.frame.box.left():
            self._paint_curves(painter, chart, picture.playhead)
        if not picture.asking:
            paint_changes(painter, theme, chart, picture.playhead)
            paint_lowest_held_out(painter, theme, chart, picture.playhead)
        paint_heads(painter, theme, chart, picture.heads, picture.playhead, named=not picture.asking)

    def _paint_curves(self, painter: QPainter, chart: Chart, playhead: float) -> None:
        """On screen the curves are drawn whole, once, and the playhead uncovers them."""
        theme, box = self.theme, chart.frame.box
        if not is_raster(painter):
            paint_curves(painter, theme, chart, playhead)
            return
        painter.save()
        painter.setClipRect(QRectF(0, 0, playhead, chart.area.height()), Qt.ClipOperation.IntersectClip)
        self._ink.draw(
            painter,
            box.adjusted(-8, -8, 8, 8),
            (chart, theme),
            lambda inner: paint_curves(inner, theme, chart, box.right() + 1),
        )
        painter.restore()
