"""The same run under many seeds and learning rates, as lanes of one array."""

import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, repeat
from typing import Any

import numpy as np

from sgdviz.core import time_estimates
from sgdviz.core.batch_inputs import cut, each, has_summary, lane_gradient, summarise
from sgdviz.core.batches import Batches, draw_batches, records_after
from sgdviz.core.data import Floats, Ints, Point
from sgdviz.core.descent import Gradient, at_rest, descend
from sgdviz.core.means import slices
from sgdviz.core.method import Method
from sgdviz.core.objective import Objective
from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.stability import updates_survived
from sgdviz.core.training import estimate_seconds, train_chunks

# A group of seeds holds at most this many indices of records (64 MB), or else one seed's epoch.
HELD_INDICES = 8_000_000
# Each turn of a group draws about this many numbers for its seeds together.
TURN_NUMBERS = 1_000_000
MAX_TURN_UPDATES = 50_000
MAX_LANES = 8192

# The number of an update, and the positions from it on, of shape (updates, rates, seeds, 2).
# None is a pause between long stretches of work.
LaneChunk = tuple[int, Floats] | None


def many_runs(
    objective: Objective,
    method: Method,
    *,
    start: Point,
    updates: int,
    seeds: Sequence[int],
    lrs: Floats | None = None,
    keep: Ints | None = None,
) -> Generator[float, None, Floats]:
    """Yield progress from 0 to 1, and return the positions after the sorted update numbers in `keep`.

    Their shape is (keep, lrs, seeds, 2). A lane is NaN from the update at which it diverges.
    """
    rates = np.array([method.lr]) if lrs is None else np.asarray(lrs, dtype=np.float64)
    kept = np.array([updates]) if keep is None else np.asarray(keep)
    positions = np.full((len(kept), len(rates), len(seeds), 2), np.nan)
    positions[kept == 0] = start
    distinct = _distinct_seeds(objective, method, len(seeds))
    group_rates, group_seeds, _ = _plan(objective, method, updates, distinct, len(rates))
    groups = list(product(slices(len(rates), group_rates), slices(distinct, group_seeds)))
    progress, reported = 0.0, time.perf_counter()
    for done, (some_rates, some_seeds) in enumerate(groups):
        run = _alone if group_rates == group_seeds == 1 else _together
        for chunk in run(objective, method, start, updates, seeds[some_seeds], rates[some_rates]):
            if chunk is not None:
                first, points = chunk
                rows = slice(*np.searchsorted(kept, [first, first + len(points)]))
                positions[rows, some_rates, some_seeds] = points[kept[rows] - first]
                progress = (done + (first - 1 + len(points)) / updates) / len(groups)
            if time.perf_counter() - reported > time_estimates.LOOP_SECONDS / 3:
                yield progress
                reported = time.perf_counter()
    positions[:, :, distinct:] = positions[:, :, :1]
    yield 1.0
    return positions


def estimate_many_seconds(objective: Objective, method: Method, updates: int, seeds: int, lrs: int) -> float:
    """Roughly how long `many_runs` will take."""
    return _plan(objective, method, updates, _distinct_seeds(objective, method, seeds), lrs)[2]


def _distinct_seeds(objective: Objective, method: Method, seeds: int) -> int:
    return min(seeds, 1) if method.batch_size >= objective.n or method.sampling == "in-order" else seeds


