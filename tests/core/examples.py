"""Data and small conveniences that the core's tests and benchmark share."""

import numpy as np

from sgdviz.core.generate import generate
from sgdviz.core.many_runs import many_runs
from sgdviz.core.models import MODELS
from sgdviz.core.objectives import make_objective
from sgdviz.core.optimizers import CONSTANTS, OPTIMIZERS
from sgdviz.core.segments import Segments


def data(model="line", **changes):
    """The model's default data, with some settings changed."""
    usual = {name: getattr(MODELS[model].defaults, name) for name in ("records", "noise", "true", "x_range")}
    return generate(model, **usual | {"seed": 42, "outliers": 0, "sort": False} | changes)


def objective(model="line", **changes):
    return make_objective(model, *data(model, **changes))


def finished_runs(objective, method, updates, **how):
    runs = many_runs(objective, Segments.of(objective.n, method, updates), **how)
    while True:
        try:
            next(runs)
        except StopIteration as stop:
            return stop.value


def path_length(path):
    return np.hypot(*np.diff(path, axis=0).T).sum()


def changes_in(run):
    """A planned run's changes, as `train` takes them."""
    later = list(run.segments)[1:]
    return [
        {"after": each.after, "lr": each.method.lr, "batch_size": each.method.batch_size} for each in later
    ]


def arguments_of(method):
    """For `train`, which refuses a constant that its optimizer does not use."""
    unused = set(CONSTANTS) - set(OPTIMIZERS[method.optimizer].constants)
    return {name: value for name, value in vars(method).items() if name not in unused}
