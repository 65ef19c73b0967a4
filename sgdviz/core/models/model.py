"""What a model must define."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point, Scaling
from sgdviz.core.means import SLICE, slices
from sgdviz.core.models.quadratic import Quadratic

# The lowest and highest w, and the lowest and highest b.
Bounds = tuple[float, float, float, float]


class BatchSummary(Protocol):
    """For a model to which a batch matters only through a few means, whatever the weights are."""

    def moments(self, x: Floats, y: Floats) -> tuple[Floats, ...]:
        """The terms to take the means of."""

    def gradient(self, theta: Lanes, moments: tuple[Lanes, ...], maths: Maths, /) -> tuple[Lanes, Lanes]: ...


@dataclass(frozen=True)
class Defaults:
    """Generated data and training settings that give a model a good first picture."""

    records: int
    noise: float
    true: Point
    x_range: Point
    start: Point
    lr: float
    steps: int
    bounds: Bounds | None = None


@dataclass(frozen=True)
class ModelCode:
    """The model as students take it home: in the NumPy script, in Keras and in PyTorch."""

    generated_y: str
    cost: str
    gradient: str
    keras_loss: str
    torch_loss: str
    file_units: tuple[str, str] = ("w / deviation", "b - w * mean / deviation")
    generated_x: str = "rng.uniform({low!r}, {high!r}, n)"
    keras_setup: str = ""
    """What has to be defined before the layers."""
    keras_remark: str = ""
    keras_layers: tuple[str, ...] = ("keras.layers.Dense(1)",)
    keras_weights: str = "np.array([[{w!r}]]), np.array([{b!r}])"


class Model(ABC):
    """A prediction ŷ from one x and two weights, and the loss of one record. The cost is the mean loss."""

    defaults: Defaults
    code: ModelCode
    quadratic: Quadratic | None = None  # shortcuts, where ŷ is a straight line under the squared error
    summary: BatchSummary | None = None
    w_label = "slope w"
    b_label = "intercept b"
    centres = True  # b can absorb a shift of x
    classifies = False  # y is the number of a class, from 0
    convex = True  # the best fit is the only minimum
    takes_many_inputs = False  # and hidden layers
    predicts = True  # records are examples, and there is a ŷ
    defined_everywhere = True  # the cost has a value for all weights
    operations = 0  # how many a gradient takes, where that is more than a handful
    record_seconds = 1e-8  # roughly what one record's gradient takes within an array

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        """ŷ at each x."""

    @abstractmethod
    def loss(self, w: Lanes, b: Lanes, x: Floats, y: Floats) -> Floats:
        """Each record's loss."""

    @abstractmethod
    def gradient(self, theta: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        """The derivatives of the loss of the record (x, y) at θ = (w, b), for floats or arrays."""

    @abstractmethod
    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """The second derivatives of each record's loss: by w twice, by w and b, by b twice."""

    @abstractmethod
    def fit(self, x: Floats, y: Floats) -> Point | None:
        """The weights of least cost, or None if the cost has no minimum."""

    @abstractmethod
    def equation(self, w: str, b: str, x: str, y: str) -> str:
        """The fitted model in words, from its weights as text and the names of its columns."""

    @abstractmethod
    def weight_sizes(self, x_size: float, y_size: float) -> Point:
        """About how large w and b are, for x and y of these root mean squares."""

    def in_file_units(self, w: Lanes, b: Lanes, scaling: Scaling) -> tuple[Lanes, Lanes]:
        """The weights that predict from the file's x what these predict from the scaled x."""
        slope = w / scaling.deviation
        return slope, b - slope * scaling.mean

    def table_start(self, scaled: bool, y_size: float) -> Point:
        """Where the runs start on a user's table."""
        return self.defaults.start

    def steepness(self, y_size: float) -> float:
        """By what factor y of this size makes the cost steeper in w than the model's own data does."""
        return 1.0

    def same_fits(self, w: float, b: float) -> list[Point]:
        """All weights that give the same curve as these."""
        return [(w, b)]

    def total_loss(self, w: Floats, b: Floats, x: Floats, y: Floats) -> Floats:
        """The loss summed over a few records, at k rows of points: w has shape (k, 1) and b (k, m)."""
        total = np.empty(b.shape)
        for part in slices(b.shape[1], max(1, SLICE // (len(w) * len(x)))):
            total[:, part] = self.loss(w[..., None], b[:, part, None], x, y).sum(axis=-1)
        return total
