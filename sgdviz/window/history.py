"""Undo and redo."""

from collections import deque

from sgdviz.lessons.scene import Scene

_MOST_STEPS = 200

UndoStep = tuple[Scene, Scene]
"""The scene on screen, and the one that a reset returns to."""


class History:
    """The undo and redo steps within one scene."""

    def __init__(self) -> None:
        self._earlier: deque[UndoStep] = deque(maxlen=_MOST_STEPS)
        self._later: list[UndoStep] = []

    def clear(self) -> None:
        self._earlier.clear()
        self._later.clear()

    def remember(self, state: UndoStep) -> None:
        self._earlier.append(state)
        self._later.clear()

    def retract(self, state: UndoStep) -> None:
        """The change away from this state was refused."""
        if self._earlier and self._earlier[-1] == state:
            self._earlier.pop()

    def step(self, now: UndoStep, back: bool) -> UndoStep | None:
        source, other = (self._earlier, self._later) if back else (self._later, self._earlier)
        if not source:
            return None
        other.append(now)
        return source.pop()
