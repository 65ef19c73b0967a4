"""A race as recorded so far. Moving the playhead only ever reads it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.core.training import Checkpoint
from sgdviz.race.plan import Plan
from sgdviz.race.plane import Plane
from sgdviz.race.stream import RunChunk


class Track:
    """One run's path. Rows are only ever added, so the worker may read those that are there."""

    def __init__(self, plan: Plan, run: int) -> None:
        self._plane = plan.problem.plane
        self.planned = plan.runs[run].updates
        self._weights = np.empty((self.planned + 1, len(plan.start)))
        self._weights[0] = plan.start
        self._lengths = np.zeros(self.planned + 1)
        self._checkpoints: list[Checkpoint] = []
        self.updates = 0
        self.diverged_at: int | None = None

    @property
    def weights(self) -> Floats:
        return self._weights[: self.updates + 1]

    @property
    def path(self) -> Floats:
        """As it is drawn."""
        return self._plane.project(self.weights)

    @property
    def path_lengths(self) -> Floats:
        return self._lengths[: self.updates + 1]

    @property
    def complete(self) -> bool:
        return self.updates == self.planned or self.diverged_at is not None

    def point(self, update: int) -> Point:
        return self._plane.point(self._weights[update])

    def checkpoint(self, update: int) -> Checkpoint:
        """The one from which this update can be made again."""
        return self._checkpoints[bisect_right(self._checkpoints, update, key=lambda each: each.first) - 1]

    def extend(self, part: RunChunk) -> None:
        rows = slice(part.chunk.first, part.last_update + 1)
        self._weights[rows] = part.chunk.points
        self._lengths[rows] = self._lengths[self.updates] + np.cumsum(part.step_lengths)
        self._checkpoints.append(part.chunk.checkpoint)
        self.updates = part.last_update
        self.diverged_at = part.chunk.diverged_at


@dataclass(frozen=True, eq=False)
class Race:
    plan: Plan
    tracks: tuple[Track, ...]

    @classmethod
    def empty(cls, plan: Plan) -> "Race":
        return cls(plan, tuple(Track(plan, run) for run in range(len(plan.runs))))

    @property
    def plane(self) -> Plane:
        return self.plan.problem.plane

    @property
    def start(self) -> Point:
        """Where the start is drawn."""
        return self.plane.point(self.plan.start)

    def changed_to(self, plan: Plan) -> "Race":
        """An empty race but for the finished runs that the two plans share."""
        done: dict[object, Track | None] = {
            self.plan.training_of(run): track for run, track in enumerate(self.tracks) if track.complete
        }
        tracks = (
            done.pop(plan.training_of(index), None) or Track(plan, index) for index in range(len(plan.runs))
        )
        return Race(plan, tuple(tracks))

    @property
    def unfinished(self) -> list[int]:
        return [run for run, track in enumerate(self.tracks) if not track.complete]

    def record(self, part: RunChunk) -> None:
        self.tracks[part.run].extend(part)

    @property
    def complete(self) -> bool:
        return not self.unfinished

    @property
    def computed(self) -> float:
        """How far along the clock every run is known."""
        clock = self.plan.clock
        reached = (
            float(clock.position_after(run.segments, track.updates))
            for run, track in zip(self.plan.runs, self.tracks, strict=True)
            if not track.complete
        )
        return min(reached, default=clock.length)

    def updates_at(self, position: float) -> tuple[int, ...]:
        return tuple(
            min(self.plan.clock.updates_by(run.segments, position), track.updates)
            for run, track in zip(self.plan.runs, self.tracks, strict=True)
        )

    def next_update(self, position: float) -> float:
        """The next position at which some run moves, or the end."""
        return min(self._neighbours(position, ahead=True), default=self.plan.clock.length)

    def previous_update(self, position: float) -> float:
        """The last position before the latest move."""
        latest = max(self._neighbours(position, ahead=False))
        return max(self._neighbours(latest * (1 - 1e-14), ahead=False))

    def _neighbours(self, position: float, ahead: bool) -> Iterator[float]:
        clock = self.plan.clock
        for run in self.plan.runs:
            update = clock.updates_by(run.segments, position) + ahead
            if update <= run.updates:
                yield min(float(clock.position_after(run.segments, update)), clock.length)
