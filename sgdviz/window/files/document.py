"""The open lesson, its file, and the scene that it is at."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import belonging_to, write_lesson
from sgdviz.lessons.saved_tables import TableChoice
from sgdviz.lessons.scene import Scene
from sgdviz.window.files.recovery import Recovery
from sgdviz.window.worker import Worker

_COPY_MILLISECONDS = 400


class Document(QObject):
    """The lesson being edited. It knows of unsaved changes, and keeps a safety copy of them."""

    changed = Signal()
    replaced = Signal()
    """Another lesson has taken this one's place, or its changes have been given up."""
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
        self.unkept: Scene | None = None
        """What has been set up on the stage in the editor, and is not yet in the lesson."""
        self._copy_timer = QTimer(self, singleShot=True, interval=_COPY_MILLISECONDS)
        self._copy_timer.timeout.connect(self._write_copy)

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
        self.replaced.emit()
        self._take_saved(lesson, path, index)

    def abandon(self) -> None:
        """The user has chosen not to keep the changes."""
        self.replaced.emit()
        self.recovery.discard()
        self._saved = self.lesson

    def recover(self, copy: Path) -> None:
        self.replaced.emit()
        self.lesson, self.path = self.recovery.adopt(copy)
        self._saved = None
        self.select(0)

    def save(self, lesson: Lesson, path: Path, tables: TableChoice, overwrite: bool) -> list[str]:
        """Saves this version of the lesson and goes on with it. Returns notices for the user."""
        saved = write_lesson(lesson, path, tables, overwrite)
        self._take_saved(saved.lesson, path, self.index)
        return saved.notices

    def change(self, lesson: Lesson, index: int, typed: bool = False) -> None:
        """While typing goes on, the safety copy is written only now and then."""
        self.lesson, self.index = lesson, index
        self._keep_copy(at_once=not typed)
        self.changed.emit()

    def restore(self, lesson: Lesson, index: int) -> None:
        """An earlier version. It brings its own comments back, but the file is as it was last saved."""
        source = self.lesson.source
        self.change(belonging_to(lesson, source.path, source.checksum) if source else lesson, index)

    def set_unkept(self, scene: Scene | None) -> None:
        if scene != self.unkept:
            self.unkept = scene
            self._keep_copy(at_once=False)

    def _take_saved(self, lesson: Lesson, path: Path | None, index: int) -> None:
        self.recovery.discard()
        self.lesson, self._saved, self.path = lesson, lesson, path
        self.select(min(index, len(lesson.scenes) - 1))

    def _keep_copy(self, at_once: bool) -> None:
        lesson = self.lesson
        if self.unkept:
            lesson = lesson.with_new_scene(self.index + 1, self.unkept.changed(title="Not yet kept"))
        elif not self.modified:
            self.recovery.discard()
            return
        self.recovery.pending = lesson, self.path
        if at_once:
            self._write_copy()
        elif not self._copy_timer.isActive():
            self._copy_timer.start()

    @Slot()
    def _write_copy(self) -> None:
        self._worker.submit("recovery", _write_copy(self.recovery), lambda _: None, self._on_copy_refused)

    def _on_copy_refused(self, cause: str) -> None:
        self.noticed.emit(f"Save the lesson soon, since no safety copy could be kept. {cause}")


def _write_copy(recovery: Recovery) -> Iterator[None]:
    recovery.write()
    yield None
