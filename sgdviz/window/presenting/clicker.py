"""The keys that clickers send. While presenting they run the lesson, whichever control has the focus."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

FORWARD_KEYS = ("Right", "Down", "Return", "Enter")
BACK_KEYS = ("Left", "Up")
"""Besides Page Down and Page Up, which mean nothing else and so work at all times."""

_KEYS = {Qt.Key[f"Key_{key}"] for key in FORWARD_KEYS + BACK_KEYS}


class ClickerFirst(QObject):
    """An event filter for a QWindow. It gives a clicker's keys to the shortcuts, not the focused control."""

    def __init__(self, presenting: Callable[[], bool], blank: QWidget, parent: QObject) -> None:
        super().__init__(parent)
        self._presenting = presenting
        self._blank = blank

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.key() not in _KEYS or modifiers or not self._presenting():
            return False
        field = QApplication.focusWidget()
        # Accepting this event keeps the key for the control.
        event.setAccepted(isinstance(field, QLineEdit) and field.isModified() and self._blank.isHidden())
        return True
