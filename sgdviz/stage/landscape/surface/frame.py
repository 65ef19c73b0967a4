"""A frame whose points lie on the surface."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.frame import FAR, Axis, Frame, clip_segments
from sgdviz.drawing.shapes import segments_of
from sgdviz.stage.landscape.surface.projection import Flags, Projection

_GROUND = QRectF(0, 0, 1, 1)
_PIECE = 1 / 90
"""A line follows the surface in straight pieces of at most this share of the ground."""
_NUDGE = 0.004


@dataclass(frozen=True, eq=False)
class GroundLines:
    """Segments cut into pieces short enough to follow the surface. They serve for every pose."""

    places: Floats
    joined: Flags
    """Whether a piece runs from each place to the next."""
    ends: Flags
    """Whether a segment ends at each place."""

    @classmethod
    def of(cls, segments: Floats) -> "GroundLines":
        """From segments in shares of the ground. What is off the ground is left out."""
        parts, rows = clip_segments(segments, _GROUND)
        strides = parts[:, 2:] - parts[:, :2]
        counts = (np.abs(strides).max(axis=1) / _PIECE).astype(np.intp) + 1
        # A segment that begins where the last one ended shares that place.
        apart = np.ones(len(parts), dtype=bool)
        apart[1:] = np.abs(parts[1:, :2] - parts[:-1, 2:]).max(axis=1) > 1e-9
        part = np.repeat(np.arange(len(parts)), counts + apart)
        left = (np.cumsum(counts + apart) - 1)[part] - np.arange(len(part))
        places = parts[part, 2:] - (left / counts[part])[:, None] * strides[part]
        uncut = np.abs(parts[:, 2:] - segments[rows, 2:]).max(axis=1) < 1e-9
        return cls(places, (left < counts[part])[1:], (left == 0) & uncut[part])


@dataclass(frozen=True)
class SurfaceFrame(Frame):
    """Whatever is off the ground falls far outside the box, as it would on a flat frame."""

    projection: Projection

    def place(self, points: Floats) -> Floats:
        """So do the points behind a ridge."""
        shares = self.shares(points.reshape(-1, 2))
        places = _onto_ground(shares)
        spots = self.projection.spots(places)
        spots[(places != shares).any(axis=1) | self.projection.hidden(places, spots)] = FAR
        return spots.reshape(points.shape)

    def at(self, point: Point) -> QPointF:
        return self.nearest(point) if self.holds(point) else QPointF(FAR, FAR)

    def nearest(self, point: Point) -> QPointF:
        return QPointF(*self._located(*point)[0])

    def hides(self, point: Point) -> bool:
        return self.holds(point) and self._located(*point)[1]

    @cached_property
    def _located(self) -> Callable[[float, float], tuple[Point, bool]]:
        """The same few points are asked for several times in each frame of play."""
        return lru_cache(maxsize=32)(partial(_locate, self.projection, self.x, self.y))

    def covers(self, spot: QPointF) -> bool:
        return self.projection.place_at(spot) is not None

    def data_at(self, spot: QPointF) -> Point:
        """For a spot that it `covers`."""
        place = self.projection.place_at(spot)
        assert place is not None
        return self.x.value(place[0]), self.y.value(place[1])

    def steps(self, point: Point, vectors: Floats) -> Floats:
        """On the plane that touches the surface there."""
        place, nudges = _onto_ground(self.shares(np.array([point]))), _NUDGE * np.eye(2)
        per_share = (self.projection.spots(place + nudges) - self.projection.spots(place - nudges)) / (
            2 * _NUDGE
        )
        return np.asarray(vectors / (self.x.high - self.x.low, self.y.high - self.y.low) @ per_share)

    def line(self, points: Floats) -> Floats:
        return self.draped(GroundLines.of(segments_of(self.shares(points))))[0]

    def draped(self, lines: GroundLines) -> tuple[Floats, Floats, Floats]:
        """The pieces in sight, those that are hidden, and the ends of segments that are in sight."""
        spots = self.projection.spots(lines.places)
        hidden = self.projection.hidden(lines.places, spots)
        pieces, behind = segments_of(spots), hidden[1:] | hidden[:-1]
        return pieces[lines.joined & ~behind], pieces[lines.joined & behind], spots[lines.ends & ~hidden]


def ground_shares(flat: QRectF, spots: Floats) -> Floats:
    """Spots or segments of the flat landscape in this box, in shares of the ground."""
    shares = (spots.reshape(-1, 2) - (flat.left(), flat.bottom())) / (flat.width(), -flat.height())
    return np.asarray(shares.reshape(spots.shape))


def _locate(projection: Projection, x: Axis, y: Axis, w: float, b: float) -> tuple[Point, bool]:
    """The spot of the nearest point on the ground, and whether it is hidden."""
    place = _onto_ground(np.array([(x.share(w), y.share(b))]))
    spot = projection.spots(place)
    return (float(spot[0, 0]), float(spot[0, 1])), bool(projection.hidden(place, spot)[0])


def _onto_ground(shares: Floats) -> Floats:
    return np.asarray(np.fmin(np.fmax(shares, 0), 1))
