"""When training blows up: the limit on η in theory, and the test for a run in practice."""

import sys

import numpy as np

from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.method import Method
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.optimizers import OPTIMIZERS

DIVERGENCE_FACTOR = 1000


def stability_limit(objective: Objective, method: Method) -> float | None:
    """The η above which full-batch training cannot settle at the best fit.

    None where no one number says so: an adaptive rule or a decaying schedule shrinks its own steps, and
    each valley of a cost that is not convex has a limit of its own.
    """
    edge = OPTIMIZERS[method.optimizer].stable_below
    if edge is None or method.schedule != "constant" or not objective.convex:
        return None
    if objective.hessian is None:
        return None
    return edge(method) / float(np.linalg.eigvalsh(objective.hessian)[-1])


def updates_survived(objective: Objective, start: Weights, points: Floats) -> Ints:
    """For each lane of `points`, of shape (updates, ..., weights), how many come before it diverges."""
    limit, defined_everywhere = _limit_around(start), objective.model.defined_everywhere
    # Most runs stay within the start's own limit, and so never wait for the best fit to be found.
    if defined_everywhere and -limit < points.min() and points.max() < limit:
        return np.full(points.shape[1:-1], len(points))
    alive = (np.abs(points) <= divergence_limit(objective, start)).all(axis=-1)
    if not defined_everywhere:
        alive &= np.isfinite(objective.cost(points))
    return np.where(alive.all(axis=0), len(points), alive.argmin(axis=0))


def divergence_limit(objective: Objective, start: Weights) -> float:
    """A run has diverged once a weight is larger in size than this."""
    return max(_limit_around(start), _limit_around([objective.answer_size]))


def _limit_around(theta: Weights) -> float:
    return min(DIVERGENCE_FACTOR * (1 + float(np.abs(theta).max())), sys.float_info.max)
