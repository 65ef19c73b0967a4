"""A race as recorded so far. Moving the playhead only ever reads it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sgdviz.core.data import Floats, Point
from sgdviz.core.training import Checkpoint
from sgdviz.race.plan import Plan
from sgdviz.race.plane import Plane
from sgdviz.race.stream import RunChunk
from sgdviz.race.track import Track


@dataclass(frozen=True, eq=False)
class Race:
    plan: Plan
    tracks: tuple[Track, ...]
    plane: Plane
    held_back: bool = False
    """Its plane is a first guess, so play has to wait for the next race."""

    @classmethod
    def empty(cls, plan: Plan) -> "Race":
        return cls(plan, tuple(Track(plan, run) for run in range(len(plan.runs))), plan.problem.plane)

    def path(self, run: int) -> Floats:
        """The run's kept rows, as they are drawn."""
        return self.tracks[run].on(self.plane).points

    @cached_property
    def start(self) -> Point:
        """Where the start is drawn."""
        return self.plane.point(self.plan.start)

    def changed_to(self, plan: Plan) -> "Race":
        """An empty race but for what the two plans share: finished runs, and the past before a change."""
        done: dict[object, Track | None] = {
            self.plan.training_of(run): track for run, track in enumerate(self.tracks) if track.complete
        }
        tracks = (
            done.pop(plan.training_of(index), None) or self._begun(plan, index)
            for index in range(len(plan.runs))
        )
        plane = self.plane if plan.problem is self.plan.problem else plan.problem.plane
        return Race(plan, tuple(tracks), plane, self.held_back and plane is self.plane)

    def _begun(self, plan: Plan, run: int) -> Track:
        track, old = Track(plan, run), self.plan
        if run < len(old.runs) and old.training_of(run)[:-1] == plan.training_of(run)[:-1]:
            track.take_over(self.tracks[run], old.runs[run].segments.updates_shared(plan.runs[run].segments))
        return track

    @property
    def unfinished(self) -> dict[int, Checkpoint | None]:
        """Each such run, and where its training is to begin."""
        return {run: track.resume for run, track in enumerate(self.tracks) if not track.complete}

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
