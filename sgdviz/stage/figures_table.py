"""The quiet half of the scoreboard: a small table of where each run stands."""

from itertools import accumulate

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.core.objectives.objective import Objective
from sgdviz.drawing.panel import Panel
from sgdviz.drawing.shapes import draw_marker
from sgdviz.drawing.text import RIGHT, text_width, write
from sgdviz.drawing.theme import Look
from sgdviz.race.jobs import Jobs, LatestCall
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import significant
from sgdviz.race.plan import Plan
from sgdviz.race.sampled_cost import rough_costs
from sgdviz.race.standings import Standing

_ROW = 28
_LEFT = 16
_MARKERS = 42
_MOST_RECORDS_AT_ONCE = 2_000
_HEADINGS = ["update", "epoch", "w", "b", "cost", "path"]
# What w, b, the cost and the path look like once a run has gone astray.
_WIDE_FIGURES = ["−100.00", "−100.00", "100,000", "100,000"]

Points = tuple[Objective, tuple[tuple[float, ...], ...]]


class FiguresTable(Panel):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(look, parent)
        self.setAccessibleName("Scoreboard")
        self.rows: list[list[str]] = []
        self._styles: list[int] = []
        self._widths: list[float] = []
        self._moment: Moment | None = None
        self._costs: tuple[Points, list[float]] | None = None
        self._latest = LatestCall(jobs, "costs", _costs_at, self._on_costs)

    @staticmethod
    def height_for(runs: int) -> float:
        return _ROW * (runs + 1) + 8

    def display(self, moment: Moment) -> None:
        before, self._moment = self._moment, moment
        renewed = before is None or before.plan is not moment.plan
        if renewed and (widths := _column_widths(moment.plan)) != self._widths:
            self._widths = widths
            self.update()
        objective = moment.plan.problem.objective
        points = objective, tuple(standing.weights for standing in moment.standings)
        if objective.cost_is_cheap or objective.n <= _MOST_RECORDS_AT_ONCE:
            self._costs = points, _costs_at(points)
            self._latest.cancel()
        elif not moment.playing:
            self._latest.ask(points)
        self._fill_rows()

    def _on_costs(self, points: Points, costs: list[float]) -> None:
        self._costs = points, costs
        self._fill_rows()

    def _fill_rows(self) -> None:
        assert self._moment is not None
        standings = self._moment.standings
        problem, weights = self._moment.plan.problem, tuple(each.weights for each in standings)
        if self._costs and self._costs[0] == (problem.objective, weights):
            costs = [problem.figure(cost, 4) for cost in self._costs[1]]
        else:
            # An exact cost takes a pass over the data, and would come a few frames after the rest of its row.
            costs = [f"≈ {significant(cost, 3)}" for cost in rough_costs(problem, weights)]
        rows = [each.figures(cost) for each, cost in zip(standings, costs, strict=True)]
        styles = [each.run.style for each in standings]
        if styles != self._styles:
            self.update()
        elif changed := [row for row, cells in enumerate(rows, start=1) if cells != self.rows[row - 1]]:
            top, bottom = 4 + changed[0] * _ROW, 4 + (changed[-1] + 1) * _ROW
            self.update_part(QRectF(_MARKERS, top, self.area.width(), bottom - top))
        self.rows, self._styles = rows, styles

    def column_ends(self) -> list[float]:
        """The room that the figures leave is shared out evenly between the columns."""
        spare = self.area.width() - _MARKERS - _LEFT + 4 - sum(self._widths)
        gap = spare / (len(_HEADINGS) - 1)
        return [_MARKERS + end + column * gap for column, end in enumerate(accumulate(self._widths))]

    def paint(self, painter: QPainter) -> None:
        if self._moment is None:
            return
        theme, dirty, rights = self.theme, self.dirty, self.column_ends()
        for row, cells in enumerate([_HEADINGS, *self.rows]):
            middle = 4 + (row + 0.5) * _ROW
            if not dirty.top() - _ROW / 2 + 2 < middle < dirty.bottom() + _ROW / 2 - 2:
                continue
            for right, cell in zip(rights, cells, strict=True):
                write(painter, cell, right, middle, theme.text if row else theme.muted, RIGHT, steady=row > 0)
            if row and dirty.left() < _MARKERS - 2:
                draw_marker(painter, theme, self._styles[row - 1], _LEFT + 11, middle, 8)


def _column_widths(plan: Plan) -> list[float]:
    """For the whole race, so that no column moves during play."""
    ends = (Standing(plan, run, run.updates, plan.start, 0, None).figures("") for run in plan.runs)
    rows = [_HEADINGS, *([update, epoch, *_WIDE_FIGURES] for update, epoch, *_ in ends)]
    return [max(text_width(cell, steady=True) for cell in column) for column in zip(*rows, strict=True)]


def _costs_at(points: Points) -> list[float]:
    objective, spots = points
    return [float(cost) for cost in objective.cost(np.array(spots))]
