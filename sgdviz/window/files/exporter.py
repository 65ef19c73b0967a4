"""Exports run as `sgdviz export` in their own process, so the window never waits and Cancel is instant."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal, Slot

import sgdviz
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.worker import Worker


@dataclass(frozen=True)
class ExportRequest:
    scene: Scene
    ghost: Scene | None
    target: Path
    size: tuple[int, int]
    theme: str
    part: str


class Exporter(QObject):
    progressed = Signal(str)
    noticed = Signal(str)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._order: ExportRequest | None = None
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._on_output)
        self._process.finished.connect(self._on_finished)
        self._process.errorOccurred.connect(self._on_error)

    @property
    def busy(self) -> bool:
        return self._order is not None

    def start(self, order: ExportRequest) -> None:
        if self.busy:
            self.noticed.emit("Another export is still running.")
            return
        try:
            # Beside the target, so that the finished file is moved into place in one step.
            self._folder = tempfile.TemporaryDirectory(
                prefix=".sgdviz-", dir=order.target.parent, ignore_cleanup_errors=True
            )
        except OSError as error:
            self.noticed.emit(f"Nothing was exported. {order.target.parent}: {error.strerror}")
            return
        self._order = order
        self.progressed.emit(f"Exporting {order.target.name}…")
        self._worker.submit(
            "export", _write_order(order, Path(self._folder.name)), self._on_written, self._fail
        )

    @Slot()
    def cancel(self) -> None:
        self._order = None
        self._worker.cancel("export")
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.kill()
            self._process.waitForFinished()
        if self._folder:
            self._folder.cleanup()
        self.progressed.emit("")

    def _on_written(self, arguments: list[str]) -> None:
        # `-m` finds the package in the working folder, where a checkout has it.
        self._process.setWorkingDirectory(str(Path(sgdviz.__file__).parent.parent))
        launcher = [] if getattr(sys, "frozen", False) else ["-m", "sgdviz"]
        self._process.start(sys.executable, [*launcher, *arguments])

    @Slot()
    def _on_output(self) -> None:
        words = bytes(self._process.readAllStandardOutput().data()).split()
        if self._order and words:
            with suppress(ValueError):
                self.progressed.emit(f"Exporting {self._order.target.name}… {float(words[-1]):.0%}")

    @Slot(int, QProcess.ExitStatus)
    def _on_finished(self, code: int, status: QProcess.ExitStatus) -> None:
        lines = bytes(self._process.readAllStandardError().data()).decode(errors="replace").splitlines()
        said = " ".join(line.removeprefix("sgdviz: ") for line in lines if line.startswith("sgdviz: "))
        if self._order is None or self._folder is None:
            return
        if code or status != QProcess.ExitStatus.NormalExit:
            self._fail(said or " ".join(lines[-1:]) or "The export stopped unexpectedly.")
            return
        target = self._order.target
        try:
            Path(self._folder.name, "out", target.name).replace(target)
        except OSError as error:
            self._fail(f"{target}: {error.strerror}")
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


def _write_order(order: ExportRequest, folder: Path) -> Iterator[list[str]]:
    scenes = folder / "scene.toml"
    write_lesson(Lesson((order.scene, order.ghost) if order.ghost else (order.scene,)), scenes)
    (folder / "out").mkdir()
    yield [
        *("export", str(scenes), "--output", str(folder / "out" / order.target.name), "--progress"),
        *("--size", "{}x{}".format(*order.size), "--theme", order.theme, "--part", order.part),
        *(("--ghost", "2") if order.ghost else ()),
    ]
