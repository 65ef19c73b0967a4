"""A model together with its data: the cost, its gradient and its minimum."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import overload

import numpy as np

from sgdviz.core.data import Floats, Ints, Point
from sgdviz.core.means import SLICE, means, slices
from sgdviz.core.models import MODELS
from sgdviz.core.models.line import Line, LineCost


@dataclass(frozen=True)
class BestFit:
    w: float
    b: float
    cost: float


class Objective:
    """Holds no scratch space, so threads may share it. x and y must not change afterwards."""

    def __init__(self, model: str, x: Floats, y: Floats) -> None:
        self.model = MODELS[model]
        self.x = np.ascontiguousarray(x, dtype=np.float64)
        self.y = np.ascontiguousarray(y, dtype=np.float64)
        self.n = len(self.x)
        self.cost_is_cheap = isinstance(self.model, Line)

    @overload
    def cost(self, w: float, b: float) -> float: ...
    @overload
    def cost(self, w: Floats, b: Floats | float) -> Floats: ...
    @overload
    def cost(self, w: float, b: Floats) -> Floats: ...
    def cost(self, w: Floats | float, b: Floats | float) -> Floats | float:
        """The mean loss over all records; infinite, never NaN, where it overflows."""
        ws, bs = np.asarray(w, dtype=np.float64), np.asarray(b, dtype=np.float64)
        with np.errstate(all="ignore"):
            if isinstance(self.model, Line):
                cost = self.model.factor / 2 * self._line_cost.squared_error(ws, bs)
            else:
                cost = self._cost_from_records(ws, bs)
        cost = np.where(np.isnan(cost), np.inf, cost)
        return cost if cost.ndim else float(cost)

    def _cost_from_records(self, w: Floats, b: Floats) -> Floats:
        shape = np.broadcast_shapes(w.shape, b.shape)
        # Points that share a w form a row, which a model may compute faster than its points one by one.
        row = shape[-1] if shape and shape[-1] and w.shape[-1:] in ((), (1,)) else 1
        ws, bs = (np.broadcast_to(weight, shape).reshape(-1, row) for weight in (w, b))
        total = np.zeros(bs.shape)
        for records in slices(self.n):
            x, y = self.x[records], self.y[records]
            for rows in slices(len(bs), max(1, SLICE // len(x))):
                total[rows] += self.model.total_loss(ws[rows, :1], bs[rows], x, y)
        return (total / self.n).reshape(shape)

    def gradient(self, w: float, b: float, indices: Ints | None = None) -> Point:
        """The mean gradient of the records at `indices`, or of all."""
        with np.errstate(all="ignore"):
            by_w, by_b = means(lambda x, y: self.model.gradient(w, b, (x, y), np), self.x, self.y, indices)
        return float(by_w), float(by_b)

    @cached_property
    def best_fit(self) -> BestFit | None:
        """None where the cost has no minimum, as for separable classes."""
        with np.errstate(all="ignore"):
            fit = (
                (self._line_cost.w, self._line_cost.b)
                if self.cost_is_cheap
                else self.model.fit(self.x, self.y)
            )
        if fit is None or not all(map(math.isfinite, fit)):
            return None
        return BestFit(*fit, self.cost(*fit))

    @cached_property
    def hessian(self) -> Floats | None:
        """The cost's second derivatives at the best fit."""
        if (best := self.best_fit) is None:
            return None
        with np.errstate(all="ignore"):
            ww, wb, bb = means(partial(self.model.curvature, best.w, best.b), self.x, self.y)
        hessian = np.array([[ww, wb], [wb, bb]])
        return hessian if np.isfinite(hessian).all() else None

    @cached_property
    def moments(self) -> tuple[float, ...]:
        """A line's moments over all records, which serve every update of gradient descent."""
        with np.errstate(all="ignore"):
            return tuple(map(float, means(Line.moments, self.x, self.y)))

    @cached_property
    def _line_cost(self) -> LineCost:
        return LineCost.of(self.x, self.y)

    def sample(self, size: int) -> "Objective":
        """The same model on a fixed pseudo-random subset of the records."""
        if self.n <= size:
            return self
        chosen = np.sort(np.random.default_rng(0).choice(self.n, size, replace=False, shuffle=False))
        return Objective(self.model.name, self.x[chosen], self.y[chosen])
