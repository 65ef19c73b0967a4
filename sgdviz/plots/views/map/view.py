"""Map: which pairs of learning rate and batch size work."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.plots.canvas import CachedLayer
from sgdviz.plots.guard import guarded
from sgdviz.plots.shapes import draw_marker, pen
from sgdviz.plots.theme import Look
from sgdviz.plots.views.map.grid import Grid
from sgdviz.plots.views.view import SideView
from sgdviz.race.edits import with_batch_size, with_lr
from sgdviz.race.figures.many_seeds import Steady, Trial
from sgdviz.race.figures.map import CostMap, map_job, map_trial
from sgdviz.race.jobs import JobFollower, Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.plan import Plan


class MapView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._cells = Steady[CostMap]()
        self._plan: Plan | None = None
        self._veiled = self._dragging = False
        self._layer = CachedLayer()
        self._follower = JobFollower(jobs, "view", map_job, self._on_cells)

    @property
    def grid(self) -> Grid | None:
        cells = self._cells.shown
        return Grid.filling(self.area, cells) if cells else None

    def display(self, moment: Moment) -> None:
        state = moment.plan, moment.veiled, moment.dragging
        if state != (self._plan, self._veiled, self._dragging):
            self._plan, self._veiled, self._dragging = state
            if not moment.dragging:
                self._cells.release()
            self._follower.ask(map_trial(moment.plan))
            self.update()

    def rest(self) -> None:
        self._follower.cancel()
        self._cells, self._plan = Steady(), None

    def _on_cells(self, trial: Trial, cells: CostMap) -> None:
        self._cells.offer(cells, cells.complete, self._dragging)
        self.update()

    def paint(self, painter: QPainter) -> None:
        if (grid := self.grid) is None or self._plan is None:
            return
        theme, veiled, run = self.theme, self._veiled, self._plan.runs[self._plan.selected]
        key = (grid.cells, theme, veiled)
        self._layer.draw(painter, self.area, key, lambda inner: grid.paint(inner, theme, veiled), self.ground)
        spot = grid.spot_of(run.method.batch_size, run.method.lr)
        radius = 14 if grid.box.height() < 450 else 20
        painter.setPen(pen(theme.text, 2.5))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(spot, radius, radius)
        draw_marker(painter, theme, run.look, spot.x(), spot.y(), 0.58 * radius)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        grid, plan = self.grid, self._plan
        if event.button() != Qt.MouseButton.LeftButton or grid is None or plan is None:
            return
        if setting := grid.setting_at(self.spot(event)):
            size, lr = setting
            self.edited.emit(with_batch_size(with_lr(plan.scene, lr), size, plan.problem.n))
