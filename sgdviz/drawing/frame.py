"""A plot area: a rectangle in design units and the ranges of data that it shows."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.shapes import segments_of

Values = TypeVar("Values", float, Floats)

# Qt's rasteriser works in fixed point, and draws nonsense or hangs far beyond this.
FAR = 1e7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    log: bool = False

    def share(self, values: Values) -> Values:
        """0 at the low end and 1 at the high end."""
        if self.log:
            shares: Values = np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low)
            return shares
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

    def across(self, values: Values) -> Values:
        return self.box.left() + self.box.width() * self.x.share(values)

    def down(self, values: Values) -> Values:
        return self.box.bottom() - self.box.height() * self.y.share(values)

    def place(self, points: Floats) -> Floats:
        """Rows of data x and y as rows of design units."""
        spots = np.empty(points.shape)
        spots[..., 0], spots[..., 1] = self.across(points[..., 0]), self.down(points[..., 1])
        return np.maximum(np.minimum(spots, FAR, out=spots), -FAR, out=spots)

    def at(self, point: Point) -> QPointF:
        x, y = self.across(point[0]), self.down(point[1])
        return QPointF(min(max(x, -FAR), FAR), min(max(y, -FAR), FAR))

    def shares(self, points: Floats) -> Floats:
        """Rows of data x and y, as shares of the two axes."""
        return np.stack([self.x.share(points[..., 0]), self.y.share(points[..., 1])], axis=-1)

    def holds(self, point: Point) -> bool:
        return self.x.low <= point[0] <= self.x.high and self.y.low <= point[1] <= self.y.high

    def nearest(self, point: Point) -> QPointF:
        """Where the point is drawn or, if it is beyond the axes, the closest spot within them."""
        return self.at(
            (min(max(point[0], self.x.low), self.x.high), min(max(point[1], self.y.low), self.y.high))
        )

    def hides(self, point: Point) -> bool:
        """Whether something stands in front of the point, as a ridge of the surface can."""
        return False

    def steps(self, point: Point, vectors: Floats) -> Floats:
        """Rows of changes in x and y from this point, as arrows in design units. For linear axes."""
        across, down = (
            self.box.width() / (self.x.high - self.x.low),
            self.box.height() / (self.y.high - self.y.low),
        )
        return np.asarray(vectors * (across, -down))

    def line(self, points: Floats) -> Floats:
        """The segments that draw a line through these points."""
        return segments_of(self.place(points))

    def covers(self, spot: QPointF) -> bool:
        """Whether there is data at this spot."""
        return self.box.contains(spot)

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
    x, y = segments[:, 0], segments[:, 1]
    across, down = segments[:, 2] - x, segments[:, 3] - y
    enter, leave = np.zeros(len(x)), np.ones(len(x))
    for start, step, low, high in ((x, across, box.left(), box.right()), (y, down, box.top(), box.bottom())):
        pace = 1 / np.where(np.abs(step) < 1e-12, 1e-12, step)
        first, second = (low - start) * pace, (high - start) * pace
        np.maximum(enter, np.minimum(first, second), out=enter)
        np.minimum(leave, np.maximum(first, second), out=leave)
    rows = np.flatnonzero(enter <= leave)
    ends = [x + enter * across, y + enter * down, x + leave * across, y + leave * down]
    return np.array([end[rows] for end in ends]).T, rows
