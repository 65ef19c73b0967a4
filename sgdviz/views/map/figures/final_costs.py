"""The map: the median final cost of one rule, at each learning rate and batch size."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.core.means import slices
from sgdviz.core.objectives.objective import Objective
from sgdviz.generators import quietly
from sgdviz.race.defaults import default_lr
from sgdviz.race.plan import Plan
from sgdviz.race.trials import Trial, affordable_seeds, filling_in

RATES = 48
SIZES = 15
SEEDS = (32, 16, 8, 4, 2, 1)
_ALLOWED_SECONDS = 4.0
_TURN_SECONDS = 0.012
_RATE_LEADS = (1, 1.2, 1.5, 1.8, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
_USUAL_SIZES = (3, 4, 6, 8, 16, 32, 64, 128, 256)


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

    @property
    def complete(self) -> bool:
        return bool(np.array_equal(np.isnan(self.costs[:, 0]), np.equal(self.seeds, 0)))

    @property
    def shading(self) -> Shading:
        """From the lowest cell up to the start's cost. Differences too small to matter share a shade."""
        # A typed cost may go below zero, and have no minimum.
        floor = float(self.costs[np.isfinite(self.costs)].min(initial=self.best_cost))
        most = min(max(self.start_cost - floor, floor), 1e300) or 1.0
        lowest = float(self.costs[np.isfinite(self.costs)].min(initial=most + floor)) - floor
        return Shading(floor, min(max(lowest, 1e-3 * floor, 1e-6 * most), most / 1.1), most)


def map_trial(plan: Plan) -> Trial:
    """The selected run without the two settings that the map varies, and so without changes to them."""
    trial = Trial.of(plan, plan.selected)
    method = replace(trial.method, batch_size=1, lr=default_lr(plan.problem, trial.method.optimizer))
    return replace(trial, method=method, changes=())


def map_job(trial: Trial) -> Iterator[CostMap | None]:
    sizes, lrs = batch_sizes(trial.problem.n), learning_rates(trial.method.lr)
    trials = [trial.with_batch_size(size) for size in sizes]
    seeds = affordable_seeds(trials, SEEDS, _row_seconds, _ALLOWED_SECONDS)
    prices = {row: _row_seconds(trials[row], count) for row, count in enumerate(seeds) if count}

    def stages() -> Iterator[CostMap | None]:
        costs = np.full((len(sizes), len(lrs)), np.nan)
        best, start_cost = trial.problem.best_fit, trial.problem.objective.cost(trial.start)
        blank = CostMap(sizes, lrs, tuple(seeds), costs.copy(), best.cost if best else 0.0, start_cost)
        yield blank
        for row in sorted(prices, key=prices.__getitem__):
            ends = yield from quietly(trials[row].positions(seeds[row], lrs))
            costs[row] = np.median((yield from _costs(trial.problem.objective, ends[0])), axis=1)
            yield replace(blank, costs=costs.copy())

    yield from filling_in(stages(), sum(prices.values()))


def learning_rates(usual: float) -> Floats:
    """Round values, from a hundredth of the usual rate to about thirty times it."""
    first = math.floor(math.log10(usual)) - 3
    rates = [float(f"{lead}e{power}") for power in range(first, first + 6) for lead in _RATE_LEADS]
    least = max(usual / 100, 1e-100) * (1 - 1e-9)
    return np.array([rate for rate in rates if rate >= least][:RATES])


def batch_sizes(n: int) -> tuple[int, ...]:
    """From 1 to n, as evenly on a log scale as round values allow."""
    if n <= SIZES:
        return tuple(range(1, n + 1))
    round_sizes = {lead * 10**power for lead in (1, 2, 5) for power in range(8)} | {*_USUAL_SIZES}
    free = sorted(size for size in round_sizes if 1 < size < n)
    if len(free) < SIZES - 2:
        free = list(range(2, n))
    chosen = [1]
    for left in range(SIZES - 1, 1, -1):
        aim = chosen[-1] * (n / chosen[-1]) ** (1 / left)
        # Enough must stay above the choice for the rows that follow.
        options = [size for size in free[: len(free) - left + 2] if size > chosen[-1]]
        chosen.append(options[int(np.abs(np.log(np.array(options) / aim)).argmin())])
    return (*chosen, n)


def _row_seconds(trial: Trial, seeds: int) -> float:
    objective = trial.problem.objective
    costing = 0 if objective.cost_is_cheap else objective.n * objective.record_seconds
    return trial.seconds(seeds, RATES) + RATES * seeds * costing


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
