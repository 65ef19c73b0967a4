"""The landscape as a widget."""

import math
import time
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QGraphicsScene, QWidget

from sgdviz.core.data import Point
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import Look
from sgdviz.race import captions
from sgdviz.race.jobs import Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.region import Region
from sgdviz.stage.landscape import annotations, symbols
from sgdviz.stage.landscape.annotator import Annotator, Overlay
from sgdviz.stage.landscape.camera import Camera
from sgdviz.stage.landscape.labels import HEIGHT, nearest_point
from sgdviz.stage.landscape.margins import Margins
from sgdviz.stage.landscape.momentum_arrows import MomentumArrows
from sgdviz.stage.landscape.mouse import MouseArea
from sgdviz.stage.landscape.panes import MarksItem, Pane, region_of
from sgdviz.stage.landscape.repaint_region import RepaintRegion
from sgdviz.stage.landscape.surface.surface import Surface

_FRAME_SLICE_SECONDS = 0.001
_IDLE_SLICE_SECONDS = 0.005
_SURFACE_SLICE_SECONDS = 0.006
"""For the paths, which start again with each new picture of the surface."""
_TILT_FRAME_MILLISECONDS = 16
_REVEAL_SECONDS = 0.15
_HANDLE_REACH = 26


class Landscape(pg.GraphicsView):  # type: ignore[misc]
    start_moved = Signal(object, bool)
    """The new start point, and whether it is still held."""
    pointed = Signal(object)
    """The weights under the pointer, or None once it has left."""
    steered = Signal(bool)
    """Whether the view has been moved by hand."""

    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None) -> None:
        self.look = look
        self.camera = Camera()
        self._moment: Moment | None = None
        super().__init__(parent, background=None)
        self.setAccessibleName("Loss landscape")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self._viewport = self.viewport()
        self._viewport.setAutoFillBackground(False)
        self._viewport.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.autoPixelRange = False
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.ghosts: Moment | None = None
        self.overlay: Overlay = lambda frame: []
        self.path_opacity = 1.0
        self._repaint = RepaintRegion(self._viewport, look.scale)
        self._arrows = MomentumArrows(jobs, self.redraw)
        self._revealed = 0.0
        self._surface = Surface(jobs, self.redraw)
        self._orbiting = False
        self._steered = False
        self._paths = self.camera.paths
        self.frame: Frame | None = None
        """Where points are drawn: the camera's flat frame, or the surface."""
        self.close_up: Frame | None = None

        self._backdrop, self._front = Margins(self._repaint), MarksItem(self._repaint)
        self._main = Pane("landscape", 1.3, 1, jobs, self.redraw, self._repaint)
        # With fewer rings and a bold border, so that it is not taken for a second valley.
        self._close_up = Pane("close-up", 1.6, 3, jobs, self.redraw, self._repaint)
        self._annotator = Annotator(self._main, self._close_up, self._arrows)
        self._mouse = MouseArea()
        for item in (self._backdrop, self._main, self._close_up, self._front, self._mouse):
            self.addItem(item)
        self._mouse.setZValue(1)
        self._mouse.sigRangeChangedManually.connect(self._on_range_changed)
        self._mouse.start_moved.connect(self._on_start_moved)
        self._mouse.orbited.connect(self._on_orbited)
        self._mouse.wheeled.connect(self._on_wheeled)
        self.scene().sigMouseMoved.connect(self._on_pointer_moved)
        self._refiner = QTimer(self, singleShot=True, interval=0)
        self._refiner.timeout.connect(self._on_idle)
        self._tilter = QTimer(self, singleShot=True, interval=_TILT_FRAME_MILLISECONDS)
        self._tilter.setTimerType(Qt.TimerType.PreciseTimer)
        self._tilter.timeout.connect(self.redraw)

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.look.scale, self.height() / self.look.scale)

    @property
    def settled(self) -> bool:
        return not (self._refiner.isActive() or self._tilter.isActive())

    @property
    def steered_settings(self) -> dict[str, object]:
        """The settings of a scene that would show the landscape as it has been moved by hand."""
        # Other bounds could get another orbit by default, so a zoomed surface names its orbit too.
        orbit = self._surface.orbit if self.camera.steered else None
        settings = {"bounds": self.camera.steered_bounds, "orbit": orbit}
        return {name: value for name, value in settings.items() if value}

    def set_look(self, look: Look) -> None:
        self.look, self._repaint.scale = look, look.scale
        self._viewport.update()

    def display(self, moment: Moment) -> None:
        before, self._moment = self._moment, moment
        # A pointer that was left lying on the landscape must not take over the next scene, or the race.
        if before and (before.race is not moment.race or moment.playing > before.playing):
            self._stop_pointing()
        self._arrows.follow(moment)
        # In a tilt, more of the same race waits for the next frame: each picture of the surface is dear.
        if moment.playing or not (before and before.race is moment.race and self._tilter.isActive()):
            self.redraw()

    def fit_view(self) -> None:
        self.camera.refit()
        self.redraw()

    def zoom(self, factor: float) -> None:
        """About the best fit if it is in view, since that is where the detail is."""
        if self._moment is not None:
            best, region = self._moment.race.plane.best, self._mouse.region
            self._zoom_about(best if best and region.holds(best) else region.centre, factor)

    def _zoom_about(self, centre: Point, factor: float) -> None:
        self._mouse.scaleBy((factor, factor), QPointF(*centre))
        self._on_range_changed()

    def finish(self) -> None:
        """Draw all that is due, however long it takes."""
        if self._surface.moving or self._tilter.isActive():
            self._surface.arrive()
            self.redraw()
        self._refiner.stop()
        self._tilter.stop()
        self._sharpen(math.inf)
        for pane in (self._main, self._close_up):
            pane.refine(math.inf)
            pane.reveal()

    def redraw(self) -> None:
        if (moment := self._moment) is None or self.isHidden():
            return
        theme, problem = self.look.theme, moment.plan.problem
        plot = self._backdrop.room(problem, moment.race.plane, self.area)
        if plot.width() < 200 or plot.height() < 120:
            return
        moved = self.camera.update(moment, plot)
        flat = self.camera.main
        assert flat is not None
        if self.range != self.area:
            self.setRange(self.area, padding=0, disableAutoPixel=True)
            self._front.cover(self.area)
        if moved or self._steered != self.camera.steered:
            self._steered = self.camera.steered
            self.steered.emit(self._steered)

        pixel = self.look.scale * self.devicePixelRatioF()
        self._main.aim(moment.race.plane, flat, theme, pixel)
        assert self._main.contours is not None
        self._surface.follow(moment, flat, self.camera.orbit)
        self._surface.draw_up(moment, flat, plot, self._main.contours, theme, pixel)
        picture = self._surface.picture
        main = picture.frame if picture else flat
        new_frame = main != self.frame
        if moved or new_frame:
            self._set_frame(main, flat)
        self._mouse.handle = symbols.around(main.at(moment.race.start), _HANDLE_REACH * problem.two_weights)
        self._backdrop.aim(main if picture is None else replace(flat, box=plot), theme, picture is None)

        drawings = annotations.drawings(theme, moment, self.ghosts, self.path_opacity)
        self._main.set_surface(picture)
        self._main.set_drawings(drawings)
        if self.close_up is None:
            self._close_up.rest()
        else:
            self._close_up.aim(moment.race.plane, self.close_up, theme, pixel)
            self._close_up.set_surface(None)
            self._close_up.set_drawings(drawings)
        self._annotator.annotate(theme, moment, main, self.close_up, self.overlay, self._paths)
        # Under a slider the paths are new at each move, and drawing them in one go spares a second paint.
        seconds = self._slice_seconds if moment.dragging else _FRAME_SLICE_SECONDS
        self._refine(_SURFACE_SLICE_SECONDS if picture and new_frame else seconds, reveal=True)
        if self._surface.moving and not self._tilter.isActive():
            self._tilter.start()

    def _set_frame(self, main: Frame, flat: Frame) -> None:
        before, self.frame = self.frame, main
        if (
            before is None
            or (before.box, before.x, before.y) != (main.box, main.x, main.y)
            or not self._in_motion
        ):
            self._mouse.cover(main.box, region_of(flat))
        self._mouse.on_surface = main is not flat
        self._paths, self.close_up = self.camera.laid_out_on(main, self.close_up, self._in_motion)
        if main != before:
            self._stop_pointing()
            if self._in_motion:
                self._annotator.placer.carry()
            else:
                self._annotator.placer.forget()

    @property
    def _in_motion(self) -> bool:
        return self._orbiting or self._surface.moving

    @property
    def _playing(self) -> bool:
        return self._moment is not None and self._moment.playing

    @property
    def _slice_seconds(self) -> float:
        """How long the paths may be drawn at a stretch."""
        return _FRAME_SLICE_SECONDS if self._playing else _IDLE_SLICE_SECONDS

    @Slot()
    def _on_idle(self) -> None:
        """Showing a partial trail costs more than drawing it, so that is done only now and then."""
        due = not self._playing and time.perf_counter() > self._revealed + _REVEAL_SECONDS
        if not self._in_motion:
            self._sharpen(time.perf_counter() + self._slice_seconds)
        self._refine(self._slice_seconds, reveal=due)

    def _sharpen(self, deadline: float) -> None:
        if (picture := self._surface.picture) and not picture.sharp:
            picture.sharpen(deadline)
            if picture.sharp:
                self._main.update()

    def _refine(self, seconds: float, reveal: bool) -> None:
        picture = self._surface.picture
        done = [picture is None or picture.sharp or self._in_motion]
        for pane in (self._main, self._close_up):
            done.append(pane.refine(time.perf_counter() + seconds))
            if reveal or pane.up_to_date:
                pane.reveal()
        if reveal:
            self._revealed = time.perf_counter()
        if all(done):
            self._refiner.stop()
        else:
            self._refiner.start()

    def _frame_at(self, spot: QPointF) -> Frame | None:
        frames = (self.close_up, self.frame)
        return next((frame for frame in frames if frame and frame.covers(spot)), None)

    @Slot(QPointF, bool)
    def _on_orbited(self, drag: QPointF, held: bool) -> None:
        self._orbiting = held
        if self._moment is not None and self._moment.plan.scene.surface != "flat":
            self.camera.orbit = self._surface.orbit_after(drag)
        self.redraw()

    @Slot(QPointF, float)
    def _on_wheeled(self, spot: QPointF, factor: float) -> None:
        if self.frame is not None and self.frame.covers(spot):
            self._zoom_about(self.frame.data_at(spot), factor)
        else:
            self.zoom(factor)

    @Slot()
    def _on_range_changed(self) -> None:
        region: Region = self._mouse.region
        self.camera.steer(region)
        self.redraw()

    @Slot(QPointF, bool)
    def _on_start_moved(self, spot: QPointF, held: bool) -> None:
        if (main := self.frame) is None or self._moment is None or not self._moment.plan.problem.two_weights:
            return
        # A drag passes under the close-up, whereas a click on it means the point that it shows there.
        frame = main if held or self._moment.dragging else self._frame_at(spot) or main
        spot = nearest_point(frame.box, spot)
        if frame.covers(spot):
            self.start_moved.emit(frame.round_data_at(spot), held)
        elif self._moment.dragging and not held:
            self.start_moved.emit(self._moment.race.start, False)

    @Slot(object)
    def _on_pointer_moved(self, spot: QPointF) -> None:
        frame = None if self._in_motion else self._frame_at(spot)
        on_handle = self._mouse.handle.contains(spot)
        if on_handle:
            self._viewport.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self._viewport.unsetCursor()
        if frame is None or self._moment is None:
            self._stop_pointing()
            return
        theme = self.look.theme
        point = frame.round_data_at(spot)
        self.pointed.emit(tuple(self._moment.race.plane.weights_at(*np.array(point)).tolist()))
        text = captions.readout(self._moment.plan.problem, self._moment.race.plane, *point)
        width = symbols.label_width(text)
        left = max(min(spot.x() + 18, self.area.right() - width - 4), 0)
        box = QRectF(left, spot.y() + 22, width, HEIGHT)
        self._front.set_marks([symbols.label_mark(theme, text, theme.text, box, opacity=1)])

    def _stop_pointing(self) -> None:
        self._front.set_marks([])
        self.pointed.emit(None)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        self._repaint.painting = event.region()
        super().paintEvent(event)
        self._repaint.painting = None

    @guarded
    def drawBackground(self, painter: QPainter, part: QRectF) -> None:
        """The backdrop and the terrain cover every pixel, once there is a race to show."""
        if not self._backdrop.fills(self.area):
            painter.fillRect(part, QColor(self.look.theme.card))

    @guarded
    def updateMatrix(self, propagate: bool = True) -> None:
        super().updateMatrix(propagate)
        # Qt's fitInView leaves a margin of two pixels, at which every cached image would be resampled.
        self.setTransform(QTransform.fromScale(self.look.scale, self.look.scale))

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._stop_pointing()
