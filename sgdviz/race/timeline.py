"""How the timeline, from 0 to 1, maps onto the clock."""

import math
from dataclasses import dataclass

RACE_SECONDS = 10.0
_MOST_LINEAR_UPDATES = 600
_EVEN_UPDATES = 10


@dataclass(frozen=True)
class Timeline:
    """Even for a short race. A long one starts evenly and then speeds up, so its descent can be watched."""

    length: float
    updates: int
    """Of the run that makes the most."""

    @property
    def logarithmic(self) -> bool:
        return self.updates > _MOST_LINEAR_UPDATES

    def position(self, share: float) -> float:
        if share >= 1:
            return self.length
        if self.logarithmic:
            share = math.expm1(share * math.log1p(self._growth)) / self._growth
        return max(share, 0) * self.length

    def share(self, position: float) -> float:
        share = min(position / self.length, 1)
        return math.log1p(share * self._growth) / math.log1p(self._growth) if self.logarithmic else share

    @property
    def _growth(self) -> float:
        return self.updates / _EVEN_UPDATES
