"""Edits the lesson: its scenes' order, their texts, and what each press of the clicker does."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QListWidget,
    QVBoxLayout,
    QWidget,
)

from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import SETTINGS
from sgdviz.window.controls.buttons import Button, named
from sgdviz.window.controls.editors import Editor
from sgdviz.window.files.document import Document
from sgdviz.window.files.questions import confirm
from sgdviz.window.files.saving import SAVE_AS_KEY, Saver
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import TEACHING
from sgdviz.window.workspace import Workspace


class LessonDialog(QDialog):
    def __init__(
        self,
        document: Document,
        player: LessonPlayer,
        session: Session,
        workspace: Workspace,
        saver: Saver,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._document = document
        self._player = player
        self._session = session
        self._workspace = workspace
        self.setWindowTitle("Edit lesson")
        self.resize(760, 720)
        self._scenes = named("Scenes", QListWidget(self))
        self._delete = Button("Delete", self._delete_scene, self)
        actions = QHBoxLayout()
        for button in (
            Button("Add what is shown", workspace.add_scene, self),
            Button("Keep the shown settings", self._keep_settings, self),
            Button("Move up", partial(document.move, -1), self),
            Button("Move down", partial(document.move, 1), self),
            self._delete,
        ):
            button.setAutoDefault(False)
            actions.addWidget(button)
        form = QFormLayout()
        self._editors = {name: Editor(SETTINGS[name], self) for name in TEACHING if name != "press"}
        for name, editor in self._editors.items():
            form.addRow(SETTINGS[name].label, editor)
            editor.edited.connect(self._on_edited)
        self._presses = named("Presses", QListWidget(self))
        self._presses.setToolTip("Further presses are written in the lesson's file, as [[scene.press]]")
        self._presses.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._presses.setMaximumHeight(6 * self.fontMetrics().height())
        form.addRow("Presses", self._presses)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, self)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self._scenes)
        column.addLayout(actions)
        column.addLayout(form)
        column.addWidget(buttons)
        QShortcut(QKeySequence.StandardKey.Save, self).activated.connect(saver.save)
        QShortcut(QKeySequence(SAVE_AS_KEY), self).activated.connect(saver.save_as)
        self._scenes.currentRowChanged.connect(self._on_row_chosen)
        document.changed.connect(self._on_document_changed)
        self._on_document_changed()

    def _keep_settings(self) -> None:
        question = f"Replace the settings of scene {self._document.index + 1} with those shown?"
        if confirm(self, question + self._workspace.takeaway_warning()):
            self._workspace.replace_scene()

    def _delete_scene(self) -> None:
        if confirm(self, f"Delete scene {self._document.index + 1}? {self._document.scene.title}"):
            self._document.delete()
            self._player.go_to(self._document.index)

    @Slot(int)
    def _on_row_chosen(self, row: int) -> None:
        self._player.go_to(row)

    @Slot(str, object)
    def _on_edited(self, name: str, value: object) -> None:
        # Another scene is on screen if this one could not be opened, or a table has been.
        shown = self._session.original == self._document.scene
        try:
            self._document.rewrite(self._document.scene.changed(**{name: value}))
        except ValueError as error:
            self._workspace.notice.say(str(error))
            return
        if shown:
            self._session.set_original(self._document.scene)

    @Slot()
    def _on_document_changed(self) -> None:
        document = self._document
        self._scenes.blockSignals(True)
        self._scenes.clear()
        self._scenes.addItems(
            [f"{number}. {scene.title}" for number, scene in enumerate(document.lesson.scenes, 1)]
        )
        self._scenes.setCurrentRow(document.index)
        self._scenes.blockSignals(False)
        self._presses.clear()
        self._presses.addItems(
            [
                f"{number}. {press.description}{press.text and ': '}{press.text}"
                for number, press in enumerate(presses_of(document.scene), 1)
            ]
        )
        self._delete.setEnabled(len(document.lesson.scenes) > 1)
        for name, editor in self._editors.items():
            editor.show_value(getattr(document.scene, name))
