"""The Map view as a widget."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.guard import guarded
from sgdviz.drawing.shapes import draw_marker, pen
from sgdviz.drawing.theme import Look
from sgdviz.race.clock import Clock
from sgdviz.race.edits import with_batch_size, with_lr
from sgdviz.race.jobs import Jobs, LatestJob
from sgdviz.race.moment import Moment
from sgdviz.race.plan import Plan
from sgdviz.race.trials import HeldWhileDragging, Trial
from sgdviz.views.map.figures.final_costs import CostMap, map_job, map_trial
from sgdviz.views.map.figures.work_to_target import WorkBySize, work_job
from sgdviz.views.map.grid import Grid
from sgdviz.views.map.work_chart import WorkChart
from sgdviz.views.side_view import SideView


class MapView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._cells = HeldWhileDragging[CostMap]()
        self._work = HeldWhileDragging[WorkBySize | str]()
        self._work_job = LatestJob(jobs, "view: work", work_job, self._on_work)
        self._plan: Plan | None = None
        self._asking = self._dragging = False
        self._layer = CachedLayer()
        self._latest = LatestJob(jobs, "view", map_job, self._on_cells)

    @property
    def grid(self) -> Grid | None:
        cells = self._cells.shown
        return Grid.filling(self.area, cells) if cells and self._plan and not self._plan.scene.knee else None

    @property
    def chart(self) -> WorkChart | None:
        work, plan = self._work.shown, self._plan
        return (
            WorkChart(work, plan, self.area)
            if isinstance(work, WorkBySize) and plan and plan.scene.knee
            else None
        )

    def display(self, moment: Moment) -> None:
        state = moment.plan, moment.asking, moment.dragging
        if state != (self._plan, self._asking, self._dragging):
            self._plan, self._asking, self._dragging = state
            if not moment.dragging:
                self._cells.release()
                self._work.release()
            trial = map_trial(moment.plan)
            if moment.plan.scene.knee:
                self._latest.cancel()
                # The chart finds its own lengths, so the race's clock must not start it anew.
                trial = replace(trial, clock=Clock.of_updates(1, trial.problem.n))
                self._work_job.ask((trial, moment.plan.scene.target))
            else:
                self._work_job.cancel()
                self._latest.ask(trial)
            self.update()

    def rest(self) -> None:
        self._latest.cancel()
        self._work_job.cancel()
        self._cells, self._work, self._plan = HeldWhileDragging(), HeldWhileDragging(), None

    def _on_work(self, request: object, work: WorkBySize | str) -> None:
        self._work.offer(work, isinstance(work, str) or work.complete, self._dragging)
        self.update()

    def _on_cells(self, trial: Trial, cells: CostMap) -> None:
        self._cells.offer(cells, cells.complete, self._dragging)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if chart := self.chart:
            chart.paint(painter, self.theme, self._asking)
        elif isinstance(reason := self._work.shown, str) and self._plan and self._plan.scene.knee:
            self.say(painter, reason)
        if (grid := self.grid) is None or self._plan is None:
            return
        theme, asking, run = self.theme, self._asking, self._plan.runs[self._plan.selected]
        changed = len(run.segments.parts) > 1
        key = (grid.cells, theme, asking, changed)
        self._layer.draw(
            painter, self.area, key, lambda inner: grid.paint(inner, theme, asking, changed), self.ground
        )
        spot = grid.spot_of(run.method.batch_size, run.method.lr)
        radius = 14 if grid.box.height() < 450 else 20
        painter.setPen(pen(theme.text, 2.5))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(spot, radius, radius)
        draw_marker(painter, theme, run.style, spot.x(), spot.y(), 0.58 * radius)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        grid, chart, plan, spot = self.grid, self.chart, self._plan, self.spot(event)
        work = chart.work_at(spot) if chart else None
        setting = (work.size, work.lr) if work else grid.setting_at(spot) if grid else None
        if event.button() == Qt.MouseButton.LeftButton and setting and plan:
            size, lr = setting
            self.edited.emit(with_batch_size(with_lr(plan.scene, lr), size, plan.problem))
