"""Images that stand in for drawing on screen, while SVG and PDF get the drawing itself."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from sgdviz.drawing.sprites import is_raster

Paint = Callable[[QPainter], None]


class Canvas:
    """An image that covers a box of design units, on the device's own pixel grid."""

    def __init__(self, box: QRectF, pixel: float, ground: str | None = None) -> None:
        """`pixel` is device pixels per design unit. Without a ground colour the canvas is transparent."""
        self.box = box
        self.pixel = pixel
        self._corner = QPoint(math.floor(box.left() * pixel), math.floor(box.top() * pixel))
        width = math.ceil(box.right() * pixel) - self._corner.x()
        height = math.ceil(box.bottom() * pixel) - self._corner.y()
        kind = QImage.Format.Format_RGB32 if ground else QImage.Format.Format_ARGB32_Premultiplied
        self._image = QImage(max(width, 1), max(height, 1), kind)
        self._image.fill(ground or Qt.GlobalColor.transparent)

    @contextmanager
    def painting(self) -> Iterator[QPainter]:
        """A painter that takes design units."""
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-self._corner)
            painter.scale(self.pixel, self.pixel)
            yield painter

    def erase(self, part: QRectF) -> None:
        with QPainter(self._image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(self._pixels(part), Qt.GlobalColor.transparent)

    def show(self, painter: QPainter, part: QRectF | None = None) -> None:
        source = self._image.rect() if part is None else self._pixels(part)
        if source.isEmpty():
            return
        painter.save()
        # With no scaling left in the transform, Qt copies pixels and does not resample them.
        painter.scale(1 / self.pixel, 1 / self.pixel)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(self._corner + source.topLeft(), self._image, source)
        painter.restore()

    def _pixels(self, part: QRectF) -> QRect:
        scaled = QRectF(part.topLeft() * self.pixel, part.size() * self.pixel)
        return scaled.toAlignedRect().translated(-self._corner) & self._image.rect()


class CachedLayer:
    """Repeats a drawing from an image for as long as its key stays the same."""

    def __init__(self) -> None:
        self._key: object = None
        self._canvas: Canvas | None = None

    def draw(
        self,
        painter: QPainter,
        box: QRectF,
        key: object,
        paint: Paint,
        ground: str | None = None,
        parts: list[QRectF] | None = None,
    ) -> None:
        """With `parts`, the rest need not be copied."""
        if not is_raster(painter):
            painter.save()
            paint(painter)
            painter.restore()
            return
        pixel = painter.deviceTransform().m11()
        if self._canvas is None or self._key != (key, box, pixel, ground):
            self._key = key, QRectF(box), pixel, ground
            self._canvas = Canvas(box, pixel, ground)
            with self._canvas.painting() as inner:
                paint(inner)
        for part in parts or [box]:
            self._canvas.show(painter, part)
