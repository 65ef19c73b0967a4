"""`sgdviz.train`: a whole run in one call."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core import checks
from sgdviz.core.batches import SAMPLINGS, records_after
from sgdviz.core.data import Floats, Ints, Point
from sgdviz.core.method import Method
from sgdviz.core.objective import Objective
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.training import train_chunks


@dataclass(frozen=True, eq=False)
class Run:
    """Row k of each array belongs to update k, and row 0 to the start."""

    path: Floats
    diverged_at: int | None
    _objective: Objective = field(repr=False)
    _method: Method = field(repr=False)

    @cached_property
    def records_read(self) -> Ints:
        return records_after(self._objective.n, self._method, np.arange(len(self.path)))

    @cached_property
    def cost(self) -> Floats:
        """Over all records, whatever the batch."""
        return self._objective.cost(self.path[:, 0], self.path[:, 1])


def train(
    x: ArrayLike,
    y: ArrayLike,
    batch_size: int = 50,
    steps: int = 100,
    lr: float = 0.1,
    seed: Any = 0,
    start: Point = (-1, -1),
    model: str = "line",
    optimizer: str = "sgd",
    sampling: str = "shuffle",
    schedule: str = "constant",
    momentum: float = Method.momentum,
    betas: tuple[float, float] = Method.betas,
    alpha: float = Method.alpha,
) -> Run:
    """Make `steps` updates of (w, b) from `start`, on x as it is given.

    A batch size of n or more means every record. `seed` is anything that `numpy.random.default_rng` takes.
    If the run diverges, its path ends just before that update. Bad arguments raise ValueError.
    """
    beta1, beta2 = checks.pair("betas", betas)
    method = Method(
        checks.whole("batch_size", batch_size, 1),
        checks.positive("lr", lr),
        checks.choice("optimizer", optimizer, OPTIMIZERS),
        checks.fraction("momentum", momentum),
        (checks.fraction("betas", beta1), checks.fraction("betas", beta2)),
        checks.fraction("alpha", alpha),
        checks.choice("sampling", sampling, SAMPLINGS),
        checks.choice("schedule", schedule, SCHEDULES),
    )
    steps = checks.whole("steps", steps, 0, checks.MAX_ROWS)
    start, rng = checks.pair("start", start), checks.generator(seed)
    objective = checks.objective(model, x, y)
    path = np.empty((steps + 1, 2))
    path[0] = start
    for chunk in train_chunks(objective, method, start=start, updates=steps, seed=rng):
        path[chunk.first : chunk.first + len(chunk.points)] = chunk.points
        if chunk.diverged_at is not None:
            return Run(path[: chunk.diverged_at].copy(), chunk.diverged_at, objective, method)
    return Run(path, None, objective, method)
