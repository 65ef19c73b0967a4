"""A model together with its data: the cost of the weights θ, its gradient and its minimum."""

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core.models import MODELS
from sgdviz.core.models.weighted_sum import WeightedSum
from sgdviz.core.objectives.many_weights import ManyWeights
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.objectives.two_weights import TwoWeights


def make_objective(model: str, x: ArrayLike, y: ArrayLike) -> Objective:
    """x has one row for each record, or is a single column. Neither array may change afterwards."""
    inputs, targets = (np.ascontiguousarray(each, dtype=np.float64) for each in (x, y))
    inputs, definition = inputs.reshape(len(inputs), -1), MODELS[model]
    if inputs.shape[1] == 1:
        return TwoWeights(definition, inputs, targets)
    if not isinstance(definition, WeightedSum):
        raise ValueError(f"x must be one column for the {model} model, not {inputs.shape[1]:,}")
    return ManyWeights(definition, inputs, targets)
