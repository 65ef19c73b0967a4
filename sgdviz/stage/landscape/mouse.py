"""The mouse on the landscape: the wheel zooms, a drag pans or orbits, and a click moves the start."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from sgdviz.race.region import Region


class MouseArea(pg.ViewBox):  # type: ignore[misc]
    start_moved = Signal(QPointF, bool)
    """Where to, in design units, and whether it is still held."""
    orbited = Signal(QPointF, bool)
    """How far the pointer has dragged the surface since the last time, and whether it is still held."""
    wheeled = Signal(QPointF, float)
    """Where on the surface, and by what factor the region should grow."""

    def __init__(self) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self.handle = QRectF()
        self.on_surface = False
        self._holding_start = False
        self._orbiting = False

    @property
    def region(self) -> Region:
        (w_low, w_high), (b_low, b_high) = self.viewRange()
        return Region(float(w_low), float(w_high), float(b_low), float(b_high))

    def cover(self, box: QRectF, region: Region) -> None:
        self.setGeometry(box)
        self.setRange(xRange=(region.w_low, region.w_high), yRange=(region.b_low, region.b_high))

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.start_moved.emit(event.scenePos(), False)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        # pyqtgraph's right-button drag would stretch one axis against the other.
        if event.button() == Qt.MouseButton.RightButton:
            return
        if event.isStart():
            self._holding_start = self.handle.contains(event.buttonDownScenePos())
            self._orbiting = self.on_surface
        if self._holding_start:
            event.accept()
            self.start_moved.emit(event.scenePos(), not event.isFinish())
        elif self._orbiting:
            event.accept()
            self.orbited.emit(QPointF(event.scenePos() - event.lastScenePos()), not event.isFinish())
        else:
            super().mouseDragEvent(event, axis)

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        if self.on_surface:
            event.accept()
            self.wheeled.emit(event.scenePos(), 1.02 ** (event.delta() * self.state["wheelScaleFactor"]))
        else:
            super().wheelEvent(event, axis)
