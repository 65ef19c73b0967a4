"""How much training the window, `table` and the exports each take on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sgdviz.core.segments import Segments
from sgdviz.core.training import estimate_seconds
from sgdviz.lessons.scene import MAX_STREAMED_STEPS
from sgdviz.race.numbers import rough_duration
from sgdviz.race.problem import Problem

_ALWAYS_BEGUN = 1_000_000


@dataclass(frozen=True)
class WorkLimit:
    updates: int
    """Of any one run."""
    seconds: float = math.inf
    """For all runs together, as estimated."""

    def allows(self, problem: Problem, runs: Sequence[Segments]) -> bool:
        return not self.refusal(problem, runs)

    def refusal(self, problem: Problem, runs: Sequence[Segments]) -> str:
        """The end of a sentence that begins with the clock's setting; empty if the race may run."""
        if max(run.updates for run in runs) > self.updates:
            return f"asks for more than {self.updates:,} updates of a run"
        # The first seconds of such a race are worth watching, even if its end is hours away.
        if problem.two_weights and max(run.updates for run in runs) <= _ALWAYS_BEGUN:
            return ""
        seconds = sum(estimate_seconds(problem.objective, run) for run in runs)
        return f"would take {rough_duration(seconds)}" if seconds > self.seconds else ""


IN_WINDOW = WorkLimit(MAX_STREAMED_STEPS, 600)
IN_TABLE = WorkLimit(MAX_STREAMED_STEPS)
IN_CSV = WorkLimit(1_000_000)
