"""ŷ = w·x + b, with the squared error."""

from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.means import means
from sgdviz.core.models.model import Defaults, Model


@dataclass(frozen=True)
class LineCost:
    """All that a line's cost needs to know of the data."""

    w: float
    b: float
    least_squared_error: float
    mean_x: float
    variance_x: float

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "LineCost":
        # Measuring from the first record makes the variance of a constant x exactly zero.
        first_x, first_y = x[0], y[0]
        shift_x, shift_y = means(lambda x, y: (x - first_x, y - first_y), x, y)
        mean_x, mean_y = first_x + shift_x, first_y + shift_y

        def spreads(x: Floats, y: Floats) -> tuple[Floats, Floats]:
            centred = x - mean_x
            return centred * centred, centred * (y - mean_y)

        variance, covariance = means(spreads, x, y)
        w = covariance / variance if variance else 0.0
        (least,) = means(lambda x, y: [(w * (x - mean_x) - (y - mean_y)) ** 2], x, y)
        return cls(float(w), float(mean_y - w * mean_x), float(least), float(mean_x), float(variance))

    def squared_error(self, w: Floats, b: Floats) -> Floats:
        """The mean squared error, as squares measured from the best fit so that nothing cancels."""
        tilt = w - self.w
        lift = b - self.b + self.mean_x * tilt
        return self.least_squared_error + self.variance_x * tilt * tilt + lift * lift


class Line(Model):
    """The loss is `factor` × ½(ŷ − y)²: 1 as in most textbooks, 2 as in Keras and PyTorch."""

    defaults = Defaults(
        records=1000, noise=0.5, true=(3.0, 2.0), x_range=(0.0, 2.0), start=(-1.0, -1.0), lr=0.1, steps=100
    )
    record_seconds = 4e-9

    def __init__(self, name: str, factor: float) -> None:
        super().__init__(name)
        self.factor = factor

    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        return np.asarray(w * x + b)

    def loss(self, w: Lanes, b: Lanes, x: Floats, y: Floats) -> Floats:
        return self.factor / 2 * (self.predict(w, b, x) - y) ** 2

    def gradient(self, w: Lanes, b: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        x, y = record
        error = w * x + b - y
        if self.factor != 1:
            error = self.factor * error
        return error * x, error

    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        return self.factor * x * x, self.factor * x, np.full_like(x, self.factor)

    def fit(self, x: Floats, y: Floats) -> Point:
        bowl = LineCost.of(x, y)
        return bowl.w, bowl.b

    @staticmethod
    def moments(x: Floats, y: Floats) -> tuple[Floats, ...]:
        """A batch matters to a line only through the means of these."""
        return x * x, x, x * y, y

    def gradient_from_moments(
        self, w: Lanes, b: Lanes, moments: tuple[Lanes, ...], maths: Maths
    ) -> tuple[Lanes, Lanes]:
        xx, x, xy, y = moments
        return self.factor * (w * xx + b * x - xy), self.factor * (w * x + b - y)
