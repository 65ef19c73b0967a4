"""What a scene's runs minimise: its data, loaded or generated and perhaps scaled, under its model."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Point, Scaling, Weights, standardise
from sgdviz.core.generate import generate
from sgdviz.core.models import MODELS
from sgdviz.core.objectives import make_objective
from sgdviz.core.objectives.objective import BestFit, Objective
from sgdviz.generators import in_thread
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError
from sgdviz.lessons.table_source import read_table
from sgdviz.race.numbers import fixed, short, significant
from sgdviz.race.plane import Plane
from sgdviz.tables.columns import Columns
from sgdviz.user_text import isolated

# Each model's own learning rate works on data up to this stiff.
_STIFFNESS_LIMIT = 8
_USUAL_WEIGHTS = 0.3, 30
_MOST_RECORDS_IN_ONE_TURN = 200_000
_MODEL_DEFAULTS = ("records", "noise", "true", "x_range")
DATA_SETTINGS = (
    "model",
    "scale",
    *(name for name, setting in SETTINGS.items() if setting.group in ("generated data", "table")),
)


@dataclass(frozen=True, eq=False)
class Problem:
    objective: Objective
    best_fit: BestFit | None
    scaling: Scaling | None
    columns: Columns | None
    classes: tuple[str, str] | None
    x_size: float
    y_size: float
    """The root mean squares of x and y."""
    stiffness: float
    """E[(1 + x²)²] / E[1 + x²]: SGD on a line is stable, in the mean square, for η well below 2 over this."""
    settings: dict[str, Any]
    """The data settings of the scene that asked for it, with every default filled in."""

    @property
    def n(self) -> int:
        return self.objective.n

    @cached_property
    def small_sample(self) -> Objective:
        return self.objective.sample(2_000)

    @cached_property
    def plane(self) -> Plane:
        return Plane.of_two_weights(self.objective)

    @property
    def x_name(self) -> str:
        return isolated(self.columns.x_name) if self.columns else "x"

    @property
    def y_name(self) -> str:
        return isolated(self.columns.y_name) if self.columns else "y"

    @property
    def skipped(self) -> int:
        return self.columns.skipped if self.columns else 0

    @property
    def stiff(self) -> bool:
        """Whether the model's own learning rate would be too large."""
        return self.stiffness > _STIFFNESS_LIMIT and (self.scaling is None or self._steepness > 1)

    @property
    def needs_scaling(self) -> bool:
        return self.scaling is None and self.stiff

    @property
    def _steepness(self) -> float:
        return self.objective.model.steepness(self.y_size) if self.columns else 1.0

    @property
    def weight_size(self) -> float:
        """About how far the weight that matters most has to travel."""
        return min(self.objective.model.weight_sizes(self.x_size, self.y_size))

    @property
    def usual_sizes(self) -> bool:
        """Whether the data is generated, and of about the size that the model's own defaults suit."""
        return self.columns is None and _USUAL_WEIGHTS[0] <= self.weight_size <= _USUAL_WEIGHTS[1]

    def figure(self, value: float, decimals: int) -> str:
        """A weight, a cost or a length. Fixed decimals would show nothing of small ones."""
        return (
            significant(value, 4)
            if value and self.weight_size < _USUAL_WEIGHTS[0]
            else fixed(value, decimals)
        )

    def shares_axes_with(self, other: "Problem") -> bool:
        """Whether w and b mean the same in both."""
        same_curve = type(self.objective.model) is type(other.objective.model)
        return same_curve and (self.scaling is None) == (other.scaling is None)

    def serves(self, scene: Scene) -> bool:
        if isinstance(scene.table, Path):
            read = self.columns is not None and self.columns.path == scene.table.absolute()
            return read and _data_settings(scene, self.columns) == self.settings
        return _data_settings(scene, scene.table) == self.settings

    def in_file_units(self, theta: Weights) -> Point:
        w, b = theta
        return self.objective.model.in_file_units(w, b, self.scaling) if self.scaling else (w, b)

    def equation(self, theta: Weights) -> str:
        """The model in the file's own units and names, with enough digits to give the same fit.

        Where x is far from zero, w·x and b nearly cancel, and a few digits of each say nothing.
        """
        model, exact, sample = self.objective.model, self.in_file_units(theta), self.small_sample
        x = sample.x * self.scaling.deviation + self.scaling.mean if self.scaling else sample.x
        allowed = 9e-4 * (float(sample.y.std()) or self.y_size)
        for digits in range(4, 18):
            texts = [short(weight, digits) for weight in exact]
            w, b = (float(text.replace(",", "").replace("−", "-")) for text in texts)
            if np.abs(model.predict(w, b, x) - model.predict(*exact, x)).max() <= allowed:
                break
        label = isolated(self.classes[1]) if self.classes else 1
        y = f"{self.y_name} = {label}" if model.classifies else self.y_name
        return model.equation(texts[0], texts[1], self.x_name, y)


def load_problem(scene: Scene) -> Generator[float, None, Problem]:
    """Yields its progress. Raises ValueError, naming the cause, for data that cannot be used."""
    columns = scene.table
    if isinstance(columns, Path):
        columns = yield from read_table(scene)
    settings = _data_settings(scene, columns)
    build = partial(_build, scene, columns, settings)
    if (len(columns.x) if columns else settings["records"]) <= _MOST_RECORDS_IN_ONE_TURN:
        return build()
    return (yield from in_thread(build))


def _build(scene: Scene, columns: Columns | None, settings: dict[str, Any]) -> Problem:
    model = MODELS[settings["model"]]
    classes = None
    if columns is None:
        x, y = _generate(scene.changed(**settings), model.name)
    elif model.classifies:
        x = columns.x
        y, classes = columns.labels()
    else:
        x, y, classes = columns.x, columns.y, columns.classes

    scaling = None
    if settings["scale"]:
        x, scaling = standardise(x, centre=model.centres)
    objective = make_objective(model.name, x, y)
    best_fit = objective.best_fit
    # Cached from here on, which spares the GUI thread a pass over the data.
    _ = objective.hessian
    sample = objective.sample(100_000)
    squares = sample.x**2
    x_size = float(np.sqrt(squares.mean())) or 1.0
    y_size = float(np.sqrt(np.mean(sample.y**2))) or 1.0
    if columns:
        squares = np.minimum(np.sqrt(squares) * model.steepness(y_size), 1e150) ** 2
    stiffness = float(np.average(1 + squares, weights=(1 + squares) / (1 + squares.max())))
    return Problem(objective, best_fit, scaling, columns, classes, x_size, y_size, stiffness, settings)


def _data_settings(scene: Scene, columns: Columns | None) -> dict[str, Any]:
    model = MODELS[scene.model or (columns.suggested_model if columns else "line")]
    defaults = {"model": model.name, "scale": columns is not None}
    if columns is None:
        defaults |= {name: getattr(model.defaults, name) for name in _MODEL_DEFAULTS}
    given = {name: getattr(scene, name) for name in DATA_SETTINGS} | {"table": columns}
    return {name: defaults.get(name) if value is None else value for name, value in given.items()}


def _generate(scene: Scene, model: str) -> tuple[Floats, Floats]:
    shape = {name: getattr(scene, name) for name in _MODEL_DEFAULTS}
    if scene.outliers > shape["records"]:
        raise SettingError("outliers", f"is {scene.outliers:,}, but there are {shape['records']:,} records")
    return generate(model, seed=scene.data_seed, outliers=scene.outliers, sort=scene.sorted, **shape)
