"""Undo and redo. Changes to the stage and to the lesson share one list."""

from collections import deque
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal, Slot

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.files.document import Document
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session

_MOST_STEPS = 200


@dataclass(frozen=True)
class UndoStep:
    lesson: Lesson
    index: int
    shown: Scene
    original: Scene
    """The scene that a reset returns to."""
    previewed: int | None
    lasting: bool = False
    """It outlasts a visit to another scene, even if only the stage changed after it."""


class History(QObject):
    """The steps to undo and redo. Those that only tried something on the stage end with their scene."""

    stepped = Signal(bool)
    """True if the lesson, or the scene that it is at, is different now."""

    def __init__(self, document: Document, session: Session, player: LessonPlayer, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._session = session
        self._player = player
        self._earlier: deque[UndoStep] = deque(maxlen=_MOST_STEPS)
        self._later: deque[UndoStep] = deque()
        self._typing: object = None
        session.changing.connect(self.remember)
        session.change_refused.connect(self._retract)
        document.replaced.connect(self._clear)

    def remember(self, typing: object = None) -> None:
        """Call it before a change. Changes in a row with the same `typing`, such as a field, are one step."""
        if typing is None or typing != self._typing:
            self._earlier.append(self._now())
        self._typing = typing
        self._later.clear()

    def remember_for_good(self, shown: Scene) -> None:
        """Before leaving a stage whose changes the user may yet want. What can be redone still can."""
        self._typing = None
        self._earlier.append(replace(self._now(), shown=shown, lasting=True))

    def forget_trials(self) -> None:
        """Drops the latest steps that changed only the stage of the present scene."""
        self._typing = None
        for steps in (self._earlier, self._later):
            while steps and not steps[-1].lasting and self._is_here(steps[-1]):
                steps.pop()

    def step(self, back: bool) -> None:
        source, other = (self._earlier, self._later) if back else (self._later, self._earlier)
        if not source:
            return
        elsewhere = not self._is_here(source[-1])
        if elsewhere and self._player.presenting:
            # A slip in front of the class must not rewrite the lesson.
            return
        step, self._typing = source.pop(), None
        other.append(self._now())
        if elsewhere:
            self._document.restore(step.lesson, step.index)
        self._player.restore(step.shown, step.original, step.previewed)
        self.stepped.emit(elsewhere)

    def _now(self) -> UndoStep:
        document, session = self._document, self._session
        return UndoStep(
            document.lesson, document.index, session.wanted, session.wanted_original, self._player.previewed
        )

    def _is_here(self, step: UndoStep) -> bool:
        return (step.index, step.lesson) == (self._document.index, self._document.lesson)

    @Slot()
    def _retract(self) -> None:
        if self._earlier and self._earlier[-1] == self._now():
            self._earlier.pop()

    @Slot()
    def _clear(self) -> None:
        self._earlier.clear()
        self._later.clear()
        self._typing = None
