"""A field to type a number into."""

from PySide6.QtCore import QEvent, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.lessons.setting_types import number_or_word
from sgdviz.race.numbers import short


class NumberField(QLineEdit):
    typed = Signal(object)
    """A number, or else the text, for the setting to judge."""

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self._shown = ""
        self.editingFinished.connect(self._on_finished)

    def show_value(self, value: float | str | None) -> None:
        self._shown = value if isinstance(value, str) else "" if value is None else short(value, 10)
        if not self.isModified() and self.text() != self._shown:
            self.setText(self._shown)

    def revert(self) -> None:
        """Drop what has been typed."""
        self.setText(self._shown)

    @Slot()
    def _on_finished(self) -> None:
        if self.isModified():
            text = self.text()
            self.revert()
            self.typed.emit(number_or_word(text))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.revert()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.clearFocus()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # A clicker's keys go to the window. Its full stop is typed only once typing has begun.
            clicker = (
                event.key() == Qt.Key.Key_Period and self.window().isFullScreen() and not self.isModified()
            )
            if clicker or event.key() in (Qt.Key.Key_B, Qt.Key.Key_Space):
                event.ignore()
                return False
            if event.key() == Qt.Key.Key_Escape and self.isModified():
                event.accept()
                return True
        return super().event(event)
