"""The training loop. Every fast path is this loop, given floats or arrays."""

from collections.abc import Callable, Iterable
from typing import Any

from sgdviz.core.data import Lanes, Maths
from sgdviz.core.method import Method
from sgdviz.core.optimizers import OPTIMIZERS

# θ, and what the optimizer remembers. θ is an array, or a tuple (w, b) with a memory for each of the two:
# Python moves two floats many times faster than NumPy moves an array of two.
TrainingState = tuple[Any, Any]
# The mean gradient at θ of a batch, in whatever form the batch is given.
Gradient = Callable[[Any, Any, Maths], Any]


def first_state(method: Method, theta: Any) -> TrainingState:
    memory = (0.0,) * len(OPTIMIZERS[method.optimizer].memory)
    return theta, (memory, memory) if isinstance(theta, tuple) else memory


def descend(
    state: TrainingState,
    updates: Iterable[tuple[int, Lanes, Any]],
    gradient: Gradient,
    method: Method,
    maths: Maths,
    visit: Callable[[Any], object],
) -> TrainingState:
    """Make the updates, each given as its number, learning rate and batch. `visit` sees each new θ."""
    rule = OPTIMIZERS[method.optimizer].rule
    theta, memory = state
    apart = isinstance(theta, tuple)
    for t, lr, batch in updates:
        g = gradient(theta, batch, maths)
        if apart:
            along_w, w_memory = rule(g[0], memory[0], t, method, maths)
            along_b, b_memory = rule(g[1], memory[1], t, method, maths)
            theta, memory = (theta[0] - lr * along_w, theta[1] - lr * along_b), (w_memory, b_memory)
        else:
            direction, memory = rule(g, memory, t, method, maths)
            theta = theta - lr * direction
        visit(theta)
    return theta, memory
