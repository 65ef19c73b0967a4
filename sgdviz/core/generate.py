"""Made-up data for each model."""

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.core.models import MODELS


def generate(
    model: str,
    *,
    records: int,
    seed: int,
    noise: float,
    true: Point,
    x_range: Point,
    outliers: int,
    sort: bool,
) -> tuple[Floats, Floats]:
    """x uniform on `x_range`, and y from the model with the `true` weights.

    `noise` is the deviation of a normal error. For labels it is a temperature: y is 1 with chance
    sigmoid((w·x + b) / noise), so 1 draws from the model itself and 0 gives separable classes.
    """
    definition = MODELS[model]
    rng = np.random.default_rng(seed)
    x = rng.uniform(*x_range, records)
    if definition.classifies:
        w, b = true
        y = (w * x + b + rng.logistic(0, noise, records) > 0).astype(np.float64)
    else:
        y = definition.predict(*true, x) + rng.normal(0, noise, records)
    if outliers:
        # The head of a permutation, so that one more outlier leaves the earlier ones where they are.
        thrown = rng.permutation(records)[:outliers]
        if definition.classifies:
            y[thrown] = 1 - y[thrown]
        else:
            throw = rng.uniform(-1, 1, len(thrown))
            y[thrown] += (np.ptp(y) or 1.0) * (throw + np.copysign(1.5, throw))
    if sort:
        order = np.argsort(x)
        return x[order], y[order]
    return x, y
