"""Finds the lowest points of a formula, by descending from many places at once."""

from collections.abc import Callable

import numpy as np

from sgdviz.core.data import Floats, Point

# Takes points of shape (..., 2). The cost is infinite where it is undefined.
Cost = Callable[[Floats], Floats]
# The gradients, of shape (..., 2), and the Hessians, of shape (..., 2, 2).
Slopes = Callable[[Floats], tuple[Floats, Floats]]

MOST_MINIMA = 12
_ROUNDS = 150
_POLISHING_ROUNDS = 40
_GRID_REACH = 4.0
_FARTHEST = 1e12
_RING = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_NEWTON_SHARES = np.array([1, 0.5, 0.25, 0.05])[:, None, None]


def search_grid(cost: Cost) -> Floats:
    """Points around the origin where the cost is defined, from a wider square if need be. Perhaps none."""
    # Off the axes and diagonals, where typed formulas tend to have their ridges and poles.
    line = np.linspace(-_GRID_REACH, _GRID_REACH, 9)
    grid = np.stack(np.meshgrid(line + 0.013, line + 0.029), axis=-1).reshape(-1, 2)
    for scale in (1, 0.1, 10, 0.01, 100, 1000):
        if len(points := (scale * grid)[np.isfinite(cost(scale * grid))]):
            break
    return np.asarray(points)


def lowest_minima(cost: Cost, slopes: Slopes) -> list[Point]:
    """The equally low minima, nearest to the origin first. None at all if the search got lower elsewhere."""
    with np.errstate(all="ignore"):
        starts = search_grid(cost)
        points = _polished(cost, slopes, _descended(cost, slopes, starts))
        heights = cost(points)
        is_minimum, is_alone = _judged(cost, slopes, points)
        slack = 1e-9 * np.median(np.abs(cost(starts) - heights)) + 1e-13 * abs(heights.min())
        lowest = is_minimum & (heights <= heights.min() + min(slack, 1e-7 * (1 + abs(heights.min()))))
    # A level valley floor is all minima, and one of them has to stand for it.
    most = MOST_MINIMA if (lowest & is_alone).any() else 1
    found: list[Floats] = []
    for point in sorted(points[lowest], key=lambda point: round(float(np.hypot(*point)), 6)):
        if all(np.hypot(*(point - other)) > 10 * _nearby(point) for other in found):
            found.append(point)
    return [(round(float(w), 13) + 0.0, round(float(b), 13) + 0.0) for w, b in found[:most]]


def _nearby(points: Floats) -> Floats:
    return np.asarray(1e-3 + 1e-6 * np.abs(points).max(axis=-1))


def _around(points: Floats, radius: Floats, first_angle: Floats | float) -> Floats:
    angles = _RING[:, None] + first_angle
    return np.asarray(points + radius[:, None] * np.stack([np.cos(angles), np.sin(angles)], axis=-1))


def _bends(hessians: Floats) -> tuple[Floats, Floats]:
    return np.linalg.eigh(np.where(np.isfinite(hessians), hessians, 0))


def _newton_steps(gradients: Floats, hessians: Floats) -> Floats:
    """With the size of each curvature in its place, so that the step leads down from a saddle too."""
    bends, axes = _bends(hessians)
    bends = np.abs(bends)
    along = np.einsum("kij,ki->kj", axes, gradients) / bends
    along[~(bends > 1e-14 * bends.max(axis=1, keepdims=True))] = 0
    return np.asarray(-np.einsum("kij,kj->ki", axes, along))


def _descended(cost: Cost, slopes: Slopes, points: Floats) -> Floats:
    """Each round takes the best of some Newton steps and of a ring of points, which copes with creases."""
    heights, radius, lanes = cost(points), np.full(len(points), 0.1), np.arange(len(points))
    for turn in range(_ROUNDS):
        by_newton = points + _NEWTON_SHARES * _newton_steps(*slopes(points))
        tries = np.concatenate([by_newton, _around(points, radius, 0.2 * turn * (turn % 2))])
        tried = np.where(np.abs(tries).max(axis=-1) < _FARTHEST, cost(tries), np.inf)
        best = tried.argmin(axis=0)
        lower = tried[best, lanes] < heights
        points = np.where(lower[:, None], tries[best, lanes], points)
        heights = np.minimum(heights, tried[best, lanes])
        radius *= np.where(lower & (best >= len(by_newton)), 2, np.where(lower, 0.7, 0.4))
        if radius.max() < 1e-14:
            break
    return points


def _polished(cost: Cost, slopes: Slopes, points: Floats) -> Floats:
    """Rounding hides the last digits of a minimum from the cost, but not from the gradient."""
    for _ in range(_POLISHING_ROUNDS):
        steps = _newton_steps(*slopes(points))
        heights, lengths = cost(points), np.abs(steps).max(axis=1)
        good = (lengths < _nearby(points)) & (cost(points + steps) <= heights + 1e-14 * (1 + np.abs(heights)))
        points = np.where(good[:, None], points + steps, points)
        if not (good & (lengths > 1e-15)).any():
            break
    return points


def _judged(cost: Cost, slopes: Slopes, points: Floats) -> tuple[Floats, Floats]:
    """For each point: whether it is a minimum, and whether the cost rises from it in every direction."""
    bends, axes = _bends(slopes(points)[1])
    flattest = axes[:, :, 0]
    angle, heights = np.arctan2(flattest[:, 1], flattest[:, 0]), cost(points)
    rise, close_rise = (
        cost(_around(points, share * _nearby(points), angle)) - heights for share in (1, 1e-4)
    )
    rounding = 1e-15 * np.abs(heights) + 1e-14 * rise.max(axis=0)
    is_bottom = np.isfinite(rise).all(axis=0) & (rise.min(axis=0) >= -rounding)
    # Beside a pole, as of log(w² + b²), the cost has already risen far at the smallest distance.
    is_pole = close_rise.max(axis=0) > 0.2 * rise.max(axis=0) + rounding
    is_alone = rise.min(axis=0) > rounding
    # Far out, level ground is where a slope such as exp(w) has sunk below the rounding.
    out = np.where(bends[:, 1] > 1e-9, np.abs((points * flattest).sum(axis=1)), np.hypot(*points.T))
    return is_bottom & ~is_pole & (is_alone | (out <= _GRID_REACH)), is_alone
