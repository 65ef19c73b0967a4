"""The Many runs view as a widget."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.core.data import Floats
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.text import CENTRE, elided, write
from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import MAX_RUNS
from sgdviz.race.jobs import Jobs, LatestJob
from sgdviz.race.moment import Moment
from sgdviz.race.trials import HeldWhileDragging, Trial
from sgdviz.views.many.chart import paint_chart
from sgdviz.views.many.clouds import cloud_marks, ring_marks
from sgdviz.views.many.figures import SEEDS, Cloud, Endings, Target, cloud_job, endings_job
from sgdviz.views.many.tally import Tally, paint_rows
from sgdviz.views.many.targets import paint_target
from sgdviz.views.run_tiles import tile_name, tiles
from sgdviz.views.side_view import SideView

_SIDE = 16
_CAPTION = 36
_LOWEST_ROW = 26
_LOWEST_ROW_OVER_CHART = 32
_LEAST_CHART = 240
_FADED = 0.35
_NEEDS_TWO_WEIGHTS = (
    "Many runs needs a model of two weights. On a slice, runs that look close may be far apart. "
    "Map compares many seeds by their cost."
)


class ManyView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.tallies: list[Tally] = []
        self.caption = ""
        self.endings = HeldWhileDragging[Endings]()
        self._moment: Moment | None = None
        self._target = Target((), 1, 1)
        self._clouds: dict[int, HeldWhileDragging[Cloud | str]] = {}
        self._seeds_now: dict[int, Floats] = {}
        self._shown: object = None
        self._rows: dict[int, QRectF] = {}
        self._shot: object = None
        self._targets_box = QRectF()
        self._chart = CachedLayer()
        self._sizes = LatestJob(jobs, "view: endings", endings_job, self._on_endings)
        self._runs = [
            LatestJob(jobs, f"view: cloud {run}", cloud_job, partial(self._on_cloud, run))
            for run in range(MAX_RUNS)
        ]

    def display(self, moment: Moment) -> None:
        plan, before = moment.plan, self._moment
        if before is not None and before.plan.problem is not plan.problem:
            self.rest()
        self._moment = moment
        if before is None or before.plan is not plan:
            self._target = Target.of(plan)
            self.path_opacity = _FADED if plan.problem.two_weights else 1.0
            self._ask(moment)
        if not moment.dragging:
            self.endings.release()
            for cloud in self._clouds.values():
                cloud.release()
        self._count()

    def rest(self) -> None:
        for latest in (*self._runs, self._sizes):
            latest.cancel()
        self._clouds, self._seeds_now, self.endings, self._moment = {}, {}, HeldWhileDragging(), None
        self._shown = self._shot = None

    def overlay(self, frame: Frame) -> list[Mark]:
        if (moment := self._moment) is None:
            return []
        plan, marks = moment.plan, []
        for run, points in self._seeds_now.items():
            # The targets show every run, and here their clouds would only merge.
            if run == plan.selected or not self._shows_targets:
                marks += cloud_marks(self.theme, frame, plan.runs[run].style, points)
        for centre in self._target.centres:
            marks += ring_marks(self.theme, frame, centre, self._target.across, self._target.up)
        return marks

    @property
    def _shows_targets(self) -> bool:
        return bool(self._moment and self._moment.plan.scene.side_by_side and self._target.centres)

    def _ask(self, moment: Moment) -> None:
        plan = moment.plan
        for run, latest in enumerate(self._runs):
            if run in moment.drawn and plan.problem.two_weights:
                self._clouds.setdefault(run, HeldWhileDragging())
                latest.ask(Trial.of(plan, run))
            else:
                latest.cancel()
                self._clouds.pop(run, None)
        if plan.scene.chart and self._target.centres:
            self._sizes.ask(Trial.of(plan, plan.selected).with_batch_size(1))
        else:
            self._sizes.cancel()
            self.endings = HeldWhileDragging()

    def _on_cloud(self, run: int, trial: Trial, cloud: Cloud | str) -> None:
        assert self._moment is not None
        had_cloud = run in self._seeds_now
        self._clouds[run].offer(cloud, isinstance(cloud, Cloud), self._moment.dragging)
        self._count()
        if had_cloud or run in self._seeds_now:
            self.overlay_changed.emit()

    def _on_endings(self, trial: Trial, endings: Endings) -> None:
        assert self._moment is not None
        self.endings.offer(endings, endings.complete, self._moment.dragging)
        self._count()

    def _count(self) -> None:
        """Find the seeds at the playhead, and repaint what that changes in the tab."""
        assert self._moment is not None
        moment, plan = self._moment, self._moment.plan
        ended = moment.position >= plan.clock.length
        self._seeds_now, remark, rows = {}, "", []
        for run in [] if moment.asking else moment.drawn:
            if isinstance(cloud := self._cloud(run), Cloud):
                update = plan.clock.updates_by(plan.runs[run].segments, moment.position)
                row = -1 if ended else cloud.row_at(update)
                self._seeds_now[run] = cloud.points[row]
                rows.append((cloud, row))
                if cloud.kept[row] < update <= cloud.kept[-1] and not moment.playing:
                    remark = f" As of update {cloud.kept[row]:,}."
        if any(len(points) < SEEDS for points in self._seeds_now.values()):
            remark = remark or " Fewer seeds, to save time."
        if plan.problem.needs_scaling:
            remark = remark or " Scale x to get there."
        self.caption = self._target.words + remark
        before = self.tallies
        self.tallies = [self._tally(moment, run, ended) for run in sorted(moment.drawn)]
        if self._shown != (shown := (plan, self.caption, moment.asking, self.endings.shown)):
            self._shown = shown
            self.update()
        if self._shows_targets and rows != self._shot:
            self._shot = rows
            self.update_part(self._targets_box)
        for style in {tally.style for tally in set(before) ^ set(self.tallies)} & self._rows.keys():
            self.update_part(self._rows[style].adjusted(-_SIDE, 0, _SIDE, 0))

    def _cloud(self, run: int) -> Cloud | str:
        return (self._clouds[run].shown if run in self._clouds else None) or "…"

    def _tally(self, moment: Moment, run: int, ended: bool) -> Tally:
        plan, cloud = moment.plan, self._cloud(run)
        tally = partial(Tally, plan.runs[run].name, plan.runs[run].style)
        if moment.asking:
            seeds = cloud.points.shape[1] if isinstance(cloud, Cloud) else SEEDS
            return tally("?", f"of {seeds} {'end close' if self._target.centres else 'diverge'}", 0, seeds)
        if isinstance(cloud, str):
            return tally("", cloud)
        points = self._seeds_now[run]
        if self._target.centres:
            count = self._target.count(points)
            state = "ended close" if ended else "are close"
        else:
            count, state = int(np.isnan(points[:, 0]).sum()), "diverged"
        return tally(str(count), f"of {len(points)} {state}", count / len(points), len(points))

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        plan, theme, tallies = moment.plan, self.theme, self.tallies
        room = self.area.adjusted(_SIDE, 0, -_SIDE, -4)
        if not plan.problem.two_weights:
            self.say(painter, _NEEDS_TWO_WEIGHTS)
            return
        endings = None if moment.asking else self.endings.shown
        if room.height() >= _CAPTION + _LOWEST_ROW * len(tallies):
            write(painter, elided(self.caption, room.width()), _SIDE, _CAPTION / 2, theme.muted)
            room.setTop(_CAPTION)
        if endings:
            style = plan.runs[plan.selected].style
            if room.width() > 1400:
                chart = room.adjusted(0.42 * room.width(), 0, 0, 0)
                room.setRight(chart.left() - 50)
            else:
                spare = room.height() - _LEAST_CHART
                # The chart is of the selected run, so that is the count to keep when room is short.
                if spare < _LOWEST_ROW_OVER_CHART * len(tallies):
                    tallies = [tally for tally in tallies if tally.style == style]
                rows = min(max(spare, _LOWEST_ROW_OVER_CHART), 96 * len(tallies))
                chart = room.adjusted(0, rows, 0, 0)
                room.setBottom(chart.top())

            def paint_shares(inner: QPainter) -> None:
                paint_chart(inner, theme, chart, style, endings, endings.shares(self._target))

            key = (endings, self._target, style, theme)
            self._chart.draw(painter, chart, key, paint_shares, self.ground)
        if tallies and self._shows_targets:
            self._paint_targets(painter, moment, room, tallies)
        elif tallies:
            self._rows = paint_rows(painter, theme, room, tallies, self.dirty)
        elif not endings:
            write(painter, "All runs are hidden", room.center().x(), room.center().y(), theme.muted, CENTRE)

    def _paint_targets(self, painter: QPainter, moment: Moment, room: QRectF, tallies: list[Tally]) -> None:
        self._targets_box, self._rows = room, {}
        seeds = {moment.plan.runs[run].style: points for run, points in self._seeds_now.items()}
        for tally, tile in zip(tallies, tiles(room, len(tallies)), strict=True):
            self._rows[tally.style] = tile.box
            offsets = self._target.offsets(seeds[tally.style]) if tally.style in seeds else None
            named = replace(tally, name=tile_name(moment.plan, tally.name))
            paint_target(painter, self.theme, tile, named, offsets)
