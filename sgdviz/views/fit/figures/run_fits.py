"""What each run's own weights predict at a moment: a draft at once and, while nothing moves, a sharp one."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

import numpy as np

from sgdviz.core.data import Floats, Ints, Weights
from sgdviz.core.means import slices
from sgdviz.core.objectives.many_weights import ManyWeights
from sgdviz.core.objectives.objective import Objective
from sgdviz.race.moment import Moment
from sgdviz.race.plan import RunPlan
from sgdviz.race.problem import Problem
from sgdviz.views.fit.figures.batches import BatchReader, BatchRequest, marking_stride
from sgdviz.views.fit.figures.forms import Form, form_of
from sgdviz.views.fit.figures.regions import Regions, regions_of
from sgdviz.views.fit.figures.scatter import as_trained
from sgdviz.views.fit.figures.shown_records import MOST_SHOWN, ShownRecords

_DRAFT_CELLS, _SHARP_CELLS = 44, 160
_CHANCE_POINTS = 120
# All as `record_seconds` estimates them, which is generous, since a prediction needs no gradient.
_SECONDS_IN_A_FRAME = 7e-3
_SECONDS_IN_A_TURN = 8e-3
_SECONDS_FOR_A_SHARP_GRID = 0.15
_SECONDS_FOR_EXACT_COUNTS = 2.0


@dataclass(frozen=True)
class RunAtUpdate:
    run: RunPlan
    update: int
    diverged: bool
    weights: Weights = field(compare=False)


@dataclass(frozen=True)
class FitRequest:
    batches: BatchRequest
    training: tuple[object, ...]
    """With a run and its update, this settles the weights, which are too many to compare in every frame."""
    runs: dict[int, RunAtUpdate]
    sharp: bool

    @classmethod
    def at(cls, moment: Moment) -> "FitRequest":
        runs = {
            index: RunAtUpdate(each.run, each.update, each.diverged_at is not None, each.weights)
            for index, each in enumerate(moment.standings)
            if each.run.visible
        }
        return cls(BatchRequest.at(moment, apart=True), moment.plan.training, runs, moment.still)

    @property
    def problem(self) -> Problem:
        return self.batches.problem

    @property
    def quick(self) -> bool:
        """Whether the draft can be made within a frame."""
        problem = self.problem
        records = problem.n + (problem.held_out.n if problem.held_out else 0)
        predictions = len(self.runs) * (records + _DRAFT_CELLS**2 * (form_of(problem) is Form.BOUNDARY))
        return records <= MOST_SHOWN and predictions * problem.objective.record_seconds <= _SECONDS_IN_A_FRAME


@dataclass(frozen=True, eq=False)
class Outcome:
    """How some weights do on some records."""

    score: float
    """The share that is classified right, or for a quantity the root of the mean squared error."""
    confusion: Ints | None
    """Counts, with a row for each actual class and a column for each predicted one."""
    predicted: Floats | None
    """For a quantity on few records, ŷ for each."""
    exact: bool
    """Otherwise the records are a sample."""


@dataclass(eq=False)
class RunFit:
    trained: Outcome
    held_out: Outcome | None
    dots: tuple[Outcome, Outcome | None]
    """The same two for the records that are shown."""
    full_batch: bool
    batch: Objective | None = None
    """The records to mark. None before the first update, and for a full batch."""
    batch_outcome: Outcome | None = None
    regions: Regions | None = None
    chances: Floats | None = None
    """Rows of x and then each class's chance."""


@dataclass(frozen=True, eq=False)
class RunFits:
    records: ShownRecords
    fits: dict[int, RunFit | None]
    """By the index of each visible run. None for one that has diverged."""


class FitReader:
    """Keeps what the next request about the same problem will need again."""

    def __init__(self) -> None:
        self._batches = BatchReader()
        self._records: ShownRecords | None = None

    def answers(self, request: FitRequest) -> Iterator[RunFits | None]:
        """The draft, unless it is quick and so already made, and then the sharp answer if it is wanted."""
        if not request.quick:
            yield (yield from self.answer(request, sharp=False))
        if request.sharp:
            yield (yield from self.answer(request, sharp=True))

    def answer(self, request: FitRequest, sharp: bool) -> Generator[None, None, RunFits]:
        records = self._records
        if records is None or records.problem is not request.problem:
            self._records = records = ShownRecords.of(request.problem)
        marked = self._batches.answer(request.batches).marked
        fits: dict[int, RunFit | None] = {}
        for index, each in request.runs.items():
            batch = next((one.indices for one in marked if one.run is each.run), None)
            fits[index] = None if each.diverged else (yield from _fit(records, each, batch, sharp))
        return RunFits(records, fits)


