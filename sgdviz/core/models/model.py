"""What a model must define."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.means import SLICE, slices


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


class Model(ABC):
    """A prediction ŷ from x and two weights, and the loss of one record. The cost is the mean loss."""

    defaults: Defaults
    w_label = "slope w"
    b_label = "intercept b"
    centres = True  # b can absorb a shift of x
    classifies = False  # y is 0 or 1
    convex = True  # the best fit is the only minimum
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
    def gradient(self, w: Lanes, b: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        """The derivatives of the loss of the record (x, y), by w and by b."""

    @abstractmethod
    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """The second derivatives of each record's loss: by w twice, by w and b, by b twice."""

    @abstractmethod
    def fit(self, x: Floats, y: Floats) -> Point | None:
        """The weights of least cost, or None if the cost has no minimum."""

    def total_loss(self, w: Floats, b: Floats, x: Floats, y: Floats) -> Floats:
        """The loss summed over a few records, at k rows of points: w has shape (k, 1) and b (k, m)."""
        total = np.empty(b.shape)
        for part in slices(b.shape[1], max(1, SLICE // (len(w) * len(x)))):
            total[:, part] = self.loss(w[..., None], b[:, part, None], x, y).sum(axis=-1)
        return total
