"""One run's recorded path."""

import weakref
from bisect import bisect_right
from dataclasses import replace

import numpy as np

from sgdviz.core.batches import BatchReplay
from sgdviz.core.data import Floats, Ints
from sgdviz.core.descent import TrainingState
from sgdviz.core.training import Checkpoint
from sgdviz.race.plan import Plan
from sgdviz.race.plane import Plane
from sgdviz.race.stream import RunChunk, step_lengths

_FEWEST_PILED = 50_000
_CROSSINGS = 200
_MOST_ROWS = 1_100_000
_MOST_NUMBERS = 7_000_000
"""For one run's rows, and as many again for the optimizer's states in its checkpoints."""


class Track:
    """Keeps the weights after every update if they fit. If not, it keeps the first ones and then one in
    `stride`, and makes any other again from a checkpoint.

    Rows are only ever added, so the worker may read those that are there.
    """

    def __init__(self, plan: Plan, run: int) -> None:
        self._objective = plan.problem.objective
        self._drawn: dict[Plane, DrawnPath] = {}
        self.planned = planned = plan.runs[run].updates
        size = len(plan.start)
        room = min(_MOST_ROWS, _MOST_NUMBERS // size)
        self._head = planned if planned <= room else room // 11
        self.stride = max(-(-(planned - self._head) // max(room - self._head, 1)), 1)
        self._weights = np.empty((self.row_of(planned) + 1, size))
        self._weights[0] = plan.start
        self._lengths = np.zeros(len(self._weights))
        self._last = self._weights[0], 0.0
        self._checkpoints: list[tuple[Checkpoint, float]] = []
        """Each with the path's length so far."""
        self._updates_per_state = 3 * size * planned // _MOST_NUMBERS if size > 2 else 0
        self._with_state: list[int] = []
        self._replay = BatchReplay()
        self._remade: tuple[int, Floats, Floats] = 0, self._weights[:0], self._lengths[:0]
        self.updates = 0
        self.resume: Checkpoint | None = None
        """Where training is to go on, if the first updates were taken over."""
        self.diverged_at: int | None = None

    def row_of(self, update: int) -> int:
        """That of the last kept update up to this one."""
        return update if update <= self._head else self._head + (update - self._head) // self.stride

    def updates_of(self, rows: Ints) -> Ints:
        return np.asarray(rows + np.maximum(rows - self._head, 0) * (self.stride - 1))

    def last_kept(self, update: int) -> int:
        """The last update up to this one whose weights are at hand."""
        return update if update == self.updates else update - max(update - self._head, 0) % self.stride

    @property
    def weights(self) -> Floats:
        """A row for each kept update."""
        return self._weights[: self.row_of(self.updates) + 1]

    def on(self, plane: Plane) -> "DrawnPath":
        """The same object for as long as the plane stays, so that what is drawn of it can be kept."""
        if plane not in self._drawn:
            self._drawn = dict(list(self._drawn.items())[-1:]) | {plane: DrawnPath(self, plane)}
        return self._drawn[plane]

    @property
    def complete(self) -> bool:
        return self.updates == self.planned or self.diverged_at is not None

    def at(self, update: int) -> tuple[Floats, float]:
        """The weights and the path's length after any update. One that is not kept is made again."""
        if update <= self._head or (update - self._head) % self.stride == 0:
            row = self.row_of(update)
            return self._weights[row], float(self._lengths[row])
        if update == self.updates:
            return self._last
        first, points, lengths = self._remade
        if not first <= update < first + len(points):
            index = self._index_of(update)
            checkpoint, length = self.checkpoint(update), self._checkpoints[index][1]
            points, _ = checkpoint.resume(self._objective, self._replay, self._last_update_of(index))
            first, lengths = checkpoint.first, length + np.cumsum(step_lengths(checkpoint.state[0], points))
            self._remade = first, points, lengths
        return points[update - first], float(lengths[update - first])

    def checkpoint(self, update: int, with_state: bool = True) -> Checkpoint:
        """The one from which this update can be made again. Drawing its batch again needs no state."""
        index = self._index_of(update)
        checkpoint = self._checkpoints[index][0]
        return replace(checkpoint, state=self._state_at(index)) if with_state else checkpoint

    def take_over(self, other: "Track", updates: int) -> None:
        """Copy most of the first updates from a track that shares them, so that a long past is kept."""
        updates = min(updates, other.updates)
        same_rows = updates <= min(self._head, other._head) or (self._head, self.stride) == (
            other._head,
            other.stride,
        )
        usable = (
            index for index in reversed(other._with_state) if other._checkpoints[index][0].first <= updates
        )
        index = next((index for index in usable if other._checkpoints[index][0].can_begin), 0)
        if not (same_rows and index):
            return
        self.resume, length = other._checkpoints[index]
        self.updates, self._last = self.resume.first - 1, (np.array(self.resume.state[0]), length)
        rows = slice(self.row_of(self.updates) + 1)
        self._weights[rows], self._lengths[rows] = other._weights[rows], other._lengths[rows]
        self._checkpoints = other._checkpoints[:index]
        self._with_state = [each for each in other._with_state if each < index]

    def extend(self, part: RunChunk) -> None:
        chunk, checkpoint = part.chunk, part.chunk.checkpoint
        latest = self._checkpoints[self._with_state[-1]][0] if self._with_state else None
        if latest and chunk.first - latest.first < self._updates_per_state:
            checkpoint = replace(checkpoint, state=(None, None))
        else:
            self._with_state.append(len(self._checkpoints))
        self._checkpoints.append((checkpoint, self._last[1]))
        if len(chunk.points):
            lengths = self._last[1] + np.cumsum(part.step_lengths)
            rows = slice(self.row_of(self.updates) + 1, self.row_of(part.last_update) + 1)
            whole = part.last_update <= self._head
            kept = slice(None) if whole else self.updates_of(np.arange(rows.start, rows.stop)) - chunk.first
            self._weights[rows], self._lengths[rows] = chunk.points[kept], lengths[kept]
            self._last = chunk.points[-1].copy(), float(lengths[-1])
        self.updates, self.diverged_at = part.last_update, chunk.diverged_at

    def _index_of(self, update: int) -> int:
        return bisect_right(self._checkpoints, update, key=lambda each: each[0].first) - 1

    def _last_update_of(self, index: int) -> int:
        return (
            self._checkpoints[index + 1][0].first - 1 if index + 1 < len(self._checkpoints) else self.updates
        )

    def _state_at(self, index: int) -> TrainingState:
        begin = self._with_state[bisect_right(self._with_state, index) - 1]
        state = self._checkpoints[begin][0].state
        for earlier in range(begin, index):
            checkpoint = replace(self._checkpoints[earlier][0], state=state)
            state = checkpoint.resume(self._objective, self._replay, self._last_update_of(earlier))[1]
        return state


class DrawnPath:
    """A track's kept rows as points of a plane."""

    def __init__(self, track: Track, plane: Plane) -> None:
        # The track holds this object, and a cycle would keep its rows until the next garbage collection.
        self._track = weakref.ref(track)
        self._plane = plane
        self._points = np.empty((0, 2))
        self._may_pile_up = track.planned >= _FEWEST_PILED and plane.objective.size == 2
        self._examined = 0
        self._piles_from: int | None = None

    def updates_between(self, first: int, last: int) -> Ints:
        """For each row after `first` up to `last`, how many updates it stands for."""
        track, rows = self._track(), np.arange(first, last + 1)
        return np.diff(track.updates_of(rows) if track else rows)

    @property
    def piles_from(self) -> int | None:
        """For a very long run that keeps crossing the same ground: the row at which it first gets there."""
        points = self.points
        if self._may_pile_up and self._piles_from is None and len(points) > max(2 * self._examined, 1_000):
            self._examined, later = len(points), points[len(points) // 2 :]
            sample = later[:: len(later) // 2_000 + 1]
            centre, spread = sample.mean(axis=0), sample.std(axis=0)
            step = np.abs(np.diff(later[:500], axis=0)).mean(axis=0)
            if (step * len(later) > _CROSSINGS * spread).all() and (spread > 1e-9 * np.abs(centre)).all():
                self._piles_from = int((np.abs(points - centre) <= 1.5 * spread).all(axis=1).argmax()) + 1
        return self._piles_from

    @property
    def points(self) -> Floats:
        if (track := self._track()) is not None:
            known, weights = len(self._points), track.weights
            if weights.shape[1] == 2:
                self._points = weights
            elif known < len(weights):
                self._points = np.concatenate([self._points, self._plane.project(weights[known:])])
        return self._points
