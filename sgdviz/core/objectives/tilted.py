"""A typed landscape with its records, which are tilts."""

from functools import cached_property
from typing import Any, Self

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.core.models.typed import Typed, mean_tilt
from sgdviz.core.objectives.two_weights import TwoWeights


class Tilted(TwoWeights):
    """Its cost is the formula plus the mean tilt, which is zero unless this is only a part of the records."""

    model: Typed
    cost_is_cheap = True

    @cached_property
    def moments(self) -> tuple[float, float]:
        return mean_tilt(self.x, self.y)

    def cost_on_grid(self, w: Floats, b: Floats) -> Any:
        heights = self.model.height(w, b, self.moments)
        return heights if heights.ndim else float(heights)

    def sample(self, size: int) -> Self:
        """All records: fewer would be no cheaper, and their tilts would not cancel."""
        return self

    def _gradient(self, theta: Floats, indices: Ints | None) -> Floats:
        if indices is not None:
            return super()._gradient(theta, indices)
        return np.array(self.model.gradient(theta, self.moments, np))

    def _hessian(self, theta: Floats) -> Floats:
        ww, wb, bb = np.ravel(self.model.curvature(theta[0], theta[1], self.x[:1], self.y[:1]))
        return np.array([[ww, wb], [wb, bb]])
