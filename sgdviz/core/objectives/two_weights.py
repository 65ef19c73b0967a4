"""A model on one x, whose weights are w and b."""

from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.means import SLICE, means, slices
from sgdviz.core.models.model import Model
from sgdviz.core.models.quadratic import LineCost
from sgdviz.core.network import Network
from sgdviz.core.objectives.objective import Objective, never_nan


class TwoWeights(Objective):
    def __init__(self, model: Model, inputs: Floats, y: Floats) -> None:
        super().__init__(model, inputs, y, Network(inputs=1))
        self.is_quadratic = model.quadratic is not None
        self.cost_is_cheap |= self.is_quadratic

    def part(self, records: Ints | slice) -> Self:
        return type(self)(self.model, self.inputs[records], self.y[records])

    def predict(self, theta: Weights, inputs: Floats) -> Floats:
        w, b = theta
        with np.errstate(all="ignore"):
            return self.model.predict(w, b, np.ravel(inputs))

    def cost_on_grid(self, w: Floats, b: Floats) -> Any:
        """w and b broadcast together. Points that share a w may be cheaper as a row than one by one."""
        with np.errstate(all="ignore"):
            if quadratic := self.model.quadratic:
                return never_nan(quadratic.factor / 2 * self._line_cost.squared_error(w, b))
            shape = np.broadcast_shapes(w.shape, b.shape)
            row = shape[-1] if shape and shape[-1] and w.shape[-1:] in ((), (1,)) else 1
            ws, bs = (np.broadcast_to(weight, shape).reshape(-1, row) for weight in (w, b))
            total = np.zeros(bs.shape)
            for records in slices(self.n):
                x, y = self.x[records], self.y[records]
                for rows in slices(len(bs), max(1, SLICE // len(x))):
                    total[rows] += self.model.total_loss(ws[rows, :1], bs[rows], x, y)
            return never_nan((total / self.n).reshape(shape))

    def cost(self, theta: Weights) -> Any:
        points = np.asarray(theta, dtype=np.float64)
        return self.cost_on_grid(points[..., 0], points[..., 1])

    @cached_property
    def moments(self) -> tuple[float, ...]:
        """The summary of all records, which serves every update of gradient descent."""
        assert self.model.summary is not None
        with np.errstate(all="ignore"):
            return tuple(map(float, means(self.model.summary.moments, self.x, self.y)))

    @cached_property
    def _line_cost(self) -> LineCost:
        return LineCost.of(self.x, self.y)

    def _gradient(self, theta: Floats, indices: Ints | None) -> Floats:
        point = theta.tolist()
        return np.array(means(lambda x, y: self.model.gradient(point, (x, y), np), self.x, self.y, indices)).T

    def _fit(self) -> Weights | None:
        if self.is_quadratic:
            return self._line_cost.w, self._line_cost.b
        return self.model.fit(self.x, self.y)

    def _hessian(self, theta: Floats) -> Floats:
        ww, wb, bb = means(partial(self.model.curvature, *theta), self.x, self.y)
        return np.array([[ww, wb], [wb, bb]])
