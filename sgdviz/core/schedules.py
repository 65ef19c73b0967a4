"""How the learning rate falls over a run of T updates, t = 0 … T − 1."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Lanes


@dataclass(frozen=True)
class Schedule:
    share: Callable[[Lanes, int], Lanes]
    """The share of η that update t of T uses."""
    code: str
    """The same as Python, where {maths} is `np` or `math`."""
    keras: str = ""


SCHEDULES = {
    "constant": Schedule(lambda t, updates: 1.0, "1"),
    "step": Schedule(
        lambda t, updates: 0.5 ** (4 * t // updates),
        "0.5 ** (4 * t // {updates})",
        "ExponentialDecay({lr!r}, {updates} / 4, 0.5, staircase=True)",
    ),
    "inverse": Schedule(
        lambda t, updates: 1 / (1 + 10 * t / updates),
        "1 / (1 + 10 * t / {updates})",
        "InverseTimeDecay({lr!r}, {updates}, 10)",
    ),
    "cosine": Schedule(
        lambda t, updates: (1 + np.cos(np.pi * t / updates)) / 2,
        "(1 + {maths}.cos({maths}.pi * t / {updates})) / 2",
        "CosineDecay({lr!r}, {updates})",
    ),
}
