"""The three clocks. They differ only in the price of an update."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from sgdviz.core.batches import records_after
from sgdviz.core.method import Method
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
        return cls(scene.clock, unit, getattr(scene, scene.clock), n, *prices)

    def stop_at(self, position: float | None) -> float:
        """The nearest place at or before this where the clock can stand. None means its end."""
        position = self.length if position is None else min(position, self.length)
        return position if self.name == "time" else math.floor(position)

    def position_after(self, method: Method, updates: Any) -> Any:
        """Where the clock stands once a run has made so many updates. Takes an int or an array of them."""
        return updates * self.price_of_update + records_after(self.n, method, updates) / self.records_per_unit

    def updates_by(self, method: Method, position: float) -> int:
        """How many whole updates of a run fit before this position."""
        if self.name == "steps":
            return int(position)
        batch = min(method.batch_size, self.n)
        # A last, smaller batch makes the average update cheaper than a full one, but by half at most.
        fewest = position / (self.price_of_update + batch / self.records_per_unit)
        candidates = range(int(min(2 * fewest, 1e18)) + 3)
        return (
            bisect_right(
                candidates, position * _ROUNDING, key=lambda count: self.position_after(method, count)
            )
            - 1
        )
