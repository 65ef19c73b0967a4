"""A dialog that the class may be looking at."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.text import font
from sgdviz.drawing.theme import TEXT
from sgdviz.window.workspace import Workspace

_DISMISSING = (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_Question)


class ProjectedDialog(QDialog):
    """Its text is as large as the stage's, and a clicker can dismiss it."""

    def __init__(self, title: str, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.setWindowTitle(title)
        for key in _DISMISSING:
            QShortcut(QKeySequence(key), self).activated.connect(self.reject)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self.setFont(font(max(self._workspace.look.pixels(TEXT), 11)))
        self.take_size(self._workspace.size())
        self.move(self._workspace.mapToGlobal(self._workspace.rect().center()) - self.rect().center())

    def take_size(self, room: QSize) -> None:
        self.adjustSize()
