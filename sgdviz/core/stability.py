"""When training blows up: the limit on η in theory, and the test for a run in practice."""

import numpy as np

from sgdviz.core.data import Floats, Ints, Point
from sgdviz.core.method import Method
from sgdviz.core.objective import Objective
from sgdviz.core.optimizers import OPTIMIZERS

DIVERGENCE_FACTOR = 1000


def stability_limit(objective: Objective, method: Method) -> float | None:
    """The η above which full-batch training cannot settle at the best fit.

    None where no one number says so: an adaptive rule or a decaying schedule shrinks its own steps, and
    each valley of a cost that is not convex has a limit of its own.
    """
    edge = OPTIMIZERS[method.optimizer].edge
    if edge is None or method.schedule != "constant" or not objective.model.convex:
        return None
    if objective.hessian is None:
        return None
    return edge(method.momentum) / float(np.linalg.eigvalsh(objective.hessian)[-1])


def updates_survived(objective: Objective, start: Point, points: Floats) -> Ints:
    """For each lane of `points`, of shape (updates, ..., 2), how many come before the first diverged one."""
    limit = DIVERGENCE_FACTOR * (1 + max(map(abs, start)))
    # Most runs stay within the start's own limit, and so never wait for the best fit to be found.
    if -limit < points.min() and points.max() < limit:
        return np.full(points.shape[1:-1], len(points))
    if best := objective.best_fit:
        limit = max(limit, DIVERGENCE_FACTOR * (1 + max(abs(best.w), abs(best.b))))
    inside = np.abs(points) <= min(limit, np.finfo(np.float64).max)
    alive = inside[..., 0] & inside[..., 1]
    return np.where(alive.all(axis=0), len(points), alive.argmin(axis=0))
