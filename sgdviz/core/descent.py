"""The training loop. Every fast path is this loop, given floats or arrays of lanes."""

from collections.abc import Callable, Iterable
from typing import Any

from sgdviz.core.data import Lanes, Maths
from sgdviz.core.method import Method
from sgdviz.core.optimizers import OPTIMIZERS, Memory

# w, b, and what the optimizer remembers for each.
State = tuple[Lanes, Lanes, Memory, Memory]
# The mean gradient at (w, b) of a batch, in whatever form the batch is given.
Gradient = Callable[[Lanes, Lanes, Any, Maths], tuple[Lanes, Lanes]]
# An update's number, learning rate and batch.
Update = tuple[int, Lanes, Any]


def at_rest(method: Method, w: Lanes, b: Lanes) -> State:
    memory = (0.0,) * OPTIMIZERS[method.optimizer].remembers
    return w, b, memory, memory


def descend(
    state: State,
    updates: Iterable[Update],
    gradient: Gradient,
    method: Method,
    maths: Maths,
    visit: Callable[[tuple[Lanes, Lanes]], object],
) -> State:
    """Make the updates, showing each new (w, b) to `visit`."""
    rule = OPTIMIZERS[method.optimizer].rule
    w, b, w_memory, b_memory = state
    for t, lr, batch in updates:
        by_w, by_b = gradient(w, b, batch, maths)
        w, w_memory = rule(w, w_memory, by_w, lr, t, method, maths)
        b, b_memory = rule(b, b_memory, by_b, lr, t, method, maths)
        visit((w, b))
    return w, b, w_memory, b_memory
