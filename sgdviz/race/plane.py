"""The plane of weights that the landscape shows. With two weights it is all that there is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Point, Weights
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.objectives.two_weights import TwoWeights


@dataclass(frozen=True, eq=False)
class Plane:
    """The point (across, up) stands for θ = origin + across × directions[0] + up × directions[1]."""

    objective: Objective
    origin: Floats
    directions: Floats
    """Two rows of length 1, at right angles."""
    share_held: float | None = None
    """For a slice: how much of the paths' movement lies in it, as a share of their variance."""

    @classmethod
    def of_first_weights(cls, objective: Objective) -> "Plane":
        return cls(objective, objective.default_start(), np.eye(2, objective.size))

    def project(self, theta: Weights) -> Floats:
        """The nearest points of the plane, for θ along the last axis."""
        weights = np.asarray(theta, dtype=np.float64)
        # Subtracting first would copy a whole path, which takes several times as long as the product.
        return weights if self.objective.size == 2 else self.along(weights) - self.along(self.origin)

    def point(self, theta: Weights) -> Point:
        across, up = self.project(theta).tolist()
        return across, up

    def along(self, vector: Weights) -> Floats:
        """The part of a gradient or a step that lies in the plane."""
        return np.asarray(vector @ self.directions.T)

    def weights_at(self, across: Floats, up: Floats) -> Floats:
        return np.asarray(self.origin + np.stack(np.broadcast_arrays(across, up), axis=-1) @ self.directions)

    def cost(self, across: Floats, up: Floats, records: Objective) -> Any:
        """Over these records, which are the objective's or a sample of them."""
        if isinstance(records, TwoWeights):
            return records.cost_on_grid(across, up)
        return records.cost(self.weights_at(across, up))

    @cached_property
    def best(self) -> Point | None:
        """Where the best fit is drawn."""
        fit = self.objective.best_fit
        return self.point(fit.weights) if fit else None

    @property
    def hessian(self) -> Floats | None:
        hessian = self.objective.hessian
        return None if hessian is None else self.directions @ hessian @ self.directions.T
