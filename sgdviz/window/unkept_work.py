"""Sees to it that what was set up on the stage in the editor is never lost unnoticed."""

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from sgdviz.window.files.document import Document
from sgdviz.window.history import History
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.workspace import Workspace

_COMPARE_MILLISECONDS = 100


class UnkeptWork(QObject):
    """In a lecture, a change on the stage is a trial. In the editor it is work, which must not be lost."""

    compared = Signal()

    def __init__(
        self,
        document: Document,
        session: Session,
        player: LessonPlayer,
        history: History,
        workspace: Workspace,
    ) -> None:
        super().__init__(workspace)
        self._document = document
        self._player = player
        self._history = history
        self._workspace = workspace
        self._difference = workspace.difference
        self._is_work = False
        self.held_notice = ""
        """About work that was left while presenting. It waits for the editor, out of the class's sight."""
        self._timer = QTimer(self, singleShot=True, interval=_COMPARE_MILLISECONDS)
        self._timer.timeout.connect(self.compare)
        for signal in (session.changing, workspace.stage.landscape.steered, history.stepped):
            signal.connect(self._on_touched)
        for signal in (session.planned, session.opened, document.changed):
            signal.connect(self._compare_soon)
        document.replaced.connect(self._on_replaced)
        player.leaving.connect(self.leave)

    @property
    def settled(self) -> bool:
        return not self._timer.isActive()

    def on_editor_shown(self) -> None:
        if self.held_notice:
            self._workspace.notice.say(self.held_notice)
        self.held_notice = ""
        self._is_work = bool(self._difference.changes())
        if not self._is_work:
            self._history.forget_trials()
        self.compare()

    def on_editor_hidden(self) -> None:
        """What is changed from now on is a trial, but what has been changed is still work."""
        self._is_work = bool(self._difference.changes())

    @Slot()
    def compare(self) -> None:
        self._timer.stop()
        self._document.set_unkept(
            self._difference.as_scene() if self._is_work and self._difference.changes() else None
        )
        self.compared.emit()

    @Slot()
    def let_go(self) -> None:
        """The difference needs no more care."""
        self._is_work = False
        self._document.set_unkept(None)

    @Slot()
    def leave(self) -> None:
        """The stage is about to show something else."""
        if self._is_work and self._difference.changes():
            self._history.remember_for_good(self._difference.shown)
            number = self._document.index + 1
            notice = f"The changes on the stage were not kept in scene {number}. Undo brings them back."
            if self._player.presenting:
                self.held_notice = notice
            else:
                self._workspace.notice.say(notice)
        else:
            self._history.forget_trials()
        self.let_go()

    @Slot()
    def _on_replaced(self) -> None:
        self.held_notice = ""
        self.let_go()

    @Slot()
    def _on_touched(self) -> None:
        self._is_work |= self._player.editing
        self._compare_soon()

    @Slot()
    def _compare_soon(self) -> None:
        if (self._player.editing or self._is_work) and not self._timer.isActive():
            self._timer.start()
