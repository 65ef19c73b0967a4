"""A race as it is computed: chunks of its runs, which advance together on the clock."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.core.training import Chunk, train_chunks
from sgdviz.race.plan import Plan


@dataclass(frozen=True, eq=False)
class RunChunk:
    run: int
    chunk: Chunk
    step_lengths: Floats

    @property
    def last_update(self) -> int:
        return self.chunk.first + len(self.chunk.points) - 1


def race_chunks(plan: Plan, runs: Iterable[int] | None = None) -> Iterator[RunChunk]:
    """Of these runs, or of all. It always advances the one that is furthest behind."""
    trainers = {
        index: chunks_of_run(plan, index) for index in (range(len(plan.runs)) if runs is None else runs)
    }
    reached = dict.fromkeys(trainers, 0.0)
    while reached:
        index = min(reached, key=reached.__getitem__)
        part = next(trainers[index], None)
        if part is None:
            del reached[index]
        else:
            reached[index] = plan.clock.position_after(plan.runs[index].method, part.last_update)
            yield part


def chunks_of_run(plan: Plan, index: int) -> Iterator[RunChunk]:
    run = plan.runs[index]
    w, b = plan.start
    for chunk in train_chunks(
        plan.problem.objective, run.method, start=plan.start, updates=run.updates, seed=plan.scene.seed
    ):
        lengths = np.diff(chunk.points[:, 0], prepend=w) ** 2
        lengths += np.diff(chunk.points[:, 1], prepend=b) ** 2
        yield RunChunk(index, chunk, np.sqrt(lengths, out=lengths))
        if len(chunk.points):
            w, b = chunk.points[-1]
