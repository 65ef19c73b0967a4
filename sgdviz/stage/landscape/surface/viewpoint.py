"""Chooses from where the surface is seen, when the scene does not say."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from sgdviz.core.data import Floats, Point
from sgdviz.stage.landscape.surface.projection import Pose, Projection
from sgdviz.stage.landscape.surface.relief import Lookup, Relief

# From these, two walls show, and so both axes.
_TURNS = [quarter + within for quarter in (0, -90, 90, -180) for within in (25, 45, 65)]
_TILTS = (58, 48, 36)
_ROUTE_POINTS = 24
_MARCH = 48, 40


def good_orbit(relief: Relief, ground: QSizeF, sign: float, start: Floats, best: Floats | None) -> Point:
    """The turn and tilt that show the way down from the start, with the least turning.

    It does not look at the paths, so that no slider turns the surface. Points are shares of the ground.
    """
    route = _likely_route(relief, ground, start.clip(0, 1), best)

    def merit(orbit: Point) -> float:
        projection = Projection(relief, Pose(1, sign, *orbit), ground, QRectF(0, 0, 1000, 800), _MARCH)
        spots = projection.spots(route)
        seen = ~projection.hidden(route, spots)
        descent = sign * (spots[-1, 1] - spots[0, 1]) / 800
        spread = float(np.ptp(spots[:, 0])) / 1000
        turning = abs(orbit[0]) / 180
        return (
            float(
                4 * seen.mean() + seen[0] + 2 * seen[-1] + min(descent, 0.35) + 0.5 * spread - 0.3 * turning
            )
            + orbit[1] / 40
        )

    return max(((turn, tilt) for turn in _TURNS for tilt in _TILTS), key=merit)


def _likely_route(relief: Relief, ground: QSizeF, start: Floats, best: Floats | None) -> Floats:
    """Straight downhill for a while, and then to the best fit if there is one."""
    size, route = np.array([ground.width(), ground.height()]), [start]
    stride = (math.hypot(*(best - start) * size) if best is not None else size.min() / 2) / _ROUTE_POINTS
    for _ in range(_ROUTE_POINTS * 2 // 3):
        lookup = Lookup(route[-1][:1], route[-1][1:])
        slope = np.concatenate([lookup.read(each) for each in relief.slopes]) / size
        route.append((route[-1] - stride * slope / (math.hypot(*slope) or 1) / size).clip(0, 1))
    if best is not None:
        route += list(np.linspace(route[-1], best.clip(0, 1), _ROUTE_POINTS // 3))
    return np.array(route)