def _plan(objective: Objective, method: Method, updates: int, seeds: int, lrs: int) -> tuple[int, int, float]:
    """How many learning rates and seeds to run at once, and the seconds that all will then take."""
    n = objective.n
    lanes = min(MAX_LANES, time_estimates.per_chunk(time_estimates.gradient_seconds(objective, method)))
    group_rates = max(1, min(lrs, lanes))
    held = min(
        2 * records_after(n, method, updates), method.batch_size if method.sampling == "replace" else n
    )
    group_seeds = max(1, min(seeds, lanes // group_rates, HELD_INDICES // max(held, 1)))
    rate_groups, seed_groups = -(-lrs // group_rates), -(-seeds // group_seeds)
    drawing = (
        6e-5
        + time_estimates.first_draw_seconds(n, method)
        + updates * time_estimates.batch_seconds(objective, method)
    )
    stepping = updates * time_estimates.lane_update_seconds(objective, method, group_rates * group_seeds)
    together = rate_groups * (seeds * drawing + seed_groups * stepping)
    alone = lrs * seeds * estimate_seconds(objective, method, updates)
    if alone <= together or group_rates == group_seeds == 1:
        return 1, 1, alone
    return group_rates, group_seeds, together


def _alone(
    objective: Objective, method: Method, start: Point, updates: int, seeds: Sequence[int], rates: Floats
) -> Iterator[LaneChunk]:
    method = replace(method, lr=float(rates[0]))
    for chunk in train_chunks(objective, method, start=start, updates=updates, seed=seeds[0]):
        yield chunk.first, chunk.points[:, None, None]


def _together(
    objective: Objective, method: Method, start: Point, updates: int, seeds: Sequence[int], rates: Floats
) -> Iterator[LaneChunk]:
    shape = len(rates), len(seeds)
    state = at_rest(method, np.full(shape, float(start[0])), np.full(shape, float(start[1])))
    diverged = np.zeros(shape, dtype=bool)
    # A whole array of rates, since NumPy multiplies equal shapes faster than it broadcasts.
    lane_rates = np.repeat(rates[:, None], len(seeds), axis=1)
    drawn_per_update = len(seeds) * method.batch_size if method.batch_size < objective.n else 1
    per_turn = max(1, min(TURN_NUMBERS // drawn_per_update, MAX_TURN_UPDATES))
    per_chunk = time_estimates.per_chunk(
        time_estimates.lane_update_seconds(objective, method, diverged.size), time_estimates.LOOP_SECONDS
    )
    streams = [
        draw_batches(objective.n, method, np.random.default_rng(seed), updates, per_turn) for seed in seeds
    ]
    done = 0
    while done < updates:
        batches, gradient, inputs = yield from _take_turn(objective, method, streams)
        t = np.arange(done, done + batches.count)
        shares = each(SCHEDULES[method.schedule](t, updates))
        lrs = (lane_rates if share == 1 else lane_rates * share for share in shares)
        turn = zip((t + 1).tolist(), lrs, inputs, strict=False)
        for _ in range(0, batches.count, per_chunk):
            path: list[tuple[Floats, Floats]] = []
            with np.errstate(all="ignore"):
                state = descend(state, islice(turn, per_chunk), gradient, method, np, path.append)
            points = np.moveaxis(np.array(path), 1, -1)
            survived = np.where(diverged, 0, updates_survived(objective, start, points))
            diverged = survived < len(points)
            if diverged.any():
                points[:, diverged] = np.where(
                    (np.arange(len(points))[:, None] < survived[diverged])[..., None],
                    points[:, diverged],
                    np.nan,
                )
            yield done + 1, points
            done += len(points)
            if diverged.all():
                return


def _take_turn(
    objective: Objective, method: Method, streams: list[Iterator[Batches]]
) -> Generator[None, None, tuple[Batches, Gradient, Iterable[Any]]]:
    """Every seed's next batches, with the seeds along the last axis."""
    gradient, taken = lane_gradient(objective), []
    summary = has_summary(objective, method)
    for stream in streams:
        batches = next(stream)
        part: Any = batches.indices
        if summary:
            with np.errstate(all="ignore"):
                gradient, part = summarise(objective, method, batches)
        taken.append(part)
        yield None
    if batches.indices is None:
        return batches, gradient, repeat(taken[0])
    stacked = np.moveaxis(np.array(taken), 0, -1)
    if summary:
        return batches, gradient, zip(*stacked, strict=True)
    return batches, gradient, cut(objective, method, batches, stacked)
