"""Exports run as `sgdviz export` in their own process, so the window never waits and Cancel is instant."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal, Slot

import sgdviz
from sgdviz.files import ForceNeededError, Target, replacing, scratch_folder
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.worker import Worker


@dataclass(frozen=True)
class ExportRequest:
    subject: Scene | Lesson
    target: Target
    size: tuple[int, int]
    theme: str
    part: str


class Exporter(QObject):
    """Runs one export at a time in a child process, and moves its result into place."""

    progressed = Signal(str)
    noticed = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._request: ExportRequest | None = None
        self._files = ExitStack()
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._on_output)
        self._process.finished.connect(self._on_finished)
        self._process.errorOccurred.connect(self._on_error)

    @property
    def busy(self) -> bool:
        return self._request is not None

    def start(self, request: ExportRequest) -> None:
        if self.busy:
            self.noticed.emit("Another export is still running.")
            return
        self._request = request
        try:
            folder = self._files.enter_context(scratch_folder(Path(tempfile.gettempdir())))
            draft = self._files.enter_context(replacing(request.target))
        except (OSError, ValueError) as error:
            self._fail(_cause(error, request.target.path))
            return
        self.progressed.emit(f"Exporting {request.target.path.name}…")
        self._worker.submit("export", _prepare(request, folder, draft), self._on_written, self._fail)

    @Slot()
    def cancel(self) -> None:
        self._request = None
        self._worker.cancel("export")
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished()
        # Leaving `replacing` by an exception is what discards the draft.
        with suppress(InterruptedError), self._files:
            raise InterruptedError
        self.progressed.emit("")

    def _on_written(self, arguments: list[str]) -> None:
        # `-m` finds the package in the working folder, where a checkout has it.
        self._process.setWorkingDirectory(str(Path(sgdviz.__file__).parent.parent))
        launcher = [] if getattr(sys, "frozen", False) else ["-m", "sgdviz"]
        self._process.start(sys.executable, [*launcher, *arguments])

    @Slot()
    def _on_output(self) -> None:
        words = bytes(self._process.readAllStandardOutput().data()).split()
        if self._request and words:
            with suppress(ValueError):
                self.progressed.emit(f"Exporting {self._request.target.path.name}… {float(words[-1]):.0%}")

    @Slot(int, QProcess.ExitStatus)
    def _on_finished(self, code: int, status: QProcess.ExitStatus) -> None:
        lines = bytes(self._process.readAllStandardError().data()).decode("utf-8", "replace").splitlines()
        said = " ".join(line.removeprefix("sgdviz: ") for line in lines if line.startswith("sgdviz: "))
        if self._request is None:
            return
        if code or status != QProcess.ExitStatus.NormalExit:
            self._fail(said or " ".join(lines[-1:]) or "The export stopped unexpectedly.")
            return
        target = self._request.target.path
        try:
            self._files.close()
        except (OSError, ValueError) as error:
            self._fail(_cause(error, target))
            return
        self.cancel()
        self.noticed.emit(f"Exported {target.name}. {said}".strip())

    @Slot(QProcess.ProcessError)
    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._fail(self._process.errorString())

    def _fail(self, cause: str) -> None:
        self.cancel()
        self.noticed.emit(f"Nothing was exported. {cause}")


def _cause(error: OSError | ValueError, target: Path) -> str:
    if isinstance(error, OSError):
        return f"{target}: {error.strerror}"
    return error.reason if isinstance(error, ForceNeededError) else str(error)


def _prepare(request: ExportRequest, folder: Path, draft: Path) -> Iterator[list[str]]:
    """Writes the scene or lesson into the folder, and yields the arguments that export it to the draft."""
    lesson, subject = folder / "lesson.toml", request.subject
    write_lesson(subject if isinstance(subject, Lesson) else Lesson((subject,)), lesson)
    yield [
        *("export", str(lesson), "--output", str(draft), "--progress"),
        *["--all"] * isinstance(subject, Lesson),
        *("--size", "{}x{}".format(*request.size), "--theme", request.theme, "--part", request.part),
    ]
