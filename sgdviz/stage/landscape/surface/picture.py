"""All of the surface that does not change during play: its shading, rings, walls, axes and note."""

import time
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Axis
from sgdviz.drawing.shapes import draw_segments, polygon, segments_of
from sgdviz.drawing.sprites import is_raster
from sgdviz.drawing.text import elided, text_box, write
from sgdviz.drawing.theme import Theme, faded
from sgdviz.generators import then_result
from sgdviz.race import captions
from sgdviz.race.contours import Contours
from sgdviz.stage.landscape.surface.block import BlockAxes, paint_walls
from sgdviz.stage.landscape.surface.frame import GroundLines, SurfaceFrame
from sgdviz.stage.landscape.surface.shading import Shading, quick_shading, sharp_shading

_EDGE_WIDTH = 1.6


class SurfacePicture:
    """It is quick and a little soft at first, and sharp once `sharpen` has had its time."""

    def __init__(
        self, frame: SurfaceFrame, contours: Contours, theme: Theme, titles: tuple[str, str], pixel: float
    ) -> None:
        self.frame = frame
        self.sharp = False
        self._theme, self._pixel = theme, pixel
        projection = frame.projection
        self._shading = quick_shading(projection, theme)
        self._sharpening: Iterator[Shading | None] = then_result(sharp_shading(projection, theme, pixel))
        self._rings = frame.draped(_ring_lines(contours, frame.x, frame.y))[0]
        self._axes = BlockAxes(frame, titles)
        relief = projection.relief
        note = captions.surface_note(
            projection.pose.sign < 0, bool(relief.scale.knee), relief.gaps is not None
        )
        self.note = elided(note, frame.box.width() - 8)
        self._note_box = text_box(self.note, frame.box.left() + 4, frame.box.top() + 12)
        self._layer = CachedLayer()

    @property
    def text_boxes(self) -> list[QRectF]:
        return [self._note_box, *self._axes.boxes]

    def sharpen(self, deadline: float) -> None:
        while not self.sharp:
            if shading := next(self._sharpening):
                self._shading, self.sharp = shading, True
            if time.perf_counter() > deadline:
                return

    def paint(self, painter: QPainter) -> None:
        if self.sharp:
            self._layer.draw(painter, self.frame.box, None, self._paint, self._theme.card)
        else:
            painter.fillRect(self.frame.box, QColor(self._theme.card))
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        theme, shading, projection = self._theme, self._shading, self.frame.projection
        _paint_shading(painter, theme, shading)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Qt draws a line of one pixel many times faster than a wider one.
        ring, edge = (1.0, _EDGE_WIDTH) if self.sharp else (min(1 / self._pixel, 1),) * 2
        draw_segments(painter, self._rings, theme.ring, ring, joint=0)
        skyline = np.split(shading.outline, 2)[0]
        draw_segments(painter, segments_of(skyline), theme.ring, edge, joint=0)
        paint_walls(painter, theme, projection, edge)
        self._axes.paint(painter, theme)
        colour = faded(theme.muted, projection.pose.lift**2)
        write(painter, self.note, self._note_box.left(), self._note_box.center().y(), colour)


@lru_cache(maxsize=1)
def _ring_lines(contours: Contours, w: Axis, b: Axis) -> GroundLines:
    ends = contours.segments
    return GroundLines.of(
        np.column_stack([axis.share(end) for axis, end in zip((w, b, w, b), ends.T, strict=True)])
    )


def _paint_shading(painter: QPainter, theme: Theme, shading: Shading) -> None:
    outline = QPainterPath()
    outline.addPolygon(polygon(shading.outline))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    if is_raster(painter):
        # The lines along the outline cover the jagged edge of a clip, which is quicker unsmoothed.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.drawImage(shading.box, shading.image)
    else:
        # Some readers of SVG ignore clipping, so what lies outside is painted over.
        painter.drawImage(shading.box, shading.image)
        outline.addRect(shading.box.adjusted(-3, -3, 3, 3))
        painter.fillPath(outline, QColor(theme.card))
    painter.restore()
