"""The latest update of a paused run that has a velocity."""

from dataclasses import dataclass

from sgdviz.core.batches import BatchReplay
from sgdviz.core.optimizers import velocity
from sgdviz.race.moment import Moment
from sgdviz.race.plan import RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.race import Track
from sgdviz.views.fit.figures.arithmetic import Update, update_of


@dataclass(frozen=True)
class MomentumUpdate:
    problem: Problem
    run: RunPlan
    track: Track
    number: int

    @classmethod
    def at(cls, moment: Moment) -> "MomentumUpdate | None":
        """The selected run if it has a velocity, and otherwise the first that has.

        None at the end of the race, where an arrow would read as the rest of the path.
        """
        plan = moment.plan
        ended = moment.position >= plan.clock.length
        paused = moment.drawn if moment.still and not (moment.asking or ended) else []
        for index in sorted(paused, key=lambda index: index != plan.selected):
            run, number = plan.runs[index], moment.standings[index].update
            if number and velocity(run.method, (0, 0), (0, 0)) is not None:
                return cls(plan.problem, run, moment.race.tracks[index], number)
        return None

    def update(self) -> Update:
        """May take a pass over the data."""
        batch = BatchReplay(self.problem.n, self.run.method).batch(
            self.track.chunk_of(self.number), self.number
        )
        return update_of(self.problem, self.run, self.track, self.number, batch)
