"""What every side view is."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.panel import Panel
from sgdviz.drawing.text import CENTRE, wrapped, write
from sgdviz.drawing.theme import LARGE_TEXT, Look
from sgdviz.race.jobs import Jobs
from sgdviz.race.moment import Moment


class SideView(Panel):
    edited = Signal(object)
    """A click asks for this Scene in place of the one shown."""
    overlay_changed = Signal()
    """`overlay` has something new to say, though the moment is the same."""

    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(look, parent)
        self.jobs = jobs
        self.path_opacity = 1.0
        """Less than 1 where the paths would hide the overlay."""

    def display(self, moment: Moment) -> None:
        """Called for every frame while this view is the open one, and when more of the race is computed."""
        raise NotImplementedError

    def rest(self) -> None:
        """Another view has been opened: cancel all jobs, and let go of the race."""
        raise NotImplementedError

    def point_at(self, weights: tuple[float, ...] | None) -> None:
        """The pointer is over these weights on the landscape, or has left it."""

    def overlay(self, frame: Frame) -> list[Mark]:
        """What this view draws on the landscape or on its close-up, whichever has this frame."""
        return []

    def say(self, painter: QPainter, text: str) -> None:
        """In place of the picture: why there is none."""
        lines, middle = wrapped(text, min(self.area.width() - 60, 900), LARGE_TEXT), self.area.center()
        for row, line in enumerate(lines):
            y = middle.y() + 1.4 * LARGE_TEXT * (row - (len(lines) - 1) / 2)
            write(painter, line, middle.x(), y, self.theme.muted, CENTRE, LARGE_TEXT)
