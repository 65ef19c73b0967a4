"""The records that the tiles draw: all of a small table, or a fixed sample of a large one."""

from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.core.objectives.objective import Objective
from sgdviz.race.problem import Problem
from sgdviz.views.fit.figures.forms import Form, form_of
from sgdviz.views.fit.figures.scatter import range_of

MOST_SHOWN = 2_000
_PADDING = 0.05
# Predictions often overshoot the actual values a little.
_PADDING_OF_Y = 0.1


@dataclass(frozen=True, eq=False)
class ShownRecords:
    problem: Problem
    trained: Objective
    held_out: Objective | None
    ranges: tuple[Point, ...]
    """Of each input that has an axis, or else of y: in the file's units, over all records, with a margin."""

    @classmethod
    def of(cls, problem: Problem) -> "ShownRecords":
        """Takes a pass over the data."""
        held_out, form = problem.held_out, form_of(problem)
        parts = [problem.objective, *([held_out] if held_out else [])]
        ranges: tuple[Point, ...] = ()
        if form is Form.AGAINST_ACTUAL:
            ranges = (_padded(np.array([_ends(part.y) for part in parts]), _PADDING_OF_Y),)
        elif form is not Form.CONFUSION:
            ends = np.hstack([[_ends(column) for column in part.inputs.T] for part in parts])
            ranges = tuple(_padded(each, _PADDING) for each in problem.inputs_in_file_units(ends.T).T)
        trained = problem.objective.sample(MOST_SHOWN)
        return cls(problem, trained, held_out.sample(MOST_SHOWN) if held_out else None, ranges)

    @property
    def whole(self) -> bool:
        return self.trained is self.problem.objective and self.held_out is self.problem.held_out


def _ends(values: Floats) -> Point:
    return float(values.min()), float(values.max())


def _padded(values: Floats, share: float) -> Point:
    low, high = range_of(values)
    return low - share * (high - low), high + share * (high - low)
