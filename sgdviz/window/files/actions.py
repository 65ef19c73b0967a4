"""Opening lessons and tables: from a dialog, a drop, the clipboard or a safety copy."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import built_in_lesson, built_in_names, read_lesson
from sgdviz.window.files.document import Document
from sgdviz.window.files.saving import Saver
from sgdviz.window.preferences import Preferences
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.worker import Worker

_OPENABLE = "Lessons and tables (*.toml *.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods);;All files (*)"


class FileActions(QObject):
    noticed = Signal(str)
    table_offered = Signal(object)
    """A Path, or pasted text."""

    def __init__(
        self,
        window: QWidget,
        worker: Worker,
        document: Document,
        player: LessonPlayer,
        saver: Saver,
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._worker = worker
        self._document = document
        self._player = player
        self._saver = saver
        self._preferences = preferences

    def choose_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(
            self._saver.window, "Open a lesson or a table", self._preferences.folder, _OPENABLE
        )
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".toml":
            self._worker.submit("lesson", _read(path), self._on_lesson_read, self.noticed.emit)
        else:
            self._preferences.add_recent(path)
            self.table_offered.emit(path)

    def begin_lesson(self, lesson: Lesson) -> bool:
        """False if the user would rather stay with the open one."""
        if may_begin := self._saver.may_drop_lesson():
            self._document.load(lesson, None)
            self._player.go_to(0)
        return may_begin

    def built_in(self) -> list[tuple[str, Callable[[], object]]]:
        lessons = {name: built_in_lesson(name) for name in built_in_names()}
        return [
            (lesson.title or name, partial(self.begin_lesson, lesson)) for name, lesson in lessons.items()
        ]

    def take(self, offer: QMimeData) -> None:
        """A dropped or pasted file, or text."""
        if files := [url.toLocalFile() for url in offer.urls() if url.isLocalFile()]:
            self.open(Path(files[0]))
        elif offer.text().strip():
            self.table_offered.emit(offer.text())
        else:
            self.noticed.emit("There is no table to paste. Copy some cells or a file first.")

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData() or QMimeData())

    def recent(self) -> list[tuple[str, Callable[[], object]]]:
        return [(str(path), partial(self.open, path)) for path in self._preferences.recent]

    def recoverable(self) -> list[tuple[str, Callable[[], object]]]:
        copy = self._document.recovery.orphan()
        return [("The lesson that was being edited", partial(self.recover, copy))] if copy else []

    def recover(self, copy: Path) -> None:
        if not self._saver.may_drop_lesson():
            return
        try:
            self._document.recover(copy)
        except ValueError as error:
            self.noticed.emit(f"An unsaved lesson could not be recovered. {error}")
        else:
            self._player.go_to(0)
            self.noticed.emit("This lesson's unsaved changes were recovered. Save it to keep them.")

    def _on_lesson_read(self, opened: tuple[Lesson, Path]) -> None:
        lesson, path = opened
        before = self._document.lesson
        if not self._saver.may_drop_lesson():
            return
        if self._document.lesson is not before:
            # The save may have been to this very file.
            self.open(path)
            return
        self._document.load(lesson, path)
        self._player.go_to(0)
        self._preferences.add_recent(path)


def _read(path: Path) -> Iterator[tuple[Lesson, Path]]:
    yield read_lesson(path), path
