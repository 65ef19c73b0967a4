"""Picks the segments of a path that are worth drawing.

A long path spends most of its updates on ground that it has already inked. Dropping only those segments
leaves the picture as it was, whereas smoothing or striding would erase the zig-zag that is the lesson.
"""

from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Ints
from sgdviz.drawing.frame import Frame, clip_segments

_CELL = 2.5
_EXACT_UPDATES = 1_000
_EXACT_CELL = 0.75
_SHORTEST_SLICE, _LONGEST_SLICE = 64, 16_384
_CELLS_PER_SLICE = 15_000
_MARGIN = 8
_GOLDEN = 0.6180339887
_SEGMENT_EFFORT = 60
"""Drawing any segment costs about as much as this much of its length."""


class Thinner:
    """The choice does not depend on the playhead, so it is made once, ahead of it."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._box = frame.box.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        self._rows = int(self._box.height() / _CELL) + 2
        self._inked = np.zeros((int(self._box.width() / _CELL) + 2) * self._rows, dtype=bool)
        self._slice = _SHORTEST_SLICE
        self.scanned = 0
        self.segments: Floats = np.empty((0, 4))
        self._updates: Ints = np.empty(0, dtype=np.int64)
        self._effort: Floats = np.zeros(1)

    def count_by(self, update: int) -> int:
        """How many of `segments` belong to the path up to this update."""
        return int(self._updates.searchsorted(update, side="right"))

    def affordable(self, first: int, length: float) -> int:
        """The end of the run of segments from `first` that costs about as much as a line of this length."""
        return max(int(self._effort.searchsorted(self._effort[first] + length)), first + 1)

    def scan(self, path: Floats) -> None:
        """Work through the next slice of the path."""
        first = self.scanned
        exact = first < _EXACT_UPDATES
        self.scanned = min(len(path) - 1, _EXACT_UPDATES if exact else first + self._slice)
        points = path[first : self.scanned + 1]
        x, y = self._frame.across(points[:, 0]), self._frame.down(points[:, 1])
        corners = _corners(x, y, _EXACT_CELL if exact else _CELL)
        x, y, updates = x[corners], y[corners], first + corners[1:]

        sides = self._sides(x, y)
        rows = np.flatnonzero(sides[:-1] & sides[1:] == 0)
        whole = not sides.any()
        if whole and not exact:
            rows = rows[self._reach_bare_ground([(x[1:], y[1:])])]
        segments = _segments(x, y, rows)
        if not whole:
            segments, crossing = clip_segments(segments, self._box)
            rows = rows[crossing]
            if not exact:
                kept = self._reach_bare_ground(_probes(segments, updates[rows]))
                segments, rows = segments[kept], rows[kept]
        lengths = np.hypot(segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1])
        if not exact:
            self._ink(segments, lengths)
        self.segments = np.concatenate([self.segments, segments])
        self._updates = np.concatenate([self._updates, updates[rows]])
        self._effort = np.concatenate([self._effort, self._effort[-1] + np.cumsum(lengths + _SEGMENT_EFFORT)])

    def _sides(self, x: Floats, y: Floats) -> Any:
        """A bit for each edge of the plot that a point lies beyond."""
        box = self._box
        beyond = (x < box.left(), x > box.right(), y < box.top(), y > box.bottom())
        left, right, top, bottom = (each.view(np.uint8) for each in beyond)
        return left + 2 * right + 4 * top + 8 * bottom

    def _reach_bare_ground(self, probes: list[tuple[Floats, Floats]]) -> np.typing.NDArray[np.bool_]:
        """Which segments are the first to bring one of their probes to a cell without ink."""
        kept = np.zeros(len(probes[0][0]), dtype=bool)
        for x, y in probes:
            cells = self._cells(x, y)
            bare = np.flatnonzero(~self._inked.take(cells, mode="clip"))
            kept[bare[np.unique(cells[bare], return_index=True)[1]]] = True
        if len(probes) == 1:
            # The way out of a new cell goes with the way in, or spikes would have only one side.
            kept[1:] |= kept[:-1].copy()
        return kept

    def _ink(self, segments: Floats, lengths: Floats) -> None:
        """Also sets the next slice's size: while much is kept, short slices let each learn from the last."""
        counts = (lengths / _CELL).astype(np.int64) + 1
        total = int(counts.sum())
        along = (np.arange(1, total + 1) - np.repeat(np.cumsum(counts) - counts, counts)) / np.repeat(
            counts, counts
        )
        x0, y0, x1, y1 = (np.repeat(column, counts) for column in segments.T)
        self._inked.put(self._cells(x0 + along * (x1 - x0), y0 + along * (y1 - y0)), True, mode="clip")
        growth = min(_CELLS_PER_SLICE / (total + 1), 4)
        self._slice = min(max(int(self._slice * growth), _SHORTEST_SLICE), _LONGEST_SLICE)

    def _cells(self, x: Floats, y: Floats) -> Ints:
        columns = ((x - self._box.left()) * (1 / _CELL)).astype(np.int64)
        return columns * self._rows + ((y - self._box.top()) * (1 / _CELL)).astype(np.int64)


def _corners(x: Floats, y: Floats, cell: float) -> Ints:
    """The two ends, and each point that leaves the cell of the one before."""
    column, row = np.floor(x * (1 / cell)), np.floor(y * (1 / cell))
    moved = np.ones(len(x), dtype=bool)
    moved[1:-1] = (column[1:-1] != column[:-2]) | (row[1:-1] != row[:-2])
    return np.flatnonzero(moved)


def _probes(parts: Floats, updates: Ints) -> list[tuple[Floats, Floats]]:
    """A path that leaves the plot may cross it with no end inside. So besides the ends of each visible
    part, a point between them is tried, which the golden ratio spreads evenly from one to the next."""
    x0, y0, x1, y1 = parts.T
    along = updates * _GOLDEN
    along -= np.floor(along)
    return [(x0, y0), (x1, y1), (x0 + along * (x1 - x0), y0 + along * (y1 - y0))]


def _segments(x: Floats, y: Floats, rows: Ints) -> Floats:
    # Transposed, so that each coordinate lies together in memory.
    return np.array([x[rows], y[rows], x[rows + 1], y[rows + 1]]).T
