"""The data in a form whose size does not grow with the number of records."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Ints, Point, Weights
from sgdviz.core.means import slices
from sgdviz.race.problem import Problem

MOST_DOTS = 3_000
_COLUMNS, _ROWS = 240, 120
_RECORDS_A_TURN = 400_000
_LONELY = 2
_MOST_HELD_OUT = 500


@dataclass(frozen=True, eq=False)
class Scatter:
    """Everything is in the file's own units."""

    problem: Problem
    x_range: Point
    y_range: Point
    dots: Floats
    """Rows of x and y: every record, or of many records those that lie apart."""
    held_out: Floats
    """Rows of x and y for the records that are not trained on, or for a sample of many."""
    counts: Ints | None = None
    """Of many records, how many of the rest lie in each cell of a grid over the ranges, lowest row first."""

    def extremes(self, left: float, right: float) -> Point | None:
        """The least and greatest y among the records whose x lies between these."""
        x, y = np.vstack([self.dots, self.held_out]).T
        found = y[(x >= left) & (x <= right)]
        if self.counts is not None:
            x, y = np.linspace(*self.x_range, _COLUMNS + 1), np.linspace(*self.y_range, _ROWS + 1)
            rows = self.counts[:, (x[1:] >= left) & (x[:-1] <= right)].any(axis=1)
            found = np.concatenate([found, y[:-1][rows], y[1:][rows]])
        return (float(found.min()), float(found.max())) if len(found) else None


def records_at(problem: Problem, indices: Ints | slice) -> Floats:
    """Rows of x and y, in the file's own units."""
    x, scaling = problem.objective.x[indices], problem.scaling
    return np.column_stack(
        [x * scaling.deviation + scaling.mean if scaling else x, problem.objective.y[indices]]
    )


def predicted(problem: Problem, theta: Weights, x: Floats) -> Floats:
    """ŷ at these values of the file's x, for weights as they are trained."""
    return problem.objective.predict(theta, as_trained(problem, x, 0))


def as_trained(problem: Problem, values: Floats, column: int) -> Floats:
    """Values of one input, from the file's own units."""
    if not problem.scalings:
        return values
    scaling = problem.scalings[column]
    return (values - scaling.mean) / scaling.deviation


def errors_of(problem: Problem, theta: Weights, most: int) -> Floats:
    """Rows of x, y, x, ŷ: for every record, or for so many of them, spread evenly through the order of x."""
    chosen = np.arange(0, problem.n, problem.n // MOST_DOTS + 1)
    chosen = chosen[np.argsort(problem.objective.x[chosen], kind="stable")]
    records = records_at(
        problem, chosen[np.linspace(0, len(chosen) - 1, min(most, len(chosen))).round().astype(int)]
    )
    with np.errstate(all="ignore"):
        guesses = np.nan_to_num(predicted(problem, theta, records[:, 0])).clip(-1e200, 1e200)
    return np.column_stack([records, records[:, 0], guesses])


def scatter_of(problem: Problem) -> Generator[None, None, Scatter]:
    x, y = problem.objective.x, problem.objective.y
    held_out = _held_out(problem)
    corners = [held_out]
    for part in slices(problem.n, 8 * _RECORDS_A_TURN):
        ends = np.array([x[part].argmin(), x[part].argmax(), y[part].argmin(), y[part].argmax()])
        corners.append(records_at(problem, part.start + ends))
        yield None
    x_range, y_range = (range_of(column) for column in np.concatenate(corners).T)
    if problem.n <= MOST_DOTS:
        return Scatter(problem, x_range, y_range, records_at(problem, slice(None)), held_out)

    counts = np.zeros(_ROWS * _COLUMNS, dtype=np.int64)
    example = np.zeros_like(counts)
    for part in slices(problem.n, _RECORDS_A_TURN):
        across, up = records_at(problem, part).T
        cells = _cell(up, y_range, _ROWS) * _COLUMNS + _cell(across, x_range, _COLUMNS)
        counts += np.bincount(cells, minlength=len(counts))
        example[cells] = np.arange(part.start, part.stop)
        yield None
    grid = counts.reshape(_ROWS, _COLUMNS)
    apart = _loneliest_cells(grid)
    counts[apart] -= 1
    return Scatter(problem, x_range, y_range, records_at(problem, example[apart]), held_out, grid)


def _held_out(problem: Problem) -> Floats:
    if problem.held_out is None:
        return np.empty((0, 2))
    sample = problem.held_out.sample(_MOST_HELD_OUT)
    return np.column_stack([problem.inputs_in_file_units(sample.inputs), sample.y])


def range_of(values: Floats) -> Point:
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    if high - low > max(1e-12 * size, 1e-200):
        return low, high
    half = max(1e-3 * size, 1.0)
    return low - half, high + half


def _cell(values: Floats, within: Point, cells: int) -> Ints:
    scaled = (values - within[0]) * (cells / (within[1] - within[0]))
    return np.clip(scaled.astype(np.int64), 0, cells - 1)


def _loneliest_cells(counts: Ints) -> Ints:
    """Cells whose few records a shading would lose, those with the fewest neighbours first."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(counts, 2), (5, 5)).sum(axis=(2, 3)).ravel()
    cells = np.flatnonzero((counts.ravel() > 0) & (counts.ravel() <= _LONELY))
    return cells[np.argsort(around[cells], kind="stable")[:MOST_DOTS]]
