"""Means over many records, taken a slice at a time."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sgdviz.core.data import Floats, Ints, Lanes

# Arrays of this many floats stay in the processor's cache, and memory does not grow with the data.
SLICE = 16_000


def slices(count: int, width: int = SLICE) -> Iterator[slice]:
    return (slice(start, min(start + width, count)) for start in range(0, count, width))


def means(
    terms: Callable[[Floats, Floats], Iterable[Floats]],
    x: Floats,
    y: Floats,
    indices: Ints | None = None,
    width: int = SLICE,
) -> list[Lanes]:
    """The mean of each of `terms(x, y)` along its last axis, over the records at `indices` or over all."""
    count = len(x) if indices is None else indices.shape[-1]
    totals: list[Lanes] = []
    for start in range(0, count, width):
        if indices is None:
            values = terms(x[start : start + width], y[start : start + width])
        else:
            part = indices[..., start : start + width]
            values = terms(x.take(part), y.take(part))
        sums = [np.add.reduce(value, -1) for value in values]
        totals = [total + more for total, more in zip(totals, sums, strict=True)] if totals else sums
    return [total / count for total in totals]
