"""What every objective offers, however many weights it has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.means import slices
from sgdviz.core.models.model import Model
from sgdviz.core.network import Network


@dataclass(frozen=True)
class BestFit:
    weights: tuple[float, ...]
    cost: float


class Objective(ABC):
    """Holds no scratch space, so threads may share it."""

    cost_is_cheap = False
    """Whether the cost needs no pass over the data."""
    is_quadratic = False
    """Whether this is a line on one x, whose updates are affine maps of w and b."""
    whole_gradient_is_cheap = False
    """With more than two weights: whether the gradient of all records needs no pass over them."""

    def __init__(self, model: Model, inputs: Floats, y: Floats, network: Network) -> None:
        self.model = model
        self.inputs = inputs
        self.y = y
        self.n = len(inputs)
        self.network = network
        self.size = network.size
        """The number of weights."""
        self.layer_shapes = network.shapes
        """Each layer's (outputs, inputs)."""
        self.convex = model.convex and not network.hidden
        self.classes = max(network.outputs, 2) if model.classifies else None
        """How many there are, or None if y is a quantity."""

    @property
    def x(self) -> Floats:
        """The first input."""
        return self.inputs[:, 0]

    @property
    def record_seconds(self) -> float:
        """Roughly what one record's gradient takes within an array."""
        return self.model.record_seconds

    @property
    def call_seconds(self) -> float:
        """Roughly what NumPy's calls add to a gradient, beyond those of a plain two-weight model."""
        return self.model.operations * 1e-6

    def default_start(self) -> Floats:
        """Zeros, except that hidden units must differ from each other to learn anything."""
        return self.network.glorot_start() if self.network.hidden else np.zeros(self.size)

    @abstractmethod
    def predict(self, theta: Weights, inputs: Floats) -> Floats:
        """For each row of `inputs`: ŷ, the chance of class 1, or with more classes a row of chances."""

    def predicted_classes(self, theta: Weights, inputs: Floats) -> Ints:
        """The likeliest class for each row. Of equally likely ones it is the first."""
        chances = self.predict(theta, inputs)
        return np.asarray(chances > 0.5 if chances.ndim == 1 else chances.argmax(axis=1), dtype=np.int64)

    def accuracy(self, theta: Weights) -> float | None:
        """The share of the records whose class is predicted, or None if there are no classes."""
        if self.classes is None:
            return None
        hits = (self.predicted_classes(theta, self.inputs[part]) == self.y[part] for part in slices(self.n))
        return int(sum(map(np.count_nonzero, hits))) / self.n

    @abstractmethod
    def cost(self, theta: Weights) -> Any:
        """The mean loss over all records: a float, or an array for several θ. Infinite where it overflows."""

    def gradient(self, theta: Weights, indices: Ints | None = None) -> Floats:
        """The mean gradient of the records at `indices`, or of all. Rows of indices give one each."""
        with np.errstate(all="ignore"):
            return self._gradient(np.asarray(theta, dtype=np.float64), indices)

    @cached_property
    def best_fit(self) -> BestFit | None:
        """None where the cost has no minimum, as for separable classes, or where none can be found."""
        with np.errstate(all="ignore"):
            fit = self._fit()
        if fit is None or not np.isfinite(fit).all():
            return None
        return BestFit(tuple(map(float, fit)), self.cost(fit))

    @property
    def separable(self) -> bool:
        """Whether there is no best fit because the classes, or some of them, can be split without error."""
        return self.model.classifies and self.best_fit is None

    @property
    def answer_size(self) -> float:
        """About how large a weight may rightly grow."""
        return max(map(abs, self.best_fit.weights)) if self.best_fit else 0.0

    @cached_property
    def hessian(self) -> Floats | None:
        """The cost's second derivatives at the best fit. None also where they would take too long."""
        if not self._hessian_is_affordable or (best := self.best_fit) is None:
            return None
        with np.errstate(all="ignore"):
            hessian = self._hessian(np.array(best.weights))
        return hessian if np.isfinite(hessian).all() else None

    @property
    def _hessian_is_affordable(self) -> bool:
        return True

    @abstractmethod
    def part(self, records: Ints | slice) -> Self:
        """The same model on some of the records."""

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
