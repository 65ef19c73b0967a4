"""Which records each update reads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, overload

import numpy as np

from sgdviz.core.data import Ints
from sgdviz.core.method import Method

SAMPLINGS = ("shuffle", "replace", "in-order")
# Short epochs are shuffled several at a time, up to this many records.
RECORDS_PER_DRAW = 131_072


def updates_per_epoch(n: int, method: Method) -> int:
    return -(-n // method.batch_size)


@overload
def records_after(n: int, method: Method, updates: int) -> int: ...
@overload
def records_after(n: int, method: Method, updates: Ints) -> Ints: ...
def records_after(n: int, method: Method, updates: int | Ints) -> int | Ints:
    """The records read by that many updates. An epoch's last, smaller batch counts at its own size."""
    size = min(method.batch_size, n)
    if method.sampling == "replace" or n % size == 0:
        return updates * size
    per_epoch = updates_per_epoch(n, method)
    return updates * size - updates // per_epoch * (per_epoch * size - n)


def _draw_order(n: int, method: Method, rng: np.random.Generator, updates: int) -> Ints:
    """The records that `updates` updates read, in order, from the start of an epoch."""
    records = records_after(n, method, updates)
    if method.sampling == "replace":
        return rng.integers(0, n, records)
    if method.sampling == "in-order":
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
    """A generator's state just before it drew the batches of `updates` updates, from number `first`."""

    first: int
    updates: int
    generator: type[np.random.BitGenerator]
    state: Mapping[str, Any]

    def cut(self, n: int, method: Method, order: Ints, first: int, count: int) -> Ints:
        """The part of this draw's order that `count` updates read, from number `first`."""
        done = first - self.first
        return order[records_after(n, method, done) : records_after(n, method, done + count)]


@dataclass(frozen=True)
class Batches:
    """The batches of `count` updates from number `first`, end to end; None when each is every record."""

    first: int
    count: int
    indices: Ints | None = None
    draw: Draw | None = None

    def edges(self, n: int, method: Method) -> Ints:
        """Where in `indices` each batch begins, and where the last one ends."""
        read = records_after(n, method, np.arange(self.first - 1, self.first + self.count))
        return read - int(read[0])


def draw_batches(
    n: int, method: Method, rng: np.random.Generator, updates: int, at_most: int
) -> Iterator[Batches]:
    """A run's batches, `at_most` updates at a time. Where the cuts fall does not depend on `updates`."""
    per_epoch = updates_per_epoch(n, method)
    epochs = max(1, min(at_most // per_epoch, RECORDS_PER_DRAW // n))
    independent = method.sampling == "replace" or method.batch_size >= n
    per_draw = at_most if independent else epochs * per_epoch
    for first in range(1, updates + 1, per_draw):
        drawn = min(per_draw, updates + 1 - first)
        if method.batch_size >= n:
            yield Batches(first, drawn)
            continue
        draw = Draw(first, drawn, type(rng.bit_generator), rng.bit_generator.state)
        order = _draw_order(n, method, rng, drawn)
        for begin in range(first, first + drawn, at_most):
            count = min(at_most, first + drawn - begin)
            yield Batches(begin, count, draw.cut(n, method, order, begin, count), draw)


class Drawn(Protocol):
    """A chunk of a run, as far as replaying its batches goes."""

    @property
    def draw(self) -> Draw | None: ...


class BatchReplay:
    """Draws a run's batches again, so that none has to be stored."""

    def __init__(self, n: int, method: Method) -> None:
        self._n = n
        self._method = method
        self._last: tuple[Draw, Ints] | None = None

    def batch(self, chunk: Drawn, update: int) -> Ints | None:
        """The records that update number `update` of `chunk` read; None when it read every record."""
        draw, last = chunk.draw, self._last
        if draw is None:
            return None
        if not draw.first <= update < draw.first + draw.updates:
            raise ValueError(f"update {update} is not in this chunk")
        if last is None or last[0] is not draw:
            generator = draw.generator()
            generator.state = draw.state
            order = _draw_order(self._n, self._method, np.random.Generator(generator), draw.updates)
            order.flags.writeable = False
            self._last = last = draw, order
        return draw.cut(self._n, self._method, last[1], update, 1)
