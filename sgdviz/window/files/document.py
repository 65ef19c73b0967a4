"""The open lesson, its file, and the scene that it is at."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.files.recovery import Recovery
from sgdviz.window.worker import Worker


class Document(QObject):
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

    def load(self, lesson: Lesson, path: Path | None) -> None:
        self.recovery.discard()
        self.lesson, self._saved, self.path = lesson, lesson, path
        self.select(0)

    def abandon(self) -> None:
        """The user has chosen not to keep the changes."""
        self.recovery.discard()
        self._saved = self.lesson

    def recover(self, copy: Path) -> None:
        self.lesson, self.path = self.recovery.adopt(copy)
        self._saved = None
        self.select(0)

    def save(self, path: Path) -> list[str]:
        notices = write_lesson(self.lesson, path)
        self.recovery.discard()
        self._saved, self.path = self.lesson, path
        self.changed.emit()
        return notices

    def insert(self, scene: Scene) -> None:
        scenes = list(self.lesson.scenes)
        scenes.insert(self.index + 1, scene)
        self._set_scenes(scenes, self.index + 1)

    def rewrite(self, scene: Scene) -> None:
        scenes = list(self.lesson.scenes)
        scenes[self.index] = scene
        self._set_scenes(scenes, self.index)

    def move(self, by: int) -> None:
        scenes = list(self.lesson.scenes)
        if 0 <= self.index + by < len(scenes):
            scenes.insert(self.index + by, scenes.pop(self.index))
            self._set_scenes(scenes, self.index + by)

    def delete(self) -> None:
        scenes = list(self.lesson.scenes)
        if len(scenes) > 1:
            del scenes[self.index]
            self._set_scenes(scenes, min(self.index, len(scenes) - 1))

    def _set_scenes(self, scenes: list[Scene], index: int) -> None:
        self.lesson = replace(self.lesson, scenes=tuple(scenes))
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
