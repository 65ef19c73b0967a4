"""A model together with its data: the cost of the weights θ, its gradient and its minimum."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core.data import MAX_CLASSES
from sgdviz.core.models import MODELS
from sgdviz.core.models.model import Model
from sgdviz.core.models.typed import Typed
from sgdviz.core.models.weighted_sum import WeightedSum
from sgdviz.core.network import Network
from sgdviz.core.objectives.many_weights import ManyWeights
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.objectives.tilted import Tilted
from sgdviz.core.objectives.two_weights import TwoWeights


def make_objective(
    model: str | Model,
    x: ArrayLike,
    y: ArrayLike,
    hidden: Sequence[int] = (),
    activation: str = "tanh",
    classes: int | None = None,
) -> Objective:
    """x has one row for each record, or is a single column. Neither array may change afterwards.

    For a model that classifies, y holds 0 … classes − 1, and `classes` is by default what y shows.
    """
    inputs, targets = (np.ascontiguousarray(each, dtype=np.float64) for each in (x, y))
    inputs, definition = inputs.reshape(len(inputs), -1), MODELS[model] if isinstance(model, str) else model
    classes = (classes or int(targets.max()) + 1) if definition.classifies else 0
    if classes > MAX_CLASSES:
        raise ValueError(f"y must have at most {MAX_CLASSES} labels, not {classes:,}")
    network = Network(inputs.shape[1], tuple(hidden), classes if classes > 2 else 1, activation)
    if network.size == 2:
        return (Tilted if isinstance(definition, Typed) else TwoWeights)(definition, inputs, targets)
    if not isinstance(definition, WeightedSum):
        if hidden:
            raise ValueError(f"hidden layers cannot go with the {definition.name} model")
        raise ValueError(f"x must be one column for the {definition.name} model, not {inputs.shape[1]:,}")
    network.check_size()
    return ManyWeights(definition, inputs, targets, network)
