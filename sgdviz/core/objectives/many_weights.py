"""A line or a logistic model on several inputs. θ is (w₁ … w_d, b)."""

from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Ints, Maths, Weights
from sgdviz.core.means import slices
from sgdviz.core.models.weighted_sum import WeightedSum
from sgdviz.core.objectives.objective import Objective, never_nan

_SUMS_AT_ONCE = 200_000
_MOST_NEWTON_STEPS = 60


class ManyWeights(Objective):
    model: WeightedSum

    def batch_gradient(self, theta: Floats, batch: tuple[Floats, Floats], maths: Maths) -> Floats:
        x, y = batch
        error = self.model.error(x @ theta[:-1] + theta[-1], y)
        return np.append(error @ x, error.sum()) / len(y)

    def cost(self, theta: Weights) -> Any:
        points = np.asarray(theta, dtype=np.float64)
        rows = points.reshape(-1, self.size)
        costs = np.empty(len(rows))
        with np.errstate(all="ignore"):
            for some in slices(len(rows), _SUMS_AT_ONCE // self.n + 1):
                sums = rows[some, :-1] @ self.inputs.T + rows[some, -1:]
                costs[some] = self.model.loss_of_sum(sums, self.y).mean(axis=1)
        return never_nan(costs.reshape(points.shape[:-1]))

    def _gradient(self, theta: Floats, indices: Ints | None) -> Floats:
        if indices is not None and indices.ndim > 1:
            return np.array([self._gradient(theta, row) for row in indices])
        records = slice(None) if indices is None else indices
        return self.batch_gradient(theta, (self.inputs[records], self.y[records]), np)

    def _hessian(self, theta: Floats) -> Floats:
        x = np.column_stack([self.inputs, np.ones(self.n)])
        return np.asarray((x.T * self.model.bend(x @ theta)) @ x / self.n)

    def _fit(self) -> Floats | None:
        """Newton's method on standardised inputs. With separable classes its steps never shrink."""
        mean, deviation = self.inputs.mean(axis=0), self.inputs.std(axis=0)
        deviation[deviation == 0] = 1
        scaled = ManyWeights(self.model, (self.inputs - mean) / deviation, self.y)
        theta = np.zeros(self.size)
        for _ in range(_MOST_NEWTON_STEPS):
            step = np.linalg.lstsq(scaled._hessian(theta), scaled.gradient(theta))[0]
            if np.abs(step).max() <= 1e-9 * np.abs(theta).max():
                slopes = (theta - step)[:-1] / deviation
                return np.append(slopes, (theta - step)[-1] - slopes @ mean)
            while scaled.cost(theta - step) > scaled.cost(theta) * (1 + 1e-12):
                step /= 2
            theta = theta - step
        return None
