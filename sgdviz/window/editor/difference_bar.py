"""Says whether the stage differs from the lesson, and keeps or drops the difference in one click."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from sgdviz.window.controls.buttons import Button, named
from sgdviz.window.parts import WindowParts


class DifferenceBar(QWidget):
    def __init__(self, parts: WindowParts, add_press: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._parts = parts
        self.setObjectName("difference")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._words = named("Difference", QLabel(self, textFormat=Qt.TextFormat.PlainText))
        self._words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._buttons = [
            Button("Keep", parts.edits.keep, self, "main"),
            Button("Keep as a new scene", parts.edits.add_scene, self),
            Button("Keep as a new press", add_press, self),
            Button("Drop", parts.edits.drop, self),
        ]
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 3, 3, 3)
        row.addWidget(self._words, stretch=1)
        for button in self._buttons:
            policy = button.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            button.setSizePolicy(policy)
            row.addWidget(button)

    def show_difference(self) -> None:
        parts = self._parts
        place = f"scene {parts.document.index + 1}"
        if parts.edits.entry is not None:
            place = f"press {parts.player.index + 1} of {place}"
        words = parts.workspace.difference.in_words()
        self._words.setText(
            f"The stage differs from {place}: {words}" if words else f"The stage matches {place}."
        )
        if parts.workspace.difference.scene_failed:
            self._words.setText(f"{place.capitalize()} could not be opened, so the stage does not show it.")
        self._words.setToolTip(words)
        self._buttons[0].setToolTip(f"Keep the stage's settings in {place}")
        for button in self._buttons:
            button.setVisible(bool(words))
        for widget in (self, self._words):
            if widget.property("differs") != bool(words):
                widget.setProperty("differs", bool(words))
                widget.style().polish(widget)
                widget.update()
