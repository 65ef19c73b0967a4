"""Small pictures of scenes, drawn by a stage that is never shown."""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from sgdviz.drawing.theme import Look
from sgdviz.export.work import record
from sgdviz.generators import quietly, then_result
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.race.race import Race
from sgdviz.stage.stage import Stage
from sgdviz.window.shown_scene import without_words
from sgdviz.window.worker import Worker

T = TypeVar("T")

_SIZE = 560, 340
_MOST_KEPT = 200
_MOST_SECONDS = 4
"""For one scene's race, and again for its plots. A longer race is shown at its start."""
_STEP_MILLISECONDS = 15
_ENDED = object()


class _OwnJobs:
    """Runs jobs on the window's worker, without replacing those of the real stage."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.running: set[str] = set()

    def submit(self, kind: str, job: Iterator[T | None], deliver: Callable[[T], None]) -> None:
        def receive(result: Any) -> None:
            if result is _ENDED:
                self.running.discard(kind)
            else:
                deliver(result)

        def on_refused(cause: str) -> None:
            self.running.discard(kind)

        self.running.add(kind)
        self._worker.submit(f"thumbnail {kind}", _then_ended(job), receive, on_refused)

    def cancel(self, kind: str) -> None:
        self.running.discard(kind)
        self._worker.cancel(f"thumbnail {kind}")

    def cancel_all(self) -> None:
        for kind in list(self.running):
            self.cancel(kind)


class Thumbnails(QObject):
    """The worker does the sums. Painting comes in short steps, which wait while the user needs the window."""

    drawn = Signal()

    def __init__(
        self, worker: Worker, wanted: Callable[[], list[Scene]], busy: Callable[[], bool], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.theme = "light"
        self._jobs = _OwnJobs(worker)
        self._wanted = wanted
        self._busy = busy
        self._pictures: dict[tuple[Scene, str], QImage] = {}
        self._work: Generator[None, None, None] | None = None
        self._timer = QTimer(self, interval=_STEP_MILLISECONDS)
        self._timer.timeout.connect(self._on_tick)

    @property
    def settled(self) -> bool:
        return not self._timer.isActive()

    def picture(self, scene: Scene) -> QImage | None:
        """None while it is on its way, and an empty image for a scene that cannot be opened."""
        picture = self._pictures.get((without_words(scene), self.theme))
        if picture is None and not self._timer.isActive():
            self._timer.start()
        return picture

    def stop(self) -> None:
        self._timer.stop()
        if self._work:
            self._work.close()
        self._work = None

    @Slot()
    def _on_tick(self) -> None:
        if not self._busy():
            self._work = self._work or self._draw_all()
            if next(self._work, _ENDED) is _ENDED:
                self.stop()

    def _draw_all(self) -> Generator[None, None, None]:
        while missing := [each for each in self._wanted() if self.picture(each) is None]:
            key = without_words(missing[0]), self.theme
            self._pictures[key] = yield from self._draw(*key)
            if len(self._pictures) > _MOST_KEPT:
                del self._pictures[next(iter(self._pictures))]
            self.drawn.emit()
            yield

    def _draw(self, scene: Scene, theme: str) -> Generator[None, None, QImage]:
        jobs, moments, stage = self._jobs, list[Moment](), None
        try:
            jobs.submit("race", then_result(quietly(_moment_of(scene))), moments.append)
            while jobs.running:
                yield
            if not moments:
                return QImage()
            stage = Stage(Look.fitting(theme, *_SIZE), jobs)
            stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            stage.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            stage.setUpdatesEnabled(False)
            stage.setFixedSize(*_SIZE)
            stage.show()
            yield
            stage.display(moments[0])
            deadline = time.monotonic() + _MOST_SECONDS
            yield
            while jobs.running and time.monotonic() < deadline:
                yield
            stage.landscape.finish()
            yield
            stage.setUpdatesEnabled(True)
            # The heading would be too small to read, so the list writes the title beside the picture.
            return stage.grab(stage.rect().adjusted(0, stage.header.height() - 4, 0, 0)).toImage()
        finally:
            jobs.cancel_all()
            if stage:
                stage.hide()
                stage.deleteLater()
                QApplication.sendPostedEvents(stage, QEvent.Type.DeferredDelete)


def _moment_of(scene: Scene) -> Generator[float, None, Moment]:
    plan = make_plan(scene, (yield from load_problem(scene)))
    if plan.estimate_seconds() > _MOST_SECONDS:
        return Moment(Race.empty(plan), 0)
    return Moment((yield from record(plan)), plan.stops_at)


def _then_ended(job: Iterator[object]) -> Iterator[object]:
    yield from job
    yield _ENDED
