"""The cost over a region, as heights from 0 to 1."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.race.contours import Quality, cost_range, costs_on_grid
from sgdviz.race.plane import Plane
from sgdviz.race.region import Region

NODES = 192
"""Along each side of the grid of heights."""
_ALMOST_ONE = 1 - 1e-6
_FLOOR_SHARE = 0.07
"""A logarithmic height is rounded off over this share of the ground, or the valley would end in a spike."""
_LOPSIDED = 0.3
"""Height is logarithmic if half of the ground lies within this share of the range of costs."""


@dataclass(frozen=True)
class HeightScale:
    low: float
    high: float
    knee: float | None
    """The excess over `low` beyond which height is logarithmic. None if it is linear throughout."""

    @classmethod
    def suiting(cls, costs: Floats) -> "HeightScale":
        low, high = cost_range(costs)
        if not high - low > 1e-13 * abs(high):
            return cls(low, low + max(abs(low), 1), None)
        floor, middle = np.quantile(costs[np.isfinite(costs)] - low, (_FLOOR_SHARE, 0.5)).tolist()
        return cls(low, high, max(floor, 1e-4 * (high - low)) if middle < _LOPSIDED * (high - low) else None)

    def height(self, costs: Floats) -> Floats:
        excess, span = np.clip(costs, self.low, self.high) - self.low, self.high - self.low
        return np.log1p(excess / self.knee) / math.log1p(span / self.knee) if self.knee else excess / span


@dataclass(frozen=True, eq=False)
class Relief:
    scale: HeightScale
    heights: Floats
    """A row for each w, from the region's low edge to its high edge."""
    gaps: Floats | None
    """1 where the cost is infinite or undefined, if it is anywhere. The heights there are made up."""

    @cached_property
    def slopes(self) -> tuple[Any, Any]:
        """Along w and along b, for the region's whole width."""
        along_w, along_b = np.gradient(self.heights, 1 / (NODES - 1))
        return along_w, along_b


class Lookup:
    """Reads grids of one shape between their nodes. Places are shares of each side, from 0 to 1."""

    def __init__(self, first: Floats, second: Floats, shape: tuple[int, ...] = (NODES, NODES)) -> None:
        rows = np.minimum(np.maximum(first, 0), _ALMOST_ONE) * (shape[0] - 1)
        columns = np.minimum(np.maximum(second, 0), _ALMOST_ONE) * (shape[1] - 1)
        row, column = np.floor(rows), np.floor(columns)
        self._row_share, self._column_share = rows - row, columns - column
        self._cells, self._stride = (row * shape[1] + column).astype(np.intp), shape[1]

    def read(self, grid: Floats) -> Any:
        values, stride = grid.ravel(), self._stride
        near, beside, far, across = (values[skip:].take(self._cells) for skip in (0, 1, stride, stride + 1))
        near += (beside - near) * self._column_share
        far += (across - far) * self._column_share
        return near + (far - near) * self._row_share


def survey_relief(plane: Plane, region: Region, quality: Quality) -> Generator[None, None, Relief]:
    # A cost with many valleys needs the finer grid in w that its rings have.
    across = quality.cells_on(plane) * (1 if plane.objective.convex else 2)
    w = np.linspace(region.w_low, region.w_high, across)[:, None]
    b = np.linspace(region.b_low, region.b_high, quality.cells_on(plane)) + 0 * w
    costs = yield from costs_on_grid(plane, w, b, quality)
    scale, known = HeightScale.suiting(costs), np.isfinite(costs)
    heights = _bridged(scale.height(costs), known)
    return Relief(scale, _resampled(heights), None if known.all() else _resampled(1.0 - known))


def _bridged(heights: Floats, known: np.typing.NDArray[np.bool_]) -> Floats:
    """Gaps are filled from their edges, so that none looks like a peak or a pit."""
    if not known.any():
        return np.zeros(heights.shape)
    rows = known.any(axis=1)
    for lines, valid in ((heights, known), (heights.T, np.broadcast_to(rows, heights.T.shape))):
        for index in np.flatnonzero(valid.any(axis=1) & ~valid.all(axis=1)):
            line, kept = lines[index], valid[index]
            line[~kept] = np.interp(np.flatnonzero(~kept), np.flatnonzero(kept), line[kept])
    return heights


def _resampled(grid: Floats) -> Floats:
    # Not `@`, whose threads take longer to wake than so small a product takes.
    rows = np.einsum("ij,jk->ik", _spline(grid.shape[0]), grid.astype(np.float32))
    return np.asarray(np.einsum("ij,kj->ik", rows, _spline(grid.shape[1])))


@lru_cache(maxsize=8)
def _spline(size: int) -> Floats:
    """The weights of a cubic B-spline from so many nodes to `NODES`. Straight lines would shade as facets."""
    distance = np.abs(np.linspace(0, size - 1, NODES)[:, None] - np.arange(-1, size + 1))
    weights = (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6
    # The node beyond each end continues the slope there.
    weights[:, [1, 2]] += weights[:, :1] * (2, -1)
    weights[:, [-2, -3]] += weights[:, -1:] * (2, -1)
    return np.ascontiguousarray(weights[:, 1:-1], dtype=np.float32)
