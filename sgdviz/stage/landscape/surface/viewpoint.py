"""Chooses from where the surface is seen, when the scene does not say."""

import math

import numpy as np
from PySide6.QtCore import QRectF, QSizeF

from sgdviz.core.data import Floats, Point
from sgdviz.stage.landscape.surface.projection import Pose, Projection
from sgdviz.stage.landscape.surface.relief import Lookup, Relief

# From these, two walls show, and so both axes.
_TURNS = [quarter + within for quarter in (0, -90, 90, -180) for within in (20, 37, 53, 70)]
_TILTS = (56, 64, 46, 34)
_ROUTE_POINTS = 24
_ROOM = QRectF(0, 0, 1000, 800)
_MARCH = 40, 32


def good_orbit(relief: Relief, ground: QSizeF, sign: float, start: Floats, best: Floats | None) -> Point:
    """The turn and tilt that show the way down from the start, with the least turning.

    It does not look at the paths, so that no slider turns the surface. Points are shares of the ground.
    """
    route = _likely_route(relief, ground, start.clip(0, 1), best)

    def merit(orbit: Point) -> float:
        return _merit(Projection(relief, Pose(1, sign, *orbit), ground, _ROOM, _MARCH), route)

    turns = sorted(_TURNS, key=lambda turn: merit((turn, _TILTS[0])))[-3:]
    return max(((turn, tilt) for turn in turns for tilt in _TILTS), key=merit)


def _merit(projection: Projection, route: Floats) -> float:
    pose, march, box = projection.pose, projection.quick_march, projection.box
    spots = projection.spots(route)
    seen, (goal_x, goal_y) = ~projection.hidden(route, spots), spots[-1]
    column = round((goal_x - box.left()) / box.width() * (len(march.heights) - 1))
    # A valley is known by its two sides, so the cost should rise both left and right of the goal.
    levels = march.heights.mean(axis=1)
    sides = min(levels[: column + 1].max(), levels[column:].max()) - levels[column]
    # Nor should the goal only just peep over the near edge.
    clearance = (march.horizon[column, 0] - goal_y) / _ROOM.height()
    descent = pose.sign * (goal_y - spots[0, 1]) / _ROOM.height()
    open_ground = np.mean(np.diff(march.horizon) < 0) if pose.sign > 0 else 0
    in_sight = 4 * seen.mean() + seen[0] + 2 * seen[-1] + 10 * min(clearance, 0.07) + 0.8 * open_ground
    return float(in_sight + 2 * sides + min(descent, 0.3) + min(pose.tilt, 60) / 50 - abs(pose.turn) / 400)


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
