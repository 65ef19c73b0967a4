"""The three clocks. They differ only in the price of an update."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sgdviz.core.method import Method
from sgdviz.core.segments import Change, Segment, Segments
from sgdviz.lessons.scene import Scene

# Prices such as 1.02 are not exact in binary, and an update that just fits must not be lost to that.
_ROUNDING = 1 + 4e-16


@dataclass(frozen=True)
class Clock:
    name: str
    """The scene's setting that holds its length: steps, budget or time."""
    unit: str
    length: float
    n: int
    price_of_update: float
    records_per_unit: float

    @classmethod
    def of(cls, scene: Scene, n: int) -> "Clock":
        unit, *prices = {
            "steps": ("updates", 1.0, math.inf),
            "budget": ("records read", 0.0, 1.0),
            "time": ("modelled time", scene.overhead, scene.parallel),
        }[scene.clock]
        length = getattr(scene, scene.clock) if scene.epochs is None else max(round(scene.epochs * n), 1)
        return cls(scene.clock, unit, length, n, *prices)

    @classmethod
    def of_updates(cls, updates: int, n: int) -> "Clock":
        return cls.of(Scene(steps=updates), n)

    def stop_at(self, position: float | None) -> float:
        """The nearest place at or before this where the clock can stand. None means its end."""
        position = self.length if position is None else min(position, self.length)
        return position if self.name == "time" else math.floor(position)

    def lay_out(self, method: Method, changes: Iterable[Change] = ()) -> Segments:
        """A run with as many updates as fit."""
        return Segments.of(self.n, method, lambda segment: self._updates_in(segment, self.length), changes)

    def position_after(self, run: Segments | Segment, updates: Any) -> Any:
        """Where the clock stands once a run has made so many updates. Takes an int or an array of them."""
        return updates * self.price_of_update + run.records_after(updates) / self.records_per_unit

    def updates_by(self, run: Segments, position: float) -> int:
        """How many whole updates of a run fit before this position."""
        begun = (
            each for each in run.parts[1:] if self.position_after(each, each.after) <= position * _ROUNDING
        )
        *_, segment = run.parts[0], *begun
        return self._updates_in(segment, position)

    def _updates_in(self, segment: Segment, position: float) -> int:
        if self.name == "steps":
            return int(position)
        # A last, smaller batch makes the average update cheaper than a full one, but by half at most.
        fewest = position / (self.price_of_update + segment.method.batch_size / self.records_per_unit)
        candidates = range(segment.after, segment.after + int(min(2 * fewest, 1e18)) + 4)
        fitting = bisect_right(candidates, position * _ROUNDING, key=partial(self.position_after, segment))
        return segment.after + fitting - 1
