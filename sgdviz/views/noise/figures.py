"""Noise: the gradients of many batches at one point."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.core.means import slices
from sgdviz.core.noise import draw_gradients
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.objectives.two_weights import TwoWeights
from sgdviz.race.numbers import significant, tidy
from sgdviz.race.plane import Plane

TABLE_SIZES = (1, 10, 100, 1_000)
SIZES = (1, 3, 10, 30, 100, 300, 1_000)
DRAWS = 2_000
DRAWS_IN_MOTION = 200
"""While the point moves, so that the figures keep up with it."""
ARROWS = 20
_FEWEST_ARROWS = 3
_FAN_RECORDS = 3_000_000
_RECORDS_PER_TURN = 60_000
_MOST_DRAWS_PER_TURN = 60_000


@dataclass(frozen=True)
class GradientPoint:
    """The point at which gradients are drawn. One seed serves every point, so figures change smoothly."""

    objective: Objective
    point: tuple[float, ...]
    seed: int
    plane: Plane | None = None
    """With more than two weights, only the part of a gradient that lies in this is shown."""

    def drawn(self, gradients: Floats) -> Floats:
        return self.plane.along(gradients) if self.plane and self.objective.size > 2 else gradients

    @property
    def records_per_turn(self) -> int:
        return min(_RECORDS_PER_TURN, int(0.004 / self.objective.record_seconds) + 1)


@dataclass(frozen=True, eq=False)
class Spreads:
    """Of the gradient in w, by batch size, from batches drawn with replacement."""

    draws: int
    average: dict[int, float]
    spread: dict[int, float]

    def law(self, size: float) -> float:
        """What 1/√B predicts from the spread at batch 1."""
        return float(self.spread[1] / size**0.5)

    def written(self, size: int) -> tuple[str, str]:
        """The average and the spread. Averages share their decimals, so that they are seen to agree."""
        average, scale = self.average[size], max(abs(self.average[SIZES[-1]]), self.spread[1])
        spread = significant(self.spread[size], 3)
        if not 1e-3 <= scale < 1e5:
            return significant(average, 3), spread
        decimals = max(2 - math.floor(math.log10(scale)), 0)
        return tidy(f"{round(average, decimals) + 0.0:,.{decimals}f}"), spread


@dataclass(frozen=True, eq=False)
class Fan:
    full: Floats
    batches: Floats
    """A gradient in each row. There are none when the batch is every record."""

    @property
    def arrows(self) -> Floats:
        """As many of the batches as can be drawn."""
        count = len(self.batches)
        return self.batches.take(np.linspace(0, count - 1, min(count, ARROWS)).round().astype(int), axis=0)

    @property
    def written_spread(self) -> str:
        """Of the gradient in w."""
        if not len(self.batches):
            return "0"
        with np.errstate(all="ignore"):
            spread = float(self.batches[:, 0].std())
        return ("≈ " if len(self.batches) < DRAWS_IN_MOTION else "") + significant(spread, 2)


def spreads_job(request: tuple[GradientPoint, int]) -> Iterator[Spreads | None]:
    at, draws = request
    rng = np.random.default_rng(at.seed)
    average, spread = {}, {}
    for size in SIZES:
        by_w = (yield from _draw(at, size, draws, rng, "replace"))[:, 0]
        with np.errstate(all="ignore"):
            average[size], spread[size] = float(by_w.mean()), float(by_w.std())
    yield Spreads(draws, average, spread)


def fan_job(request: tuple[GradientPoint, int, str]) -> Iterator[Fan | None]:
    """For a run with this batch size and sampling."""
    yield (yield from _fan(*request, ARROWS))


def run_fans_job(
    request: tuple[GradientPoint, tuple[tuple[int, str], ...], int],
) -> Iterator[list[Fan] | None]:
    """For each batch size and sampling, with up to so many draws."""
    at, methods, draws = request
    fans = []
    for size, sampling in methods:
        fans.append((yield from _fan(at, size, sampling, draws)))
    yield fans


def _fan(at: GradientPoint, size: int, sampling: str, draws: int) -> Generator[None, None, Fan]:
    n = at.objective.n
    count = min(max(_FAN_RECORDS // size, _FEWEST_ARROWS), draws)
    if size >= n:
        batches = np.empty((0, 2))
    elif sampling == "in-order":
        # From all over the epoch: on sorted data its first batches are all alike.
        firsts = np.unique(np.linspace(0, (n - 1) // size, count).round().astype(int)) * size
        batches = np.empty((len(firsts), 2))
        for row, first in enumerate(firsts.tolist()):
            batches[row] = yield from _gradient_of(at, range(first, min(first + size, n)))
    else:
        batches = yield from _draw(at, size, count, np.random.default_rng(at.seed), sampling)
    if isinstance(at.objective, TwoWeights) and (quadratic := at.objective.model.quadratic):
        full = np.array(quadratic.gradient(at.point, at.objective.moments, np))
    else:
        full = yield from _gradient_of(at, range(n))
    return Fan(full, batches)


def _draw(
    at: GradientPoint, size: int, draws: int, rng: np.random.Generator, sampling: str
) -> Generator[None, None, Floats]:
    gradients = np.empty((draws, 2))
    for rows in slices(
        draws, max(1, min(at.records_per_turn // size, _MOST_DRAWS_PER_TURN * 2 // at.objective.size))
    ):
        count = rows.stop - rows.start
        gradients[rows] = at.drawn(draw_gradients(at.objective, at.point, size, count, rng, sampling))
        yield None
    return gradients


def _gradient_of(at: GradientPoint, records: range) -> Generator[None, None, Floats]:
    objective = at.objective.part(slice(records.start, records.stop))
    mean = np.zeros(objective.size)
    for part in slices(objective.n, at.records_per_turn):
        mean += (part.stop - part.start) / objective.n * objective.part(part).gradient(at.point)
        yield None
    return at.drawn(mean)
