"""Picks the segments of a path that are worth drawing.

A long path spends most of its updates on ground that it has already inked. Dropping only those segments
leaves the picture as it was, whereas smoothing or striding would erase the zig-zag that is the lesson.
"""

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.plots.frame import Frame, clip_segments

_CELL = 2.5
_EXACT_UPDATES = 2_000
_EXACT_CELL = 0.5
_SLICE = 32_768
_MARGIN = 8


class Thinner:
    """The choice does not depend on the playhead, so it is made once, ahead of it."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._box = frame.box.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        self._rows = int(self._box.height() / _CELL) + 2
        self._visited = np.zeros((int(self._box.width() / _CELL) + 2) * self._rows, dtype=bool)
        self.scanned = 0
        self.segments: Floats = np.empty((0, 4))
        self._updates: Ints = np.empty(0, dtype=np.int64)

    def count_by(self, update: int) -> int:
        """How many of `segments` belong to the path up to this update."""
        return int(self._updates.searchsorted(update, side="right"))

    def scan(self, path: Floats) -> None:
        """Work through the next slice of the path."""
        first = self.scanned
        exact = first < _EXACT_UPDATES
        self.scanned = min(len(path) - 1, _EXACT_UPDATES if exact else first + _SLICE)
        points = path[first : self.scanned + 1]
        x, y = self._frame.across(points[:, 0]), self._frame.down(points[:, 1])

        cell = _EXACT_CELL if exact else _CELL
        column, row = np.floor(x / cell), np.floor(y / cell)
        moved = (column[1:] != column[:-1]) | (row[1:] != row[:-1])
        moved[-1] = True
        ends = np.flatnonzero(moved) + 1
        starts = np.concatenate([[0], ends[:-1]])
        box = self._box
        inside = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
        probe_x, probe_y, shown = x[ends], y[ends], inside[ends]

        if not shown.all():
            # A segment that ends outside may still cross the plot. It stands or falls by one point along
            # its visible part, which the golden ratio spreads evenly from segment to segment.
            outside = np.flatnonzero(~shown)
            tails, tips = starts[outside], ends[outside]
            crossing, rows = clip_segments(np.column_stack([x[tails], y[tails], x[tips], y[tips]]), box)
            rows = outside[rows]
            along = (first + ends[rows]) * 0.6180339887 % 1
            probe_x[rows] = crossing[:, 0] + along * (crossing[:, 2] - crossing[:, 0])
            probe_y[rows] = crossing[:, 1] + along * (crossing[:, 3] - crossing[:, 1])
            shown[rows] = True

        kept = np.flatnonzero(shown)
        fresh = self._first_visits(probe_x[kept], probe_y[kept])
        if not exact:
            # The way out of a new cell goes with the way in, or spikes would have only one side.
            fresh[1:] |= fresh[:-1].copy()
            kept = kept[fresh]
        tails, tips = starts[kept], ends[kept]
        segments = np.column_stack([x[tails], y[tails], x[tips], y[tips]])
        if not inside.all():
            segments, rows = clip_segments(segments, box)
            tips = tips[rows]
        self.segments = np.concatenate([self.segments, segments])
        self._updates = np.concatenate([self._updates, first + tips])

    def _first_visits(self, x: Floats, y: Floats) -> np.typing.NDArray[np.bool_]:
        cells = ((x - self._box.left()) / _CELL).astype(np.int64) * self._rows
        cells += ((y - self._box.top()) / _CELL).astype(np.int64)
        unseen = np.flatnonzero(~self._visited.take(cells, mode="clip"))
        new_cells, firsts = np.unique(cells[unseen], return_index=True)
        self._visited.put(new_cells, True, mode="clip")
        fresh = np.zeros(len(cells), dtype=bool)
        fresh[unseen[firsts]] = True
        return fresh
