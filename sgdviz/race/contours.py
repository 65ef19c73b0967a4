"""The rings and bands of the cost over a region."""

import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import contourpy
import numpy as np

from sgdviz.core.data import Floats
from sgdviz.generators import finish, then_result
from sgdviz.race.jobs import Jobs
from sgdviz.race.numbers import round_down
from sgdviz.race.plane import Plane
from sgdviz.race.region import Region
from sgdviz.race.sampled_cost import corrected

T = TypeVar("T")

_INNERMOST = 1 / 55
_FEWEST_RINGS = 7
_UNEVEN_RINGS = 14
_BY_AREA = 0.55
_POLE = 10
"""A cost this many times further out than the range of nearly all the others is taken for a pole."""
_LOSSES_PER_SLICE = 500_000


@dataclass(frozen=True)
class Quality:
    cells: int
    records: int
    slice_cells: int
    slice_seconds: float
    """A slice through many weights is dear, so it gets fewer cells, and as many records as fit this time."""

    def cells_on(self, plane: Plane) -> int:
        return self.cells if plane.objective.size == 2 else self.slice_cells


COARSE = Quality(cells=40, records=120, slice_cells=12, slice_seconds=0.02)
SHARP = Quality(cells=90, records=3_000, slice_cells=44, slice_seconds=2)


@dataclass(frozen=True, eq=False)
class Contours:
    costs: list[float]
    rings: list[list[Floats]]
    """For each cost, from the lowest, its lines."""
    bands: list[list[Floats]]
    """The outlines of the area below the first ring, between each two, and above the last."""

    @cached_property
    def segments(self) -> Floats:
        """Every ring, as rows of w0, b0, w1, b1."""
        lines = [np.hstack([line[:-1], line[1:]]) for ring in self.rings for line in ring]
        return np.concatenate([np.empty((0, 4)), *lines])


def sample_size(plane: Plane, quality: Quality = SHARP) -> int | None:
    """How many records the contours rest on, if not on all."""
    # A wave's rows share their sines, so it can afford far more records.
    size = quality.records * (1 if plane.objective.convex else 10)
    if plane.objective.size > 2:
        affordable = quality.slice_seconds / (2 * quality.slice_cells**2 * plane.objective.record_seconds / 2)
        size = int(min(max(round_down(affordable, 1), 10), quality.records))
    return None if plane.objective.cost_is_cheap or plane.objective.n <= size else size


def coarse_then_sharp(
    plane: Plane,
    work: Callable[[Quality], Generator[None, None, T]],
    jobs: Jobs,
    kind: str,
    deliver: Callable[[T], None],
) -> None:
    """Delivers a result at once. If the cost is dear that one is coarse, and a job delivers the sharp one."""
    cheap = plane.objective.cost_is_cheap
    deliver(finish(work(SHARP if cheap else COARSE)))
    if cheap:
        jobs.cancel(kind)
    else:
        jobs.submit(kind, then_result(work(SHARP)), deliver)


