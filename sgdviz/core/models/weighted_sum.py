"""Models whose prediction depends only on the sum z = w·x + b. They take any number of inputs."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Lanes
from sgdviz.core.models.model import Model

SCRIPT_SLOPES = "\n    return np.array([np.mean(error * x), np.mean(error)])"


@dataclass(frozen=True)
class LossCode:
    """The loss of the last sums z, as students take it home with more than two weights."""

    cost: str
    error: tuple[str, ...]
    """Statements that set `error`, the loss's derivative by z."""
    keras_loss: str
    torch_loss: str
    keras_remark: str = ""
    predicted_class: str = ""


class WeightedSum(Model):
    takes_many_inputs = True
    loss_code: LossCode

    @abstractmethod
    def output(self, z: Floats) -> Floats:
        """ŷ."""

    @abstractmethod
    def loss_of_sum(self, z: Floats, y: Floats) -> Floats:
        """Each record's loss."""

    @abstractmethod
    def error(self, z: Floats, y: Floats) -> Floats:
        """The loss's derivative by z."""

    @abstractmethod
    def bend(self, z: Floats) -> Floats:
        """The loss's second derivative by z."""

    def second_derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        """`own` and `shared`: by the sums of outputs i and j it is own[i]·(i = j) − shared[i]·shared[j]."""
        return self.bend(z), np.zeros((1, 1))

    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        return self.output(np.asarray(w * x + b))

    def loss(self, w: Lanes, b: Lanes, x: Floats, y: Floats) -> Floats:
        return self.loss_of_sum(w * x + b, y)

    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        bend = self.bend(w * x + b)
        return bend * x * x, bend * x, bend

    @staticmethod
    def sum_text(w: str, b: str, x: str) -> str:
        return f"{w}{'·' if x != 'x' else ''}{x} {'−' if b.startswith('−') else '+'} {b.removeprefix('−')}"
