"""Data and small conveniences that the core's tests and benchmark share."""

import numpy as np

from sgdviz.core.generate import generate
from sgdviz.core.many_runs import many_runs
from sgdviz.core.models import MODELS
from sgdviz.core.objective import Objective


def data(model="line", **changes):
    """The model's default data, with some settings changed."""
    usual = {name: getattr(MODELS[model].defaults, name) for name in ("records", "noise", "true", "x_range")}
    return generate(model, **usual | {"seed": 42, "outliers": 0, "sort": False} | changes)


def objective(model="line", **changes):
    return Objective(model, *data(model, **changes))


def finished_runs(*args, **kwargs):
    runs = many_runs(*args, **kwargs)
    while True:
        try:
            next(runs)
        except StopIteration as stop:
            return stop.value


def path_length(path):
    return np.hypot(*np.diff(path, axis=0).T).sum()
