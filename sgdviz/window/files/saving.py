"""Saving the lesson, with a question wherever something could otherwise be lost."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from sgdviz.lessons.lesson_file import changed_on_disk, is_own_file, read_lesson
from sgdviz.lessons.saved_tables import TableChoice, new_table_files
from sgdviz.lessons.scene import Scene
from sgdviz.window.files.document import Document
from sgdviz.window.files.questions import Answers, ask, choose, choose_target, confirm
from sgdviz.window.lesson_edits import LessonEdits
from sgdviz.window.preferences import Preferences
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import reads_shown_table
from sgdviz.window.unkept_work import UnkeptWork
from sgdviz.window.workspace import Workspace

SAVE_AS_KEY = "Ctrl+Shift+S"


class Saver(QObject):
    """Each way to save returns whether the window is then free of unsaved changes."""

    def __init__(
        self,
        window: QWidget,
        document: Document,
        session: Session,
        player: LessonPlayer,
        workspace: Workspace,
        unkept: UnkeptWork,
        edits: LessonEdits,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._document = document
        self._session = session
        self._player = player
        self._workspace = workspace
        self._unkept = unkept
        self._difference = workspace.difference
        self._edits = edits
        self._preferences = preferences
        self._carries_all = False
        """Once asked for, this holds for later saves too, since an undo may bring references back."""
        document.replaced.connect(self._on_replaced)

    @property
    def window(self) -> QWidget:
        """The one with the controls, so that no question appears on a projector."""
        return self._workspace.bar.window()

    def save(self) -> bool:
        return self._settle_shown() and self._save_to(self._document.path)

    def save_as(self) -> bool:
        return self._settle_shown() and self._save_to(None)

    def save_with_tables(self) -> bool:
        return self._settle_shown() and self._save_to(self._document.path, carry_all=True)

    def may_drop_lesson(self) -> bool:
        """Asks first if it has unsaved changes."""
        self._unkept.compare()
        if (unseen := self._unkept.held_notice) and not confirm(self.window, f"{unseen} Give them up?"):
            return False
        if not (self._document.modified or self._document.unkept):
            return True
        question = f"Save the changes to {self._document.name}?"
        answer = ask(self.window, question, Answers.Save | Answers.Discard | Answers.Cancel, Answers.Save)
        return self.save() if answer == Answers.Save else answer == Answers.Discard

    def _settle_shown(self) -> bool:
        """Asks what is to become of settings that are on screen but not in the lesson. False for Cancel."""
        if isinstance(field := QApplication.focusWidget(), QLineEdit):
            field.editingFinished.emit()
        if not self._difference.changes():
            return True
        question = f"What is shown differs from scene {self._document.index + 1}. How should it be saved?"
        acts: dict[str, Callable[[], None]] = {
            "Add as a new scene": self._edits.add_scene,
            "Replace the scene" if self._edits.entry is None else "Replace the press": self._edits.keep,
            "Leave it out": self._unkept.let_go,
        }
        warning = self._workspace.takeaway_warning() if self._edits.entry is None else ""
        if (answer := choose(self.window, question + warning, *acts)) is None:
            return False
        acts[answer]()
        if self._document.unkept:
            # A change that a press cannot hold has been refused, and is still on the stage.
            self._workspace.notice.say(f"The lesson was not saved. {self._workspace.notice.text}")
        return not self._document.unkept

    def _save_to(self, path: Path | None, carry_all: bool = False) -> bool:
        """With no path, it asks for one."""
        document, overwrite = self._document, False
        if path is None:
            stem = "-".join(re.findall(r"\w+", document.lesson.title.lower()))[:60] or "lesson"
            suggestion = document.path or Path(self._preferences.folder, f"{stem}.toml")
            if (path := choose_target(self.window, "Save the lesson", suggestion, "Lesson")) is None:
                return False
            # The file dialog has asked about replacing another file.
            overwrite = not is_own_file(document.lesson, path)
        if not overwrite and changed_on_disk(document.lesson):
            if not document.modified and not carry_all:
                return self._reload(path)
            question = f"{path.name} has been changed elsewhere since this window read it."
            copy, mine, theirs = (
                "Save under another name…",
                "Overwrite the file",
                "Reload, and lose my changes",
            )
            answer = choose(self.window, question, copy, mine, theirs)
            if answer == copy:
                return self._save_to(None, carry_all)
            if answer != mine:
                return answer == theirs and self._reload(path)
            overwrite = True
        tables = "carry all" if carry_all or self._carries_all else self._table_choice()
        return tables is not None and self._write(path, tables, overwrite)

    def _table_choice(self) -> TableChoice | None:
        if not (files := new_table_files(self._document.lesson)):
            return "carry new"
        names = ", ".join(file.name for file in files)
        question = f"Should the lesson carry a copy of the data from {names}, or read the file each time?"
        choices: dict[str, TableChoice] = {"Carry a copy": "carry new", "Refer to the file": "refer to new"}
        return choices.get(choose(self.window, question, *choices) or "")

    def _write(self, path: Path, tables: TableChoice, overwrite: bool) -> bool:
        document, say = self._document, self._workspace.notice.say
        lesson, before = document.lesson, document.scene
        if tables == "carry all":
            lesson = replace(lesson, scenes=tuple(map(self._with_shown_data, lesson.scenes)))
        try:
            notices = document.save(lesson, path, tables, overwrite)
        except ValueError as error:
            say(f"The lesson was not saved. {error}")
            return False
        self._carries_all = tables == "carry all"
        if self._session.original == before:
            self._session.original = document.scene
        self._preferences.add_recent(path)
        say(" ".join([f"Saved {path.name}.", *notices]))
        return True

    def _with_shown_data(self, scene: Scene) -> Scene:
        """A table's file may have changed since it was read, and what is saved must be what is shown."""
        if scene.ghosts:
            scene = scene.changed(ghosts=self._with_shown_data(scene.ghosts))
        ghosts = self._workspace.ghosts.moment
        for plan in (self._session.plan, *([ghosts.plan] if ghosts else [])):
            if reads_shown_table(scene, plan.scene, plan.problem):
                return scene.changed(table=plan.problem.columns)
        return scene

    def _reload(self, path: Path) -> bool:
        document, say = self._document, self._workspace.notice.say
        before = document.scene
        try:
            document.load(read_lesson(path), path, document.index)
        except ValueError as error:
            say(f"The file has been changed elsewhere, and was left as it is. {error}")
            return False
        if document.scene != before:
            self._player.go_to(document.index)
        say(f"Reloaded {path.name}, which had been changed elsewhere.")
        return True

    @Slot()
    def _on_replaced(self) -> None:
        self._carries_all = False
