"""The Fit view as a widget."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.axes import date_ticks, draw_axis_lines, paint_axes
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.text import CENTRE, write
from sgdviz.drawing.theme import Look
from sgdviz.generators import finish, then_result
from sgdviz.race.jobs import Jobs, LatestCall
from sgdviz.race.moment import Moment
from sgdviz.views.fit.epoch_strip import bar_box, paint_order, paint_strip
from sgdviz.views.fit.errors import paint_errors
from sgdviz.views.fit.figures.batches import BatchReader, BatchRequest, CurrentBatches, Epoch
from sgdviz.views.fit.figures.forms import Form, form_of
from sgdviz.views.fit.figures.scatter import MOST_DOTS, Scatter, scatter_of
from sgdviz.views.fit.layout import Layout, lay_out, layout_key, pinned_weights
from sgdviz.views.fit.lines import paint_lines
from sgdviz.views.fit.records import paint_batch, paint_scatter
from sgdviz.views.fit.tiles.tiled_fit import TiledFit
from sgdviz.views.fit.worked_update import paint_worked_update
from sgdviz.views.side_view import SideView

_SCATTER_JOB = "view"
# More markers than this would bury the lines, and go below them.
_MOST_ABOVE_LINES = 100
_BESIDE_POINTED_OPACITY = 0.35
_NOTE_ROW = 28


class FitView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self._reader = BatchReader()
        self._latest = LatestCall(jobs, "view: batch", self._reader.answer, self._on_answer)
        self.tiled = TiledFit(jobs, self.update)
        self._forget()

    def _forget(self) -> None:
        self._moment: Moment | None = None
        self._request: BatchRequest | None = None
        self._layout: tuple[object, Layout] | None = None
        self._backdrop = CachedLayer()
        self.scatter: Scatter | None = None
        self._pointed: tuple[float, ...] | None = None
        self.answer: CurrentBatches | None = None

    def rest(self) -> None:
        self.tiled.rest()
        self.jobs.cancel(_SCATTER_JOB)
        self._latest.cancel()
        self._reader.forget()
        self._forget()

    def display(self, moment: Moment) -> None:
        before, form = self._moment, form_of(moment.plan.problem)
        if before is not None and form_of(before.plan.problem) is not form:
            self.rest()
            before = None
        self._moment = moment
        if form is Form.CURVES:
            self._follow_curves(before, moment)
        elif form is not Form.NOTHING:
            self.tiled.display(moment)
        if before is None or self._appearance(before) != self._appearance(moment):
            self.update()

    def _appearance(self, moment: Moment) -> tuple[object, ...]:
        """Tiles ask to be painted when their fits arrive, so only a strip or a curve follows the updates."""
        follows = self.scatter is not None or self.tiled.has_strip
        updates = [each.update for each in moment.standings] if follows else None
        return moment.race, moment.still, moment.asking, updates

    def _follow_curves(self, before: Moment | None, moment: Moment) -> None:
        problem = moment.plan.problem
        if before is None or before.plan.problem is not problem:
            self.answer = None
            if problem.n <= MOST_DOTS:
                self.jobs.cancel(_SCATTER_JOB)
                self.scatter = finish(scatter_of(problem))
            else:
                self.jobs.submit(_SCATTER_JOB, then_result(scatter_of(problem)), self._on_scatter)
        request = BatchRequest.at(moment)
        if request != self._request:
            self._request = request
            if request.quick:
                self._latest.cancel()
                self.answer = self._reader.answer(request)
            else:
                self._latest.ask(request)

    def point_at(self, weights: tuple[float, ...] | None) -> None:
        if self._moment is not None and weights != self._pointed:
            self._pointed = weights
            self.update()

    @property
    def _room(self) -> QRectF:
        """The area, less the row that says why no update is worked out."""
        plan = self._moment.plan if self._moment else None
        refused = plan is not None and plan.scene.worked and not plan.problem.two_weights
        return self.area.adjusted(0, 0, 0, -_NOTE_ROW * refused)

    @property
    def parts(self) -> Layout:
        assert self._moment is not None
        assert self.scatter is not None
        key = self.scatter, layout_key(self._moment.plan, self._room)
        if self._layout is None or self._layout[0] != key:
            self._layout = key, lay_out(self.scatter, self._moment.plan, self._room)
        return self._layout[1]

    def paint(self, painter: QPainter) -> None:
        moment, room = self._moment, self._room
        if moment is None or room.width() < 400 or room.height() < 120:
            return
        form = form_of(moment.plan.problem)
        if form is Form.NOTHING:
            self.say(painter, "A typed landscape has no records to fit.")
        elif form is not Form.CURVES:
            self.tiled.paint(painter, self.theme, room)
        elif self.scatter is not None:
            self._paint_curves(painter, moment, self.scatter)
        if room != self.area:
            note = "Worked needs a model of two weights."
            write(painter, note, room.center().x(), room.bottom() + _NOTE_ROW / 2, self.theme.muted, CENTRE)

    def _paint_curves(self, painter: QPainter, moment: Moment, scatter: Scatter) -> None:
        theme, area = self.theme, self._room
        parts, selected, n = self.parts, moment.selected, moment.plan.problem.n
        run, update = selected.run, 0 if moment.asking else selected.update
        pointed = self._pointed or pinned_weights(moment.plan)
        full_batch = run.visible and update and run.segments.at(update).full_batch
        whole = run.style if full_batch and not pointed else None
        self._backdrop.draw(
            painter,
            area,
            (scatter, parts, theme, whole),
            lambda inner: self._paint_backdrop(inner, scatter, parts, whole),
            theme.card,
        )
        paint_strip(painter, theme, parts.strip, n, run, update, moment.asking)
        # Until the new data is ready the old stays, but the new runs do not belong on it.
        if scatter.problem is not moment.plan.problem:
            return
        answer = self.answer if self.answer and not moment.asking else CurrentBatches(scatter.problem)
        batches = () if pointed else answer.marked
        crowds = [each for each in batches if len(each.records) > _MOST_ABOVE_LINES]
        for marked in crowds:
            paint_batch(painter, theme, parts.frame, marked.run.style, marked.records)
        standings = [moment.standings[index] for index in moment.drawn]
        painter.setOpacity(_BESIDE_POINTED_OPACITY if pointed else 1)
        paint_lines(
            painter, theme, parts.frame, scatter, [(each.run.style, each.weights) for each in standings]
        )
        painter.setOpacity(1)
        for marked in batches[len(crowds) :]:
            paint_batch(painter, theme, parts.frame, marked.run.style, marked.records)
        if answer.order is not None:
            bar, epoch = bar_box(parts.strip, n, run)[0], Epoch.of(run.segments, update)
            paint_order(painter, theme, bar, n, epoch, answer.order, scatter.x_range)
        if pointed:
            paint_errors(painter, theme, parts.frame, scatter, pointed)
        elif answer.update and parts.working and moment.still:
            paint_worked_update(painter, theme, answer.update, parts.working, area)

    def _paint_backdrop(self, painter: QPainter, scatter: Scatter, parts: Layout, style: int | None) -> None:
        theme, problem, box = self.theme, scatter.problem, parts.frame.box
        first_date = problem.columns.first_date if problem.columns else None
        dates = date_ticks(parts.frame, first_date) if first_date else None
        paint_axes(
            painter, theme, parts.frame, self._room, parts.x_title, problem.y_name, dates, parts.y_ticks
        )
        if not (parts.x_title or problem.columns):
            write(painter, problem.x_name, box.right() + 16, box.bottom() - 4, theme.text, CENTRE)
        draw_axis_lines(painter, theme, box)
        paint_scatter(painter, theme, parts.frame, scatter, style)

    def _on_scatter(self, scatter: Scatter) -> None:
        self.scatter = scatter
        self.update()

    def _on_answer(self, request: BatchRequest, answer: CurrentBatches) -> None:
        if self._moment is None or request.problem is not self._moment.plan.problem:
            return
        self.answer = answer
        self.update()
