"""The landscape's pyqtgraph items. They work in design units, and repaint only where they change."""

import math
import time
from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.guard import guarded
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import draw_outline, pen
from sgdviz.drawing.theme import Theme
from sgdviz.race.contours import Contours, coarse_then_sharp, trace_contours
from sgdviz.race.jobs import Jobs
from sgdviz.race.plane import Plane
from sgdviz.race.region import Region
from sgdviz.race.track import DrawnPath
from sgdviz.stage.landscape.repaint_region import RepaintRegion
from sgdviz.stage.landscape.rings import RingLabel, label_box, paint_rings, place_ring_labels
from sgdviz.stage.landscape.surface.picture import SurfacePicture
from sgdviz.stage.landscape.trail import Stroke, Trail

_MOST_PARTS = 8

Drawing = tuple[DrawnPath, Stroke, int]
"""A path, its stroke, and the row up to which it shows."""


def frame_of(box: QRectF, region: Region) -> Frame:
    return Frame(box, Axis(region.w_low, region.w_high), Axis(region.b_low, region.b_high))


def region_of(frame: Frame) -> Region:
    return Region(frame.x.low, frame.x.high, frame.y.low, frame.y.high)


class MarksItem(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, repaint: RepaintRegion) -> None:
        super().__init__()
        self._repaint = repaint
        self._box = QRectF()
        self._marks: list[Mark] = []

    def boundingRect(self) -> QRectF:
        return self._box

    def cover(self, box: QRectF) -> None:
        if box != self._box:
            self.prepareGeometryChange()
            self._box = box

    def set_marks(self, marks: list[Mark]) -> None:
        for mark in set(marks) ^ set(self._marks):
            self._repaint.add(mark.box)
        self._marks = marks

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in self._marks:
            if self._repaint.touches(mark.box):
                mark.paint(painter)


class Pane(MarksItem):
    """Terrain, trails and marks in one frame: the landscape proper, or its close-up."""

    def __init__(
        self,
        name: str,
        ring_ratio: float,
        border: float,
        jobs: Jobs,
        sharpened: Callable[[], None],
        repaint: RepaintRegion,
    ) -> None:
        super().__init__(repaint)
        self._job = f"contours of the {name}"
        self._ring_ratio = ring_ratio
        self._border = border
        self._jobs = jobs
        self._sharpened = sharpened
        self._aim: tuple[Plane, Frame, Theme, float] | None = None
        self._rings = CachedLayer()
        self.surface: SurfacePicture | None = None
        self._trails: list[Trail] = []
        self._unshown: list[QRectF] = []
        self._labels: list[RingLabel] = []
        self.contours: Contours | None = None

    @property
    def text_boxes(self) -> list[QRectF]:
        """Around the rings' labels, or the surface's ticks and titles."""
        if self.surface:
            return self.surface.text_boxes
        return [label_box(self.contours, label) for label in self._labels] if self.contours else []

    def aim(self, plane: Plane, frame: Frame, theme: Theme, pixel: float) -> None:
        before, self._aim = self._aim, (plane, frame, theme, pixel)
        if self._aim == before:
            return
        self.update()
        if before is None or (before[1].box, before[3]) != (frame.box, pixel):
            self._trails = []
        elif before[1] != frame:
            for trail in self._trails:
                trail.reframe(frame)
        region = region_of(frame)
        if before is None or (before[0], region_of(before[1])) != (plane, region):
            self.contours = None
            trace = partial(trace_contours, plane, region, self._ring_ratio)
            coarse_then_sharp(plane, trace, self._jobs, self._job, self._on_contours)

    def set_surface(self, surface: SurfacePicture | None) -> None:
        """Show this in place of the flat rings, and lay the paths on it."""
        assert self._aim is not None
        border = self._border
        self.cover(
            surface.frame.box if surface else self._aim[1].box.adjusted(-border, -border, border, border)
        )
        if surface is not self.surface:
            self.surface = surface
            self.update()

    def rest(self) -> None:
        if self._aim is None:
            return
        self._jobs.cancel(self._job)
        self._aim, self._trails, self._marks, self.contours = None, [], [], None
        self.cover(QRectF())

    def label_rings(self, paths: Floats, taken: list[QRectF]) -> None:
        """Labels stay where they are for as long as nothing comes near them."""
        assert self._aim is not None
        assert self.contours is not None
        spots = np.array([label[1:3] for label in self._labels]).reshape(-1, 1, 2)
        crossed = (np.abs(spots - paths).max(axis=2) < 24).any()
        if (
            not self._labels
            or crossed
            or any(box.intersects(other) for box in self.text_boxes for other in taken)
        ):
            self._labels = place_ring_labels(self._aim[1], self.contours, paths, taken)
            self.update()

    def set_drawings(self, drawings: list[Drawing]) -> None:
        assert self._aim is not None
        _, frame, _, pixel = self._aim
        if len(drawings) < len(self._trails):
            self.update()
        self._trails[len(drawings) :] = []
        self._trails += [
            Trail(frame, pixel, path, stroke) for path, stroke, _ in drawings[len(self._trails) :]
        ]
        for trail, drawing in zip(self._trails, drawings, strict=True):
            trail.drape(self.surface.frame if self.surface else None)
            self._repaint.add(trail.follow(*drawing))

    def refine(self, deadline: float) -> bool:
        """Draw what is due, then thin what lies ahead. Every trail gets one turn. True when all is done."""
        while behind := [trail for trail in self._trails if not trail.up_to_date]:
            self._unshown += [trail.advance() for trail in behind]
            if time.perf_counter() > deadline:
                break
        for trail in self._trails:
            while not trail.scanned and time.perf_counter() < deadline < math.inf:
                trail.scan()
        return all(trail.up_to_date and (trail.scanned or deadline == math.inf) for trail in self._trails)

    @property
    def up_to_date(self) -> bool:
        return all(trail.up_to_date for trail in self._trails)

    def reveal(self) -> None:
        """Have what `refine` has drawn put on the screen."""
        parts, self._unshown = self._unshown, []
        for part in parts if len(parts) <= _MOST_PARTS else [reduce(QRectF.united, parts)]:
            self._repaint.add(part)

    def draw(self, painter: QPainter) -> None:
        if self._aim is None or (contours := self.contours) is None:
            return
        frame, theme = self._aim[1:3]
        painter.save()
        if self.surface:
            painter.setClipRect(self.surface.frame.box, Qt.ClipOperation.IntersectClip)
            self.surface.paint(painter)
            self._draw_paths_and_marks(painter)
            painter.restore()
            return
        painter.setClipRect(frame.box, Qt.ClipOperation.IntersectClip)
        self._rings.draw(
            painter,
            frame.box,
            (contours, theme, tuple(self._labels)),
            lambda inner: paint_rings(inner, theme, frame, contours, self._labels),
            theme.summit,
        )
        self._draw_paths_and_marks(painter)
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_outline(painter, frame.box, pen(theme.axis, self._border))

    def _draw_paths_and_marks(self, painter: QPainter) -> None:
        for trail in self._trails:
            trail.paint(painter)
        super().draw(painter)

    def _on_contours(self, contours: Contours) -> None:
        coarse, self.contours, self._labels = self.contours, contours, []
        if coarse:
            self.update()
            self._sharpened()
