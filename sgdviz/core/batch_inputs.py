"""Turns batches into the cheapest form from which their gradients follow."""

from collections.abc import Iterable
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from sgdviz.core.batches import Batches
from sgdviz.core.data import Floats, Ints, Lanes, Maths, Point
from sgdviz.core.descent import Gradient
from sgdviz.core.means import SLICE, means
from sgdviz.core.method import Method
from sgdviz.core.objectives.many_weights import BatchGradient, ManyWeights
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.objectives.two_weights import TwoWeights

# Up to this batch size a loop over floats beats the fixed price of NumPy's calls.
SMALL_BATCH = 32

# One number for each update, or a single float that serves them all.
PerUpdate = Floats | float


def each(column: PerUpdate) -> Iterable[float]:
    return column.tolist() if isinstance(column, np.ndarray) else repeat(column)


def has_summary(objective: Objective, method: Method) -> bool:
    """Whether a few numbers can stand for a batch, whatever the weights are."""
    one_record = method.batch_size == 1 < objective.n
    return objective.size == 2 and (one_record or objective.model.summary is not None)


def summarise(objective: Objective, batches: Batches) -> tuple[Gradient, list[PerUpdate]]:
    """For each update, its one record or the moments of its batch; and the gradient that reads them."""
    assert isinstance(objective, TwoWeights)
    x, y, indices, size = objective.x, objective.y, batches.indices, batches.segment.method.batch_size
    if indices is not None and size == 1:
        return objective.model.gradient, [x.take(indices), y.take(indices)]
    summary = objective.model.summary
    assert summary is not None
    if indices is None:
        return summary.gradient, list(objective.moments)
    edges = batches.edges
    if size > SLICE:
        rows = [means(summary.moments, x, y, indices[begin:end]) for begin, end in pairwise(edges)]
        return summary.gradient, list(np.transpose(rows))
    moments, sizes = summary.moments(x.take(indices), y.take(indices)), np.diff(edges)
    return summary.gradient, [np.add.reduceat(moment, edges[:-1]) / sizes for moment in moments]


def cut(batches: Batches, records: Any) -> Iterable[Any]:
    """Each update's share of `records`, which holds one item for each of the batches' indices."""
    if batches.indices is None:
        return repeat(records)
    return (records[begin:end] for begin, end in pairwise(batches.edges.tolist()))


def inputs_of_run(objective: Objective, batches: Batches) -> tuple[Gradient, Iterable[Any]]:
    """Each update's batch for a single run, and the gradient that reads it."""
    x, y, indices, record_gradient = objective.x, objective.y, batches.indices, objective.model.gradient
    if isinstance(objective, ManyWeights):
        cheap = indices is None and objective.whole_gradient_is_cheap
        return objective.cheap_whole_gradient if cheap else BatchGradient(objective), cut(batches, indices)
    if has_summary(objective, batches.segment.method):
        gradient, columns = summarise(objective, batches)
        return gradient, zip(*map(each, columns), strict=False)

    def by_loop(theta: Point, records: list[Point], maths: Maths) -> Point:
        sum_w = sum_b = 0.0
        for record in records:
            by_w, by_b = record_gradient(theta, record, maths)
            sum_w += by_w
            sum_b += by_b
        return sum_w / len(records), sum_b / len(records)

    def by_arrays(theta: Point, records: tuple[Floats, Floats], maths: Maths) -> Point:
        by_w, by_b = record_gradient(theta, records, np)
        return float(np.add.reduce(by_w)) / len(by_w), float(np.add.reduce(by_b)) / len(by_b)

    size = batches.segment.method.batch_size
    if size > SLICE:
        return lambda theta, batch, _: objective.gradient(theta, batch).tolist(), cut(batches, indices)
    if indices is not None:
        x, y = x.take(indices), y.take(indices)
    if size <= SMALL_BATCH:
        return by_loop, cut(batches, list(zip(x.tolist(), y.tolist(), strict=True)))
    return by_arrays, zip(cut(batches, x), cut(batches, y), strict=False)


def lane_gradient(objective: Objective) -> Gradient:
    """The gradient for w and b of shape (rates, seeds), from indices of shape (batch size, seeds)."""

    def gradient(theta: tuple[Floats, Floats], batch: Ints | None, maths: Maths) -> tuple[Lanes, Lanes]:
        w, b = theta
        by_w, by_b = means(
            lambda x, y: objective.model.gradient((w[..., None], b[..., None]), (x, y), np),
            objective.x,
            objective.y,
            None if batch is None else batch.T,
            width=max(64, SLICE // w.size),
        )
        return by_w, by_b

    return gradient
