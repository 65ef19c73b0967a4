"""The gradients of many batches at one point: how noisy a batch size is."""

import numpy as np

from sgdviz.core.data import Floats, Weights
from sgdviz.core.means import SLICE, slices
from sgdviz.core.objectives.objective import Objective


def draw_gradients(
    objective: Objective, at: Weights, batch_size: int, draws: int, rng: np.random.Generator, sampling: str
) -> Floats:
    """With replacement a batch of n records is as noisy as the law says; otherwise it is every record."""
    n = objective.n
    if sampling != "replace" and batch_size >= n:
        return np.tile(objective.gradient(at), (draws, 1))
    if sampling == "in-order":
        parts = slices(min(n, draws * batch_size), batch_size)
        epoch = [objective.gradient(at, np.arange(part.start, part.stop)) for part in parts]
        return np.resize(epoch, (draws, objective.size))
    gradients = np.empty((draws, objective.size))
    for rows in slices(draws, max(1, SLICE // batch_size)):
        count = rows.stop - rows.start
        # Batches of one record are the same with and without replacement.
        if sampling == "replace" or batch_size == 1:
            indices = rng.integers(0, n, (count, batch_size))
        else:
            indices = np.array(
                [rng.choice(n, batch_size, replace=False, shuffle=False) for _ in range(count)]
            )
        gradients[rows] = objective.gradient(at, indices)
    return gradients
