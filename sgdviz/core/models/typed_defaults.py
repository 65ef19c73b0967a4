"""Settings that give a typed landscape a good first picture."""

import math
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.core.formulas.minima import Cost, Slopes, search_grid
from sgdviz.core.models.model import Bounds, Defaults

_STEPS = 200
# From a minimum, or else from the origin. The first that suits is the start.
_START_OFFSETS = np.array([(-2, 1.5), (2, 1.5), (-2, -1.5), (2, -1.5)])
_START_SCALES = (1, 0.5, 0.25, 0.1, 0.01)


@dataclass(frozen=True)
class Preset:
    formula: str
    defaults: Defaults


def _defaults(
    start: Point, goal: Point, lr: float, steps: int, noise: float, bounds: Bounds | None
) -> Defaults:
    """`true` holds a minimum, or the start if there is none. Tilts have no use for `x_range`."""
    return Defaults(1000, noise, goal, (-1.0, 1.0), start, lr, steps, bounds)


PRESETS = {
    "Rosenbrock": Preset(
        "(1 - w)^2 + 100*(b - w^2)^2",
        _defaults((-1.5, 2.5), (1.0, 1.0), 0.0008, 6000, 25.0, (-2.0, 2.0, -1.0, 3.0)),
    ),
    # The start lies on the ridge, where only noise can push a run off.
    "Saddle": Preset("w^2 - b^2", _defaults((-2.0, 0.0), (0.0, 0.0), 0.02, 100, 1.0, (-2.5, 2.5, -2.5, 2.5))),
    "Himmelblau": Preset(
        "(w^2 + b - 11)^2 + (w + b^2 - 7)^2",
        _defaults((-0.2, -0.8), (3.0, 2.0), 0.004, 150, 20.0, (-5.0, 5.0, -5.0, 5.0)),
    ),
}


def defaults_for(cost: Cost, slopes: Slopes, minima: list[Point]) -> Defaults:
    """A start near a minimum, a rate at which descent is calm, and noise that shows in single steps."""
    centre = np.array(minima[0] if minima else (0.0, 0.0))
    with np.errstate(all="ignore"):
        start = _start(cost, slopes, centre)
        goal = centre if minima else start
        gradients, hessians = slopes(np.array([start, (start + goal) / 2, goal]))
        distance = float(np.hypot(*(start - centre))) or 1.0
        slope = _positive(np.hypot(*gradients[0]))
        # A crease or a cusp at the minimum has no curvature to go by.
        bend = np.abs(np.nan_to_num(hessians, posinf=0, neginf=0)).sum(axis=-1).max()
        # With no minimum to stop at, a run should not get far out of the picture.
        lr = distance / slope * (0.1 if minima else 1 / _STEPS)
        lr = _round_down(min(lr, max(1 / bend, lr / 1000)), 1e-100, 1e100)
    noise = _round_down(min(0.02 * distance / lr, slope * (0.5 if minima else 3)), 1e-100, 1e9)
    return _defaults(_point(start), _point(goal), lr, _STEPS, noise, None)


def _start(cost: Cost, slopes: Slopes, centre: Floats) -> Floats:
    near = np.concatenate([centre.round(2) + scale * _START_OFFSETS for scale in _START_SCALES]).round(3)
    points = np.concatenate([near, search_grid(cost)])
    steepness, heights = np.abs(slopes(points)[0]).max(axis=1), cost(points)
    defined = np.isfinite(heights) & np.isfinite(steepness)
    # Neither on a plain, where nothing would move, nor on a wall.
    ordinary = (steepness > 1e-2 * np.abs(heights - cost(centre))) | ~np.isfinite(cost(centre))
    ordinary &= (steepness > 0) & (steepness < 1e3 * _positive(np.median(steepness[: len(near)])))
    return np.asarray(points[np.argmax(np.isfinite(heights) * (1 + defined * (1 + ordinary)))])


def _positive(value: float) -> float:
    return float(value) if 0 < value < math.inf else 1.0


def _round_down(value: float, least: float, most: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    digits, exponent = f"{min(max(value, least), most):.6e}".split("e")
    return float(f"{max(each for each in (1, 2, 5) if each <= float(digits))}e{exponent}")


def _point(weights: Floats) -> Point:
    return float(weights[0]), float(weights[1])
