"""The update rules, with the formulas and constants of torch.optim.

A rule moves one weight θ. It takes what it remembers (zeros at first), the batch gradient g, the learning
rate η and the update's number t from 1, and returns the new θ and the new memory.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sgdviz.core.data import Lanes, Maths, Point
from sgdviz.core.method import Method

Memory = tuple[Lanes, ...]
Moved = tuple[Lanes, Memory]
Rule = Callable[[Lanes, Memory, Lanes, Lanes, int, Method, Maths], Moved]


def sgd(theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths) -> Moved:
    """θ ← θ − η·g"""
    return theta - lr * g, memory


def momentum(
    theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths
) -> Moved:
    """v ← μ·v + g;  θ ← θ − η·v"""
    v = method.momentum * memory[0] + g
    return theta - lr * v, (v,)


def nesterov(
    theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths
) -> Moved:
    """v ← μ·v + g;  θ ← θ − η·(g + μ·v)"""
    v = method.momentum * memory[0] + g
    return theta - lr * (g + method.momentum * v), (v,)


def adagrad(theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths) -> Moved:
    """s ← s + g²;  θ ← θ − η·g / (√s + ε)"""
    s = memory[0] + g * g
    return theta - lr * g / (maths.sqrt(s) + 1e-10), (s,)


def rmsprop(theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths) -> Moved:
    """s ← α·s + (1 − α)·g²;  θ ← θ − η·g / (√s + ε)"""
    s = method.alpha * memory[0] + (1.0 - method.alpha) * g * g
    return theta - lr * g / (maths.sqrt(s) + 1e-8), (s,)


def adam(theta: Lanes, memory: Memory, g: Lanes, lr: Lanes, t: int, method: Method, maths: Maths) -> Moved:
    """m ← β₁·m + (1 − β₁)·g;  s ← β₂·s + (1 − β₂)·g²;  θ ← θ − η·m̂ / (√ŝ + ε), with m̂, ŝ unbiased"""
    beta1, beta2 = method.betas
    m = beta1 * memory[0] + (1.0 - beta1) * g
    s = beta2 * memory[1] + (1.0 - beta2) * g * g
    return theta - lr / (1.0 - beta1**t) * m / (maths.sqrt(s / (1.0 - beta2**t)) + 1e-8), (m, s)


@dataclass(frozen=True)
class Optimizer:
    label: str
    rule: Rule
    constants: tuple[str, ...] = ()
    remembers: int = 0  # how many numbers for each weight
    # For a rule that is linear in θ, its memory and g: the η × curvature at which it turns unstable, given μ.
    edge: Callable[[float], float] | None = None

    @property
    def linear(self) -> bool:
        return self.edge is not None


OPTIMIZERS: dict[str, Optimizer] = {
    "sgd": Optimizer("SGD", sgd, edge=lambda mu: 2),
    "momentum": Optimizer("Momentum", momentum, ("momentum",), 1, lambda mu: 2 * (1 + mu)),
    "nesterov": Optimizer("Nesterov", nesterov, ("momentum",), 1, lambda mu: 2 * (1 + mu) / (1 + 2 * mu)),
    "adagrad": Optimizer("AdaGrad", adagrad, (), 1),
    "rmsprop": Optimizer("RMSProp", rmsprop, ("alpha",), 1),
    "adam": Optimizer("Adam", adam, ("betas",), 2),
}


def velocity(method: Method, direction: Point, gradient: Point) -> Point | None:
    """The buffer v after an update that moved by −η × `direction`; None for a rule without one."""
    if method.optimizer == "nesterov" and method.momentum:
        return (direction[0] - gradient[0]) / method.momentum, (direction[1] - gradient[1]) / method.momentum
    return direction if "momentum" in OPTIMIZERS[method.optimizer].constants else None
