"""A race as recorded so far. Moving the playhead only ever reads it."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.core.training import Chunk
from sgdviz.race.plan import Plan
from sgdviz.race.stream import RunChunk


class Track:
    """One run's path. Rows are only ever added, so the worker may read those that are there."""

    def __init__(self, start: Point, updates: int) -> None:
        self._points = np.empty((updates + 1, 2))
        self._lengths = np.zeros(updates + 1)
        self._points[0] = start
        self._chunks: list[Chunk] = []
        self.planned = updates
        self.updates = 0
        self.diverged_at: int | None = None

    @property
    def path(self) -> Floats:
        return self._points[: self.updates + 1]

    @property
    def path_lengths(self) -> Floats:
        return self._lengths[: self.updates + 1]

    @property
    def complete(self) -> bool:
        return self.updates == self.planned or self.diverged_at is not None

    def point(self, update: int) -> Point:
        w, b = self._points[update].tolist()
        return w, b

    def chunk_of(self, update: int) -> Chunk:
        """The chunk from which this update's batch can be drawn again."""
        return self._chunks[bisect_right(self._chunks, update, key=lambda chunk: chunk.first) - 1]

    def extend(self, part: RunChunk) -> None:
        rows = slice(part.chunk.first, part.last_update + 1)
        self._points[rows] = part.chunk.points
        self._lengths[rows] = self._lengths[self.updates] + np.cumsum(part.step_lengths)
        self._chunks.append(replace(part.chunk, points=self._points[rows]))
        self.updates = part.last_update
        self.diverged_at = part.chunk.diverged_at


@dataclass(frozen=True, eq=False)
class Race:
    plan: Plan
    tracks: tuple[Track, ...]

    @classmethod
    def empty(cls, plan: Plan) -> "Race":
        return cls(plan, tuple(Track(plan.start, run.updates) for run in plan.runs))

    def changed_to(self, plan: Plan) -> "Race":
        """An empty race but for the finished runs that the two plans share."""
        done: dict[object, Track | None] = {
            self.plan.training_of(run): track for run, track in enumerate(self.tracks) if track.complete
        }
        tracks = (
            done.pop(plan.training_of(index), None) or Track(plan.start, run.updates)
            for index, run in enumerate(plan.runs)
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
            float(clock.position_after(run.method, track.updates))
            for run, track in zip(self.plan.runs, self.tracks, strict=True)
            if not track.complete
        )
        return min(reached, default=clock.length)

    def updates_at(self, position: float) -> tuple[int, ...]:
        return tuple(
            min(self.plan.clock.updates_by(run.method, position), track.updates)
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
            update = clock.updates_by(run.method, position) + ahead
            if update <= run.updates:
                yield min(float(clock.position_after(run.method, update)), clock.length)
