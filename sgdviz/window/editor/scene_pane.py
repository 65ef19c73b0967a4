"""The editor's lower side: the present scene's texts, presses and choices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from sgdviz.lessons.scene import SETTINGS
from sgdviz.window.controls.buttons import Button
from sgdviz.window.editor.difference_bar import DifferenceBar
from sgdviz.window.editor.press_list import PressList
from sgdviz.window.editor.scene_choices import SceneChoices
from sgdviz.window.editor.text_fields import TextBox, TextLine
from sgdviz.window.parts import WindowParts

_LEAST_WIDTH_IN_GAPS = 100
_HINTS = {
    "title": "The scene's heading",
    "question": "What the class is asked before the race",
    "takeaway": "What the race shows",
}


class ScenePane(QScrollArea):
    def __init__(self, parts: WindowParts, close: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._parts = parts
        self.setObjectName("pane")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._body = body = QWidget(self)
        body.setObjectName("body")
        self.lines = {name: TextLine(SETTINGS[name].label, hint, body) for name, hint in _HINTS.items()}
        self._notes = TextBox("Notes", "For you alone, on a second screen", body)
        self._notes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._notes.edited.connect(partial(parts.edits.set_teaching, "notes"))
        for name, line in self.lines.items():
            line.textEdited.connect(partial(parts.edits.set_teaching, name))
            line.installEventFilter(self)
        self._presses = PressList(parts, body)
        self._choices = SceneChoices(parts, body)
        self.difference = DifferenceBar(parts, self._presses.add, body)

        texts = QGridLayout()
        texts.setVerticalSpacing(4)
        for row, field in enumerate((*self.lines.values(), self._notes)):
            texts.addWidget(label := QLabel(field.accessibleName(), body), row, 0)
            texts.addWidget(field, row, 1)
        label.setAlignment(Qt.AlignmentFlag.AlignTop)
        label.setContentsMargins(0, 5, 0, 0)
        texts.setRowStretch(len(self.lines), 1)
        top, self._columns = QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.difference, stretch=1)
        top.addWidget(Button("Close the editor", close, body, glyph="close"))
        self._columns.addLayout(texts, stretch=10)
        self._columns.addWidget(self._presses, stretch=7)
        self._columns.addWidget(self._choices, stretch=6)
        self._rows = QVBoxLayout(body)
        self._rows.addLayout(top)
        self._rows.addLayout(self._columns, stretch=1)
        self.setWidget(body)

    def set_spacing(self, gap: int) -> None:
        self._rows.setContentsMargins(gap, gap // 2, gap, gap)
        self._rows.setSpacing(gap // 2)
        # In a narrower window it scrolls, rather than squeeze the fields past use.
        self._body.setMinimumWidth(_LEAST_WIDTH_IN_GAPS * gap)
        self._columns.setContentsMargins(8, 0, 0, 0)
        self._columns.setSpacing(2 * gap)

    def show_scene(self) -> None:
        scene = self._parts.document.scene
        for name, line in self.lines.items():
            line.show_text(getattr(scene, name))
        self._notes.show_text(scene.notes)
        self._presses.show_presses()
        self._choices.show_choices()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The stage shows the text that is being written."""
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            for name in ("question", "takeaway"):
                if watched is self.lines[name]:
                    self._parts.player.quote(name if event.type() == QEvent.Type.FocusIn else "")
        return super().eventFilter(watched, event)
