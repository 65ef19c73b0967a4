"""The types that the core shares, the scaling of x, and the held-out records."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Point = tuple[float, float]
# θ, all of a model's weights: for a line (w₁ … w_d, b). An array may hold several, along its last axis.
Weights: TypeAlias = Floats | Sequence[float]

# A float, or an array whose axes hold independent cases: records, seeds, learning rates, blocks of time.
Lanes: TypeAlias = Any
# The module `math` for floats or `numpy` for arrays, so that one formula serves both.
Maths: TypeAlias = Any

# NumPy takes these faster than Python's numbers, which it has to convert at each call.
ZERO, ONE = np.array(0.0), np.array(1.0)

MAX_RECORDS = 10_000_000
MAX_CLASSES = 20


@dataclass(frozen=True)
class Scaling:
    """Scaled x = (x − mean) / deviation."""

    mean: float
    deviation: float


def standardise(x: Floats, *, centre: bool) -> tuple[Floats, Scaling]:
    """Divide x by its population deviation, after taking off its mean if `centre`."""
    low, high = float(x.min()), float(x.max())
    if low == high:
        raise ValueError("x is constant, so it cannot be scaled")
    # Dividing by a power of two is exact, and keeps the squares of very large or small x in range.
    unit = 2.0 ** (int(np.frexp(max(-low, high))[1]) - 1)
    scaled = x / unit
    mean, deviation = float(scaled.mean()) if centre else 0.0, float(scaled.std())
    scaled -= mean
    scaled /= deviation
    return scaled, Scaling(mean * unit, deviation * unit)


def held_out_split(n: int, share: float, seed: int) -> tuple[Ints, Ints]:
    """The indices of the records to train on, and of those held out, each in the data's own order."""
    order, count = np.random.default_rng(seed).permutation(n), round(share * n)
    return np.sort(order[count:]), np.sort(order[:count])
