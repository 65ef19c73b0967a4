"""One run, streamed in chunks."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from sgdviz.core import time_estimates
from sgdviz.core.batch_inputs import Column, each, float_inputs, summarise
from sgdviz.core.batches import Batches, Draw, draw_batches
from sgdviz.core.blocks import BLOCK, descend_in_blocks
from sgdviz.core.data import Floats, Point
from sgdviz.core.descent import Gradient, State, at_rest, descend
from sgdviz.core.method import Method
from sgdviz.core.objective import Objective
from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.stability import updates_survived


@dataclass(frozen=True, eq=False)
class Chunk:
    """The positions after updates `first`, `first` + 1, …, and the state that their batches came from."""

    first: int
    points: Floats
    diverged_at: int | None
    draw: Draw | None


def train_chunks(
    objective: Objective, method: Method, *, start: Point, updates: int, seed: Any
) -> Iterator[Chunk]:
    """A run in chunks of a few milliseconds each. It ends early with the chunk in which it diverges."""
    state = at_rest(method, float(start[0]), float(start[1]))
    blocks = time_estimates.runs_in_blocks(objective, method)
    advance, seconds = (
        (_in_blocks, time_estimates.CHUNK_SECONDS) if blocks else (_on_floats, time_estimates.LOOP_SECONDS)
    )
    at_most = time_estimates.per_chunk(time_estimates.update_seconds(objective, method), seconds)
    for batches in draw_batches(objective.n, method, np.random.default_rng(seed), updates, at_most):
        first, points = batches.first, np.empty((batches.count, 2))
        with np.errstate(all="ignore"):
            rates = method.lr * SCHEDULES[method.schedule](
                np.arange(first - 1, first - 1 + len(points)), updates
            )
            state = advance(objective, method, batches, rates, state, points)
        survived = int(updates_survived(objective, start, points))
        if survived < len(points):
            yield Chunk(first, points[:survived].copy(), first + survived, batches.draw)
            return
        yield Chunk(first, points, None, batches.draw)


def estimate_seconds(objective: Objective, method: Method, updates: int) -> float:
    """Roughly how long a run will take."""
    if not updates:
        return 0.0
    head = min(updates, time_estimates.FEWEST_FOR_BLOCKS)
    seconds = 2e-4 + time_estimates.first_draw_seconds(objective.n, method)
    seconds += head * time_estimates.float_update_seconds(objective, method)
    if updates > head:
        seconds += 2e-3 + (updates - head) * time_estimates.update_seconds(objective, method)
    return seconds


def _on_floats(
    objective: Objective, method: Method, batches: Batches, rates: Column, state: State, points: Floats
) -> State:
    gradient, inputs = float_inputs(objective, method, batches)
    return _fill(points, state, batches.first, rates, inputs, gradient, method)


def _in_blocks(
    objective: Objective, method: Method, batches: Batches, rates: Column, state: State, points: Floats
) -> State:
    gradient, columns = summarise(objective, method, batches)
    # Every run opens on floats: a short one is quickest so, and a longer one must begin with the same bits.
    head = min(len(points), max(0, time_estimates.FEWEST_FOR_BLOCKS + 1 - batches.first))
    tail = len(points) - (len(points) - head) % BLOCK
    for begin, end, whole_blocks in ((0, head, False), (head, tail, True), (tail, len(points), False)):
        if begin == end:
            continue
        lrs, *part = (c[begin:end] if isinstance(c, np.ndarray) else c for c in (rates, *columns))
        if whole_blocks:
            state = descend_in_blocks(state, gradient, method, lrs, part, points[begin:end])
        else:
            inputs = zip(*map(each, part), strict=False)
            state = _fill(points[begin:end], state, batches.first + begin, lrs, inputs, gradient, method)
    return state


def _fill(
    points: Floats, state: State, first: int, rates: Column, inputs: Any, gradient: Gradient, method: Method
) -> State:
    path: list[float] = []
    updates = zip(range(first, first + len(points)), each(rates), inputs, strict=False)
    # math.sin(inf) raises where NumPy's gives NaN. Either way the run has diverged.
    with suppress(ValueError):
        state = descend(state, updates, gradient, method, math, path.extend)
    flat = points.reshape(-1)
    flat[: len(path)] = path
    flat[len(path) :] = np.nan
    return state
