"""The worked update, as a few aligned lines in a corner of the plot."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from sgdviz.core.method import Method
from sgdviz.drawing.shapes import draw_marker, draw_plate
from sgdviz.drawing.text import CENTRE, elided, text_width, write
from sgdviz.drawing.theme import Theme, faded
from sgdviz.race.worked_update import WorkedUpdate
from sgdviz.views.fit.figures.arithmetic import note_count, notes, sums

_LINE = 26
_INSET = 8
_GAP = 7
_ROOMY = 470
_WIDE = 1400
# The usual widths with no, one and two lines of notes. Rare, longer numbers cover a few records.
_WIDTHS = (500, 510, 620)


def worked_update_size(methods: Sequence[Method], area: QRectF) -> QSizeF:
    """Room for any of these runs, so that selecting another does not move the plot."""
    count = max(note_count(method, _in_full(area)) for method in methods)
    return QSizeF(_WIDTHS[count], _LINE * (3 + count) + 4) * _magnification(area)


def _in_full(area: QRectF) -> bool:
    return area.height() >= _ROOMY


def _magnification(area: QRectF) -> float:
    return 1.5 if area.width() >= _WIDE and _in_full(area) else 1.0


def paint_worked_update(
    painter: QPainter, theme: Theme, update: WorkedUpdate, corner: QRectF, area: QRectF
) -> None:
    scale = _magnification(area)
    painter.save()
    painter.scale(scale, scale)
    lines = [elided(note, area.width() / scale - 2 * _INSET) for note in notes(update, _in_full(area))]
    _paint_lines(painter, theme, update, lines, corner.topLeft() / scale, area.right() / scale)
    painter.restore()


def _paint_lines(
    painter: QPainter, theme: Theme, update: WorkedUpdate, lines: list[str], corner: QPointF, right: float
) -> None:
    rows = sums(update)
    widths = [max(text_width(cell, steady=True) for cell in column) for column in zip(*rows, strict=True)]
    width = max([sum(widths) + _GAP * (len(widths) - 1), *map(text_width, lines)]) + 2 * _INSET
    plate = QRectF(corner.x(), corner.y(), width, _LINE * (len(rows) + len(lines)) + 4)
    plate.moveRight(min(plate.right(), right))
    draw_plate(painter, plate, faded(theme.card, 0.9))

    left, y = plate.left() + _INSET, plate.top() + 2 + _LINE / 2
    for line in lines:
        write(painter, line, left, y, theme.text)
        y += _LINE
    draw_marker(painter, theme, update.run.style, left + 10, y, 8)
    for number, row in enumerate(rows):
        x = left
        for cell, room in zip(row, widths, strict=True):
            write(painter, cell, x + room / 2, y, theme.text if number else theme.muted, CENTRE, steady=True)
            x += room + _GAP
        y += _LINE
