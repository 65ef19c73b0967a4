"""A small target for each run, with its seeds as the shots."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.shapes import draw_dots, draw_plate, pen
from sgdviz.drawing.theme import Theme
from sgdviz.views.many.tally import Tally
from sgdviz.views.run_tiles import Tile

_RINGS_ACROSS = 3.2
"""The picture's shorter side, in widths of the ring."""


def paint_target(painter: QPainter, theme: Theme, tile: Tile, tally: Tally, offsets: Floats | None) -> None:
    """`offsets` are the seeds' distances from the best fit, in radii of the ring."""
    box, colour = tile.picture, theme.runs[tally.style]
    radius, dot = tile.side / _RINGS_ACROSS / 2, min(max(tile.side / 42, 4), 11)
    draw_plate(painter, box, theme.page, 12)
    painter.setPen(pen(theme.valley, 1))
    painter.setBrush(QColor(theme.valley))
    painter.drawEllipse(box.center(), radius, radius)
    if offsets is not None:
        steps = offsets * (radius, -radius)
        shown = steps[(2 * np.abs(steps) + dot <= box.size().toTuple()).all(axis=1)]
        draw_dots(painter, shown + box.center().toTuple(), colour, dot)
    painter.setPen(pen(theme.accent, max(dot / 2.5, 2.5)))
    painter.setBrush(QColor(0, 0, 0, 0))
    painter.drawEllipse(box.center(), radius, radius)
    unit = f"of {tally.seeds}" if tally.count else tally.words
    tile.paint_words(painter, tally.name, tally.count, unit, colour, theme.text)
