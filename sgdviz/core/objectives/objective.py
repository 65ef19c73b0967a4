"""What every objective offers, however many weights it has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.models.model import Model


@dataclass(frozen=True)
class BestFit:
    weights: tuple[float, ...]
    cost: float


class Objective(ABC):
    """Holds no scratch space, so threads may share it."""

    cost_is_cheap = False
    """Whether the cost needs no pass over the data."""

    def __init__(self, model: Model, inputs: Floats, y: Floats) -> None:
        self.model = model
        self.inputs = inputs
        self.y = y
        self.n = len(inputs)
        self.size: int = inputs.shape[1] + 1
        """The number of weights."""

    @property
    def x(self) -> Floats:
        """The first input."""
        return self.inputs[:, 0]

    @property
    def record_seconds(self) -> float:
        """Roughly what one record's gradient takes within an array."""
        return self.model.record_seconds * (self.size - 1)

    @abstractmethod
    def cost(self, theta: Weights) -> Any:
        """The mean loss over all records: a float, or an array for several θ. Infinite where it overflows."""

    def gradient(self, theta: Weights, indices: Ints | None = None) -> Floats:
        """The mean gradient of the records at `indices`, or of all. Rows of indices give one each."""
        with np.errstate(all="ignore"):
            return self._gradient(np.asarray(theta, dtype=np.float64), indices)

    @cached_property
    def best_fit(self) -> BestFit | None:
        """None where the cost has no minimum, as for separable classes."""
        with np.errstate(all="ignore"):
            fit = self._fit()
        if fit is None or not np.isfinite(fit).all():
            return None
        return BestFit(tuple(map(float, fit)), self.cost(fit))

    @cached_property
    def hessian(self) -> Floats | None:
        """The cost's second derivatives at the best fit."""
        if (best := self.best_fit) is None:
            return None
        with np.errstate(all="ignore"):
            hessian = self._hessian(np.array(best.weights))
        return hessian if np.isfinite(hessian).all() else None

    def part(self, records: Ints | slice) -> Self:
        """The same model on some of the records."""
        return type(self)(self.model, self.inputs[records], self.y[records])

    def sample(self, size: int) -> Self:
        """The same model on a fixed pseudo-random subset of the records."""
        if self.n <= size:
            return self
        return self.part(np.sort(np.random.default_rng(0).choice(self.n, size, replace=False, shuffle=False)))

    @abstractmethod
    def _gradient(self, theta: Floats, indices: Ints | None) -> Floats: ...
    @abstractmethod
    def _fit(self) -> Weights | None: ...
    @abstractmethod
    def _hessian(self, theta: Floats) -> Floats: ...


def never_nan(cost: Floats) -> Any:
    cost = np.where(np.isnan(cost), np.inf, cost)
    return cost if cost.ndim else float(cost)
