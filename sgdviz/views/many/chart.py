"""The share of seeds that end close, against the batch size."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter

from sgdviz.drawing.axes import framed, paint_axes
from sgdviz.drawing.frame import Axis
from sgdviz.drawing.shapes import draw_marker, draw_outline, draw_segments, pen, segments_of
from sgdviz.drawing.text import RIGHT, elided, write
from sgdviz.drawing.theme import LARGE_TEXT, TEXT, TITLE_TEXT, Theme
from sgdviz.race.trials import seeds_used
from sgdviz.views.many.figures import SEEDS, Endings, smallest_mostly_close

_PERCENT = Axis(-9, 109)


def verdict(endings: Endings, shares: dict[int, float]) -> str:
    if (smallest := smallest_mostly_close(shares)) is not None:
        return f"Batch {smallest:,} is the smallest here that ends close most times"
    if not endings.complete:
        return "Trying each batch size…"
    return "No batch here ends close most times" if shares else "Trying each batch size would take too long"


def paint_chart(
    painter: QPainter, theme: Theme, box: QRectF, style: int, endings: Endings, shares: dict[int, float]
) -> None:
    smallest = smallest_mostly_close(shares)
    size = (
        TITLE_TEXT if box.height() > 500 and box.width() > 900 else LARGE_TEXT if box.width() > 720 else TEXT
    )
    headline = elided(verdict(endings, shares), box.width(), size, bold=True)
    write(painter, headline, box.left(), box.top() + 0.7 * size, theme.accent, size=size, bold=True)
    area = box.adjusted(0, 1.6 * size, 0, 0)
    frame = framed(area, Axis(0.75, endings.sizes[-1] * 1.35, log=True), _PERCENT)
    if frame.box.height() < 30:
        return
    paint_axes(painter, theme, frame, area, _size_title(endings), "% close")
    draw_outline(painter, frame.box, pen(theme.axis, 1))
    half = frame.at((1, 50)).y()
    painter.setPen(pen(theme.axis, 1.5, dashed=True))
    painter.drawLine(QLineF(frame.box.left(), half, frame.box.right(), half))
    spots = frame.place(np.array([(batch, 100 * share) for batch, share in shares.items()]).reshape(-1, 2))
    draw_segments(painter, segments_of(spots), theme.runs[style], size / 8)
    for x, y in spots.tolist():
        draw_marker(painter, theme, style, x, y, 0.3 * size)
    if smallest is not None:
        spot = frame.at((smallest, 100 * shares[smallest]))
        radius = 0.6 * size
        painter.setPen(pen(theme.accent, 3.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(spot, radius, radius)
        if (floor := frame.box.bottom()) - half > 1.4 * size:
            painter.drawLine(QLineF(spot.x(), spot.y() + radius, spot.x(), floor))
            # Smaller batches end close less often, so there is more room on the side of the larger ones.
            leftward = spot.x() > frame.box.right() - 9 * size
            x, align = (spot.x() - 10, RIGHT) if leftward else (spot.x() + 10, 0.0)
            write(painter, f"batch {smallest:,}", x, (half + floor) / 2, theme.accent, align, size, True)


def _size_title(endings: Endings) -> str:
    notes = []
    if any(0 < count < SEEDS for count in endings.seeds):
        notes.append(seeds_used(endings.seeds))
    if left_out := endings.seeds.count(0):
        notes.append(f"{left_out} sizes too slow to try")
    return f"batch size ({'; '.join(notes)})" if notes else "batch size"
