"""Many copies of one small shape. Copying its image is several times faster than filling each."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter, QPixmap

from sgdviz.core.data import Floats

# A sprite comes in so many shifts within a pixel, each way, so that it lands where it should.
_SHIFTS = 3
_FEW = 12


def draw_sprites(
    painter: QPainter, spots: Floats, reach: float, draw: Callable[..., None], *looks: Hashable
) -> None:
    """`draw(painter, *looks)` draws the shape around (0, 0), out to `reach` at most."""
    if not is_raster(painter):
        for x, y in spots.tolist():
            painter.translate(x, y)
            draw(painter, *looks)
            painter.translate(-x, -y)
        return
    pixel = painter.deviceTransform().m11()
    sheet = _sheet(draw, looks, reach, pixel)
    side = sheet.width() // _SHIFTS
    painter.save()
    painter.scale(1 / pixel, 1 / pixel)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if len(spots) <= _FEW:
        for spot in spots.tolist():
            (x, across), (y, down) = (divmod(round(each * (pixel * _SHIFTS)), _SHIFTS) for each in spot)
            painter.drawImage(x - side // 2, y - side // 2, sheet, across * side, down * side, side, side)
    else:
        whole, shift = np.divmod(np.rint(spots * (pixel * _SHIFTS)), _SHIFTS)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(spots))
        fields = fragments.ndarray()
        fields[:, :2], fields[:, 2:4], fields[:, 4:] = whole, shift * side, (side, side, 1, 1, 0, 1)
        painter.drawPixmapFragments(*fragments.drawargs(), QPixmap.fromImage(sheet))  # type: ignore[call-arg]
    painter.restore()


def is_raster(painter: QPainter) -> bool:
    return painter.paintEngine().type() == QPaintEngine.Type.Raster


@lru_cache(maxsize=128)
def _sheet(draw: Callable[..., None], looks: tuple[Hashable, ...], reach: float, pixel: float) -> QImage:
    side = 2 * math.ceil(reach * pixel + 1.5)
    image = QImage(side * _SHIFTS, side * _SHIFTS, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for across, down in np.ndindex(_SHIFTS, _SHIFTS):
            painter.resetTransform()
            painter.translate(*((shift + 0.5) * side + shift / _SHIFTS for shift in (across, down)))
            painter.scale(pixel, pixel)
            draw(painter, *looks)
    return image
