"""A race as it is computed: chunks of its runs, which advance together on the clock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Weights
from sgdviz.core.training import Checkpoint, Chunk, train_chunks
from sgdviz.race.plan import Plan


@dataclass(frozen=True, eq=False)
class RunChunk:
    """A chunk of one of the race's runs."""

    run: int
    chunk: Chunk
    step_lengths: Floats

    @property
    def last_update(self) -> int:
        return self.chunk.first + len(self.chunk.points) - 1


def race_chunks(plan: Plan, runs: Mapping[int, Checkpoint | None] | None = None) -> Iterator[RunChunk]:
    """Of these runs from their checkpoints, or of all. It always advances the one furthest behind."""
    runs = dict.fromkeys(range(len(plan.runs))) if runs is None else runs
    trainers = {index: chunks_of_run(plan, index, resume) for index, resume in runs.items()}
    reached = dict.fromkeys(trainers, 0.0)
    while reached:
        index = min(reached, key=reached.__getitem__)
        part = next(trainers[index], None)
        if part is None:
            del reached[index]
        else:
            reached[index] = plan.clock.position_after(plan.runs[index].segments, part.last_update)
            yield part


def chunks_of_run(plan: Plan, index: int, resume: Checkpoint | None = None) -> Iterator[RunChunk]:
    before = np.array(resume.state[0] if resume else plan.start)
    for chunk in train_chunks(
        plan.problem.objective, plan.runs[index].segments, plan.start, plan.scene.seed, resume
    ):
        yield RunChunk(index, chunk, step_lengths(before, chunk.points))
        if len(chunk.points):
            before = chunk.points[-1]


def step_lengths(before: Weights, points: Floats) -> Floats:
    steps = np.empty_like(points)
    steps[:1] = points[:1] - before
    np.subtract(points[1:], points[:-1], out=steps[1:])
    steps *= steps
    squares = steps[:, 0] + steps[:, 1] if steps.shape[1] == 2 else steps.sum(axis=1)
    return np.sqrt(squares, out=squares)
