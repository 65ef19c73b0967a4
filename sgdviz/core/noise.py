"""The gradients of many batches at one point: how noisy a batch size is."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core import checks
from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.data import MAX_RECORDS, Floats, Point
from sgdviz.core.means import SLICE, means, slices
from sgdviz.core.objective import Objective


def batch_gradients(
    x: ArrayLike,
    y: ArrayLike,
    at: Point = (0, 0),
    batch_size: int = 10,
    draws: int = 2000,
    seed: Any = 0,
    model: str = "line",
    sampling: str = "replace",
) -> Floats:
    """The mean gradients, by w and by b, of `draws` batches at the point `at`; of shape (draws, 2).

    `replace` draws each batch with replacement, `shuffle` draws each one afresh without, and `in-order`
    takes consecutive batches, epoch after epoch. Bad arguments raise ValueError.
    """
    return draw_gradients(
        checks.objective(model, x, y),
        checks.pair("at", at),
        checks.whole("batch_size", batch_size, 1, MAX_RECORDS if sampling == "replace" else np.inf),
        checks.whole("draws", draws, 1, checks.MAX_ROWS),
        checks.generator(seed),
        checks.choice("sampling", sampling, SAMPLINGS),
    )


def draw_gradients(
    objective: Objective, at: Point, batch_size: int, draws: int, rng: np.random.Generator, sampling: str
) -> Floats:
    """With replacement a batch of n records is as noisy as the law says; otherwise it is every record."""
    n = objective.n
    if sampling != "replace" and batch_size >= n:
        return np.tile(objective.gradient(*at), (draws, 1))
    if sampling == "in-order":
        parts = slices(min(n, draws * batch_size), batch_size)
        epoch = [objective.gradient(*at, np.arange(part.start, part.stop)) for part in parts]
        return np.resize(epoch, (draws, 2))
    gradients = np.empty((draws, 2))
    for rows in slices(draws, max(1, SLICE // batch_size)):
        count = rows.stop - rows.start
        # Batches of one record are the same with and without replacement.
        if sampling == "replace" or batch_size == 1:
            indices = rng.integers(0, n, (count, batch_size))
        else:
            indices = np.array(
                [rng.choice(n, batch_size, replace=False, shuffle=False) for _ in range(count)]
            )
        with np.errstate(all="ignore"):
            gradients.T[:, rows] = means(
                lambda x, y: objective.model.gradient(*at, (x, y), np), objective.x, objective.y, indices
            )
    return gradients
