"""A fast path that makes many updates of one run at once, for a line under a linear rule.

There a block of updates is an affine map of the state. Run all blocks side by side from the unit states to
find their maps, chain the maps to find where each block really starts, and run them again from there.
"""

from collections.abc import Iterable
from itertools import count, repeat

import numpy as np

from sgdviz.core.batch_inputs import PerUpdate
from sgdviz.core.data import Floats, Lanes
from sgdviz.core.descent import Gradient, TrainingState, descend
from sgdviz.core.method import Method

BLOCK = 16
# A unit so large that the map's offset vanishes beside it. Subtracting the offset would cancel digits.
UNIT = 2.0**300


def descend_in_blocks(
    state: TrainingState,
    gradient: Gradient,
    method: Method,
    rates: PerUpdate,
    columns: list[PerUpdate],
    points: Floats,
) -> TrainingState:
    """Fill `points`, a whole number of blocks long, with the position after each update."""
    blocks = len(points) // BLOCK

    def side_by_side(column: PerUpdate) -> Iterable[Lanes]:
        if isinstance(column, np.ndarray):
            return column[: len(points)].reshape(blocks, BLOCK).T.copy()
        return repeat(column, BLOCK)

    batches = zip(*map(side_by_side, columns), strict=True)
    updates = list(zip(count(1), side_by_side(rates), batches, strict=False))
    start = _flatten(state)
    size = len(start)

    probes = UNIT * np.eye(size, size + 1)[..., None]
    ends = _flatten(descend(_unflatten(probes), updates, gradient, method, np, lambda point: None))
    ends[:, :size] /= UNIT
    starts = _chain(np.broadcast_to(ends, (size, size + 1, blocks)), start)

    path: list[Floats] = []
    descend(_unflatten(starts[:, :-1]), updates, gradient, method, np, path.extend)
    points.reshape(blocks, 2 * BLOCK)[:] = np.array(path).T
    return _unflatten(starts[:, -1].tolist())


def _flatten(state: TrainingState) -> Floats:
    (w, b), (w_memory, b_memory) = state
    return np.array([w, b, *w_memory, *b_memory])


def _unflatten(rows: Lanes) -> TrainingState:
    return (rows[0], rows[1]), (tuple(rows[2 : 1 + len(rows) // 2]), tuple(rows[1 + len(rows) // 2 :]))


def _chain(maps: Floats, start: Floats) -> Floats:
    """The state before each map [matrix | offset] and after the last, by joining the maps in pairs."""
    size, _, length = maps.shape
    if length == 0:
        return start[:, None]
    earlier, later = maps[..., 0::2], maps[..., 1::2]
    pairs = np.asarray(sum(later[:, k, None] * earlier[k, :, : length // 2] for k in range(size)))
    pairs[:, size] += later[:, size]
    states = np.empty((size, length + 1))
    states[:, 0::2] = even = _chain(pairs, start)
    states[:, 1::2] = sum(
        (earlier[:, k] * even[k, : (length + 1) // 2] for k in range(size)), earlier[:, size]
    )
    return states
