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
_AROUND = 0.07 * np.array(
    [(1, 0), (0, 1), (-1, 0), (0, -1), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)]
)
_ROUTE_POINTS = 24
_ROOM = QRectF(0, 0, 1000, 800)
_MARCH = 40, 32


def good_orbit(relief: Relief, ground: QSizeF, sign: float, start: Floats, best: Floats | None) -> Point:
    """The turn and tilt that show the way down from the start, with the least turning.

    It does not look at the paths, so that no slider turns the surface. Points are shares of the ground.
    """
    route = _likely_route(relief, ground, start.clip(0, 1), best)

    mesh = np.linspace(0, 1, 9)
    places = np.vstack(
        [route, (route[-1] + _AROUND).clip(0, 1), np.stack(np.meshgrid(mesh, mesh), axis=-1).reshape(-1, 2)]
    )

    def merit(orbit: Point) -> float:
        projection = Projection(relief, Pose(1, sign, *orbit), ground, _ROOM, _MARCH)
        spots = projection.spots(places)
        hidden = projection.hidden(places, spots)
        seen, goal_seen, ground_seen = np.split(~hidden, [len(route), len(route) + len(_AROUND)])
        # A valley is known by its two sides, so the cost should rise both left and right of the goal.
        over_goal = round(
            (spots[len(route) - 1, 0] - projection.box.left()) / projection.box.width() * (_MARCH[0] - 1)
        )
        levels = projection.quick_march.heights.mean(axis=1)
        sides = min(levels[: over_goal + 1].max(), levels[over_goal:].max()) - levels[over_goal]
        descent = sign * (spots[len(route) - 1, 1] - spots[0, 1]) / _ROOM.height()
        in_sight = (
            4 * seen.mean()
            + seen[0]
            + seen[-1]
            + 2 * goal_seen.mean()
            + (0.8 if sign > 0 else 0) * ground_seen.mean()
        )
        return float(in_sight + 2 * sides + min(descent, 0.3) + min(orbit[1], 60) / 50 - abs(orbit[0]) / 400)

    turns = sorted(_TURNS, key=lambda turn: merit((turn, _TILTS[0])))[-3:]
    return max(((turn, tilt) for turn in turns for tilt in _TILTS), key=merit)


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
