"""The runs' costs at the playhead, shared by the large numbers and the table of figures."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from sgdviz.core.objectives.objective import Objective
from sgdviz.race.headlines import Cost
from sgdviz.race.jobs import Jobs, LatestCall
from sgdviz.race.moment import Moment
from sgdviz.race.sampled_cost import rough_costs

Points = tuple[Objective, tuple[tuple[float, ...], ...], bool]
"""The objective, each run's weights, and whether their accuracy is wanted too."""


class Costs(QObject):
    refined = Signal()
    """Exact costs have arrived in place of rough ones."""

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._exact: tuple[Points, list[Cost]] | None = None
        self._latest = LatestCall(jobs, "costs", _costs_at, self._on_costs)

    def at(self, moment: Moment) -> list[Cost]:
        problem = moment.plan.problem
        points = (
            problem.objective,
            tuple(standing.weights for standing in moment.standings),
            moment.plan.scene.headline == "accuracy",
        )
        if problem.objective.cost_is_cheap or problem.small_sample is problem.objective:
            self._latest.cancel()
            return _costs_at(points)
        if not moment.playing:
            self._latest.ask(points)
        if self._exact and self._exact[0] == points:
            return self._exact[1]
        # An exact cost takes a pass over the data, and would come a few frames after the other figures.
        accuracies = (problem.small_sample.accuracy(each) if points[2] else None for each in points[1])
        return [Cost(cost, False, next(accuracies)) for cost in rough_costs(problem, points[1])]

    def rest(self) -> None:
        self._latest.cancel()
        self._exact = None

    def _on_costs(self, points: Points, costs: list[Cost]) -> None:
        self._exact = points, costs
        self.refined.emit()


def _costs_at(points: Points) -> list[Cost]:
    objective, weights, with_accuracy = points
    accuracies = (objective.accuracy(each) if with_accuracy else None for each in weights)
    return [Cost(float(cost), True, next(accuracies)) for cost in objective.cost(np.array(weights))]
