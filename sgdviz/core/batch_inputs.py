"""Turns batches into the cheapest form from which their gradients follow."""

from collections.abc import Iterable
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from sgdviz.core.batches import Batches
from sgdviz.core.data import Floats, Ints, Lanes, Maths
from sgdviz.core.descent import Gradient
from sgdviz.core.means import SLICE, means
from sgdviz.core.method import Method
from sgdviz.core.models.line import Line
from sgdviz.core.objective import Objective

# Up to this batch size a loop over floats beats the fixed price of NumPy's calls.
SMALL_BATCH = 32

# One number for each update, or a single float that serves them all.
Column = Floats | float


def each(column: Column) -> Iterable[float]:
    return column.tolist() if isinstance(column, np.ndarray) else repeat(column)


def has_summary(objective: Objective, method: Method) -> bool:
    """Whether a few numbers can stand for a batch, whatever w and b are."""
    return isinstance(objective.model, Line) or method.batch_size == 1 < objective.n


def summarise(objective: Objective, method: Method, batches: Batches) -> tuple[Gradient, list[Column]]:
    """For each update, its one record or the moments of its batch; and the gradient that reads them."""
    model, x, y, indices = objective.model, objective.x, objective.y, batches.indices
    if indices is not None and method.batch_size == 1:
        return model.gradient, [x.take(indices), y.take(indices)]
    assert isinstance(model, Line)
    if indices is None:
        return model.gradient_from_moments, list(objective.moments)
    edges = batches.edges(objective.n, method)
    if method.batch_size > SLICE:
        rows = [means(model.moments, x, y, indices[begin:end]) for begin, end in pairwise(edges)]
        return model.gradient_from_moments, list(np.transpose(rows))
    moments, sizes = model.moments(x.take(indices), y.take(indices)), np.diff(edges)
    return model.gradient_from_moments, [np.add.reduceat(moment, edges[:-1]) / sizes for moment in moments]


def cut(objective: Objective, method: Method, batches: Batches, records: Any) -> Iterable[Any]:
    """Each update's share of `records`, which holds one item for each of the batches' indices."""
    return (records[begin:end] for begin, end in pairwise(batches.edges(objective.n, method).tolist()))


def float_inputs(objective: Objective, method: Method, batches: Batches) -> tuple[Gradient, Iterable[Any]]:
    """Each update's batch for a single run on plain floats, and the gradient that reads it."""
    x, y, indices, record_gradient = objective.x, objective.y, batches.indices, objective.model.gradient
    if has_summary(objective, method):
        gradient, columns = summarise(objective, method, batches)
        return gradient, zip(*map(each, columns), strict=False)

    def by_loop(w: float, b: float, records: list[tuple[float, float]], maths: Maths) -> tuple[float, float]:
        sum_w = sum_b = 0.0
        for record in records:
            by_w, by_b = record_gradient(w, b, record, maths)
            sum_w += by_w
            sum_b += by_b
        return sum_w / len(records), sum_b / len(records)

    def by_arrays(w: float, b: float, records: tuple[Floats, Floats], maths: Maths) -> tuple[float, float]:
        by_w, by_b = record_gradient(w, b, records, np)
        return float(np.add.reduce(by_w)) / len(by_w), float(np.add.reduce(by_b)) / len(by_b)

    def by_slices(w: float, b: float, batch: Ints | None, maths: Maths) -> tuple[float, float]:
        return objective.gradient(w, b, batch)

    size = min(method.batch_size, objective.n)
    if size > SLICE:
        return by_slices, repeat(None) if indices is None else cut(objective, method, batches, indices)
    if indices is not None:
        x, y = x.take(indices), y.take(indices)
    if size <= SMALL_BATCH:
        records = list(zip(x.tolist(), y.tolist(), strict=True))
        return by_loop, repeat(records) if indices is None else cut(objective, method, batches, records)
    if indices is None:
        return by_arrays, repeat((x, y))
    return by_arrays, zip(cut(objective, method, batches, x), cut(objective, method, batches, y), strict=True)


def lane_gradient(objective: Objective) -> Gradient:
    """The gradient for w and b of shape (rates, seeds), from indices of shape (batch size, seeds)."""

    def gradient(w: Floats, b: Floats, batch: Ints | None, maths: Maths) -> tuple[Lanes, Lanes]:
        by_w, by_b = means(
            lambda x, y: objective.model.gradient(w[..., None], b[..., None], (x, y), np),
            objective.x,
            objective.y,
            None if batch is None else batch.T,
            width=max(64, SLICE // w.size),
        )
        return by_w, by_b

    return gradient
