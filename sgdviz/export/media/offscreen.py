"""The window's own plots, laid out off screen at an export's size."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from sgdviz.drawing.panel import Panel
from sgdviz.drawing.theme import THEMES, Look
from sgdviz.export.work import ExportError, Work
from sgdviz.lessons.presses import Press
from sgdviz.lessons.view_types import VIEWS
from sgdviz.race.moment import Moment
from sgdviz.race.race import Race
from sgdviz.stage.heading import Caption
from sgdviz.stage.landscape.panes import MarksItem
from sgdviz.stage.landscape.view import Landscape
from sgdviz.stage.stage import Stage

T = TypeVar("T")

# In design units, about what a plot has on the stage.
_ROOM_OF_A_PLOT = 1000, 800
_ENDED = object()
# Qt's offscreen platform finds none of the system's fonts on Windows. Only Linux may lack a display.
_PLATFORMS = {"win32": "windows", "darwin": "cocoa;offscreen"}


class QueuedJobs:
    """Keeps the plots' slow work until `run`, whose pauses let an export be cancelled in mid-job."""

    def __init__(self) -> None:
        self._jobs: dict[str, tuple[Iterator[Any], Callable[[Any], None]]] = {}

    def submit(self, kind: str, job: Iterator[T | None], deliver: Callable[[T], None]) -> None:
        self._jobs[kind] = job, deliver

    def cancel(self, kind: str) -> None:
        self._jobs.pop(kind, None)

    def clear(self) -> None:
        self._jobs.clear()

    def run(self) -> Iterator[None]:
        while self._jobs:
            kind, (job, deliver) = next(iter(self._jobs.items()))
            result = next(job, _ENDED)
            if result is _ENDED:
                del self._jobs[kind]
            elif result is not None:
                deliver(result)
            yield None


class OffscreenStage:
    """The stage, or one of its plots, in widgets that are painted but never shown."""

    def __init__(self, race: Race, ghost: Race | None, size: tuple[int, int], theme: str, part: str) -> None:
        start_qt_unseen()
        self.race = race
        self.size = size
        self.theme = THEMES[theme]
        self._jobs = QueuedJobs()
        self._press: Press | None = None
        self._stage: Stage | None = None
        self._landscape: Landscape | None = None
        self._plots: list[Any] = []
        if part == "stage":
            self._stage = self._make_stage()
            self._landscape = self._stage.landscape
            self._plots.append(self._stage)
        else:
            scale = min(side / room for side, room in zip(size, _ROOM_OF_A_PLOT, strict=True))
            look = Look(self.theme, scale)
            self._add_plots(look, part)
        if self._landscape and ghost:
            self._landscape.ghosts = Moment(ghost, ghost.plan.clock.length)
        for plot in self._plots:
            plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self._give_size(plot)
            plot.show()

    def _give_size(self, plot: QWidget) -> None:
        plot.setFixedSize(*self.size)

    def _make_stage(self) -> Stage:
        return Stage(Look.fitting(self.theme.name, *self.size), self._jobs)

    def _add_plots(self, look: Look, part: str) -> None:
        name = self.race.plan.scene.side_view or ("fit" if part == "view" else None)
        if name:
            self._plots.append(view := VIEWS[name].load_widget()(look, self._jobs, None))
        if part == "landscape":
            self._landscape = Landscape(look, self._jobs, None)
            self._plots.append(self._landscape)
            if name:
                # The view is not in the picture, but what it draws on the landscape is.
                self._landscape.overlay = view.overlay
                view.overlay_changed.connect(self._landscape.redraw)

    def present(self, press: Press, place: str = "") -> None:
        """Draw this press from now on. The race must be that of its scene. `place` is such as "4 / 12"."""
        self._press = press
        if self._stage:
            self._stage.header.set_place(place)

    @property
    def rests_at(self) -> float:
        """Where a still picture stands."""
        return 0 if self._press and self._press.act == "ask" else self.race.plan.stops_at

    def move_to(self, position: float, playing: bool = False) -> Work[None]:
        """Brings every plot to this position on the clock. Its progress is unknown, so it yields 0."""
        press, plan = self._press, self.race.plan
        moment = Moment(
            self.race, position, playing, asking=bool(press and press.act == "ask" and not position)
        )
        if self._stage:
            usual = Caption.of(plan.scene, position >= plan.stops_at)
            self._stage.header.set_caption(Caption(press.text, press.concludes) if press else usual)
        for plot in self._plots:
            plot.display(moment)
        for _ in self._jobs.run():
            yield 0.0
        if self._landscape:
            self._landscape.finish()

    def paint(self, painter: QPainter) -> None:
        _paint(self._plots[-1], painter)

    def image(self) -> QImage:
        image = QImage(self._plots[-1].size(), QImage.Format.Format_RGB32)
        if image.isNull():
            raise ExportError(f"there is not enough memory for a picture of {self.size[0]}x{self.size[1]}")
        with QPainter(image) as painter:
            self.paint(painter)
        return image

    def close(self) -> None:
        self._jobs.clear()
        for plot in self._plots:
            plot.hide()
            plot.deleteLater()
            # Left to the garbage collector, a widget could be destroyed on any thread.
            QApplication.sendPostedEvents(plot, QEvent.Type.DeferredDelete)


def _paint(widget: QWidget, painter: QPainter) -> None:
    """QWidget.render would misplace the clipping in an SVG, and put a bitmap under the landscape."""
    painter.save()
    painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
    if isinstance(widget, Panel):
        widget.paint_part(painter, QRegion(widget.rect()))
    elif isinstance(widget, Landscape):
        painter.fillRect(widget.rect(), QColor(widget.look.theme.card))
        painter.scale(widget.look.scale, widget.look.scale)
        # Not through the scene's own `render`, in which an exception can crash the process.
        for item in widget.scene().items(Qt.SortOrder.AscendingOrder):
            if isinstance(item, MarksItem):
                painter.save()
                item.draw(painter)
                painter.restore()
    elif isinstance(widget, QLabel):
        painter.setFont(widget.font())
        painter.setPen(widget.palette().windowText().color())
        painter.drawText(widget.rect(), widget.alignment(), widget.text())
    painter.restore()
    for child in widget.children():
        if isinstance(child, Panel | Landscape | QLabel) and not child.isHidden():
            painter.save()
            painter.translate(child.pos())
            _paint(child, painter)
            painter.restore()


def start_qt_unseen() -> None:
    if QApplication.instance() is None:
        # An export has the same pixels on every screen, and no icon in the Dock.
        os.environ.update(
            QT_ENABLE_HIGHDPI_SCALING="0",
            QT_SCALE_FACTOR="1",
            QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM="1",
        )
        QApplication(["sgdviz", "-platform", _PLATFORMS.get(sys.platform, "offscreen")])


@contextmanager
def open_offscreen(
    race: Race, ghost: Race | None, size: tuple[int, int], theme: str, part: str
) -> Iterator[OffscreenStage]:
    offscreen = OffscreenStage(race, ghost, size, theme, part)
    try:
        yield offscreen
    finally:
        offscreen.close()
