"""The presses of the present scene. Choosing one puts it on the stage."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QListWidget, QSizePolicy, QVBoxLayout, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.lessons.presses import presses_of
from sgdviz.window.controls.buttons import Button, claims
from sgdviz.window.editor.text_fields import TextLine
from sgdviz.window.lesson_edits import LessonEdits
from sgdviz.window.parts import WindowParts

_DELETING = Qt.Key.Key_Delete, Qt.Key.Key_Backspace


class _Rows(QListWidget):
    def __init__(self, edits: LessonEdits, parent: QWidget) -> None:
        super().__init__(parent)
        self._edits = edits
        self.setAccessibleName("Presses")
        self.setObjectName("presses")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if event.key() in _DELETING:
            self._edits.remove_press()
        elif by and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._edits.move_press(by)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        return claims(event, *_DELETING, Qt.Key.Key_Home, Qt.Key.Key_End) or super().event(event)


class PressList(QWidget):
    def __init__(self, parts: WindowParts, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._player, self._edits = parts.document, parts.player, parts.edits
        self._own_row = 0
        """That of the press which stands for the scene itself."""
        self._following = False
        self._rows = _Rows(parts.edits, self)
        self._text = TextLine("Press text", "", self)
        add = Button("Add a press", self.add, self, glyph="add")
        self._of_one_press = [
            Button("Move the press up", partial(parts.edits.move_press, -1), self, glyph="up"),
            Button("Move the press down", partial(parts.edits.move_press, 1), self, glyph="down"),
            Button("Remove the press", parts.edits.remove_press, self, glyph="delete"),
        ]
        heading = QHBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(QLabel("Presses of the clicker", self), stretch=1)
        for button in (add, *self._of_one_press):
            heading.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(heading)
        column.addWidget(self._rows, stretch=1)
        column.addWidget(self._text)
        self._rows.currentRowChanged.connect(self._on_row_chosen)
        self._text.textEdited.connect(self._on_text_edited)

    def add(self) -> None:
        self._edits.add_press()
        if self._edits.entry is not None:
            self._text.setFocus()

    def show_presses(self) -> None:
        scene, rows, entry = self._document.scene, self._rows, self._edits.entry
        presses = presses_of(scene)
        self._own_row = next(
            (row for row, each in enumerate(presses) if each.is_race and each.entry is None), -1
        )
        texts = [
            f"{row + 1}. {press.description[0].upper()}{press.description[1:]}"
            + (f": {press.text}" if press.text and (not row or press.text != presses[row - 1].text) else "")
            for row, press in enumerate(presses)
        ]
        self._following = True
        rows.setCurrentRow(-1)
        while rows.count() > len(texts):
            rows.takeItem(rows.count() - 1)
        rows.addItems([""] * (len(texts) - rows.count()))
        for row, text in enumerate(texts):
            rows.item(row).setText(" ".join(text.split()))
        rows.setCurrentRow(self._own_row if self._player.previewed is None else self._player.previewed)
        self._following = False
        for widget in (self._text, *self._of_one_press):
            widget.setEnabled(entry is not None)
        self._text.setPlaceholderText(
            "Add a press, or choose a further one" if entry is None else "Its text, or none to keep the last"
        )
        self._text.show_text("" if entry is None else scene.press[entry].text or "")

    @Slot(int)
    def _on_row_chosen(self, row: int) -> None:
        if not self._following and row >= 0:
            self._edits.preview(None if row == self._own_row else row)

    @Slot(str)
    def _on_text_edited(self, text: str) -> None:
        self._edits.set_press("text", text or None)
