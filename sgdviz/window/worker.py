"""The one worker thread. It holds one job of each kind and advances them in turn."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, Slot

T = TypeVar("T")

_TURN_SECONDS = 0.005
_LONGEST_GIVING_WAY_SECONDS = 0.02


@dataclass(frozen=True)
class _Ended:
    """Sent after a job's last result, with the error that ended it, if any."""

    error: Exception | None = None


class _Thread(QThread):
    produced = Signal(object)
    """A job's kind and number, and what it yielded."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._jobs: dict[str, tuple[int, Iterator[Any]]] = {}
        self._stopping = False
        self.may_work = threading.Event()
        self.may_work.set()

    def replace(self, kind: str, job: tuple[int, Iterator[Any]] | None) -> None:
        """A new job goes first, since somebody is waiting for it."""
        with self._changed:
            self._jobs.pop(kind, None)
            if job is not None:
                self._jobs = {kind: job} | self._jobs
                self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._jobs.clear()
            self._changed.notify()
        self.wait()

    def run(self) -> None:
        while self._take_turn():
            pass

    def _take_turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._stopping)
            if self._stopping:
                return False
            kind = next(iter(self._jobs))
            self._jobs[kind] = entry = self._jobs.pop(kind)
        number, job = entry
        deadline = time.perf_counter() + _TURN_SECONDS
        while self._jobs.get(kind) is entry and time.perf_counter() < deadline:
            self.may_work.wait(_LONGEST_GIVING_WAY_SECONDS)
            try:
                result = next(job, _Ended())
            except Exception as error:
                result = _Ended(error)
            if result is not None:
                self.produced.emit((kind, number, result))
            if isinstance(result, _Ended):
                with self._changed:
                    if self._jobs.get(kind) is entry:
                        del self._jobs[kind]
        return True


class Worker(QObject):
    """The GUI thread's side. Callbacks stay here, so that the worker thread never holds a widget."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._numbers = itertools.count()
        self._waiting: dict[str, tuple[int, Callable[[Any], None], Callable[[str], None] | None]] = {}
        self._thread = _Thread(self)
        self._thread.produced.connect(self._on_produced, Qt.ConnectionType.QueuedConnection)
        # Destroying a running QThread aborts the process, even if nobody thought to close the window.
        self.destroyed.connect(self._thread.stop, Qt.ConnectionType.DirectConnection)
        self._thread.start()
        self._painted = QTimer(self, singleShot=True, interval=0)
        self._painted.timeout.connect(self._on_painted)

    @property
    def idle(self) -> bool:
        return not self._waiting

    def submit(
        self,
        kind: str,
        job: Iterator[T | None],
        deliver: Callable[[T], None],
        refused: Callable[[str], None] | None = None,
    ) -> None:
        """`refused` gets the message of a ValueError, which is how a job turns down bad input."""
        if self._thread.isRunning():
            number = next(self._numbers)
            self._waiting[kind] = number, deliver, refused
            self._thread.replace(kind, (number, job))

    def cancel(self, kind: str) -> None:
        if self._waiting.pop(kind, None):
            self._thread.replace(kind, None)

    def give_way(self) -> None:
        """Pauses the jobs until the next paint is done, which would take twice as long beside them."""
        self._thread.may_work.clear()
        self._painted.start()

    @Slot()
    def _on_painted(self) -> None:
        self._thread.may_work.set()

    def stop(self) -> None:
        self._waiting.clear()
        self._thread.stop()

    @Slot(object)
    def _on_produced(self, produced: tuple[str, int, object]) -> None:
        kind, number, result = produced
        if kind not in self._waiting or self._waiting[kind][0] != number:
            return
        _, deliver, refused = self._waiting[kind]
        if not isinstance(result, _Ended):
            deliver(result)
            return
        del self._waiting[kind]
        if isinstance(result.error, ValueError) and refused:
            refused(str(result.error))
        elif result.error:
            raise result.error
