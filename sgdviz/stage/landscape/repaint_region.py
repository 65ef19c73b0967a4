"""Which parts of the landscape need painting. QGraphicsItem.update would merge them all into one."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QWidget


class RepaintRegion:
    def __init__(self, viewport: QWidget, scale: float) -> None:
        self._viewport = viewport
        self.scale = scale
        self.painting: QRegion | None = None
        """What a paint event is painting. At other times, as in an export, everything is."""

    def add(self, part: QRectF) -> None:
        if part.isValid():
            self._viewport.update(self._pixels(part))

    def touches(self, part: QRectF) -> bool:
        return self.painting is None or self.painting.intersects(self._pixels(part))

    def _pixels(self, part: QRectF) -> QRect:
        scale = self.scale
        left, top = int(part.left() * scale) - 1, int(part.top() * scale) - 1
        return QRect(left, top, int(part.width() * scale) + 4, int(part.height() * scale) + 4)
