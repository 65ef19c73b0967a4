"""The Noise view as a widget."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.axes import Tick, framed, paint_axes
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import draw_dots, draw_outline, pen
from sgdviz.drawing.text import CENTRE, RIGHT, elided, text_width, write
from sgdviz.drawing.theme import LARGE_TEXT, TEXT, TITLE_TEXT, Look
from sgdviz.race.jobs import Jobs, LatestJob
from sgdviz.race.moment import Moment
from sgdviz.views.noise.fan import draw_batch_arrows, draw_full_arrow, fan_marks
from sgdviz.views.noise.figures import (
    DRAWS,
    DRAWS_IN_MOTION,
    SIZES,
    TABLE_SIZES,
    Fan,
    GradientPoint,
    Spreads,
    fan_job,
    run_fans_job,
    spreads_job,
)
from sgdviz.views.noise.run_fans import paint_run_fans
from sgdviz.views.side_view import SideView

_SIDE = 16
_LINE = 32
_READINGS = 100
"""How often in a race the table changes during play. New digits at every frame could not be read."""
_SIZE_AXIS = Axis(0.7, 1_800, log=True)
_SIZE_TICKS = [Tick(size, f"{size:,}") for size in TABLE_SIZES]
_COLUMNS = {"batch": 0.24, "average": 0.63, "spread": 1.0}
"""Each heading, and the share of the table's width at which its column ends."""


