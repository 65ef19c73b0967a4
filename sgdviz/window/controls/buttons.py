"""Buttons that take no focus from a click, so that the keyboard goes on running the lesson."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.window.style import icon

W = TypeVar("W", bound=QWidget)


def named(name: str, widget: W) -> W:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def claims(event: QEvent, *keys: Qt.Key) -> bool:
    """Keep these keys for the focused control, though the window has shortcuts for them."""
    asked = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
    if asked and event.key() in keys and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:  # type: ignore[attr-defined]
        event.accept()
        return True
    return False


class Button(QPushButton):
    def __init__(
        self, name: str, act: Callable[[], object] | None, parent: QWidget, role: str = "", glyph: str = ""
    ) -> None:
        """With a glyph, the name is only spoken and shown as a tip."""
        super().__init__("" if glyph else name, parent)
        self._glyph = glyph
        self._look: Look | None = None
        self.setObjectName(role or ("icon" if glyph else ""))
        self.setAccessibleName(name)
        self.setToolTip(name if glyph else "")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if act is not None:
            self.clicked.connect(lambda: act())

    def set_look(self, look: Look) -> None:
        self._look = look
        if self._glyph:
            self.setIcon(
                icon(self._glyph, look.theme.card if self.objectName() == "primary" else look.theme.muted)
            )
            self.setIconSize(QSize(look.pixels(30), look.pixels(30)))

    def set_glyph(self, glyph: str) -> None:
        if glyph != self._glyph and self._look is not None:
            self._glyph = glyph
            self.set_look(self._look)

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)
