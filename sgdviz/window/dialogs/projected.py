"""A dialog that the class may be looking at."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.text import font
from sgdviz.drawing.theme import TEXT
from sgdviz.window.presenting.clicker import BACK_KEYS, FORWARD_KEYS
from sgdviz.window.presenting.full_screen import FullScreen
from sgdviz.window.workspace import Workspace

_DISMISSING = ("PgDown", "PgUp", "?")


class ProjectedDialog(QDialog):
    """Its text is as large as the stage's, and a clicker can dismiss it."""

    def __init__(self, title: str, workspace: Workspace, presenting: FullScreen, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._presenting = presenting
        self.setWindowTitle(title)
        shortcuts = [QShortcut(QKeySequence(key), self) for key in (*_DISMISSING, *FORWARD_KEYS, *BACK_KEYS)]
        for shortcut in shortcuts:
            shortcut.activated.connect(self.reject)
        for shortcut in shortcuts[len(_DISMISSING) :]:
            shortcut.setEnabled(presenting.active)
            presenting.toggled.connect(shortcut.setEnabled)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._presenting.clicker_first)
        self.setFont(font(max(self._workspace.look.pixels(TEXT), 11)))
        self.take_size(self._workspace.size())
        self.move(self._workspace.mapToGlobal(self._workspace.rect().center()) - self.rect().center())

    def take_size(self, room: QSize) -> None:
        self.adjustSize()
