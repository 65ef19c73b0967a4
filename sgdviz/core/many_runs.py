"""The same run under many seeds and learning rates, as lanes of one array."""

import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, repeat
from typing import Any

import numpy as np

from sgdviz.core import time_estimates as estimates
from sgdviz.core.batch_inputs import cut, each, has_summary, lane_gradient, summarise
from sgdviz.core.batches import Batches, draw_batches
from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.descent import Gradient, descend, first_state
from sgdviz.core.means import slices
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.segments import Segment, Segments
from sgdviz.core.stability import updates_survived
from sgdviz.core.training import estimate_seconds, train_chunks

# A group of seeds holds at most this many indices of records (64 MB), or else one seed's epoch.
HELD_INDICES = 8_000_000
# Each turn of a group draws about this many numbers for its seeds together.
TURN_NUMBERS = 1_000_000
MAX_TURN_UPDATES = 50_000
MAX_LANES = 8192

# The number of an update, and the positions from it on, of shape (updates, rates, seeds, weights).
# None is a pause between long stretches of work.
LaneChunk = tuple[int, Floats] | None


def many_runs(
    objective: Objective,
    segments: Segments,
    start: Weights,
    seeds: Sequence[int],
    lrs: Floats | None = None,
    keep: Ints | None = None,
) -> Generator[float, None, Floats]:
    """Yield progress from 0 to 1, and return θ after the sorted update numbers in `keep`.

    The shape is (keep, lrs, seeds, weights). A lane is NaN from the update at which it diverges. Each of
    `lrs` takes the place of the run's own learning rates.
    """
    rates: list[float | None] = [None] if lrs is None else [float(lr) for lr in lrs]
    updates = segments.updates
    kept = np.array([updates]) if keep is None else np.asarray(keep)
    positions = np.full((len(kept), len(rates), len(seeds), objective.size), np.nan)
    positions[kept == 0] = start
    distinct = _distinct_seeds(segments, len(seeds))
    group_rates, group_seeds, _ = _plan(objective, segments, distinct, len(rates))
    groups = list(product(slices(len(rates), group_rates), slices(distinct, group_seeds)))
    progress, reported = 0.0, time.perf_counter()
    for done, (some_rates, some_seeds) in enumerate(groups):
        run = _alone if group_rates == group_seeds == 1 else _together
        for chunk in run(objective, segments, start, seeds[some_seeds], rates[some_rates]):
            if chunk is not None:
                first, points = chunk
                rows = slice(*np.searchsorted(kept, [first, first + len(points)]))
                positions[rows, some_rates, some_seeds] = points[kept[rows] - first]
                progress = (done + (first - 1 + len(points)) / updates) / len(groups)
            if time.perf_counter() - reported > estimates.LOOP_SECONDS / 3:
                yield progress
                reported = time.perf_counter()
    positions[:, :, distinct:] = positions[:, :, :1]
    yield 1.0
    return positions


def estimate_many_seconds(objective: Objective, segments: Segments, seeds: int, lrs: int) -> float:
    """Roughly how long `many_runs` will take."""
    return _plan(objective, segments, _distinct_seeds(segments, seeds), lrs)[2]


def _distinct_seeds(segments: Segments, seeds: int) -> int:
    alike = all(each.full_batch or each.method.sampling == "in-order" for each in segments)
    return min(seeds, 1) if alike else seeds


