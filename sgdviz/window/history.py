"""Undo and redo."""

from collections import deque

from sgdviz.lessons.scene import Scene

_MOST_STEPS = 200

State = tuple[Scene, Scene]
"""The scene on screen, and the one that a reset returns to."""


class History:
    def __init__(self) -> None:
        self._earlier: deque[State] = deque(maxlen=_MOST_STEPS)
        self._later: list[State] = []

    def clear(self) -> None:
        self._earlier.clear()
        self._later.clear()

    def remember(self, state: State) -> None:
        self._earlier.append(state)
        self._later.clear()

    def retract(self, state: State) -> None:
        """The change away from this state was refused."""
        if self._earlier and self._earlier[-1] == state:
            self._earlier.pop()

    def step(self, now: State, back: bool) -> State | None:
        source, other = (self._earlier, self._later) if back else (self._later, self._earlier)
        if not source:
            return None
        other.append(now)
        return source.pop()
