"""A copy of a lesson's unsaved changes, which outlives a crash."""

import os
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import belonging_to, read_lesson, write_lesson
from sgdviz.window.preferences import data_folder


class Recovery:
    """Each window locks its own copy, so a copy that can be locked was left by one that died."""

    def __init__(self) -> None:
        self._copy = data_folder() / "unsaved" / f"{uuid.uuid4().hex}.toml"
        self._lock = _lock_of(self._copy)
        self._turn = threading.Lock()
        self.pending: tuple[Lesson, Path | None] | None = None
        """The lesson that `write` is to keep, and the file that it came from."""

    def write(self) -> None:
        """Safe on any thread. Raises ValueError if the copy cannot be made."""
        with self._turn:
            pending, self.pending = self.pending, None
            if pending is None:
                return
            lesson, path = pending
            try:
                self._copy.parent.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
                # Not `resolve`, which on Windows opens the file, perhaps just as it is being saved.
                self._copy.with_suffix(".origin").write_bytes(bytes(path.absolute()) if path else b"")
                self._copy.with_suffix(".checksum").write_text(
                    lesson.source.checksum if lesson.source else ""
                )
            except OSError as error:
                raise ValueError(f"{self._copy.parent}: {error.strerror}") from error
            write_lesson(lesson, self._copy, overwrite=True)

    def discard(self) -> None:
        with self._turn:
            self.pending = None
            for suffix in (".toml", ".origin", ".checksum"):
                with suppress(OSError):
                    self._copy.with_suffix(suffix).unlink()
            self._lock.unlock()

    def release(self) -> None:
        """Leave the copy for the next start."""
        with suppress(ValueError):
            self.write()
        self._lock.unlock()

    def orphan(self) -> Path | None:
        """A copy left by a window that is no longer running, if there is one."""
        for copy in sorted(self._copy.parent.glob("*.toml")):
            lock = _lock_of(copy)
            if copy != self._copy and lock.tryLock(0):
                lock.unlock()
                return copy
        return None

    def adopt(self, copy: Path) -> tuple[Lesson, Path | None]:
        """Reads a copy that a dead window left, and makes it this window's own."""
        try:
            lesson = read_lesson(copy)
        except ValueError:
            # Kept for the user to mend, but not offered at every start.
            with suppress(OSError):
                copy.rename(copy.with_suffix(".damaged"))
            raise
        origin = checksum = ""
        with suppress(OSError):
            origin = os.fsdecode(copy.with_suffix(".origin").read_bytes())
            checksum = copy.with_suffix(".checksum").read_text(errors="replace")
        self.discard()
        self._copy, self._lock = copy, _lock_of(copy)
        self._lock.tryLock(0)
        path = Path(origin) if origin else None
        return belonging_to(lesson, path, checksum), path


def _lock_of(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # A lecture outlasts Qt's 30 seconds, so only the owner's death makes a lock stale.
    lock.setStaleLockTime(0)
    return lock
