"""Lays the workspace out beside the settings panel, at a scale that suits the window."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import Look
from sgdviz.window.controls.settings import SettingsPanel
from sgdviz.window.workspace import Workspace

_SETTLE_MILLISECONDS = 80
_LEAST_SCALE_BESIDE_SETTINGS = 0.58


class _Stretched(QWidget):
    """A picture of the window, which stands in for it during a resize."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.picture = QPixmap()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self.picture)


class WindowLayout(QWidget):
    def __init__(self, workspace: Workspace, look_for: Callable[[int], Look], parent: QWidget) -> None:
        """`look_for` gives the look for a workspace of some width."""
        super().__init__(parent)
        self._workspace = workspace
        self._look_for = look_for
        self.settings: SettingsPanel | None = None
        workspace.setParent(self)
        self._stretched = _Stretched(self)
        self._settle = QTimer(self, singleShot=True)
        self._settle.timeout.connect(self.arrange)

    @property
    def settled(self) -> bool:
        return not self._settle.isActive()

    @Slot()
    def arrange(self) -> None:
        self._settle.stop()
        settings = self.settings if self.settings and not self.settings.isHidden() else None
        width = self.width()
        if settings:
            settings.set_look(self._look_for(width))
            # On a small screen it lies over the side view, rather than shrink the stage past reading.
            if self._look_for(width - settings.width()).scale >= _LEAST_SCALE_BESIDE_SETTINGS:
                width -= settings.width()
        self._workspace.fit(width, self.height(), self._look_for(width))
        if settings:
            height = self.height() if width < self.width() else self._workspace.bar.y()
            settings.setGeometry(self.width() - settings.width(), 0, settings.width(), height)
            settings.raise_()
        self._stretched.hide()
        self._stretched.picture = QPixmap()

    def stretch(self) -> None:
        """While an edge of the window is dragged, the old picture follows it. Laying out would lag."""
        if self._stretched.isHidden():
            self._stretched.picture = self.grab(self.childrenRect())
        self._stretched.setGeometry(self.rect())
        self._stretched.show()
        self._stretched.raise_()
        self._settle.start(_SETTLE_MILLISECONDS)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._settle.start(0)
