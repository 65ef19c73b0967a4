"""The editor's left side: the lesson's title, its scenes, and what to do with the whole lesson."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from sgdviz.window.controls.buttons import Button
from sgdviz.window.editor.scene_list import SceneList
from sgdviz.window.editor.text_fields import TextLine
from sgdviz.window.parts import WindowParts


class Strip(QWidget):
    def __init__(self, parts: WindowParts, hand_out: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._parts = parts
        self.setObjectName("strip")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.title = TextLine("Lesson title", "The lesson's title", self)
        self.title.setObjectName("title")
        self.title.textEdited.connect(parts.edits.set_title)
        self.scenes = SceneList(parts, self)
        add = Button("New scene", parts.edits.add_scene, self)
        add.setToolTip("Add what the stage shows as the next scene")
        duplicate = Button("Duplicate scenes", self.scenes.duplicate, self, glyph="duplicate")
        delete = Button("Delete scenes", self.scenes.delete, self, glyph="delete")
        save, hand = Button("Save", parts.saver.save, self), Button("Hand out…", hand_out, self)
        hand.setToolTip("The whole lesson as a web page. File > Export also makes PDF slides")
        present = Button("Present from the start", self._present, self, "main")
        self._rows = []
        column = QVBoxLayout(self)
        column.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        column.setContentsMargins(0, 0, 1, 0)
        column.setSpacing(0)
        for widgets in ([self.title], [self.scenes], [add, duplicate, delete], [save, hand], [present]):
            column.addLayout(row := QHBoxLayout())
            for widget in widgets:
                row.addWidget(widget, stretch=int(widget not in (duplicate, delete)))
            if self.scenes not in widgets:
                self._rows.append(row)

    def set_spacing(self, gap: int) -> None:
        for row in self._rows:
            row.setSpacing(gap)
            row.setContentsMargins(gap, gap, gap, gap if row in (self._rows[0], self._rows[-1]) else 0)

    def show_lesson(self) -> None:
        self.title.show_text(self._parts.document.lesson.title)
        self.scenes.show_lesson()

    def _present(self) -> None:
        self._parts.presenting.start()
        self._parts.player.go_to(0)
