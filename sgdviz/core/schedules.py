"""How the learning rate changes over a run of T updates, t = 0 … T − 1."""

from collections.abc import Callable
from typing import overload

import numpy as np

from sgdviz.core.data import Floats, Ints, Lanes
from sgdviz.core.method import Method

# Each gives the share of η that update t uses.
SCHEDULES: dict[str, Callable[[Lanes, int], Lanes]] = {
    "constant": lambda t, updates: 1.0,
    "step": lambda t, updates: 1 / (1 << (4 * t // updates)),
    "inverse": lambda t, updates: 1 / (1 + 10 * t / updates),
    "cosine": lambda t, updates: (1 + np.cos(np.pi * t / updates)) / 2,
}


@overload
def learning_rate(method: Method, t: int, updates: int) -> float: ...
@overload
def learning_rate(method: Method, t: Ints, updates: int) -> Floats: ...
def learning_rate(method: Method, t: int | Ints, updates: int) -> float | Floats:
    rate = method.lr * SCHEDULES[method.schedule](t, max(updates, 1))
    return np.full(t.shape, rate) if isinstance(t, np.ndarray) else float(rate)
