"""From a scene to its problem: reading or generating the data, holding some out, and scaling."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Scaling, held_out_split, standardise
from sgdviz.core.generate import generate, generate_pattern, generate_tilts
from sgdviz.core.models.model import Model
from sgdviz.core.objectives import make_objective
from sgdviz.core.objectives.objective import Objective
from sgdviz.generators import in_thread
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError
from sgdviz.lessons.table_source import read_table
from sgdviz.race.data_settings import data_settings, model_of
from sgdviz.race.problem import Problem
from sgdviz.tables.columns import Columns

_MOST_NUMBERS_IN_ONE_TURN = 200_000
# For each of these two, the settings that it leaves no room for.
EXCLUDES = {
    "cost": (
        "table",
        "model",
        "hidden",
        "pattern",
        "scale",
        "holdout",
        "true",
        "x_range",
        "outliers",
        "sorted",
    ),
    "pattern": ("table", "true", "x_range"),
}


def load_problem(scene: Scene) -> Generator[float, None, Problem]:
    """Yields its progress. Raises ValueError, naming the cause, for data that cannot be used."""
    for name, others in EXCLUDES.items():
        if getattr(scene, name) and (other := next((each for each in others if getattr(scene, each)), None)):
            raise SettingError(
                name, f"cannot go with {'a table' if other == 'table' else SETTINGS[other].key}"
            )
    columns = scene.table
    if isinstance(columns, Path):
        columns = yield from read_table(scene)
    settings = data_settings(scene, columns)
    build = partial(_build, columns, settings)
    numbers = columns.inputs.size * len(columns.x_names) if columns else settings["records"]
    if numbers <= _MOST_NUMBERS_IN_ONE_TURN:
        return build()
    return (yield from in_thread(build))


def _build(columns: Columns | None, settings: dict[str, Any]) -> Problem:
    model, classes = model_of(settings), None
    if columns is None:
        x, y = _generate(model, settings)
    else:
        x = columns.inputs
        y, classes = columns.targets(model.classifies)
    inputs, trained, held = x.reshape(len(x), -1), None, None
    if settings["holdout"]:
        trained, held = held_out_split(len(y), settings["holdout"], settings["data_seed"])
        if len(trained) < 2 or not len(held):
            left = "fewer than two records to train on" if len(held) else "no record out"
            raise SettingError("holdout", f"leaves {left}, of {len(y):,}")
    scalings: tuple[Scaling, ...] = ()
    if settings["scale"]:
        inputs, scalings = _standardised(inputs, slice(None) if trained is None else trained, model.centres)
    count = len(classes) if classes else 2
    objective = make_objective(model, inputs, y, settings["hidden"], settings["activation"], count)
    held_out = None
    if trained is not None and held is not None:
        objective, held_out = objective.part(trained), objective.part(held)
    best_fit = objective.best_fit
    # Cached from here on, which spares the GUI thread a pass over the data.
    _ = objective.hessian, objective.separable
    sizes = _sizes(objective, from_table=columns is not None)
    return Problem(objective, held_out, trained, best_fit, scalings, columns, classes, *sizes, settings)


def _generate(model: Model, settings: dict[str, Any]) -> tuple[Floats, Floats]:
    records, outliers, seed = settings["records"], settings["outliers"], settings["data_seed"]
    if outliers > records:
        raise SettingError("outliers", f"is {outliers:,}, but there are {records:,} records")
    if settings["cost"]:
        return generate_tilts(records, seed, settings["noise"])
    how = {"records": records, "seed": seed, "noise": settings["noise"], "outliers": outliers}
    if settings["pattern"]:
        return generate_pattern(settings["pattern"], sort=settings["sorted"], **how)
    return generate(
        model.name, true=settings["true"], x_range=settings["x_range"], sort=settings["sorted"], **how
    )


def _standardised(inputs: Floats, trained: Any, centre: bool) -> tuple[Floats, tuple[Scaling, ...]]:
    """Each input by itself, and by the trained records alone."""
    scaled, scalings = np.empty(inputs.shape), []
    for at, column in enumerate(inputs.T):
        known = column[trained]
        # Holding records out can leave one of several inputs constant.
        constant = inputs.shape[1] > 1 and known.min() == known.max()
        values, scaling = (
            (0 * known, Scaling(float(known[0]), 1.0)) if constant else standardise(known, centre=centre)
        )
        scaled[:, at] = values if len(values) == len(column) else (column - scaling.mean) / scaling.deviation
        scalings.append(scaling)
    return scaled, tuple(scalings)


def _sizes(objective: Objective, from_table: bool) -> tuple[float, float, float]:
    """A problem's `x_size`, `y_size` and `stiffness`."""
    sample = objective.sample(100_000)
    squares = (sample.inputs**2).sum(axis=1)
    x_size = float(np.sqrt(squares.mean() / sample.inputs.shape[1])) or 1.0
    y_size = float(np.sqrt(np.mean(sample.y**2))) or 1.0
    if from_table:
        squares = np.minimum(np.sqrt(squares) * objective.model.steepness(y_size), 1e150) ** 2
    return x_size, y_size, float(np.average(1 + squares, weights=(1 + squares) / (1 + squares.max())))