def _fit(
    records: ShownRecords, wanted: RunAtUpdate, batch: Ints | None, sharp: bool
) -> Generator[None, None, RunFit]:
    problem, theta = records.problem, np.array(wanted.weights)
    form, segment = form_of(problem), wanted.run.segments.at(wanted.update)
    drawn, counted = yield from _outcomes(records.trained, problem.objective, theta, sharp)
    held_drawn = held_counted = None
    if records.held_out and problem.held_out:
        held_drawn, held_counted = yield from _outcomes(records.held_out, problem.held_out, theta, sharp)
    fit = RunFit(counted, held_counted, (drawn, held_drawn), segment.full_batch and wanted.update > 0)
    if batch is not None:
        fit.batch = problem.objective.part(batch)
        if form in (Form.CONFUSION, Form.AGAINST_ACTUAL):
            whole = marking_stride(segment.method.batch_size) == 1
            fit.batch_outcome = yield from _outcome(fit.batch, theta, whole)
    if form is Form.BOUNDARY:
        fit.regions = yield from _regions(records, theta, sharp)
    elif form is Form.CHANCES:
        x = np.linspace(*records.ranges[0], _CHANCE_POINTS)
        chances = problem.objective.predict(theta, as_trained(problem, x, 0))
        fit.chances = np.column_stack([x, np.nan_to_num(chances)])
    return fit


def _outcomes(
    shown: Objective, whole: Objective, theta: Floats, sharp: bool
) -> Generator[None, None, tuple[Outcome, Outcome]]:
    """On the records that are shown, and on as many as can be counted."""
    drawn = yield from _outcome(shown, theta, exact=shown is whole)
    if drawn.exact or not sharp or whole.n * whole.record_seconds > _SECONDS_FOR_EXACT_COUNTS:
        return drawn, drawn
    return drawn, (yield from _outcome(whole, theta, exact=True))


def _outcome(records: Objective, theta: Floats, exact: bool) -> Generator[None, None, Outcome]:
    if classes := records.classes:
        counts = np.zeros(classes**2, dtype=np.int64)
        for part in _turns(records):
            cells = records.y[part].astype(np.int64) * classes
            cells += records.predicted_classes(theta, records.inputs[part])
            counts += np.bincount(cells, minlength=len(counts))
            yield None
        confusion = counts.reshape(classes, classes)
        return Outcome(int(confusion.trace()) / records.n, confusion, None, exact)
    squares, kept = 0.0, []
    for part in _turns(records):
        predicted = records.predict(theta, records.inputs[part])
        with np.errstate(all="ignore"):
            squares += float(np.square(predicted - records.y[part]).sum())
        kept += [predicted] * (records.n <= MOST_SHOWN)
        yield None
    return Outcome(math.sqrt(squares / records.n), None, np.concatenate(kept) if kept else None, exact)


def _regions(records: ShownRecords, theta: Floats, sharp: bool) -> Generator[None, None, Regions]:
    problem, objective = records.problem, records.problem.objective
    assert isinstance(objective, ManyWeights)
    affordable = math.isqrt(int(_SECONDS_FOR_A_SHARP_GRID / objective.record_seconds))
    cells = min(max(affordable, _DRAFT_CELLS), _SHARP_CELLS) if sharp else _DRAFT_CELLS
    across, up = (np.linspace(*each, cells) for each in records.ranges)
    grid = np.column_stack(
        [np.tile(as_trained(problem, across, 0), cells), np.repeat(as_trained(problem, up, 1), cells)]
    )
    network = objective.network
    layers, sums = network.layers(theta), np.empty((network.outputs, len(grid)))
    for part in slices(len(grid), objective.records_at_once):
        with np.errstate(all="ignore"):
            sums[:, part] = network.forward(layers, grid[part])[-1]
        yield None
    return regions_of(across, up, sums.reshape(-1, cells, cells))


def _turns(records: Objective) -> Iterator[slice]:
    return slices(records.n, max(int(_SECONDS_IN_A_TURN / records.record_seconds), 1))
