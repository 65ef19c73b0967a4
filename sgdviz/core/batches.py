"""Which records each update reads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.core.data import Ints
from sgdviz.core.segments import Segment, Segments

SAMPLINGS = ("shuffle", "replace", "in-order")
# Short epochs are shuffled several at a time, up to this many records.
RECORDS_PER_DRAW = 131_072


def _draw_order(n: int, sampling: str, rng: np.random.Generator, records: int) -> Ints:
    """So many records in the order in which they are read, from the start of an epoch."""
    if sampling == "replace":
        return rng.integers(0, n, records)
    if sampling == "in-order":
        return np.arange(records) if records <= n else np.resize(np.arange(n), records)
    if records <= n:
        order = rng.permutation(n)
        # A short run on large data should not keep the whole epoch alive.
        return order[:records].copy() if 2 * records < n else order
    # One call makes the same draws as a `permutation(n)` for each epoch.
    epochs = np.tile(np.arange(n), (-(-records // n), 1))
    return rng.permuted(epochs, axis=1, out=epochs).ravel()


@dataclass(frozen=True, eq=False)
class Draw:
    """A generator's state just before it drew the places `begin` to `end` of a run's order of records."""

    begin: int
    end: int
    generator: type[np.random.BitGenerator]
    state: Mapping[str, Any]

    def rng(self) -> np.random.Generator:
        generator = self.generator()
        generator.state = self.state
        return np.random.Generator(generator)


@dataclass(frozen=True)
class Batches:
    """The batches of `count` updates from number `first`, end to end; None when each is every record."""

    segment: Segment
    first: int
    count: int
    indices: Ints | None = None
    draw: Draw | None = None

    @classmethod
    def cut(cls, segment: Segment, first: int, count: int, order: Ints, draw: Draw) -> "Batches":
        begin, end = (_place(segment, update) - draw.begin for update in (first - 1, first - 1 + count))
        return cls(segment, first, count, order[begin:end], draw)

    @property
    def edges(self) -> Ints:
        """Where in `indices` each batch begins, and where the last one ends."""
        read: Ints = self.segment.records_after(np.arange(self.first - 1, self.first + self.count))
        return read - int(read[0])


def _place(segment: Segment, updates: int) -> int:
    """How far into its order of records a run is after so many updates."""
    return int(segment.records_after(updates)) - segment.read_whole


def draw_batches(
    segments: Segments, rng: np.random.Generator, most_updates: Callable[[Segment], int], done: int = 0
) -> Iterator[Batches]:
    """A run's batches, a few updates at a time. Where the cuts fall does not depend on what comes later.

    With `done` updates behind it, `rng` must stand as it did before a draw that began there.
    """
    last_place = max((_place(each, each.last) for each in segments if not each.full_batch), default=0)
    draw, order = None, np.empty(0, dtype=np.int64)
    for segment in segments:
        n, sampling, at_most = segment.n, segment.method.sampling, most_updates(segment)
        while done < segment.last:
            count = min(at_most, segment.last - done)
            if segment.full_batch:
                yield Batches(segment, done + 1, count)
            else:
                begin = _place(segment, done)
                if draw is None or begin == draw.end:
                    epochs = max(1, min(at_most // segment.updates_per_epoch, RECORDS_PER_DRAW // n))
                    end = _place(segment, done + count) if sampling == "replace" else begin + epochs * n
                    draw = Draw(begin, min(end, last_place), type(rng.bit_generator), rng.bit_generator.state)
                    order = _draw_order(n, sampling, rng, draw.end - begin)
                count = min(count, segment.updates_to_read(draw.end + segment.read_whole) - done)
                yield Batches.cut(segment, done + 1, count, order, draw)
            done += count


class BatchReplay:
    """Draws a run's batches again, so that none has to be stored. It keeps its latest draw."""

    def __init__(self) -> None:
        self._last: tuple[Draw, Ints] | None = None

    def batches(self, segment: Segment, draw: Draw | None, first: int, count: int = 1) -> Batches:
        if draw is None:
            return Batches(segment, first, count)
        return Batches.cut(segment, first, count, self.order(segment, draw), draw)

    def order(self, segment: Segment, draw: Draw) -> Ints:
        last = self._last
        if last is None or last[0] is not draw:
            order = _draw_order(segment.n, segment.method.sampling, draw.rng(), draw.end - draw.begin)
            order.flags.writeable = False
            self._last = last = draw, order
        return last[1]
