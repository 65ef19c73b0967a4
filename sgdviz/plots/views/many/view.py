"""Many runs: one run may be lucky, so count how many of 200 end close."""

from functools import partial

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.core.data import Floats
from sgdviz.lessons.scene import MAX_RUNS
from sgdviz.plots.canvas import CachedLayer
from sgdviz.plots.frame import Frame
from sgdviz.plots.marks import Mark
from sgdviz.plots.text import CENTRE, elided, write
from sgdviz.plots.theme import Look
from sgdviz.plots.views.many.chart import paint_chart
from sgdviz.plots.views.many.clouds import cloud_marks, ring_marks
from sgdviz.plots.views.many.tally import Tally, paint_rows
from sgdviz.plots.views.view import SideView
from sgdviz.race.figures.many import SEEDS, Cloud, Endings, cloud_job, count_close, endings_job
from sgdviz.race.figures.many_seeds import Trial
from sgdviz.race.jobs import JobFollower, Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import short

_SIDE = 16
_CAPTION = 36
_LOWEST_ROW = 26


class ManyView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.tallies: list[Tally] = []
        self.caption = ""
        self.endings: Endings | None = None
        self._moment: Moment | None = None
        self._clouds: dict[int, Cloud | str] = {}
        self._seeds_now: dict[int, Floats] = {}
        self._shown: object = None
        self._chart = CachedLayer()
        self._endings = JobFollower(jobs, "view: endings", endings_job, self._on_endings)
        self._runs = [
            JobFollower(jobs, f"view: cloud {run}", cloud_job, partial(self._on_cloud, run))
            for run in range(MAX_RUNS)
        ]

    def display(self, moment: Moment) -> None:
        plan, before = moment.plan, self._moment
        if before is not None and before.plan.problem is not plan.problem:
            self.rest()
        self._moment = moment
        if before is None or before.plan is not plan:
            self._ask(moment)
        self._count()

    def rest(self) -> None:
        for follower in (*self._runs, self._endings):
            follower.cancel()
        self._clouds, self._seeds_now, self.endings, self._moment = {}, {}, None, None

    def overlay(self, frame: Frame) -> list[Mark]:
        if (moment := self._moment) is None:
            return []
        plan, marks = moment.plan, []
        for run, points in self._seeds_now.items():
            marks += cloud_marks(self.theme, frame, plan.runs[run].look, points)
        if best := plan.problem.best_fit:
            marks += ring_marks(self.theme, frame, best, plan.scene.ring)
        return marks

    def _ask(self, moment: Moment) -> None:
        plan = moment.plan
        for run, follower in enumerate(self._runs):
            if run in moment.drawn:
                follower.ask(Trial.of(plan, run))
            else:
                follower.cancel()
                self._clouds.pop(run, None)
        if plan.scene.chart and plan.problem.best_fit:
            self._endings.ask(Trial.of(plan, plan.selected).with_batch_size(1))
        else:
            self._endings.cancel()
            self.endings = None

    def _on_cloud(self, run: int, trial: Trial, cloud: Cloud | str) -> None:
        had_cloud = run in self._seeds_now
        self._clouds[run] = cloud
        self._count()
        if had_cloud or isinstance(cloud, Cloud):
            self.overlay_changed.emit()

    def _on_endings(self, trial: Trial, endings: Endings) -> None:
        self.endings = endings
        self.update()

    def _count(self) -> None:
        assert self._moment is not None
        moment, plan = self._moment, self._moment.plan
        best, ended = plan.problem.best_fit, moment.position >= plan.clock.length
        tallies, self._seeds_now, remark = {}, {}, ""
        for run in moment.drawn:
            cloud, tally = (
                self._clouds.get(run, "…"),
                partial(Tally, plan.runs[run].name, plan.runs[run].look),
            )
            if moment.veiled:
                seeds = cloud.points.shape[1] if isinstance(cloud, Cloud) else SEEDS
                tallies[run] = tally("?", f"of {seeds} end close" if best else f"of {seeds} diverge")
            elif isinstance(cloud, str):
                tallies[run] = tally("", cloud)
            else:
                update = plan.clock.updates_by(plan.runs[run].method, moment.position)
                row = -1 if ended else cloud.row_at(update)
                self._seeds_now[run] = points = cloud.points[row]
                if best:
                    count = count_close(points, best, plan.scene.ring)
                    state = "ended close" if ended else "are close"
                else:
                    count, state = int(np.isnan(points[:, 0]).sum()), "diverged"
                tallies[run] = tally(str(count), f"of {len(points)} {state}", count / len(points))
                if len(points) < SEEDS:
                    remark = " Fewer seeds, to save time."
                elif cloud.kept[row] < update <= cloud.kept[-1] and not moment.playing:
                    remark = f" As of update {cloud.kept[row]:,}."
        self.tallies = [tallies[run] for run in sorted(tallies)]
        rule = (
            f"Close: within {short(plan.scene.ring, 3)} of the best fit."
            if best
            else "No best fit, so no ring."
        )
        self.caption = rule + remark
        shown = (self.tallies, self.caption, plan.scene.ring, plan.selected, moment.veiled, self.endings)
        if shown != self._shown:
            self._shown = shown
            self.update()

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        plan, theme, tallies = moment.plan, self.theme, self.tallies
        room = self.area.adjusted(_SIDE, 0, -_SIDE, -4)
        best, endings = plan.problem.best_fit, None if moment.veiled else self.endings
        if room.height() >= _CAPTION + _LOWEST_ROW * len(tallies):
            write(painter, elided(self.caption, room.width()), _SIDE, _CAPTION / 2, theme.muted)
            room.setTop(_CAPTION)
        if best and endings:
            look = plan.runs[plan.selected].look
            if room.width() > 1400:
                chart = room.adjusted(0.42 * room.width(), 0, 0, 0)
                room.setRight(chart.left() - 50)
            else:
                # The chart is of the selected run, so that is the count to keep when room is short.
                if room.height() - 44 * len(tallies) < 240:
                    tallies = [tally for tally in tallies if tally.look == look]
                chart = room.adjusted(0, 44 * len(tallies), 0, 0)
                room.setBottom(chart.top())

            def paint_shares(inner: QPainter) -> None:
                paint_chart(inner, theme, chart, look, endings, endings.shares(best, plan.scene.ring))

            key = (endings, plan.scene.ring, look, theme)
            self._chart.draw(painter, chart, key, paint_shares, self.ground)
        if tallies:
            paint_rows(painter, theme, room, tallies)
        elif not endings:
            write(painter, "All runs are hidden", room.center().x(), room.center().y(), theme.muted, CENTRE)
