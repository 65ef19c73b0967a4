"""One run, streamed in chunks."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sgdviz.core import time_estimates as estimates
from sgdviz.core.batch_inputs import PerUpdate, each, inputs_of_run, summarise
from sgdviz.core.batches import Batches, BatchReplay, Draw, draw_batches
from sgdviz.core.blocks import BLOCK, descend_in_blocks
from sgdviz.core.data import Floats, Weights
from sgdviz.core.descent import Gradient, TrainingState, descend, first_state
from sgdviz.core.method import Method
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.segments import Segment, Segments
from sgdviz.core.stability import updates_survived


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that it takes to make a chunk's updates again, from number `first` on."""

    segment: Segment
    first: int
    state: TrainingState
    draw: Draw | None

    @property
    def can_begin(self) -> bool:
        """Whether training can go on from here with no knowledge of earlier random draws."""
        drawn = self.segment.records_after(self.first - 1) - self.segment.read_whole
        return bool(
            drawn == self.draw.begin if self.draw else self.segment.read_before == self.segment.read_whole
        )

    def resume(self, objective: Objective, replay: BatchReplay, last: int) -> tuple[Floats, TrainingState]:
        """θ after each update up to number `last`, and the state that they leave."""
        batches = replay.batches(self.segment, self.draw, self.first, last + 1 - self.first)
        return _advance(objective, batches, self.state)


@dataclass(frozen=True, eq=False)
class Chunk:
    """θ after each of a few updates in a row."""

    checkpoint: Checkpoint
    points: Floats
    diverged_at: int | None

    @property
    def first(self) -> int:
        return self.checkpoint.first


def train_chunks(
    objective: Objective, segments: Segments, start: Weights, seed: Any, resume: Checkpoint | None = None
) -> Iterator[Chunk]:
    """A run in chunks of a few milliseconds each. It ends early with the chunk in which it diverges.

    It can `resume` at a checkpoint that `can_begin`, of a run that was the same until there.
    """
    theta = np.array(start, dtype=np.float64)
    state = first_state(segments.at(0).method, tuple(theta.tolist()) if objective.size == 2 else theta)
    rng, done = np.random.default_rng(seed), 0
    if resume:
        rng, done, state = resume.draw.rng() if resume.draw else rng, resume.first - 1, resume.state
    for batches in draw_batches(segments, rng, partial(_chunk_updates, objective), done):
        checkpoint = Checkpoint(batches.segment, batches.first, state, batches.draw)
        points, state = _advance(objective, batches, state)
        survived = int(updates_survived(objective, theta, points))
        if survived < len(points):
            yield Chunk(checkpoint, points[:survived].copy(), batches.first + survived)
            return
        yield Chunk(checkpoint, points, None)


def estimate_seconds(objective: Objective, segments: Segments) -> float:
    """Roughly how long a run will take."""
    seconds = 0.0
    for segment in segments:
        method, updates = segment.method, segment.last - segment.after
        if head := min(updates, estimates.FEWEST_FOR_BLOCKS):
            seconds += 2e-4 + estimates.first_draw_seconds(objective.n, method)
            seconds += head * estimates.float_update_seconds(objective, method)
        if updates > head:
            seconds += 2e-3 + (updates - head) * estimates.update_seconds(objective, method)
    return seconds


def _chunk_updates(objective: Objective, segment: Segment) -> int:
    seconds = estimates.update_seconds(objective, segment.method)
    if estimates.runs_in_blocks(objective, segment.method):
        return estimates.per_chunk(seconds)
    return min(estimates.per_chunk(seconds, estimates.LOOP_SECONDS), estimates.LOOP_WEIGHTS // objective.size)


def _advance(objective: Objective, batches: Batches, state: TrainingState) -> tuple[Floats, TrainingState]:
    segment, first = batches.segment, batches.first
    method, points = segment.method, np.empty((batches.count, objective.size))
    with np.errstate(all="ignore"):
        rates = method.lr * segment.share_of_lr(np.arange(first, first + batches.count))
        if estimates.runs_in_blocks(objective, method):
            return points, _in_blocks(objective, batches, rates, state, points)
        gradient, inputs = inputs_of_run(objective, batches)
        return points, _one_by_one(points, state, first, rates, inputs, gradient, method)


def _in_blocks(
    objective: Objective, batches: Batches, rates: PerUpdate, state: TrainingState, points: Floats
) -> TrainingState:
    method, (gradient, columns) = batches.segment.method, summarise(objective, batches)
    # Every run opens on floats: a short one is quickest so, and a longer one must begin with the same bits.
    head = min(len(points), max(0, estimates.FEWEST_FOR_BLOCKS + 1 - batches.first))
    tail = len(points) - (len(points) - head) % BLOCK
    for begin, end, whole_blocks in ((0, head, False), (head, tail, True), (tail, len(points), False)):
        if begin == end:
            continue
        lrs, *part = (c[begin:end] if isinstance(c, np.ndarray) else c for c in (rates, *columns))
        if whole_blocks:
            state = descend_in_blocks(state, gradient, method, lrs, part, points[begin:end])
        else:
            inputs = zip(*map(each, part), strict=False)
            state = _one_by_one(
                points[begin:end], state, batches.first + begin, lrs, inputs, gradient, method
            )
    return state


def _one_by_one(
    points: Floats,
    state: TrainingState,
    first: int,
    rates: PerUpdate,
    inputs: Any,
    gradient: Gradient,
    method: Method,
) -> TrainingState:
    path: list[Any] = []
    updates = zip(range(first, first + len(points)), each(rates), inputs, strict=False)
    if not isinstance(state[0], tuple):
        state = descend(state, updates, gradient, method, np, path.append)
        points[:] = path
        return state
    # math.sin(inf) raises where NumPy's gives NaN. Either way the run has diverged.
    with suppress(ValueError):
        state = descend(state, updates, gradient, method, math, path.extend)
    flat = points.reshape(-1)
    flat[: len(path)] = path
    flat[len(path) :] = np.nan
    return state
