"""The Map view as a widget."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.guard import guarded
from sgdviz.drawing.shapes import draw_marker, pen
from sgdviz.drawing.theme import Look
from sgdviz.race.edits import with_batch_size, with_lr
from sgdviz.race.jobs import Jobs, LatestJob
from sgdviz.race.moment import Moment
from sgdviz.race.plan import Plan
from sgdviz.race.trials import HeldWhileDragging, Trial
from sgdviz.views.map.figures import CostMap, map_job, map_trial
from sgdviz.views.map.grid import Grid
from sgdviz.views.side_view import SideView


class MapView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._cells = HeldWhileDragging[CostMap]()
        self._plan: Plan | None = None
        self._asking = self._dragging = False
        self._layer = CachedLayer()
        self._latest = LatestJob(jobs, "view", map_job, self._on_cells)

    @property
    def grid(self) -> Grid | None:
        cells = self._cells.shown
        return Grid.filling(self.area, cells) if cells else None

    def display(self, moment: Moment) -> None:
        state = moment.plan, moment.asking, moment.dragging
        if state != (self._plan, self._asking, self._dragging):
            self._plan, self._asking, self._dragging = state
            if not moment.dragging:
                self._cells.release()
            self._latest.ask(map_trial(moment.plan))
            self.update()

    def rest(self) -> None:
        self._latest.cancel()
        self._cells, self._plan = HeldWhileDragging(), None

    def _on_cells(self, trial: Trial, cells: CostMap) -> None:
        self._cells.offer(cells, cells.complete, self._dragging)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if (grid := self.grid) is None or self._plan is None:
            return
        theme, asking, run = self.theme, self._asking, self._plan.runs[self._plan.selected]
        key = (grid.cells, theme, asking)
        self._layer.draw(painter, self.area, key, lambda inner: grid.paint(inner, theme, asking), self.ground)
        spot = grid.spot_of(run.method.batch_size, run.method.lr)
        radius = 14 if grid.box.height() < 450 else 20
        painter.setPen(pen(theme.text, 2.5))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(spot, radius, radius)
        draw_marker(painter, theme, run.style, spot.x(), spot.y(), 0.58 * radius)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        grid, plan = self.grid, self._plan
        if event.button() != Qt.MouseButton.LeftButton or grid is None or plan is None:
            return
        if setting := grid.setting_at(self.spot(event)):
            size, lr = setting
            self.edited.emit(with_batch_size(with_lr(plan.scene, lr), size, plan.problem.n))
