"""The header's corner: which scene this is, and the way to the others."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.window.controls.buttons import Button
from sgdviz.window.files.document import Document
from sgdviz.window.presenting.lesson_player import LessonPlayer


class Navigation(QWidget):
    def __init__(self, document: Document, player: LessonPlayer, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self._previous = Button("Previous scene", partial(player.shift_scene, -1), self, glyph="previous")
        self._next = Button("Next scene", partial(player.shift_scene, 1), self, glyph="next")
        self._place = QLabel(self)
        self._place.setAccessibleName("Scene number")
        row = QHBoxLayout(self)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addStretch()
        for widget in (self._previous, self._place, self._next):
            row.addWidget(widget)
        document.changed.connect(self._on_document_changed)
        self._on_document_changed()

    def set_look(self, look: Look) -> None:
        self._previous.set_look(look)
        self._next.set_look(look)

    @Slot()
    def _on_document_changed(self) -> None:
        number, count = self._document.index + 1, len(self._document.lesson.scenes)
        self._place.setText(f"{number} / {count}")
        self._previous.setEnabled(number > 1)
        self._next.setEnabled(number < count)
        for widget in (self._previous, self._place, self._next):
            widget.setVisible(count > 1)
