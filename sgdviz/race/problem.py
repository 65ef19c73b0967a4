"""What a scene's runs minimise: its data, loaded or generated and perhaps scaled, under its model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Ints, Scaling, Weights
from sgdviz.core.objectives.objective import BestFit, Objective
from sgdviz.lessons.scene import Scene
from sgdviz.race.data_settings import data_settings
from sgdviz.race.numbers import fixed, short, significant
from sgdviz.race.plane import Plane
from sgdviz.tables.columns import Columns
from sgdviz.user_text import isolated

# Each model's own learning rate works on data up to this stiff.
_STIFFNESS_LIMIT = 8
_USUAL_WEIGHTS = 0.3, 30
_SECONDS_IN_A_FRAME = 5e-4


@dataclass(frozen=True, eq=False)
class Problem:
    objective: Objective
    """On the records that are trained on."""
    held_out: Objective | None
    trained_rows: Ints | None
    """With some records held out: where the others stand in the data."""
    best_fit: BestFit | None
    scalings: tuple[Scaling, ...]
    """One for each input, or none."""
    columns: Columns | None
    classes: tuple[str, ...] | None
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

    @property
    def two_weights(self) -> bool:
        return self.objective.size == 2

    @property
    def scaling(self) -> Scaling | None:
        """That of the first input."""
        return self.scalings[0] if self.scalings else None

    @cached_property
    def small_sample(self) -> Objective:
        """Few enough records to find a cost in every frame."""
        return self.objective.sample(
            min(max(int(_SECONDS_IN_A_FRAME / self.objective.record_seconds), 50), 2_000)
        )

    @cached_property
    def plane(self) -> Plane:
        """With more than two weights, a race replaces it by the plane in which its paths move."""
        return Plane.of_first_weights(self.objective)

    @property
    def x_names(self) -> tuple[str, ...]:
        if self.columns:
            return tuple(map(isolated, self.columns.x_names))
        return ("x",) if self.objective.inputs.shape[1] == 1 else ("x₁", "x₂")

    @property
    def x_name(self) -> str:
        return self.x_names[0]

    @property
    def y_name(self) -> str:
        return isolated(self.columns.y_name) if self.columns else "y"

    @property
    def skipped(self) -> int:
        return self.columns.skipped if self.columns else 0

    @property
    def stiff(self) -> bool:
        """Whether the model's own learning rate would be too large."""
        tamed_by_scaling = self.scaling and self.two_weights and self._steepness == 1
        return self.objective.model.predicts and self.stiffness > _STIFFNESS_LIMIT and not tamed_by_scaling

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
        """Whether the weights mean the same in both."""
        same_curve = type(self.objective.model) is type(other.objective.model)
        same_curve &= self.objective.layer_shapes == other.objective.layer_shapes
        return same_curve and (self.scaling is None) == (other.scaling is None)

    def serves(self, scene: Scene) -> bool:
        if isinstance(scene.table, Path):
            read = self.columns is not None and self.columns.path == scene.table.absolute()
            return read and data_settings(scene, self.columns) == self.settings
        return data_settings(scene, scene.table) == self.settings

    def in_file_units(self, theta: Weights) -> tuple[float, ...]:
        """The weights that predict the same from the file's own x. Hidden layers are left as trained."""
        objective, weights = self.objective, np.array(theta, dtype=np.float64)
        if self.scaling and self.two_weights:
            return tuple(map(float, objective.model.in_file_units(weights[0], weights[1], self.scaling)))
        if self.scaling and not objective.network.hidden:
            ((slopes, intercepts),) = objective.network.layers(weights)
            slopes /= [each.deviation for each in self.scalings]
            intercepts[:, 0] -= slopes @ [each.mean for each in self.scalings]
        return tuple(weights.tolist())

    def inputs_in_file_units(self, inputs: Floats) -> Floats:
        """From rows as they are trained on."""
        if not self.scalings:
            return inputs
        deviations, means = np.array([(each.deviation, each.mean) for each in self.scalings]).T
        return np.asarray(inputs * deviations + means)

    def equation(self, theta: Weights) -> str:
        """The model in the file's own units and names, with enough digits to give the same fit.

        Where x is far from zero, w·x and b nearly cancel, and a few digits of each say nothing.
        """
        model, exact, sample = self.objective.model, self.in_file_units(theta), self.small_sample
        x = self.inputs_in_file_units(sample.inputs)[:, 0]
        allowed = 9e-4 * (float(sample.y.std()) or self.y_size)
        for digits in range(4, 18):
            texts = [short(weight, digits) for weight in exact]
            w, b = (float(text.replace(",", "").replace("−", "-")) for text in texts)
            if np.abs(model.predict(w, b, x) - model.predict(exact[0], exact[1], x)).max() <= allowed:
                break
        label = isolated(self.classes[1]) if self.classes else 1
        y = f"{self.y_name} = {label}" if model.classifies else self.y_name
        return model.equation(texts[0], texts[1], self.x_name, y)
