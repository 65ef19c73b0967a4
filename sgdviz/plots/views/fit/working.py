"""The worked update, as a few aligned lines in a corner of the plot."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from sgdviz.core.method import Method
from sgdviz.plots.shapes import draw_marker, draw_plate
from sgdviz.plots.text import CENTRE, elided, text_width, write
from sgdviz.plots.theme import Theme, faded
from sgdviz.race.figures.fit.update import Update, note_count, notes, sums

_LINE = 26
_INSET = 8
_GAP = 7
# The usual widths with no, one and two lines of notes. Rare, longer numbers cover a few records.
_WIDTHS = (475, 510, 620)


def working_size(methods: Sequence[Method], in_full: bool) -> QSizeF:
    """Room for any of these runs, so that selecting another does not move the plot."""
    count = max(note_count(method, in_full) for method in methods)
    return QSizeF(_WIDTHS[count], _LINE * (3 + count) + 4)


def paint_working(
    painter: QPainter, theme: Theme, update: Update, in_full: bool, corner: QRectF, area: QRectF
) -> None:
    rows = sums(update)
    lines = [elided(note, area.width() - 2 * _INSET) for note in notes(update, in_full)]
    widths = [max(text_width(cell, steady=True) for cell in column) for column in zip(*rows, strict=True)]
    width = max([sum(widths) + _GAP * (len(widths) - 1), *map(text_width, lines)]) + 2 * _INSET
    plate = QRectF(corner.left(), corner.top(), width, _LINE * (len(rows) + len(lines)) + 4)
    plate.moveRight(min(plate.right(), area.right()))
    draw_plate(painter, plate, faded(theme.card, 0.9))

    left, y = plate.left() + _INSET, plate.top() + 2 + _LINE / 2
    for line in lines:
        write(painter, line, left, y, theme.text)
        y += _LINE
    draw_marker(painter, theme, update.run.look, left + 10, y, 8)
    for number, row in enumerate(rows):
        x = left
        for cell, room in zip(row, widths, strict=True):
            write(painter, cell, x + room / 2, y, theme.text if number else theme.muted, CENTRE, steady=True)
            x += room + _GAP
        y += _LINE
