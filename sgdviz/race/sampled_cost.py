"""Costs from a sample of the records, where a pass over all of them would take too long."""

from collections.abc import Sequence

import numpy as np

from sgdviz.core.data import Floats, Weights
from sgdviz.core.objectives.objective import Objective
from sgdviz.race.problem import Problem


def corrected(
    costs: Floats, theta: Floats, sample: Objective, whole: Objective, near: object = True
) -> Floats:
    """A sample has a level and a slope of its own at the true best fit, which would swamp a small excess.

    This takes both away. The slope holds only `near` the best fit, which for a convex cost is everywhere.
    """
    if sample is whole or (best := whole.best_fit) is None:
        return costs
    tilt = np.where(np.asarray(near), (theta - best.weights) @ sample.gradient(best.weights), 0)
    return np.asarray(np.maximum(costs - sample.cost(best.weights) - tilt, 0) + best.cost)


def sampled_costs(problem: Problem, sample: Objective, weights: Floats) -> Floats:
    """At each row of weights."""
    best = problem.best_fit
    near = sample.convex or (best and np.abs(weights[:, 0] - best.weights[0]) * problem.x_size < 0.5)
    return corrected(sample.cost(weights), weights, sample, problem.objective, near)


def rough_costs(problem: Problem, weights: Sequence[Weights]) -> list[float]:
    """Quick enough for every frame."""
    return list(sampled_costs(problem, problem.small_sample, np.array(weights)))
