"""This race at this playhead: all that a view is given."""

from dataclasses import dataclass
from functools import cached_property

from sgdviz.core.data import Point
from sgdviz.race.names import FULL_BATCH, SINGLE_RECORD
from sgdviz.race.plan import Plan
from sgdviz.race.race import Race
from sgdviz.race.standings import Standing, standings_at


@dataclass(frozen=True, eq=False)
class Moment:
    race: Race
    position: float
    """On the race's clock, and never past what is computed."""
    playing: bool = False
    dragging: bool = False
    """A slider or the start point is held, so more changes are about to come."""
    asking: bool = False
    """The class is being asked, so nothing may give the answer away."""

    @property
    def plan(self) -> Plan:
        return self.race.plan

    @property
    def still(self) -> bool:
        """Nothing is moving, so there is time to read."""
        return not (self.playing or self.dragging)

    @cached_property
    def standings(self) -> list[Standing]:
        return standings_at(self.race, self.position, exact=self.still)

    def point(self, run: int) -> Point:
        """Where a run is drawn."""
        return self.race.plane.point(self.standings[run].weights)

    @property
    def selected(self) -> Standing:
        return self.standings[self.plan.selected]

    @cached_property
    def drawn(self) -> list[int]:
        """The visible runs from the lowest layer up. Mini-batches go on top, where their wiggle shows."""
        runs = self.plan.runs
        shown = (index for index, run in enumerate(runs) if run.visible)
        return sorted(
            shown, key=lambda index: (runs[index].style != FULL_BATCH, runs[index].style != SINGLE_RECORD)
        )
