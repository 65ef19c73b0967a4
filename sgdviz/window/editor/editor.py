"""Puts the editor's two sides around the stage, and keeps them up to date."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Slot
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.theme import Look
from sgdviz.window.controls.buttons import Button
from sgdviz.window.dialogs import Dialogs
from sgdviz.window.editor.scene_pane import ScenePane
from sgdviz.window.editor.strip import Strip
from sgdviz.window.editor.style import editor_sheet, text_size
from sgdviz.window.parts import WindowParts

# In sizes of the editor's text.
_STRIP_WIDTH = 14.5
_PANE_HEIGHT = 17.2
_ICON = 1.25


class LessonEditor(QObject):
    def __init__(
        self, parts: WindowParts, dialogs: Dialogs, close: Callable[[], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._parts = parts
        self.shown = False
        self._styled: object = None
        self._strip = Strip(parts, dialogs.hand_out, parent)
        self._pane = ScenePane(parts, close, parent)
        for side in (self._strip, self._pane):
            side.hide()
            # A text field would take a dropped file as a move, after which a file manager deletes it.
            for child in side.findChildren(QWidget):
                child.setAcceptDrops(False)
        parts.document.changed.connect(self._on_changed)
        parts.session.planned.connect(self._on_changed)
        parts.unkept.compared.connect(self._on_compared)
        parts.edits.scene_added.connect(self._go_to_question)
        self._strip.title.returnPressed.connect(self._go_to_question)

    @property
    def settled(self) -> bool:
        return self._strip.scenes.thumbnails.settled and self._parts.unkept.settled

    def set_shown(self, shown: bool) -> None:
        if shown == self.shown:
            return
        self.shown = shown
        if not shown:
            self._parts.unkept.on_editor_hidden()
            if self._parts.presenting.active:
                self._parts.workspace.notice.clear()
            self._parts.workspace.setFocus()
            self._strip.scenes.thumbnails.stop()
        self._parts.player.set_editing(shown)
        self._strip.setVisible(shown)
        self._pane.setVisible(shown)
        if shown:
            self._parts.unkept.on_editor_shown()
            self._strip.scenes.setFocus()

    def begin_with_title(self) -> None:
        if self.shown:
            self._strip.title.setFocus()
            self._strip.title.selectAll()

    def fit(self, room: QSize, look: Look) -> tuple[int, int]:
        """Returns how much it takes of the room: at the left, and below."""
        size = text_size(look)
        left, below = round(_STRIP_WIDTH * size), min(round(_PANE_HEIGHT * size), room.height() // 2)
        if self._styled != (look.theme, size):
            self._styled = look.theme, size
            for side in (self._strip, self._pane):
                side.setStyleSheet(editor_sheet(look.theme, size))
                side.set_spacing(round(size / 2))
                for button in side.findChildren(Button):
                    button.set_look(look)
                    button.setIconSize(QSize(size, size) * _ICON)
            self._strip.scenes.set_look(look.theme, size, left)
        self._strip.setGeometry(0, 0, left, room.height())
        self._pane.setGeometry(left, room.height() - below, room.width() - left, below)
        return left, below

    def shut_down(self) -> None:
        self._strip.scenes.thumbnails.stop()

    @Slot()
    def _on_changed(self) -> None:
        if self.shown:
            self._strip.show_lesson()
            self._pane.show_scene()

    @Slot()
    def _on_compared(self) -> None:
        if self.shown:
            self._on_changed()
            self._pane.difference.show_difference()

    @Slot()
    def _go_to_question(self) -> None:
        if self.shown:
            self._pane.lines["question"].setFocus()