def costs_on_grid(plane: Plane, w: Floats, b: Floats, quality: Quality) -> Generator[None, None, Floats]:
    """For a column of w, and a row of b for each."""
    objective, convex = plane.objective, plane.objective.convex
    sample = objective.sample(sample_size(plane, quality) or objective.n)
    rows = (
        len(w)
        if objective.cost_is_cheap
        else 1
        if objective.size > 2
        else max(1, _LOSSES_PER_SLICE // (sample.n * (b.shape[1] if convex else 1)))
    )
    cost = np.empty(b.shape)
    for first in range(0, len(w), rows):
        part = slice(first, first + rows)
        cost[part] = plane.cost(w[part], b[part], sample)
        if sample is not objective and convex:
            cost[part] = corrected(cost[part], plane.weights_at(w[part], b[part]), sample, objective)
        yield None
    return cost


def cost_range(costs: Floats) -> tuple[float, float]:
    """The least and greatest finite cost, short of a pole's, which would flatten all the rest."""
    ordered = np.sort(costs[np.isfinite(costs)]).clip(-1e300, 1e300)
    if not len(ordered):
        return 0.0, 0.0
    few = len(ordered) // 40
    least, low, high, most = ordered[[0, few, -1 - few, -1]].tolist()
    reach = _POLE * (high - low) or math.inf
    return low if low - least > reach else least, high if most - high > reach else most


def trace_contours(
    plane: Plane, region: Region, ring_ratio: float, quality: Quality
) -> Generator[None, None, Contours]:
    """In a bowl, each ring is `ring_ratio` times as wide as the one inside it."""
    w, b = _grid(plane, region, quality.cells_on(plane))
    cost = yield from costs_on_grid(plane, w, b, quality)
    known, (low, high), best = np.isfinite(cost), cost_range(cost), plane.objective.best_fit
    if not known.any():
        return Contours([], [], [[]])
    floor = min(best.cost if best else 0.0, low)
    # Near a minimum the root of the excess is straight, so interpolating it keeps small rings round.
    # The tracer leaves out whatever is not a number.
    height = np.where(known, np.sqrt(np.clip(cost, low, high) - floor), np.nan)
    bowl = plane.objective.convex and (plane.best is not None or low >= 0)
    costs = _ring_costs(height[known], floor, ring_ratio if bowl else None)
    levels = [-1.0, *(math.sqrt(each - floor) for each in costs), math.inf]
    tracer: Any = contourpy.contour_generator(
        np.broadcast_to(w, b.shape), b, height, line_type="Separate", fill_type="OuterOffset"
    )
    bands = [
        [outline for points, starts in zip(*band, strict=True) for outline in np.split(points, starts[1:-1])]
        for band in tracer.multi_filled(levels)
    ]
    return Contours(costs, tracer.multi_lines(levels[1:-1]), bands)


def _grid(plane: Plane, region: Region, cells: int) -> tuple[Floats, Floats]:
    """A column of b for each w. In a bowl the grid is finest along the valley floor, however thin that is."""
    best, hessian = plane.best, plane.hessian
    if best is None or hessian is None or not plane.objective.convex or hessian[1, 1] <= 0:
        w = np.linspace(region.w_low, region.w_high, 2 * cells)[:, None]
        return w, np.linspace(region.b_low, region.b_high, cells) + 0 * w
    slope = -hessian[0, 1] / hessian[1, 1]
    w = _graded(region.w_low, region.w_high, np.array(best[:1]), cells).T
    return w, _graded(region.b_low, region.b_high, best[1] + slope * (w[:, 0] - best[0]), cells)


def _graded(low: float, high: float, finest: Floats, cells: int) -> Floats:
    """A row of points from low to high for each of `finest`, closest together there."""
    margin = (high - low) / 100
    middle = np.clip(finest, low, high)[:, None]
    steps = np.linspace(-1, 1, cells + 1)
    return np.asarray(
        middle + np.abs(steps) ** 1.5 * (np.where(steps < 0, low - margin, high + margin) - middle)
    )


def _ring_costs(height: Floats, floor: float, ratio: float | None) -> list[float]:
    """Round costs from one fixed series, so that the rings stay put while the view moves."""
    high = float(height.max())
    low = max(float(height.min()), high * _INNERMOST)
    if not high > low * (1 + 1e-9) or high**2 < abs(floor) * 1e-13:
        return []
    if ratio:
        step = math.log(ratio)
        while math.log(high / low) < _FEWEST_RINGS * step:
            step /= 2
        heights = np.exp(np.arange(math.ceil(math.log(low) / step), math.log(high) / step + 1) * step)
    else:
        # Shallow valleys lie close to the plateau's cost, where equal areas put most rings. One scale that
        # is part area and part height serves both them and steep walls, and never puts two rings together.
        areas = np.linspace(0, 1, 101)
        known = np.quantile(height, areas).clip(low, high)
        scale = _BY_AREA * areas + (1 - _BY_AREA) * (known - low) / (high - low)
        heights = np.unique(np.interp(np.linspace(0, 1, _UNEVEN_RINGS + 2), scale, known))
    excesses = heights**2
    gaps = np.diff(excesses, prepend=0)
    rounded = (
        round(floor + excess, -math.floor(math.log10(gap / 2)))
        for excess, gap in zip(
            excesses.tolist(), np.maximum(gaps, np.roll(gaps, -1) / 2).tolist(), strict=True
        )
    )
    return sorted({cost for cost in rounded if floor + low**2 < cost < floor + high**2})
