"""Each run's cost along the clock, in few enough points to draw."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.core.objectives.objective import Objective
from sgdviz.race.numbers import round_down
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.race import Race
from sgdviz.race.sampled_cost import sampled_costs
from sgdviz.race.track import Track

MOST_MEASURED = 2_000
MOST_RECORDS = 20_000
_COLUMNS = 250
_CHEAP_UPDATES_A_TURN = 262_144
_SECONDS_A_TURN = 0.006
_SECONDS_A_COST = 0.002
_TURNS_A_DELIVERY = 8
_QUICK_UPDATES = 3_000
# Leaves room to add costs up and to pad an axis.
_HUGE = 1e280


def clock_range(plan: Plan) -> tuple[float, float]:
    """A log axis has no zero, so it begins a little before the first update."""
    if not plan.timeline.logarithmic:
        return 0.0, plan.clock.length
    first = min(float(plan.clock.position_after(run.segments, 1)) for run in plan.runs)
    return 0.7 * first, plan.clock.length


def sample_size(problem: Problem) -> int | None:
    """How many records the costs rest on, if not on all."""
    size = min(MOST_RECORDS, max(int(round_down(_SECONDS_A_COST / problem.objective.record_seconds, 1)), 200))
    return size if not problem.objective.cost_is_cheap and problem.n > size else None


def skips_updates(plan: Plan) -> bool:
    return not plan.problem.objective.cost_is_cheap and plan.timeline.updates > MOST_MEASURED


@dataclass(frozen=True, eq=False)
class Curve:
    """One entry for each update from the start on, or for each column of the plot where they crowd."""

    positions: Floats
    """Of the entry's last update."""
    lasts: Floats
    means: Floats
    lows: Floats
    highs: Floats
    reach: float
    """How far along the clock the curve is known, or where the run diverged."""
    wild: bool
    """The run diverges or is unstable, so that its costs have no useful top."""


@dataclass(frozen=True, eq=False)
class Curves:
    plan: Plan
    runs: tuple[Curve, ...]
    held_out: tuple[Curve, ...]
    """For each run, if there are held-out records."""
    stride: int
    """Of the longest run, the cost is known at one update in so many."""
    settled: bool
    """Nothing more comes until more of the race is recorded."""


class _CostMeter:
    """The cost over all records, or an estimate of it where that would take too long."""

    def __init__(self, problem: Problem, held_out: bool = False) -> None:
        self._problem, self._held_out = problem, held_out

    @cached_property
    def _sample(self) -> Objective:
        problem = self._problem
        records = problem.held_out if self._held_out and problem.held_out else problem.objective
        return records.sample(sample_size(problem) or records.n)

    @property
    def costs_a_turn(self) -> int:
        return int(_SECONDS_A_TURN / (self._sample.n * self._sample.record_seconds)) + 1

    def costs(self, points: Floats) -> Floats:
        if self._held_out:
            return np.asarray(self._sample.cost(points))
        return sampled_costs(self._problem, self._sample, points)


