"""The open lesson, its file, and the scene that it is at."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.saved_tables import TableChoice
from sgdviz.lessons.scene import Scene
from sgdviz.window.files.recovery import Recovery
from sgdviz.window.worker import Worker


class Document(QObject):
    """The lesson being edited. It knows of unsaved changes, and keeps a safety copy of them."""

    changed = Signal()
    noticed = Signal(str)

    def __init__(
        self, worker: Worker, lesson: Lesson, path: Path | None, index: int, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._worker = worker
        self.recovery = Recovery()
        self.lesson = lesson
        self.path = path
        self.index = index
        self._saved: Lesson | None = lesson

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.index]

    @property
    def modified(self) -> bool:
        return self.lesson != self._saved

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.lesson.title or "Untitled lesson"

    def select(self, index: int) -> None:
        self.index = index
        self.changed.emit()

    def load(self, lesson: Lesson, path: Path | None, index: int = 0) -> None:
        self.recovery.discard()
        self.lesson, self._saved, self.path = lesson, lesson, path
        self.select(min(index, len(lesson.scenes) - 1))

    def abandon(self) -> None:
        """The user has chosen not to keep the changes."""
        self.recovery.discard()
        self._saved = self.lesson

    def recover(self, copy: Path) -> None:
        self.lesson, self.path = self.recovery.adopt(copy)
        self._saved = None
        self.select(0)

    def save(self, lesson: Lesson, path: Path, tables: TableChoice, overwrite: bool) -> list[str]:
        """Saves this version of the lesson and goes on with it. Returns notices for the user."""
        saved = write_lesson(lesson, path, tables, overwrite)
        self.load(saved.lesson, path, self.index)
        return saved.notices

    def insert(self, scene: Scene) -> None:
        self._change(self.lesson.with_new_scene(self.index + 1, scene), self.index + 1)

    def rewrite(self, scene: Scene) -> None:
        self._change(self.lesson.with_scene(self.index, scene), self.index)

    def move(self, by: int) -> None:
        if 0 <= (to := self.index + by) < len(self.lesson.scenes):
            self._change(self.lesson.with_scene_moved(self.index, to), to)

    def delete(self) -> None:
        if (count := len(self.lesson.scenes)) > 1:
            self._change(self.lesson.without_scene(self.index), min(self.index, count - 2))

    def _change(self, lesson: Lesson, index: int) -> None:
        self.lesson = lesson
        if self.modified:
            self.recovery.pending = self.lesson, self.path
            self._worker.submit("recovery", _write_copy(self.recovery), lambda _: None, self._on_copy_refused)
        else:
            self.recovery.discard()
        self.select(index)

    def _on_copy_refused(self, cause: str) -> None:
        self.noticed.emit(f"Save the lesson soon, since no safety copy could be kept. {cause}")


def _write_copy(recovery: Recovery) -> Iterator[None]:
    recovery.write()
    yield None
