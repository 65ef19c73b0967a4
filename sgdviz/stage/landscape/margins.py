"""What lies around the landscape: its axes, and the notes above it."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.axes import paint_axes
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.text import text_width, wrapped, write
from sgdviz.drawing.theme import Theme
from sgdviz.race import captions
from sgdviz.race.plane import Plane
from sgdviz.race.problem import Problem
from sgdviz.stage.landscape.panes import MarksItem
from sgdviz.stage.landscape.repaint_region import RepaintRegion

_MARGIN = 12
_NOTE_HEIGHT = 28
_MOST_NOTE_LINES = 6


class Margins(MarksItem):
    def __init__(self, repaint: RepaintRegion) -> None:
        super().__init__(repaint)
        self._layer = CachedLayer()
        self._plane: Plane | None = None
        self._notes: list[str] = []
        self._titles = ("", "")
        self._plot = QRectF()
        self._aim: tuple[Frame, Theme] | None = None
        self._margins: list[QRectF] = []
        self._flat = True

    def room(self, problem: Problem, plane: Plane, area: QRectF) -> QRectF:
        """What the notes leave for the plot and its axes."""
        if plane is not self._plane or area != self.boundingRect():
            self._plane, self._aim, self._titles = plane, None, captions.axis_titles(problem)
            self.cover(area)
            self._notes = _note_lines(captions.landscape_notes(problem, plane), area.width() - 2 * _MARGIN)
            top = _MARGIN + _NOTE_HEIGHT * len(self._notes) + 4 * bool(self._notes)
            self._plot = area.adjusted(_MARGIN, top, -_MARGIN, 0)
        return self._plot

    def fills(self, area: QRectF) -> bool:
        return self._aim is not None and self.boundingRect() == area

    def aim(self, frame: Frame, theme: Theme, flat: bool) -> None:
        """The surface has axes of its own."""
        if (self._aim, self._flat) != ((frame, theme), flat):
            self._aim, self._flat = (frame, theme), flat
            self._margins = _around(frame.box.adjusted(2, 2, -2, -2), self.boundingRect())
            self.update()

    def draw(self, painter: QPainter) -> None:
        if self._aim and (parts := [part for part in self._margins if self._repaint.touches(part)]):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            key = self._aim, self._titles, self._notes, self._flat
            self._layer.draw(painter, self.boundingRect(), key, self._paint, self._aim[1].card, parts)

    def _paint(self, painter: QPainter) -> None:
        assert self._aim is not None
        frame, theme = self._aim
        if self._flat:
            paint_axes(painter, theme, frame, self._plot.adjusted(0, -6, _MARGIN, 0), *self._titles)
        for line, note in enumerate(self._notes):
            write(painter, note, _MARGIN, _MARGIN + _NOTE_HEIGHT * (line + 0.3), theme.muted)


def _around(hole: QRectF, box: QRectF) -> list[QRectF]:
    return [
        QRectF(box.topLeft(), QPointF(box.right(), hole.top())),
        QRectF(QPointF(box.left(), hole.bottom()), box.bottomRight()),
        QRectF(QPointF(box.left(), hole.top()), hole.bottomLeft()),
        QRectF(hole.topRight(), QPointF(box.right(), hole.bottom())),
    ]


def _note_lines(notes: list[str], width: float) -> list[str]:
    """Notes share a line only if both fit on it whole."""
    lines: list[str] = []
    for note in notes:
        if lines and text_width(f"{lines[-1]} {note}") <= width:
            lines[-1] += f" {note}"
        else:
            lines += wrapped(note, width)
    return lines[:_MOST_NOTE_LINES]