class _RunTracer:
    def __init__(self, plan: Plan, run: RunPlan, track: Track, meter: _CostMeter) -> None:
        self._plan, self._run, self._track, self._meter = plan, run, track, meter
        columns = len(self._column_starts)
        self._counts, self._updates = np.zeros((2, columns), dtype=np.int64)
        self._sums, self._lasts = np.zeros((2, columns))
        self._lows, self._highs = np.full(columns, np.inf), np.full(columns, -np.inf)
        self.traced = -1

    @property
    def behind(self) -> bool:
        return self.traced < self._track.updates

    def advance(self) -> None:
        track, made, meter = self._track, self._track.updates, self._meter
        first, last = track.row_of(self.traced) + 1, track.row_of(made)
        if self._plan.problem.objective.cost_is_cheap:
            rows = np.arange(first, min(last, first + _CHEAP_UPDATES_A_TURN) + 1)
            finished = last <= first + _CHEAP_UPDATES_A_TURN
        else:
            due = self._measured_rows[(self._measured_rows >= first) & (self._measured_rows <= last)]
            rows = due[: meter.costs_a_turn]
            finished = len(rows) == len(due)
        if len(rows):
            self._add(track.updates_of(rows), meter.costs(track.weights[rows]).clip(-_HUGE, _HUGE))
        self.traced = made if finished else int(track.updates_of(rows[-1:])[0])

    def _add(self, updates: Ints, costs: Floats) -> None:
        edges = updates.searchsorted(np.append(self._column_starts, updates[-1] + 1))
        columns = np.flatnonzero(np.diff(edges) > 0)
        starts, ends = edges[columns], edges[columns + 1]
        self._counts[columns] += ends - starts
        self._sums[columns] += np.add.reduceat(costs, starts)
        self._lows[columns] = np.minimum(self._lows[columns], np.minimum.reduceat(costs, starts))
        self._highs[columns] = np.maximum(self._highs[columns], np.maximum.reduceat(costs, starts))
        self._updates[columns], self._lasts[columns] = updates[ends - 1], costs[ends - 1]

    def curve(self) -> Curve:
        clock, run, track = self._plan.clock, self._run, self._track
        diverged = track.diverged_at is not None
        reach = float(clock.position_after(run.segments, self.traced))
        if self.traced == run.updates:
            reach = clock.length
        unstable = any(each.method.lr > (run.stability_limit or math.inf) for each in run.segments)
        used = self._counts > 0
        positions = np.asarray(clock.position_after(run.segments, self._updates[used]), dtype=float)
        means = self._sums[used] / self._counts[used]
        lasts, lows, highs = self._lasts[used], self._lows[used], self._highs[used]
        return Curve(positions, lasts, means, lows, highs, reach, diverged or unstable)

    @cached_property
    def _measured_rows(self) -> Ints:
        """Every update at first, where a log axis spreads them out, and then ever fewer."""
        count = self._track.row_of(self._run.updates)
        if count <= MOST_MEASURED:
            return np.arange(count + 1)
        # Solves for the rate of growth at which the first gap is one update.
        growth = 1.0
        for _ in range(20):
            growth = math.log1p(count * growth / MOST_MEASURED)
        spread = np.expm1(np.linspace(0, growth, MOST_MEASURED))
        return np.unique(np.rint(spread * (count / spread[-1])).astype(np.int64))

    @cached_property
    def _column_starts(self) -> Ints:
        """The update with which each column begins. They are equally wide on a log axis."""
        count = self._run.updates
        if not self._plan.timeline.logarithmic or not count:
            return np.arange(count + 1)
        low, high = clock_range(self._plan)
        columns = math.ceil(_COLUMNS * math.log(count + 1) / math.log(high / low))
        starts = np.geomspace(1, count + 1, columns + 1)[:-1]
        return np.unique(np.append(0, np.rint(starts)).astype(np.int64))


class CostTracer:
    """Follows a race while it is recorded: each `trace` goes on from where the last one stopped."""

    def __init__(self, race: Race) -> None:
        self._plan = race.plan
        self.tracks = race.tracks
        problem, runs = race.plan.problem, list(zip(race.plan.runs, race.tracks, strict=True))
        meters = [_CostMeter(problem), *[_CostMeter(problem, held_out=True)] * bool(problem.held_out)]
        self._runs = [_RunTracer(race.plan, *run, meter) for meter in meters for run in runs]

    @property
    def quick(self) -> bool:
        """Whether tracing takes less than handing it to the worker would."""
        return self._plan.problem.objective.cost_is_cheap and self._plan.timeline.updates <= _QUICK_UPDATES

    @property
    def behind(self) -> bool:
        return any(run.behind for run in self._runs)

    def trace(self) -> Iterator[Curves | None]:
        turns = 0
        while behind := [run for run in self._runs if run.behind]:
            for run in behind:
                run.advance()
                yield None
            turns += len(behind)
            if turns >= _TURNS_A_DELIVERY and self.behind:
                turns = 0
                yield self._curves(settled=False)
        yield self._curves(settled=True)

    def _curves(self, settled: bool) -> Curves:
        curves, count = tuple(run.curve() for run in self._runs), len(self.tracks)
        stride = max(track.stride for track in self.tracks)
        return Curves(self._plan, curves[:count], curves[count:], stride, settled)
