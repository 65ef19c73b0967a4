"""The map: the median final cost of one rule, at each learning rate and batch size."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.core.means import slices
from sgdviz.core.objectives.objective import Objective
from sgdviz.generators import quietly
from sgdviz.race.defaults import default_lr
from sgdviz.race.plan import Plan
from sgdviz.race.trials import Trial, affordable_seeds, filling_in

SEEDS = (32, 16, 8, 4, 2, 1)
_TURN_SECONDS = 0.012
_USUAL_SIZES = (3, 4, 6, 8, 16, 32, 64, 128, 256)


@dataclass(frozen=True)
class Fineness:
    """How many cells a map has, and how long it may take."""

    sizes: int
    rates: int
    rate_leads: tuple[float, ...]
    """The rates within each power of ten."""
    allowed_seconds: float


FINE = Fineness(15, 48, (1, 1.2, 1.5, 1.8, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9), 4.0)
# With many weights each cell is a run of its own. A coarse map that is whole says more than a few fine rows.
_COARSER = Fineness(8, 14, (1, 2, 3, 5), 8.0), Fineness(5, 8, (1, 3), 12.0)


@dataclass(frozen=True)
class Shading:
    """Equal steps of shade are equal ratios of the excess over `floor`, from `least` to `most`."""

    floor: float
    least: float
    most: float

    def bands(self, costs: Floats, count: int) -> Ints:
        """From 0 for the lowest costs to `count` − 1. The costs must not be NaN."""
        excess = np.clip(costs - self.floor, self.least, self.most)
        share = np.log(excess / self.least) / math.log(self.most / self.least)
        return np.minimum((share * count).astype(np.int64), count - 1)

    def cost(self, share: float) -> float:
        return float(self.floor + self.least * (self.most / self.least) ** share)


@dataclass(frozen=True, eq=False)
class CostMap:
    sizes: tuple[int, ...]
    lrs: Floats
    seeds: tuple[int, ...]
    """For each size; 0 where it would take too long or pass the limit on steps."""
    costs: Floats
    """Of shape (sizes, lrs). Infinite where half the seeds or more diverge, and NaN where not computed."""
    best_cost: float
    """0 where there is no best fit."""
    start_cost: float
    of_network: bool

    @property
    def complete(self) -> bool:
        return bool(np.array_equal(np.isnan(self.costs[:, 0]), np.equal(self.seeds, 0)))

    @property
    def shading(self) -> Shading:
        """From the lowest cell up to the start's cost. Differences too small to matter share a shade."""
        # A typed cost may go below zero, and have no minimum.
        floor = float(self.costs[np.isfinite(self.costs)].min(initial=self.best_cost))
        most = min(max(self.start_cost - floor, floor), 1e300) or 1.0
        if self.of_network and np.isfinite(self.costs).any():
            # The lowest cost that a network can reach is not known, and may be far above zero.
            most = min(most, 3 * float(np.median(self.costs[np.isfinite(self.costs)]))) or most
        lowest = float(self.costs[np.isfinite(self.costs)].min(initial=most + floor)) - floor
        return Shading(floor, min(max(lowest, 1e-3 * floor, 1e-6 * most), most / 1.1), most)


def map_trial(plan: Plan) -> Trial:
    """The selected run without the two settings that the map varies, and so without changes to them."""
    trial = Trial.of(plan, plan.selected)
    method = replace(trial.method, batch_size=1, lr=default_lr(plan.problem, trial.method.optimizer))
    return replace(trial, method=method, changes=())


def map_job(trial: Trial) -> Iterator[CostMap | None]:
    for fineness in (FINE,) if trial.problem.two_weights else (FINE, *_COARSER):
        sizes, lrs = batch_sizes(trial.problem.n, fineness.sizes), learning_rates(trial.method.lr, fineness)
        trials, seconds = [trial.with_batch_size(size) for size in sizes], partial(_row_seconds, len(lrs))
        seeds = affordable_seeds(trials, SEEDS, seconds, fineness.allowed_seconds)
        if all(seeds):
            break
    prices = {row: seconds(trials[row], count) for row, count in enumerate(seeds) if count}

    def stages() -> Iterator[CostMap | None]:
        costs = np.full((len(sizes), len(lrs)), np.nan)
        best, objective = trial.problem.best_fit, trial.problem.objective
        limits = best.cost if best else 0.0, objective.cost(trial.start)
        blank = CostMap(sizes, lrs, tuple(seeds), costs.copy(), *limits, bool(objective.network.hidden))
        yield blank
        for row in sorted(prices, key=prices.__getitem__):
            ends = yield from quietly(trials[row].positions(seeds[row], lrs))
            costs[row] = np.median((yield from _costs(objective, ends[0])), axis=1)
            yield replace(blank, costs=costs.copy())

    yield from filling_in(stages(), sum(prices.values()))


def learning_rates(usual: float, fineness: Fineness = FINE) -> Floats:
    """Round values, from a hundredth of the usual rate to about thirty times it."""
    first = math.floor(math.log10(usual)) - 3
    rates = [float(f"{lead}e{power}") for power in range(first, first + 6) for lead in fineness.rate_leads]
    least = max(usual / 100, 1e-100) * (1 - 1e-9)
    return np.array([rate for rate in rates if rate >= least][: fineness.rates])


def batch_sizes(n: int, count: int = FINE.sizes) -> tuple[int, ...]:
    """From 1 to n, as evenly on a log scale as round values allow."""
    if n <= count:
        return tuple(range(1, n + 1))
    round_sizes = {lead * 10**power for lead in (1, 2, 5) for power in range(8)} | {*_USUAL_SIZES}
    free = sorted(size for size in round_sizes if 1 < size < n)
    if len(free) < count - 2:
        free = list(range(2, n))
    chosen = [1]
    for left in range(count - 1, 1, -1):
        aim = chosen[-1] * (n / chosen[-1]) ** (1 / left)
        # Enough must stay above the choice for the rows that follow.
        options = [size for size in free[: len(free) - left + 2] if size > chosen[-1]]
        chosen.append(options[int(np.abs(np.log(np.array(options) / aim)).argmin())])
    return (*chosen, n)


def _row_seconds(rates: int, trial: Trial, seeds: int) -> float:
    objective = trial.problem.objective
    costing = 0 if objective.cost_is_cheap else objective.n * objective.record_seconds
    return trial.seconds(seeds, rates) + rates * seeds * costing


def _costs(objective: Objective, ends: Floats) -> Generator[None, None, Floats]:
    rows = ends.reshape(-1, objective.size)
    costs = np.empty(len(rows))
    for part in slices(
        len(rows),
        len(rows)
        if objective.cost_is_cheap
        else int(_TURN_SECONDS / objective.record_seconds) // objective.n + 1,
    ):
        costs[part] = objective.cost(rows[part])
        yield None
    return costs.reshape(ends.shape[:-1])
