"""Where, among two inputs, each class is the one predicted."""

from dataclasses import dataclass
from typing import Any

import contourpy
import numpy as np

from sgdviz.core.data import Floats

# A class must lead by more than nothing, so that weights which favour none give no region.
_LEAST_LEAD = 1e-12
_LARGEST_SUM = 1e100


@dataclass(frozen=True, eq=False)
class Regions:
    outlines: dict[int, list[Floats]]
    """By class. An outline within another is a hole."""
    boundary: Floats
    """Rows of x0, y0, x1, y1."""


def regions_of(across: Floats, up: Floats, sums: Floats) -> Regions:
    """`sums` is the last layer's on the grid, of shape (outputs, up, across).

    Chances level off on both sides of a boundary, so tracing them between grid points would leave steps.
    """
    sums = np.nan_to_num(sums).clip(-_LARGEST_SUM, _LARGEST_SUM)
    if len(sums) == 1:
        leads = {0: -sums[0], 1: sums[0]}
    else:
        second, first = np.partition(sums, -2, axis=0)[-2:]
        winners = np.unique(sums.argmax(axis=0)).tolist()
        leads = {each: sums[each] - np.where(sums[each] == first, second, first) for each in winners}
    outlines: dict[int, list[Floats]] = {}
    lines: list[Floats] = []
    for number, lead in leads.items():
        tracer: Any = contourpy.contour_generator(
            across, up, lead, line_type="Separate", fill_type="ChunkCombinedOffset"
        )
        (points,), (starts,) = tracer.filled(_LEAST_LEAD, np.inf)
        if points is None:
            continue
        # Each stretch of boundary has two sides, so the first region needs no line of its own.
        lines += tracer.lines(_LEAST_LEAD) if outlines else []
        outlines[number] = np.split(points, starts[1:-1])
    segments = (np.hstack([line[:-1], line[1:]]) for line in lines)
    return Regions(outlines, np.concatenate([np.empty((0, 4)), *segments]))
