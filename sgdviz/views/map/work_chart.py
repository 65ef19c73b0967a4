"""The chart of the updates and the records that each batch size needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sgdviz.drawing.axes import Tick, draw_axis_lines, framed, paint_axes
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_dots, draw_segments, pen, segments_of
from sgdviz.drawing.text import LEFT, RIGHT, elided, text_width, write
from sgdviz.drawing.theme import TEXT, Theme
from sgdviz.race.numbers import short
from sgdviz.race.plan import Plan
from sgdviz.race.trials import seeds_used
from sgdviz.views.map.figures.work_to_target import Work, WorkBySize

_SIDE = 16
_LINE = 32


@dataclass(frozen=True)
class WorkChart:
    work: WorkBySize
    plan: Plan
    area: QRectF

    @property
    def _type_size(self) -> int:
        return 44 if self.area.width() > 1100 and self.area.height() > 500 else TEXT

    @cached_property
    def frame(self) -> Frame:
        reached = self.work.reached
        low = min((each.updates for each in reached), default=1)
        high = max((each.records for each in reached), default=1000)
        room = self.area.adjusted(_SIDE - 4, _LINE + 1.6 * self._type_size, -_SIDE, 0)
        return framed(
            room, Axis(0.8, self.work.sizes[-1] * 1.25, log=True), Axis(low / 2.5, high * 3, log=True)
        )

    @property
    def caption(self) -> str:
        work, problem = self.work, self.plan.problem
        goal = (
            f"Within {short(work.target)} of the best"
            if problem.best_fit
            else f"To cost {short(work.target)}"
        )
        notes = ["each size at its best η"]
        if any(work.seeds):
            notes.append(f"median of {seeds_used(work.seeds)}")
        if not problem.objective.cost_is_cheap and problem.small_sample.n < problem.n:
            notes.append("sampled costs")
        return f"{goal}; {', '.join(notes)}"

    @property
    def verdict(self) -> str:
        work, scene = self.work, self.plan.scene
        if not work.complete:
            return "Trying each batch size…"
        if (fastest := work.fastest(scene.overhead, scene.parallel)) is None:
            return "No batch size reaches this target" if any(work.seeds) else "This would take too long"
        knee = f"Knee at batch {work.knee.size:,}; fastest" if work.knee else "Fastest"
        return f"{knee} on this hardware: batch {fastest.size:,}"

    def work_at(self, spot: QPointF) -> Work | None:
        if not self.frame.box.contains(spot):
            return None
        return min(
            self.work.reached, key=lambda each: abs(self.frame.across(each.size) - spot.x()), default=None
        )

    def paint(self, painter: QPainter, theme: Theme, asking: bool) -> None:
        frame, work, size, width = self.frame, self.work, self._type_size, self.area.width() - 2 * _SIDE
        write(painter, elided(self.caption, width), _SIDE, _LINE / 2, theme.muted)
        if frame.box.height() < 40:
            return
        missed = len(work.seeds) - len(work.reached)
        title = "batch size" + (f" ({missed} did not get there in time)" if missed and work.reached else "")
        every = int(len(work.sizes) * 110 / frame.box.width()) + 1
        sizes = [Tick(each, f"{each:,}") for each in work.sizes[::-every]]
        draw_axis_lines(painter, theme, frame.box)
        paint_axes(painter, theme, frame, self.area.adjusted(_SIDE - 4, 0, 0, 0), title, "needed", sizes)
        if asking:
            return
        verdict = elided(self.verdict, width, size, bold=True)
        write(painter, verdict, _SIDE, _LINE + 0.6 * size, theme.text, size=size, bold=True)
        if work.complete:
            self._paint_marks(painter, theme)
        for name, colour, side in (("records", theme.text, -1), ("updates", theme.accent, 1)):
            spots = frame.place(
                np.array([(each.size, getattr(each, name)) for each in work.reached]).reshape(-1, 2)
            )
            draw_segments(painter, segments_of(spots), colour, size / 7, 0.5 * size)
            draw_dots(painter, spots[:1], colour, 0.5 * size)
            if len(spots):
                x, y = spots[-1].tolist()
                x, y = (x - size, y - 0.6 * size) if side < 0 else (x, y - size)
                x = max(x, frame.box.left() + text_width(name, size, True) + 8)
                write(painter, name, x, y, colour, RIGHT, size, True)

    def _paint_marks(self, painter: QPainter, theme: Theme) -> None:
        frame, size, scene = self.frame, self._type_size, self.plan.scene
        if knee := self.work.knee:
            x = frame.across(knee.size)
            painter.setPen(pen(theme.muted, size / 12, dashed=True))
            painter.drawLine(QLineF(x, frame.box.top(), x, frame.box.bottom()))
            leftward = x > frame.box.left() + 4 * size
            x, align = (x - 10, RIGHT) if leftward else (x + 10, LEFT)
            write(painter, "knee", x, frame.box.top() + 0.6 * size, theme.text, align, size, True)
        if fastest := self.work.fastest(scene.overhead, scene.parallel):
            spot = frame.at((fastest.size, fastest.updates))
            painter.setPen(pen(theme.text, size / 9))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(spot, 0.6 * size, 0.6 * size)
            x = min(spot.x() + 0.8 * size, frame.box.right() - text_width("fastest", size, True))
            write(painter, "fastest", x, spot.y() - 1.1 * size, theme.text, LEFT, size, True)
