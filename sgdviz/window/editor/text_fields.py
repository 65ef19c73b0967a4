"""Fields for the lesson's texts. They keep every typed key, and leave undo to the window."""

from PySide6.QtCore import QEvent, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sgdviz.window.controls.buttons import claims


def _is_for_the_window(event: QEvent) -> bool:
    """Undo, redo and Export, which a text field would take for itself."""
    if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
        return False
    undoes = any(map(event.matches, (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)))
    return undoes or QKeySequence(event.keyCombination()).toString() in ("Ctrl+Shift+Z", "Ctrl+E")


def _left_by_escape(field: QWidget, event: QEvent) -> bool:
    if isinstance(event, QKeyEvent) and (event.type(), event.key()) == (
        QEvent.Type.KeyPress,
        Qt.Key.Key_Escape,
    ):
        field.clearFocus()
        return True
    return claims(event, Qt.Key.Key_Escape)


class TextLine(QLineEdit):
    """Return goes on to the next field, and Escape gives the keys back to the window."""

    def __init__(self, name: str, hint: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setMaxLength(1_000_000)
        self.returnPressed.connect(self.focusNextChild)

    def show_text(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            if not self.hasFocus():
                self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        return not _is_for_the_window(event) and (_left_by_escape(self, event) or super().event(event))


class TextBox(QPlainTextEdit):
    """For several lines."""

    edited = Signal(str)

    def __init__(self, name: str, hint: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setPlaceholderText(hint)
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self._text = ""
        self._showing = False
        self.textChanged.connect(self._on_changed)

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text, self._showing = text, True
            self.setPlainText(text)
            self._showing = False
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)

    @Slot()
    def _on_changed(self) -> None:
        if not self._showing:
            self._text = self.toPlainText()
            self.edited.emit(self._text)

    def event(self, event: QEvent) -> bool:
        return not _is_for_the_window(event) and (_left_by_escape(self, event) or super().event(event))
