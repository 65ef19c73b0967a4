"""One update of a run with all its numbers, found by making it again."""

from dataclasses import dataclass

import numpy as np

from sgdviz.core.batches import BatchReplay
from sgdviz.core.data import Floats
from sgdviz.core.optimizers import OPTIMIZERS, Optimizer
from sgdviz.race.plan import RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.track import Track


@dataclass(frozen=True, eq=False)
class WorkedUpdate:
    """after = before − rate × direction, in the coordinates that are trained in."""

    run: RunPlan
    before: Floats
    after: Floats
    rate: float
    gradient: Floats
    direction: Floats
    old_velocity: Floats | None
    velocity: Floats | None
    """None for an optimizer that has none."""


@dataclass(frozen=True)
class UpdateOfRun:
    """Names an update, from number 1."""

    problem: Problem
    run: RunPlan
    track: Track
    number: int

    def worked(self, replay: BatchReplay | None = None) -> WorkedUpdate:
        """May take a pass over the data."""
        objective, number, replay = self.problem.objective, self.number, replay or BatchReplay()
        checkpoint = self.track.checkpoint(number)
        method = checkpoint.segment.method
        optimizer = OPTIMIZERS[method.optimizer]
        theta, memory = checkpoint.state
        if optimizer.memory and number > checkpoint.first:
            theta, memory = checkpoint.resume(objective, replay, number - 1)[1]
        if isinstance(theta, tuple):
            memory = tuple(np.transpose(memory))
        before, after = (self.track.at(update)[0] for update in (number - 1, number))
        gradient = objective.gradient(
            before, replay.batches(checkpoint.segment, checkpoint.draw, number).indices
        )
        with np.errstate(all="ignore"):
            direction, new_memory = optimizer.rule(gradient, memory, number, method, np)
        velocities = (_velocity(optimizer, each) for each in (memory, new_memory))
        rate = self.run.segments.learning_rate(number)
        return WorkedUpdate(self.run, before, after, rate, gradient, direction, *velocities)


def has_velocity(run: RunPlan) -> bool:
    return "v" in OPTIMIZERS[run.method.optimizer].memory


def _velocity(optimizer: Optimizer, memory: tuple[Floats, ...]) -> Floats | None:
    return dict(zip(optimizer.memory, memory, strict=True)).get("v")