def _plan(objective: Objective, segments: Segments, seeds: int, lrs: int) -> tuple[int, int, float]:
    """How many learning rates and seeds to run at once, and the seconds that all will then take."""
    n, method = objective.n, max((each.method for each in segments), key=lambda method: method.batch_size)
    lanes = min(MAX_LANES, estimates.per_chunk(estimates.gradient_seconds(objective, method)))
    group_rates = max(1, min(lrs, lanes))
    read = segments.records_after(segments.updates)
    held = min(2 * read, method.batch_size if method.sampling == "replace" else n)
    group_seeds = max(1, min(seeds, lanes // group_rates, HELD_INDICES // max(held, 1)))
    rate_groups, seed_groups = -(-lrs // group_rates), -(-seeds // group_seeds)
    drawing, stepping = 6e-5 + estimates.first_draw_seconds(n, method), 0.0
    for segment in segments:
        updates, method = segment.last - segment.after, segment.method
        drawing += updates * estimates.batch_seconds(objective, method)
        stepping += updates * estimates.lane_update_seconds(objective, method, group_rates * group_seeds)
    together = rate_groups * (seeds * drawing + seed_groups * stepping)
    alone = lrs * seeds * estimate_seconds(objective, segments)
    if alone <= together or group_rates == group_seeds == 1 or objective.size > 2:
        return 1, 1, alone
    return group_rates, group_seeds, together


def _alone(
    objective: Objective, segments: Segments, start: Weights, seeds: Sequence[int], rates: list[float | None]
) -> Iterator[LaneChunk]:
    if lr := rates[0]:
        segments = Segments(tuple(replace(each, method=replace(each.method, lr=lr)) for each in segments))
    for chunk in train_chunks(objective, segments, start, seeds[0]):
        yield chunk.first, chunk.points[:, None, None]


def _together(
    objective: Objective, segments: Segments, start: Weights, seeds: Sequence[int], rates: list[float | None]
) -> Iterator[LaneChunk]:
    shape = len(rates), len(seeds)
    state = first_state(segments.at(0).method, tuple(np.full(shape, float(weight)) for weight in start))
    diverged = np.zeros(shape, dtype=bool)

    def updates_per_turn(segment: Segment) -> int:
        drawn_per_update = 1 if segment.full_batch else len(seeds) * segment.method.batch_size
        return max(1, min(TURN_NUMBERS // drawn_per_update, MAX_TURN_UPDATES))

    streams = [draw_batches(segments, np.random.default_rng(seed), updates_per_turn) for seed in seeds]
    done = 0
    while done < segments.updates:
        batches, gradient, inputs = yield from _take_turn(objective, streams)
        method, t = batches.segment.method, np.arange(done + 1, done + 1 + batches.count)
        # A whole array of rates, since NumPy multiplies equal shapes faster than it broadcasts.
        lane_rates = np.repeat([[rate or method.lr] for rate in rates], len(seeds), axis=1)
        shares = each(batches.segment.share_of_lr(t))
        lrs = (lane_rates if share == 1 else lane_rates * share for share in shares)
        turn = zip(t.tolist(), lrs, inputs, strict=False)
        seconds = estimates.lane_update_seconds(objective, method, diverged.size)
        per_chunk = estimates.per_chunk(seconds, estimates.LOOP_SECONDS)
        for _ in range(0, batches.count, per_chunk):
            path: list[tuple[Floats, Floats]] = []
            with np.errstate(all="ignore"):
                state = descend(state, islice(turn, per_chunk), gradient, method, np, path.append)
            points = np.moveaxis(np.array(path), 1, -1)
            survived = np.where(diverged, 0, updates_survived(objective, start, points))
            diverged = survived < len(points)
            if diverged.any():
                alive = np.arange(len(points))[:, None] < survived[diverged]
                points[:, diverged] = np.where(alive[..., None], points[:, diverged], np.nan)
            yield done + 1, points
            done += len(points)
            if diverged.all():
                return


def _take_turn(
    objective: Objective, streams: list[Iterator[Batches]]
) -> Generator[None, None, tuple[Batches, Gradient, Iterable[Any]]]:
    """Every seed's next batches, with the seeds along the last axis."""
    gradient, taken = lane_gradient(objective), []
    for stream in streams:
        batches = next(stream)
        part: Any = batches.indices
        if summary := has_summary(objective, batches.segment.method):
            with np.errstate(all="ignore"):
                gradient, part = summarise(objective, batches)
        taken.append(part)
        yield None
    if batches.indices is None:
        return batches, gradient, repeat(taken[0])
    stacked = np.moveaxis(np.array(taken), 0, -1)
    return batches, gradient, zip(*stacked, strict=True) if summary else cut(batches, stacked)
