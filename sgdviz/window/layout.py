"""Lays the workspace out beside the editor and the settings panel, at a scale that suits the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QTimer, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import Look
from sgdviz.window.controls.settings import SettingsPanel
from sgdviz.window.workspace import Workspace

if TYPE_CHECKING:
    from sgdviz.window.editor.editor import LessonEditor
    from sgdviz.window.presenting.presenter_view import PresenterView

_SETTLE_MILLISECONDS = 80
_LEAST_SCALE_BESIDE_SETTINGS = 0.58


class WindowLayout(QWidget):
    def __init__(self, workspace: Workspace, look_for: Callable[[int, int], Look], parent: QWidget) -> None:
        """`look_for` gives the look for a workspace of some width, less some of the window's height."""
        super().__init__(parent)
        self._workspace = workspace
        self._look_for = look_for
        self.settings: SettingsPanel | None = None
        self.editor: LessonEditor | None = None
        self.presenter: PresenterView | None = None
        workspace.setParent(self)
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self.arrange)

    @property
    def settled(self) -> bool:
        return not self._settle.isActive() and (self.editor is None or self.editor.settled)

    @Slot()
    def arrange(self) -> None:
        self._settle.stop()
        presenter = self.presenter if self._workspace.lent else None
        settings = self.settings if self.settings and not self.settings.isHidden() else None
        if self.settings and self.settings.parent() is not (presenter or self):
            self.settings.setParent(presenter or self)
            self.settings.setVisible(settings is not None)
        lent_settings, settings = (settings, None) if presenter else (None, settings)
        left, below = 0, 0
        if self.editor and self.editor.shown:
            left, below = self.editor.fit(self.size(), self._look_for(self.width(), 0))
        room = width = self.width() - left
        height = self.height() - below
        if settings:
            settings.set_look(self._look_for(width, below))
            # On a small screen it lies over the side view, rather than shrink the stage past reading.
            if self._look_for(width - settings.width(), below).scale >= _LEAST_SCALE_BESIDE_SETTINGS:
                width -= settings.width()
        self._workspace.fit(QRect(left, 0, width, height), self._look_for(width, below))
        if settings:
            height = height if width < room else self._workspace.bar.y()
            settings.setGeometry(self.width() - settings.width(), 0, settings.width(), height)
            settings.raise_()
        if presenter:
            presenter.arrange(lent_settings)

    def arrange_after_resize(self) -> None:
        """While an edge of the window is dragged, everything keeps its place. Laying out would lag."""
        self._settle.start(_SETTLE_MILLISECONDS)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settle.start(0)
