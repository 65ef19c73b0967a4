"""A point of the landscape as a line, with the errors that make its height."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats, Weights
from sgdviz.drawing.frame import Frame, clip_segments
from sgdviz.drawing.shapes import draw_dots, draw_plate, draw_segments
from sgdviz.drawing.text import text_width, wrapped, write
from sgdviz.drawing.theme import LARGE_TEXT, Theme, blend, faded
from sgdviz.race import captions
from sgdviz.views.fit.figures.scatter import Scatter, errors_of
from sgdviz.views.fit.lines import line_segments, point_outside

_UNITS_PER_ERROR = 12
_LINE = 32
_INSET = 8


def paint_errors(painter: QPainter, theme: Theme, frame: Frame, scatter: Scatter, weights: Weights) -> None:
    errors = errors_of(scatter.problem, weights, int(frame.box.width() / _UNITS_PER_ERROR))
    bars = frame.place(errors.reshape(-1, 2)).reshape(-1, 4)
    pale = blend(theme.card, theme.warning, 0.6).name()
    draw_segments(painter, clip_segments(bars, frame.box)[0], pale, 2, joint=0)
    draw_dots(painter, bars[:, :2], theme.warning, 7)
    segments, above = line_segments(frame, scatter, weights)
    draw_segments(painter, segments, theme.warning, 5)
    if not len(segments):
        point_outside(painter, frame, theme.warning, 0, above)
    sentence = captions.errors_note(scatter.problem, tuple(weights))
    _paint_note(painter, theme, frame.box, sentence, np.vstack([bars[:, :2], bars[:, 2:]]))


def _paint_note(painter: QPainter, theme: Theme, box: QRectF, text: str, spots: Floats) -> None:
    """In the corner where it covers the fewest of these spots."""
    lines = wrapped(text, max(0.55 * box.width(), 340), LARGE_TEXT, bold=True)
    width = max(text_width(line, LARGE_TEXT, bold=True) for line in lines) + 2 * _INSET
    height = _LINE * len(lines) + _INSET
    plates = [
        QRectF(left, top, width, height)
        for top in (box.top(), box.bottom() - height - 4)
        for left in (box.left() + 4, box.right() - width)
    ]
    plate = min(plates, key=lambda plate: sum(plate.contains(x, y) for x, y in spots.tolist()))
    draw_plate(painter, plate, faded(theme.card, 0.9))
    for row, line in enumerate(lines):
        y = plate.top() + _INSET / 2 + _LINE * (row + 0.5)
        write(painter, line, plate.left() + _INSET, y, theme.warning, size=LARGE_TEXT, bold=True)
