"""Where each point of the surface falls on the screen, and whether a ridge hides it.

There is no perspective, so each column of the screen looks along one straight line over the ground. Going
from near to far on it, a point shows if it is higher on the screen than all before it.

A place on the ground is given as its shares of the region in w and in b, from 0 to 1.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from sgdviz.core.data import Floats, Point
from sgdviz.stage.landscape.surface.relief import NODES, Lookup, Relief

BASE = -0.05
"""The level of the block's underside. The surface lies between 0 and 1."""
CORNERS = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
_RISE = 0.56
"""The surface's height, as a share of the ground's size."""
_NODE_SHARES = np.linspace(0, 1, NODES, dtype=np.float32)
_QUICK_MARCH = 220, 110
_GRAZING = 0.7
"""A point may lie this many design units behind a ridge and still count as seen."""

Flags = np.typing.NDArray[np.bool_]


@dataclass(frozen=True)
class Pose:
    """By default, that of the flat landscape."""

    lift: float = 0.0
    """From 0 for flat to 1 for full height."""
    sign: float = 1.0
    """From 1 for a valley to −1 for a mountain."""
    turn: float = 0.0
    """In degrees, anticlockwise around the ground from its low edge in b."""
    tilt: float = 0.0
    """In degrees from straight above."""


@dataclass(frozen=True)
class March:
    """A row of samples from near to far for each of some columns of the screen."""

    lookup: Lookup
    heights: Floats
    horizon: Floats
    """The highest place on the screen that the ground has reached so far."""


class Projection:
    def __init__(
        self,
        relief: Relief,
        pose: Pose,
        ground: QSizeF,
        room: QRectF,
        samples: tuple[int, int] = _QUICK_MARCH,
    ) -> None:
        """The block has the proportions of `ground`, and is as large as fits in the room."""
        self.relief, self.pose, self._samples = relief, pose, samples
        turn, tilt = math.radians(pose.turn), math.radians(pose.tilt)
        self._size = ground.width(), ground.height()
        self._cos, self._sin = math.cos(turn), math.sin(turn)
        self._rise = _RISE * math.sqrt(math.prod(self._size)) * pose.lift
        self._depth_share, self._level_share = math.cos(tilt), self._rise * math.sin(tilt)

        self._x, self._y, self._zoom = 0.0, 0.0, 1.0
        top = float(self.screen(_NODE_SHARES[:, None], _NODE_SHARES, self.level(relief.heights))[1].min())
        x, y = self.screen(CORNERS[:, 0], CORNERS[:, 1], BASE)
        width, height = float(np.ptp(x)), float(y.max()) - top
        self._zoom = min(room.width() / width, room.height() / height)
        self._x, self._y = room.center().x(), room.center().y() - self._zoom * (top + height / 2)
        self.box = QRectF(0, 0, self._zoom * width, self._zoom * height)
        self.box.moveCenter(room.center())

    def level(self, heights: Any) -> Any:
        return 0.5 + self.pose.sign * (heights - 0.5)

    def screen(self, w: Any, b: Any, level: Any) -> tuple[Any, Any]:
        right, away = self._turned((w - 0.5) * self._size[0], (b - 0.5) * self._size[1])
        return self._x + self._zoom * right, self._down(away, level)

    def spots(self, places: Floats, level: Any = None) -> Floats:
        """Rows of places as rows of design units, on the surface unless a level is given."""
        w, b = places.T
        if level is None:
            level = self.level(Lookup(w, b).read(self.relief.heights))
        return np.column_stack(self.screen(w, b, level))

    def hidden(self, places: Floats, spots: Floats) -> Flags:
        """Whether nearer ground covers each of these places, which fall on these spots."""
        right, away = self._turned(*((places - 0.5) * self._size).T)
        near, far = self._extent(right)
        horizon = self.quick_march.horizon
        before = (away - near) / np.maximum(far - near, 1e-9) - 1.5 / horizon.shape[1]
        ridge = Lookup((spots[:, 0] - self.box.left()) / self.box.width(), before, horizon.shape).read(
            horizon
        )
        # At the block's ends, a column is too unlike the next for anything to be read between them.
        return np.asarray(
            (spots[:, 1] > ridge + _GRAZING) & (before > 0) & (far - near > 0.05 * min(self._size))
        )

    def place_at(self, spot: QPointF) -> Point | None:
        """What is seen at this spot. None beside the block, and on its walls."""
        horizon = self.march(np.array([spot.x()]), 1024).horizon[0]
        if not (self.box.contains(spot) and horizon[-1] <= spot.y() <= horizon[0]):
            return None
        step = max(int(np.argmax(horizon <= spot.y())), 1)
        share = (step - (spot.y() - horizon[step]) / (horizon[step - 1] - horizon[step] or 1)) / 1023
        right = np.array([(spot.x() - self._x) / self._zoom])
        near, far = self._extent(right)
        w, b = self._places(right, near + share * (far - near))
        return float(w[0]), float(b[0])

    @cached_property
    def quick_march(self) -> March:
        columns, steps = self._samples
        return self.march(np.linspace(self.box.left(), self.box.right(), columns), steps)

    def march(self, columns: Floats, steps: int) -> March:
        right: Any = (columns - self._x) / self._zoom
        right, near, far = (each.astype(np.float32)[:, None] for each in (right, *self._extent(right)))
        away = near + (far - near) * np.linspace(0, 1, steps, dtype=np.float32)
        lookup = Lookup(*self._places(right, away))
        heights = lookup.read(self.relief.heights)
        return March(lookup, heights, np.minimum.accumulate(self._down(away, self.level(heights)), axis=1))

    @property
    def slopes(self) -> tuple[Floats, Floats]:
        """How steeply the surface rises at each node: to the viewer's right, and away from the viewer."""
        along_w, along_b = self.relief.slopes
        rise = self._rise * self.pose.sign
        return self._turned(along_w * (rise / self._size[0]), along_b * (rise / self._size[1]))

    def _turned(self, w: Any, b: Any) -> tuple[Any, Any]:
        return w * self._cos + b * self._sin, b * self._cos - w * self._sin

    def _places(self, right: Floats, away: Floats) -> tuple[Floats, Floats]:
        cos, sin, (width, depth) = self._cos, self._sin, self._size
        return 0.5 + right * (cos / width) - away * (sin / width), 0.5 + right * (sin / depth) + away * (
            cos / depth
        )

    def _down(self, away: Any, level: Any) -> Any:
        return self._y - away * (self._zoom * self._depth_share) - level * (self._zoom * self._level_share)

    def _extent(self, right: Floats) -> tuple[Floats, Floats]:
        """Where each column's line comes onto the ground, and where it leaves."""
        near, far = np.full(len(right), -np.inf), np.full(len(right), np.inf)
        for offset, pace, side in (
            (self._cos, -self._sin, self._size[0]),
            (self._sin, self._cos, self._size[1]),
        ):
            if abs(pace) > 1e-6:
                middle, half = -right * (offset / pace), side / 2 / abs(pace)
                near, far = np.maximum(near, middle - half), np.minimum(far, middle + half)
        return near, np.maximum(near, far)
