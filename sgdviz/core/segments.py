"""A run as a list of segments. Within one, the batch size and the learning rate are fixed."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sgdviz.core.data import Lanes
from sgdviz.core.method import Method
from sgdviz.core.schedules import SCHEDULES


@dataclass(frozen=True)
class Change:
    """New settings for the updates that follow number `after`. None leaves one as it is."""

    after: int
    lr: float | None = None
    batch_size: int | None = None


@dataclass(frozen=True)
class Segment:
    """The updates `after` + 1 to `last` of a run on n records. All counts are from the run's start."""

    n: int
    method: Method
    """Its batch size is at most n."""
    after: int = 0
    last: int = 0
    read_before: int = 0
    read_whole: int = 0
    """Of the records read before, those in full batches, which take no place in the random order."""
    schedule: tuple[float, float, int] = (0, 1, 1)
    """The schedule's t at the first update, what each update adds to that, and its T."""

    @property
    def full_batch(self) -> bool:
        return self.method.batch_size == self.n

    @property
    def updates_per_epoch(self) -> int:
        return -(-self.n // self.method.batch_size)

    @property
    def _rest_of_epoch(self) -> tuple[int, int]:
        """The records that the segment before left unread in its epoch, and the updates that read them."""
        rest = -self.read_before % self.n
        return rest, -(-rest // self.method.batch_size)

    def records_after(self, updates: Any) -> Any:
        """Takes an int or an array of them. An epoch's last, smaller batch counts at its own size."""
        size, made = self.method.batch_size, updates - self.after
        read = self.read_before + made * size
        if self.full_batch or self.method.sampling == "replace":
            return read
        rest, to_finish = self._rest_of_epoch
        if rest:
            finished = made >= to_finish
            read, made = read - finished * (to_finish * size - rest), finished * (made - to_finish)
        shortfall = self.updates_per_epoch * size - self.n
        return read - made // self.updates_per_epoch * shortfall if shortfall else read

    def updates_to_read(self, records: int) -> int:
        """The first update by which so many records are read."""
        size, left = self.method.batch_size, records - self.read_before
        rest, to_finish = self._rest_of_epoch
        if self.full_batch or self.method.sampling == "replace" or left <= rest:
            return self.after - (-left // size)
        epochs, left = divmod(left - rest, self.n)
        return self.after + to_finish + epochs * self.updates_per_epoch - (-left // size)

    def share_of_lr(self, updates: Lanes) -> Lanes:
        """What the schedule leaves of η at these updates. One float stands for all, if it is constant."""
        if self.method.schedule == "constant":
            return 1.0
        first, each, length = self.schedule
        return SCHEDULES[self.method.schedule].share(first + (updates - self.after - 1) * each, length)


@dataclass(frozen=True)
class Segments:
    """A whole run, short of its data and its random draws."""

    parts: tuple[Segment, ...]

    @classmethod
    def of(
        cls, n: int, method: Method, length: int | Callable[[Segment], int], changes: Iterable[Change] = ()
    ) -> "Segments":
        """`length` is the number of updates, or finds how many there would be if a segment were the last.

        A change leaves the schedule's past alone, and spreads the rest of it over the updates that remain.
        """
        last_of = length if callable(length) else lambda _: length
        segment = Segment(n, replace(method, batch_size=min(method.batch_size, n)))
        last = last_of(segment)
        parts = [replace(segment, last=last, schedule=(0, 1, max(last, 1)))]
        for change in sorted(changes, key=lambda change: change.after):
            before, after = parts[-1], change.after
            if after >= before.last:
                break
            size = min(change.batch_size or before.method.batch_size, n)
            method = replace(before.method, batch_size=size, lr=change.lr or before.method.lr)
            read = before.records_after(after)
            whole = before.read_whole + before.full_batch * (read - before.read_before)
            segment = Segment(n, method, after, 0, read, whole)
            last, (first, each, whole_length) = last_of(segment), before.schedule
            first += (after - before.after) * each
            schedule = first, (whole_length - first) / max(last - after, 1), whole_length
            parts[-1:] = [replace(before, last=after)] * (after > before.after)
            parts.append(replace(segment, last=last, schedule=schedule))
        return cls(tuple(parts))

    def __iter__(self) -> Iterator[Segment]:
        return iter(self.parts)

    @property
    def updates(self) -> int:
        return self.parts[-1].last

    def at(self, update: int) -> Segment:
        """The segment that makes this update: the first for update 0, and the last for any past the end."""
        return self.parts[bisect_left(self.parts, update, hi=len(self.parts) - 1, key=lambda each: each.last)]

    def records_after(self, updates: Any) -> Any:
        """Takes an int or an array of them."""
        if not isinstance(updates, np.ndarray):
            return self.at(updates).records_after(updates)
        read = self.parts[0].records_after(updates)
        for segment in self.parts[1:]:
            later = updates > segment.after
            read[later] = segment.records_after(updates[later])
        return read

    def updates_shared(self, other: "Segments") -> int:
        """How many of their first updates are the same in both."""
        shared = 0
        for ours, theirs in zip(self.parts, other.parts, strict=False):
            schedule = theirs.schedule if ours.method.schedule == "constant" else ours.schedule
            if replace(ours, last=theirs.last, schedule=schedule) != theirs:
                break
            shared = min(ours.last, theirs.last)
        return shared

    def learning_rate(self, update: int) -> float:
        segment = self.at(update)
        return float(segment.method.lr * segment.share_of_lr(update))
