"""Shortcuts for a line on one x, whose cost is a quadratic in w and b and so needs no pass over the data."""

from dataclasses import dataclass

from sgdviz.core.data import Floats, Lanes, Maths
from sgdviz.core.means import means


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


@dataclass(frozen=True)
class Quadratic:
    """The cost is `factor` × half the mean squared error."""

    factor: float

    @staticmethod
    def moments(x: Floats, y: Floats) -> tuple[Floats, ...]:
        """A batch matters to a line only through the means of these."""
        return x * x, x, x * y, y

    def gradient(self, theta: Lanes, moments: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        (w, b), (xx, x, xy, y) = theta, moments
        return self.factor * (w * xx + b * x - xy), self.factor * (w * x + b - y)
