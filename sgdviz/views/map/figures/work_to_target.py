"""How large a batch? The updates and records that each size needs to reach a target, at its own best η."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.core.means import slices
from sgdviz.generators import quietly
from sgdviz.race.clock import Clock
from sgdviz.race.numbers import round_down
from sgdviz.race.sampled_cost import sampled_costs
from sgdviz.race.trials import Trial
from sgdviz.views.map.figures.final_costs import learning_rates

_SEEDS = (32, 16, 8, 4, 2, 1)
_SECONDS_A_TRY = 0.35
_FIRST_TRY, _LONGEST_TRY = 32, 200_000


@dataclass(frozen=True)
class Work:
    """What one batch size needed."""

    size: int
    lr: float
    updates: int
    records: int


@dataclass(frozen=True)
class WorkBySize:
    target: float
    """How far above the best cost, or above zero where there is no best fit."""
    sizes: tuple[int, ...]
    seeds: tuple[int, ...] = ()
    """For each size that has been tried, from the largest; 0 where even one would take too long."""
    reached: tuple[Work, ...] = ()
    """By rising size."""

    @property
    def complete(self) -> bool:
        return len(self.seeds) == len(self.sizes)

    @property
    def knee(self) -> Work | None:
        """The size nearest to the fewest records ÷ the fewest updates: each is about twice its least."""
        if len(self.reached) < 3:
            return None
        critical = min(each.records for each in self.reached) / min(each.updates for each in self.reached)
        return min(self.reached, key=lambda each: abs(math.log(each.size / critical)))

    def fastest(self, overhead: float, parallel: float) -> Work | None:
        return min(
            self.reached, key=lambda each: each.updates * overhead + each.records / parallel, default=None
        )


def work_job(request: tuple[Trial, float | None]) -> Iterator[WorkBySize | str | None]:
    """Delivers the chart as it grows, or the reason why there is none."""
    trial, target = request
    problem, n = trial.problem, trial.problem.n
    floor = problem.best_fit.cost if problem.best_fit else 0.0
    excess = problem.objective.cost(trial.start) - floor
    usual = max(abs(floor) / 40, excess / 1e4) if problem.best_fit else excess / 4
    if excess <= 0 and not problem.best_fit:
        yield "This cost has no minimum to aim at"
        return
    target = target or round_down(min(usual, excess / 2), 1)
    if not 0 < target < excess < math.inf:
        yield "The start is already within the target"
        return
    chart = WorkBySize(target, (*(2**power for power in range((n - 1).bit_length() - (n > 4))), n))
    yield chart
    trial, updates = replace(trial, method=replace(trial.method, schedule="constant")), _FIRST_TRY
    for size in reversed(chart.sizes):
        seeds, work = yield from _least_work(trial.with_batch_size(size), floor + target, updates)
        chart = replace(chart, seeds=(*chart.seeds, seeds))
        if work:
            chart, updates = replace(chart, reached=(work, *chart.reached)), max(_FIRST_TRY, 3 * work.updates)
        yield chart


def _least_work(trial: Trial, goal: float, updates: int) -> Generator[None, None, tuple[int, Work | None]]:
    """Tries ever longer runs, with as many seeds as there is time for, until some η reaches the goal."""
    cheap = trial.problem.objective.cost_is_cheap
    lrs, used = learning_rates(trial.method.lr)[:: 1 if cheap else 3], 0
    while updates <= _LONGEST_TRY:
        tried = replace(trial, clock=Clock.of_updates(updates, trial.problem.n))
        kept = _checked_updates(updates, 400 if cheap else 40)
        sample = trial.problem.small_sample
        costing = 3e-8 if cheap else sample.n * sample.record_seconds
        affordable = (
            seeds
            for seeds in _SEEDS
            if tried.seconds(seeds, len(lrs)) + costing * len(kept) * len(lrs) * seeds <= _SECONDS_A_TRY
        )
        if not (seeds := next(affordable, 0)):
            break
        used, weights = seeds, (yield from quietly(tried.positions(seeds, lrs, kept)))
        rows_a_turn = 64 if cheap else int(0.01 / (costing * len(lrs) * seeds)) + 1
        for rows in slices(len(kept), rows_a_turn):
            medians = np.median(_costs(tried, weights[rows]), axis=-1)
            if len(hits := np.flatnonzero(medians.min(axis=1) <= goal)):
                count = int(kept[rows][hits[0]])
                lr = float(lrs[medians[hits[0]].argmin()])
                return seeds, Work(trial.method.batch_size, lr, count, tried.segments.records_after(count))
            yield None
        updates *= 4
    return used, None


def _checked_updates(updates: int, most: int) -> Ints:
    if updates <= most:
        return np.arange(1, updates + 1)
    return np.unique(np.geomspace(1, updates, most).round().astype(np.int64))


def _costs(trial: Trial, weights: Floats) -> Floats:
    problem = trial.problem
    records = problem.objective if problem.objective.cost_is_cheap else problem.small_sample
    with np.errstate(all="ignore"):
        costs = sampled_costs(problem, records, weights.reshape(-1, weights.shape[-1]))
    return np.where(np.isnan(costs), np.inf, costs).reshape(weights.shape[:-1])
