"""The quiet half of the scoreboard: a small table of where each run stands."""

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.core.data import Point
from sgdviz.core.objective import Objective
from sgdviz.plots.panel import Panel
from sgdviz.plots.shapes import draw_marker
from sgdviz.plots.text import RIGHT, write
from sgdviz.plots.theme import Look
from sgdviz.race.jobs import Follower, Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import fixed

_ROW = 28
_LEFT = 16
_MOST_RECORDS_AT_ONCE = 2_000
_COLUMNS = {"update": 1.15, "epoch": 1.1, "w": 1.05, "b": 1.05, "cost": 1.05, "path": 1.0}

Points = tuple[Objective, tuple[Point, ...]]


class Details(Panel):
    def __init__(self, look: Look, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(look, parent)
        self.setAccessibleName("Scoreboard")
        self.rows: list[list[str]] = []
        self._moment: Moment | None = None
        self._costs: tuple[Points, list[float]] | None = None
        self._follower = Follower(jobs, "costs", _costs_at, self._on_costs)

    @staticmethod
    def height_for(runs: int) -> float:
        return _ROW * (runs + 1) + 8

    def display(self, moment: Moment) -> None:
        self._moment = moment
        objective = moment.plan.problem.objective
        points = objective, tuple(standing.point for standing in moment.standings)
        if objective.cost_is_cheap or objective.n <= _MOST_RECORDS_AT_ONCE:
            self._costs = points, _costs_at(points)
            self._follower.cancel()
        else:
            self._follower.ask(points)
        self._fill_rows()

    def _on_costs(self, points: Points, costs: list[float]) -> None:
        self._costs = points, costs
        self._fill_rows()

    def _fill_rows(self) -> None:
        assert self._moment is not None
        standings = self._moment.standings
        costs = ["…"] * len(standings)
        if self._costs and self._costs[0][0] is self._moment.plan.problem.objective:
            # During play a cost that takes a pass over the data may trail its row by a few frames.
            for index, (point, cost) in enumerate(zip(self._costs[0][1], self._costs[1], strict=True)):
                if index < len(standings) and (self._moment.playing or point == standings[index].point):
                    costs[index] = fixed(cost, 4)
        self.rows = [each.figures(cost) for each, cost in zip(standings, costs, strict=True)]
        self.update()

    def paint(self, painter: QPainter) -> None:
        if self._moment is None:
            return
        theme = self.theme
        unit = (self.area.width() - 2 * _LEFT - 20) / sum(_COLUMNS.values())
        right = _LEFT + 24.0
        for column, (heading, share) in enumerate(_COLUMNS.items()):
            right += share * unit
            write(painter, heading, right, 4 + _ROW / 2, theme.muted, RIGHT)
            for row, cells in enumerate(self.rows, start=1):
                write(painter, cells[column], right, 4 + (row + 0.5) * _ROW, theme.text, RIGHT, steady=True)
        for row, run in enumerate(self._moment.plan.runs, start=1):
            draw_marker(painter, theme, run.look, _LEFT + 13, 4 + (row + 0.5) * _ROW, 8)


def _costs_at(points: Points) -> list[float]:
    objective, spots = points
    w, b = np.array(spots).T
    return [float(cost) for cost in np.asarray(objective.cost(w, b))]
