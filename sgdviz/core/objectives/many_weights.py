"""A line or a logistic model with several inputs, several classes or hidden layers."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from sgdviz.core.data import Floats, Ints, Maths, Weights
from sgdviz.core.means import slices
from sgdviz.core.models.softmax import Softmax
from sgdviz.core.models.weighted_sum import WeightedSum
from sgdviz.core.network import ACTIVATIONS, Network
from sgdviz.core.objectives.convex_fit import ConvexFit, fit_convex
from sgdviz.core.objectives.objective import Objective, never_nan

# Signals of this many numbers stay in the processor's cache.
_NUMBERS_AT_ONCE = 16_000
# OpenBLAS shares a larger product among threads, which on a busy computer wait for each other for long.
_PRODUCTS_IN_ONE_THREAD = 262_144
_FEWEST_RECORDS_AT_ONCE = 16
_MOST_HESSIAN_WEIGHTS = 1001
_MOST_HESSIAN_PRODUCTS = 2e10
# The first update of gradient descent waits for these.
_MOST_PRODUCTS_FOR_SHORTCUT = 2e9


class ManyWeights(Objective):
    model: WeightedSum

    def __init__(self, model: WeightedSum, inputs: Floats, y: Floats, network: Network) -> None:
        super().__init__(model, inputs, y, network)
        self.head = model if network.outputs == 1 else Softmax(network.outputs)
        """Turns the last layer's sums into predictions and losses."""
        self._most_units = max(outputs for outputs, _ in network.shapes)
        largest_layer = max(outputs * inputs for outputs, inputs in network.shapes)
        self.records_at_once = max(
            min(_NUMBERS_AT_ONCE // self._most_units, _PRODUCTS_IN_ONE_THREAD // largest_layer),
            _FEWEST_RECORDS_AT_ONCE,
        )
        self.whole_gradient_is_cheap = (
            model.quadratic is not None
            and not network.hidden
            and self.size < self.n <= _MOST_PRODUCTS_FOR_SHORTCUT / self.size**2
        )

    @property
    def record_seconds(self) -> float:
        network = self.network
        units = sum(network.hidden) * ACTIVATIONS[network.activation].seconds
        return network.outputs * self.model.record_seconds + units + network.inputs * 1e-9 + self.size * 3e-10

    @property
    def call_seconds(self) -> float:
        return 6e-6 * len(self.layer_shapes) + 8e-6 * (self.network.outputs > 1)

    @property
    def separable(self) -> bool:
        return self.convex and self._convex_fit.separable

    @property
    def answer_size(self) -> float:
        # The last bias of a network has to reach y, however large that is.
        return super().answer_size if self.best_fit else float(np.abs(self.y).max())

    def part(self, records: Ints | slice) -> Self:
        return type(self)(self.model, self.inputs[records], self.y[records], self.network)

    def predict(self, theta: Weights, inputs: Floats) -> Floats:
        x = np.asarray(inputs, dtype=np.float64).reshape(-1, self.network.inputs)
        layers = self.network.layers(np.asarray(theta, dtype=np.float64))
        predicted = np.empty((len(x), self.network.outputs))
        with np.errstate(all="ignore"):
            for records in slices(len(x), self.records_at_once):
                predicted[records] = self.head.output(self.network.forward(layers, x[records])[-1]).T
        return predicted if self.network.outputs > 1 else predicted[:, 0]

    def cost(self, theta: Weights) -> Any:
        points = np.asarray(theta, dtype=np.float64)
        rows = points.reshape(-1, self.size)
        totals = np.zeros(len(rows))
        rows_at_once = max(1, 2 * _NUMBERS_AT_ONCE // (self._most_units * min(self.n, self.records_at_once)))
        with np.errstate(all="ignore"):
            for some in slices(len(rows), rows_at_once):
                layers = self.network.layers(rows[some])
                for records in slices(self.n, self.records_at_once):
                    sums = self.network.forward(layers, self.inputs[records])[-1]
                    totals[some] += self.head.loss_of_sum(sums, self.y[records]).sum(axis=(1, 2))
        return never_nan((totals / self.n).reshape(points.shape[:-1]))

    def _gradient(self, theta: Floats, indices: Ints | None) -> Floats:
        gradient = BatchGradient(self)
        if indices is not None and indices.ndim > 1:
            return np.array([gradient(theta, row, np) for row in indices])
        return gradient(theta, indices, np)

    def cheap_whole_gradient(self, theta: Floats, indices: None, maths: Maths) -> Floats:
        """The cost of a line is quadratic, so its gradient changes in proportion to θ."""
        at_zero, hessian = self._slopes_at_zero
        return np.asarray(at_zero + hessian @ theta)

    @cached_property
    def _slopes_at_zero(self) -> tuple[Floats, Floats]:
        zero = np.zeros(self.size)
        return self.gradient(zero), self._hessian(zero)

    @cached_property
    def _convex_fit(self) -> ConvexFit:
        with np.errstate(all="ignore"):
            return fit_convex(self.head, self.inputs, self.y, self.network.outputs, self.model.classifies)

    def _fit(self) -> Floats | None:
        return self._convex_fit.theta if self.convex else None

    @property
    def _hessian_is_affordable(self) -> bool:
        return self.size <= _MOST_HESSIAN_WEIGHTS and self.n * self.size**2 <= _MOST_HESSIAN_PRODUCTS

    def _hessian(self, theta: Floats) -> Floats:
        layers, hessian = self.network.layers(theta), np.zeros((self.size, self.size))
        # For each output, where in θ its weights and its bias are.
        places = np.hstack(self.network.layers(np.arange(float(self.size)))[0]).astype(np.intp)
        for records in slices(self.n, 2000):
            x = self.inputs[records]
            own, shared = self.head.second_derivatives(self.network.forward(layers, x)[-1])
            x = np.vstack([x.T, np.ones(len(x))])
            for place, bend in zip(places, own, strict=True):
                hessian[np.ix_(place, place)] += (x * bend) @ x.T
            if len(places) > 1:
                spread = (shared[:, None] * x).reshape(self.size, -1)
                hessian[np.ix_(places.ravel(), places.ravel())] -= spread @ spread.T
        return hessian / self.n


class BatchGradient:
    """The mean gradient of the records at some indices, or of all. It has scratch space for one thread."""

    def __init__(self, objective: ManyWeights) -> None:
        self._objective, self._network, self._error = objective, objective.network, objective.head.error
        self._theta, self._total = np.empty(objective.size), np.empty(objective.size)
        self._layers, self._into = map(objective.network.layers, (self._theta, self._total))
        self._y = objective.y[None]
        self._at_once = min(objective.records_at_once, objective.n)
        self._ones = np.ones((0, 1))

    def __call__(self, theta: Floats, indices: Ints | None, maths: Maths) -> Floats:
        self._theta[...] = theta
        inputs = self._objective.inputs
        if indices is not None and (count := len(indices)) <= self._at_once:
            total = self._sum_over(inputs.take(indices, 0), self._y.take(indices, 1))
            return total.copy() if count == 1 else total / float(count)
        total, count = np.zeros(len(theta)), len(inputs if indices is None else indices)
        for part in slices(count, self._at_once):
            records = part if indices is None else indices[part]
            total += self._sum_over(inputs[records], self._y[:, records])
        return total / count

    def _sum_over(self, x: Floats, y: Floats) -> Floats:
        if len(self._ones) != len(x):
            self._ones = np.ones((len(x), 1))
        signals = self._network.forward(self._layers, x)
        self._network.backward(self._layers, signals, self._error(signals[-1], y), self._ones, self._into)
        return self._total
