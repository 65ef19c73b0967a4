"""Shades the ground by how often a run has been there, where its lines would make a solid disc."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from sgdviz.drawing.frame import Frame
from sgdviz.race.track import DrawnPath

_CELL = 3
_FAINTEST = 0.16


class Visits:
    """Counts the rows of a path from `first` on, in small squares of a frame."""

    def __init__(self, frame: Frame, first: int) -> None:
        self._frame = frame
        self.counted = first
        self._counts = np.zeros((int(frame.box.height() / _CELL) + 1, int(frame.box.width() / _CELL) + 1))
        self._visited = slice(len(self._counts), 0), slice(self._counts.shape[1], 0)
        self._image: tuple[str, QImage] | None = None

    @property
    def box(self) -> QRectF:
        """Around all that is shaded."""
        rows, columns = self._visited
        if rows.stop <= rows.start:
            return QRectF()
        cells = QRectF(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
        return QRectF(cells.topLeft() * _CELL + self._frame.box.topLeft(), cells.size() * _CELL)

    def advance(self, path: DrawnPath, last: int) -> None:
        """Counts on, up to this row."""
        first = self.counted
        self.counted, self._image = last, None
        spots, box = self._frame.place(path.points[first + 1 : last + 1]), self._frame.box
        across, down = (spots[:, 0] - box.left()) / _CELL, (spots[:, 1] - box.top()) / _CELL
        inside = (across >= 0) & (across < self._counts.shape[1]) & (down >= 0) & (down < len(self._counts))
        if not inside.any():
            return
        cells = down[inside].astype(np.intp), across[inside].astype(np.intp)
        updates = path.updates_between(first, last)[inside].astype(np.float64)
        np.add.at(self._counts.ravel(), cells[0] * self._counts.shape[1] + cells[1], updates)
        rows, columns = (
            slice(min(old.start, int(new.min())), max(old.stop, int(new.max()) + 1))
            for old, new in zip(self._visited, cells, strict=True)
        )
        self._visited = rows, columns

    def paint(self, painter: QPainter, colour: str) -> None:
        if self.box.isEmpty():
            return
        if self._image is None or self._image[0] != colour:
            counts = self._counts[self._visited]
            pixels = np.empty((*counts.shape, 4), dtype=np.uint8)
            pixels[..., :3] = QColor(colour).red(), QColor(colour).green(), QColor(colour).blue()
            pixels[..., 3] = (
                255 * (counts > 0) * (_FAINTEST + (1 - _FAINTEST) * np.sqrt(counts / counts.max()))
            )
            image = QImage(pixels.data, counts.shape[1], len(counts), QImage.Format.Format_RGBA8888)
            self._image = colour, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self.box, self._image[1])
        painter.restore()
