"""Costs from a sample of the records, where a pass over all of them would take too long."""

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.core.objectives.objective import Objective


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
