"""What every export shares: its error, its progress, and the race that it shows."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TypeVar

from sgdviz.generators import map_progress
from sgdviz.race.loading import load_problem
from sgdviz.race.numbers import rough_duration
from sgdviz.race.plan import Plan, make_plan
from sgdviz.race.race import Race
from sgdviz.race.slicing import plane_of_paths
from sgdviz.race.stream import race_chunks

T = TypeVar("T")
Work = Generator[float, None, T]
"""Yields its progress, from 0 to 1, and returns its result."""

MOST_SECONDS = 3600


class ExportError(ValueError):
    """One line that names the cause."""


def between(
    low: float,
    high: float,
    work: Work[T],
    around_step: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Work[T]:
    """The same work, with its progress running from `low` to `high`."""
    return map_progress(work, lambda progress: low + (high - low) * progress, around_step)


def check_duration(seconds: float) -> None:
    if seconds > MOST_SECONDS:
        raise ExportError(f"this export would take {rough_duration(seconds)}; use fewer steps or records")


def ghost_plan(plan: Plan) -> Work[Plan | None]:
    """None if the scene has no ghosts, or if they cannot be drawn on its axes."""
    if (ghost := plan.scene.ghosts) is None:
        return None
    problem = plan.problem if plan.problem.serves(ghost) else (yield from load_problem(ghost))
    return make_plan(ghost, problem) if problem.shares_axes_with(plan.problem) else None


def record(plan: Plan) -> Work[Race]:
    race = Race.empty(plan)
    for part in race_chunks(plan):
        race.record(part)
        yield race.computed / plan.clock.length
    if plan.problem.two_weights:
        return race
    return replace(race, plane=(yield from map_progress(plane_of_paths(race), lambda _: 1.0)))
