"""One run of a race repeated under many seeds, and how many seeds there is time for."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, TypeVar

from sgdviz.core.data import Floats, Ints
from sgdviz.core.many_runs import estimate_many_seconds, many_runs
from sgdviz.core.method import Method
from sgdviz.core.segments import Change, Segments
from sgdviz.race.clock import Clock
from sgdviz.race.plan import Plan, changes_of
from sgdviz.race.problem import Problem

T = TypeVar("T")

_MOST_UPDATES = 1_000_000
QUICK_SECONDS = 0.4
"""Work this short is shown only when it is whole, so that a dragged slider does not make it flicker."""


@dataclass(frozen=True)
class Trial:
    """All that a run's outcomes depend on. Its seeds are `seed`, `seed` + 1, and so on."""

    problem: Problem
    clock: Clock
    start: tuple[float, ...]
    seed: int
    method: Method
    changes: tuple[Change, ...] = ()

    @classmethod
    def of(cls, plan: Plan, run: int) -> "Trial":
        changes = changes_of(plan.scene, run, plan.problem.n)
        return cls(plan.problem, plan.clock, plan.start, plan.scene.seed, plan.runs[run].method, changes)

    def with_batch_size(self, size: int) -> "Trial":
        return replace(self, method=replace(self.method, batch_size=size))

    @cached_property
    def segments(self) -> Segments:
        return self.clock.lay_out(self.method, self.changes)

    @property
    def updates(self) -> int:
        return self.segments.updates

    @property
    def past_step_limit(self) -> bool:
        return self.updates > _MOST_UPDATES

    def seconds(self, seeds: int, lrs: int = 1) -> float:
        return estimate_many_seconds(self.problem.objective, self.segments, seeds, lrs)

    def positions(
        self, seeds: int, lrs: Floats | None = None, keep: Ints | None = None
    ) -> Generator[float, None, Floats]:
        numbers = range(self.seed, self.seed + seeds)
        return many_runs(self.problem.objective, self.segments, self.start, numbers, lrs, keep)


def affordable_seeds(
    trials: Sequence[Trial],
    choices: Sequence[int],
    seconds: Callable[[Trial, int], float],
    allowed_seconds: float,
) -> list[int]:
    """For each trial, one of the falling `choices`, or 0. As many trials as can be are kept, and then the
    dearest gives up seeds until all fit the time."""
    least = {at: seconds(trial, choices[-1]) for at, trial in enumerate(trials) if not trial.past_step_limit}
    while sum(least.values()) > allowed_seconds:
        del least[max(least, key=least.__getitem__)]
    counts = [choices[0] if at in least else 0 for at in range(len(trials))]
    prices = {at: seconds(trials[at], counts[at]) for at in least}
    while sum(prices.values()) > allowed_seconds:
        dearest = max(prices, key=lambda at: prices[at] - least[at])
        counts[dearest] = choices[choices.index(counts[dearest]) + 1]
        prices[dearest] = seconds(trials[dearest], counts[dearest])
    return counts


def seeds_used(counts: Sequence[int]) -> str:
    """Such as "32 seeds" or "4 to 32 seeds", of counts that are not all 0."""
    fewest, most = min(count for count in counts if count), max(counts)
    return f"{fewest} to {most} seeds" if fewest < most else f"{most} seed{'s' * (most > 1)}"


class HeldWhileDragging(Generic[T]):
    """Which figures to show: while a control is held, the old ones stay until the new ones are whole."""

    def __init__(self) -> None:
        self.shown: T | None = None
        self._latest: T | None = None

    def offer(self, figures: T, whole: bool, dragging: bool) -> None:
        self._latest = figures
        if whole or not dragging or self.shown is None:
            self.release()

    def release(self) -> None:
        self.shown = self._latest


def filling_in(stages: Iterator[T | None], seconds: float) -> Iterator[T | None]:
    """Every stage of slow work, but only the last of quick work."""
    if seconds > QUICK_SECONDS:
        yield from stages
        return
    last = None
    for stage in stages:
        last = last if stage is None else stage
        yield None
    yield last
