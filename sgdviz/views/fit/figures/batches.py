"""The records from which each run's latest update was made, and that update's place in its epoch."""

from dataclasses import dataclass, field

from sgdviz.core.batches import BatchReplay
from sgdviz.core.data import Floats, Ints
from sgdviz.core.segments import Segments
from sgdviz.race.moment import Moment
from sgdviz.race.plan import RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.track import Track
from sgdviz.race.worked_update import UpdateOfRun, WorkedUpdate
from sgdviz.views.fit.figures.scatter import records_at

MOST_MARKED = 1_000
MOST_LISTED = 100
_FEW = 10
# Drawing a batch again keeps its epoch's whole order, at eight bytes a record.
_MOST_RECORDS_FOR_ALL_RUNS = 2_000_000
_QUICK_RECORDS = 2_000
_QUICK_READS = 50_000


@dataclass(frozen=True)
class Epoch:
    """Where a run's latest update lies in its epoch. Batch 0 is before the first update."""

    number: int
    batch: int
    batches: int
    begin: float
    end: float
    """The batch's two ends, as shares of the epoch."""

    @classmethod
    def of(cls, run: Segments, update: int) -> "Epoch":
        segment = run.at(update)
        n, size, batches = segment.n, segment.method.batch_size, segment.updates_per_epoch
        if not update:
            return cls(1, 0, batches, 0, 0)
        before, after = (run.records_after(each) for each in (update - 1, update))
        done = (after - 1) // n
        batch = (update - 1) % batches if segment.method.sampling == "replace" else -(-(before % n) // size)
        return cls(done + 1, min(batch + 1, batches), batches, max(before / n - done, 0), after / n - done)


@dataclass(frozen=True)
class WantedRun:
    """A run whose batch at this update is to be marked. If `worked`, the update is written out too."""

    run: RunPlan
    track: Track
    update: int
    selected: bool
    worked: bool

    @property
    def quick(self) -> bool:
        segment = self.run.segments.at(self.update)
        return (
            segment.full_batch or segment.method.batch_size * (segment.last - segment.after) <= _QUICK_READS
        )


@dataclass(frozen=True)
class BatchRequest:
    problem: Problem
    runs: tuple[WantedRun, ...]

    @classmethod
    def at(cls, moment: Moment, apart: bool = False) -> "BatchRequest":
        """About the selected run, and the others if they are drawn `apart` or their batch cannot clutter."""
        plan = moment.plan
        worked = moment.still and plan.problem.two_weights
        moved = [] if moment.asking else [run for run in moment.drawn if moment.standings[run].update]
        others = moved if plan.problem.n <= _MOST_RECORDS_FOR_ALL_RUNS else []
        others = [run for run in others if apart or _is_marked_too(moment, run)]
        marked = [run for run in moved if run == plan.selected or run in others]
        wanted = (
            WantedRun(
                plan.runs[run],
                moment.race.tracks[run],
                moment.standings[run].update,
                selected=run == plan.selected,
                worked=worked and run == plan.selected,
            )
            for run in marked
        )
        return cls(plan.problem, tuple(wanted))

    @property
    def quick(self) -> bool:
        """Whether answering takes less than handing it to the worker would."""
        return self.problem.n <= _QUICK_RECORDS and all(each.quick for each in self.runs)


@dataclass(frozen=True, eq=False)
class MarkedBatch:
    run: RunPlan
    indices: Ints
    """Of the whole batch, or of an even share of a very large one."""
    records: Floats
    """For each of those, the first x and y in the file's units."""


@dataclass(eq=False)
class CurrentBatches:
    problem: Problem
    marked: list[MarkedBatch] = field(default_factory=list)
    order: Floats | None = None
    """On small data, the x of the selected run's records in this epoch's order, as far as the run goes."""
    update: WorkedUpdate | None = None
    """The selected run's."""


def marking_stride(batch_size: int) -> int:
    """One record in so many is marked."""
    return -(-batch_size // MOST_MARKED)


class BatchReader:
    """Keeps each run's latest draw, so that the next update's batch costs nothing."""

    def __init__(self) -> None:
        self._replays: dict[Track, BatchReplay] = {}

    def forget(self) -> None:
        self._replays = {}

    def answer(self, request: BatchRequest) -> CurrentBatches:
        problem = request.problem
        self._replays = replays = {
            each.track: self._replays.get(each.track) or BatchReplay() for each in request.runs
        }
        answer = CurrentBatches(problem)
        for each in request.runs:
            checkpoint, replay = each.track.checkpoint(each.update, with_state=False), replays[each.track]
            method = checkpoint.segment.method
            batch = replay.batches(checkpoint.segment, checkpoint.draw, each.update).indices
            if batch is not None:
                indices = batch[:: marking_stride(method.batch_size)]
                answer.marked.append(MarkedBatch(each.run, indices, records_at(problem, indices)))
                if each.selected and problem.n <= MOST_LISTED and method.sampling != "replace":
                    answer.order = records_at(problem, _epoch_order(problem.n, each, replay))[:, 0]
            if each.worked:
                answer.update = UpdateOfRun(problem, each.run, each.track, each.update).worked(replay)
        answer.marked.sort(key=lambda marked: -len(marked.records))
        return answer


def _is_marked_too(moment: Moment, run: int) -> bool:
    """Runs of one batch size share a seed and so their records, and would hide the selected run's markers."""
    size, selected = moment.standings[run].method.batch_size, moment.selected
    hides = selected.run.visible and selected.method.batch_size == size
    return size <= min(_FEW, moment.plan.problem.n // _FEW) and not hides


def _epoch_order(n: int, wanted: WantedRun, replay: BatchReplay) -> Ints:
    checkpoint = wanted.track.checkpoint(wanted.update, with_state=False)
    assert checkpoint.draw is not None
    run, segment, draw = wanted.run.segments, checkpoint.segment, checkpoint.draw
    first = (run.records_after(wanted.update - 1) - segment.read_whole) // n * n
    return replay.order(segment, draw)[first - draw.begin : min(first + n, draw.end) - draw.begin]