class NoiseView(SideView):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, jobs, parent)
        self.spreads: Spreads | None = None
        self.fan: Fan | None = None
        self.run_fans: list[Fan] = []
        self._moment: Moment | None = None
        self._spread_axis = Axis(0.01, 3, log=True)
        self._shown: object = None
        self._reading: object = None
        self._backdrop = CachedLayer()
        self._spreads = LatestJob(jobs, "view: spreads", spreads_job, self._on_spreads)
        self._fan = LatestJob(jobs, "view: fan", fan_job, self._on_fan)
        self._run_fans = LatestJob(jobs, "view: run fans", run_fans_job, self._on_run_fans)

    def display(self, moment: Moment) -> None:
        plan, method = moment.plan, moment.selected.method
        if self._moment is not None and self._moment.plan.problem is not plan.problem:
            self.fan, self.run_fans = None, []
        self._moment = moment
        at = GradientPoint(
            plan.problem.objective, moment.selected.weights, plan.scene.seed, moment.race.plane
        )
        self._fan.ask((at, method.batch_size, method.sampling))
        reading = (plan, int(_READINGS * plan.timeline.share(moment.position))) if moment.playing else None
        if reading is None or reading != self._reading:
            draws = DRAWS if moment.still and plan.problem.two_weights else DRAWS_IN_MOTION
            if plan.scene.side_by_side:
                shared = GradientPoint(at.objective, moment.standings[0].weights, at.seed, at.plane)
                methods = tuple((each.method.batch_size, each.method.sampling) for each in moment.standings)
                self._run_fans.ask((shared, methods, draws))
            else:
                self._spreads.ask((at, draws))
        self._reading = reading
        if self._shown != (shown := (moment.asking, self._legend(moment), plan)):
            self._shown = shown
            self.update()

    def rest(self) -> None:
        self._spreads.cancel()
        self._fan.cancel()
        self._run_fans.cancel()
        self.run_fans, self._shown = [], None
        self.spreads = self.fan = self._moment = self._reading = None

    def overlay(self, frame: Frame) -> list[Mark]:
        moment = self._moment
        if moment is None or self.fan is None or moment.asking or not moment.selected.run.visible:
            return []
        point, style = moment.point(moment.plan.selected), moment.selected.run.style
        return fan_marks(self.theme, frame, point, style, self.fan, still=not moment.playing)

    def _on_fan(self, request: tuple[GradientPoint, int, str], fan: Fan) -> None:
        if self._moment is not None and request[0].objective is self._moment.plan.problem.objective:
            self.fan = fan
            # During play the next frame is about to draw it anyway.
            if not self._moment.playing:
                self.overlay_changed.emit()

    def _on_run_fans(self, request: object, fans: list[Fan]) -> None:
        self.run_fans = fans
        self.update()

    def _on_spreads(self, request: tuple[GradientPoint, int], spreads: Spreads) -> None:
        self.spreads = spreads
        axis, most, least = self._spread_axis, spreads.law(SIZES[0]), spreads.law(SIZES[-1])
        # The axis stays for as long as the line fits, so that the line is seen to move.
        if _can_plot(spreads) and not 1.25 * axis.low < least < most < axis.high / 1.25:
            self._spread_axis = Axis(least / 3.4, most * 3.4, log=True)
        self.update()

    @staticmethod
    def _legend(moment: Moment) -> tuple[str, int] | None:
        run, size = moment.selected.run, moment.selected.method.batch_size
        return (f"batches of {size:,}", run.style) if size < moment.plan.problem.n else None

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        spreads = None if moment.asking else self.spreads
        room = self.area.adjusted(_SIDE, _LINE + 12, -_SIDE, -4)
        if moment.plan.scene.side_by_side:
            caption = "Downhill by one batch (thin arrows), and by all records (thick)"
            write(painter, elided(caption, room.width()), _SIDE, _LINE / 2 + 2, self.theme.muted)
            paint_run_fans(painter, self.theme, room, moment, self.run_fans)
            return
        size = 44 if room.width() > 1200 and room.height() > 450 else LARGE_TEXT
        table = room.adjusted(room.width() - 12.6 * size, 0, 0, 0)
        has_legend = not moment.plan.scene.enlarged and table.height() >= 7 * _LINE
        table.setHeight(
            min(table.height() - 2.2 * _LINE * has_legend, (14 if size > LARGE_TEXT else 10) * size)
        )
        chart = QRectF(room.topLeft(), QPointF(table.left() - 22, room.bottom()))
        frame = framed(chart, _SIZE_AXIS, self._spread_axis)
        legend = self._legend(moment)
        caption = "Gradient in w" if moment.plan.problem.two_weights else "Gradient across the slice"
        caption += f", of {spreads.draws:,} batches" if spreads else ", of batches"

        def paint_backdrop(inner: QPainter) -> None:
            text = elided(f"{caption} drawn with replacement", room.width())
            write(inner, text, _SIDE, _LINE / 2 + 2, self.theme.muted)
            paint_axes(
                inner, self.theme, frame, chart.adjusted(0, 0, 20, 0), "batch size B", "spread", _SIZE_TICKS
            )
            draw_outline(inner, frame.box, pen(self.theme.axis, 1))
            self._paint_headings(inner, table, size)
            if has_legend:
                self._paint_legend(inner, table.left() + 8, table.bottom() + 0.8 * _LINE, legend)

        key = (caption, frame, self.theme, legend, has_legend)
        self._backdrop.draw(painter, self.area, key, paint_backdrop, self.ground)
        if spreads:
            self._paint_chart(painter, frame, spreads, size)
        unknown = ("?" if moment.asking else "…",) * 2
        for row, batch in enumerate(TABLE_SIZES, start=1):
            texts = spreads.written(batch) if spreads else unknown
            for heading, text in zip(("average", "spread"), texts, strict=True):
                fitted = size if text_width(text, size, True, True) < 0.36 * table.width() else TEXT
                x, y = table.left() + _COLUMNS[heading] * table.width(), _row_middle(table, row)
                write(painter, text, x, y, self.theme.text, RIGHT, fitted, heading == "spread", steady=True)

    def _paint_headings(self, painter: QPainter, table: QRectF, size: int) -> None:
        for heading, share in _COLUMNS.items():
            x = table.left() + share * table.width()
            write(
                painter, heading, x, _row_middle(table, 0), self.theme.muted, RIGHT, min(size - 3, TITLE_TEXT)
            )
        for row, batch in enumerate(TABLE_SIZES, start=1):
            x = table.left() + _COLUMNS["batch"] * table.width()
            write(
                painter, f"{batch:,}", x, _row_middle(table, row), self.theme.text, RIGHT, size, steady=True
            )
        rule = _row_middle(table, 0.5)
        painter.setPen(pen(self.theme.rule, 1))
        painter.drawLine(QLineF(table.left(), rule, table.right(), rule))

    def _paint_legend(self, painter: QPainter, x: float, y: float, batches: tuple[str, int] | None) -> None:
        draw_full_arrow(painter, self.theme, QPointF(x, y), QPointF(x + 44, y))
        write(painter, "full gradient, downhill", x + 56, y, self.theme.muted)
        if batches:
            text, style = batches
            draw_batch_arrows(painter, QPointF(x, y + _LINE), np.array([[44.0, 0]]), self.theme.runs[style])
            write(painter, text, x + 56, y + _LINE, self.theme.muted)

    def _paint_chart(self, painter: QPainter, frame: Frame, spreads: Spreads, size: int) -> None:
        theme, box = self.theme, frame.box
        if not _can_plot(spreads):
            text = "no noise here" if spreads.spread[1] < 1 else "too large"
            write(painter, text, box.center().x(), box.center().y(), theme.muted, CENTRE)
            return
        painter.setPen(pen(theme.accent, size / 8))
        painter.drawLine(*(frame.at((batch, spreads.law(batch))) for batch in (SIZES[0], SIZES[-1])))
        dots = frame.place(np.array(list(spreads.spread.items())))
        dots = dots[(box.top() < dots[:, 1]) & (dots[:, 1] < box.bottom())]
        draw_dots(painter, dots, theme.text, 0.56 * size)
        if box.height() >= 4 * size:
            write(painter, "1/√B", box.right() - size / 2, box.top() + size, theme.accent, RIGHT, size, True)
            spot = box.bottomLeft() + QPointF(0.8 * size, -0.8 * size)
            draw_dots(painter, np.array([[spot.x(), spot.y()]]), theme.text, 0.56 * size)
            write(
                painter,
                "measured",
                spot.x() + 0.6 * size,
                spot.y(),
                theme.text,
                size=min(size - 3, TITLE_TEXT),
            )


def _can_plot(spreads: Spreads) -> bool:
    return 1e-200 < spreads.spread[1] < math.inf


def _row_middle(table: QRectF, row: float) -> float:
    return table.top() + (row + 0.5) * table.height() / (len(TABLE_SIZES) + 1)
