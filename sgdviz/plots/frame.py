"""A plot area: a rectangle in design units and the ranges of data that it shows."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Floats, Point

# Qt's rasteriser works in fixed point, and draws nonsense or hangs far beyond this.
_FAR = 1e7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False

    def share(self, values: Floats) -> Floats:
        """0 at the low end and 1 at the high end."""
        if self.log:
            return np.asarray(np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low))
        return (values - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + share * (self.high - self.low)


@dataclass(frozen=True)
class Frame:
    box: QRectF
    x: Axis
    y: Axis

    def across(self, values: Floats) -> Floats:
        return self.box.left() + self.box.width() * self.x.share(values)

    def down(self, values: Floats) -> Floats:
        return self.box.bottom() - self.box.height() * self.y.share(values)

    def place(self, points: Floats) -> Floats:
        """Rows of data x and y as rows of design units."""
        return np.clip(
            np.stack([self.across(points[..., 0]), self.down(points[..., 1])], axis=-1), -_FAR, _FAR
        )

    def at(self, point: Point) -> QPointF:
        return QPointF(*self.place(np.array(point, dtype=float)).tolist())

    def data_at(self, spot: QPointF) -> Point:
        return (
            self.x.value((spot.x() - self.box.left()) / self.box.width()),
            self.y.value((self.box.bottom() - spot.y()) / self.box.height()),
        )

    def round_data_at(self, spot: QPointF) -> Point:
        """With no more digits than a pointer can aim at."""
        steps = (
            (self.x.high - self.x.low) / self.box.width(),
            (self.y.high - self.y.low) / self.box.height(),
        )
        x, y = (
            round(value, -math.floor(math.log10(2 * step)))
            for value, step in zip(self.data_at(spot), steps, strict=True)
        )
        return x, y


def clip_segments(segments: Floats, box: QRectF) -> tuple[Floats, np.typing.NDArray[np.intp]]:
    """The parts of the rows x0, y0, x1, y1 that lie in the box, and which rows they came from."""
    low, high = np.array([box.left(), box.top()]), np.array([box.right(), box.bottom()])
    tail, step = segments[:, :2], segments[:, 2:] - segments[:, :2]
    safe = np.where(np.abs(step) < 1e-12, 1e-12, step)
    first, second = (low - tail) / safe, (high - tail) / safe
    near, far = np.minimum(first, second), np.maximum(first, second)
    enter = np.maximum(np.maximum(near[:, 0], near[:, 1]), 0)
    leave = np.minimum(np.minimum(far[:, 0], far[:, 1]), 1)
    rows = np.flatnonzero(enter <= leave)
    tail, step = tail[rows], step[rows]
    return np.hstack([tail + enter[rows, None] * step, tail + leave[rows, None] * step]), rows
