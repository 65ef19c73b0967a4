"""The selected run's epoch as a strip that is cut into batches and fills as they are read."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats, Point
from sgdviz.core.method import Method
from sgdviz.drawing.shapes import draw_marker, draw_segments
from sgdviz.drawing.text import RIGHT, text_width, write
from sgdviz.drawing.theme import Theme, blend
from sgdviz.race.plan import RunPlan
from sgdviz.views.fit.figures.batches import Epoch, marking_stride

_HEIGHT = 24
_GAP = 14
_NARROWEST_CELL = 3.0
_LEAST_BAR = 180


def captions(n: int, method: Method, epoch: Epoch) -> tuple[str, str]:
    """What stands to the left and to the right of the strip."""
    left, right = f"epoch {epoch.number:,}", f"batch {epoch.batch:,} of {epoch.batches:,}"
    if method.batch_size == n:
        return left, f"all {n:,} records at once"
    if method.sampling == "replace":
        right = "drawn with replacement"
    elif method.sampling == "shuffle":
        left += ", reshuffled" if epoch.number > 1 else ", shuffled"
    else:
        left += ", in order"
    stride = marking_stride(method.batch_size)
    return left, f"1 in {stride:,} marked" if stride > 1 else right


def bar_box(row: QRectF, n: int, run: RunPlan) -> tuple[QRectF, bool]:
    """The bar keeps its place all through a run. Also whether the right caption has room."""
    last = Epoch.of(run.segments, run.updates)
    widest = Epoch(last.number, last.batches, last.batches, 0, 0)
    texts = zip(*(captions(n, each.method, widest) for each in run.segments), strict=True)
    left, right = (max(text_width(text, steady=True) for text in side) + _GAP for side in texts)
    bar = QRectF(row.left() + 26 + left, row.center().y() - _HEIGHT / 2, row.width() - 26 - left, _HEIGHT)
    captioned = bar.width() - right >= _LEAST_BAR
    return bar.adjusted(0, 0, -right * captioned, 0), captioned


def paint_strip(
    painter: QPainter, theme: Theme, row: QRectF, n: int, run: RunPlan, update: int, asking: bool
) -> None:
    """When `asking`, it keeps back how many batches make an epoch."""
    epoch, y = Epoch.of(run.segments, update), row.center().y()
    bar, captioned = bar_box(row, n, run)
    method = run.segments.at(update).method
    left, right = captions(n, method, epoch)
    draw_marker(painter, theme, run.style, row.left() + 10, y, 8)
    write(painter, left, row.left() + 26, y, theme.muted, steady=True)
    if captioned and not asking:
        write(painter, right, row.right(), y, theme.muted, RIGHT, steady=True)

    colour = theme.runs[run.style]
    painter.fillRect(bar, QColor(theme.rule))
    painter.fillRect(_part(bar, 0, epoch.begin), blend(theme.card, colour, 0.45))
    if update:
        current = _part(bar, epoch.begin, epoch.end)
        current.setWidth(max(current.width(), _NARROWEST_CELL))
        current.moveRight(min(current.right(), bar.right()))
        painter.fillRect(current, QColor(colour))
    cell = bar.width() * method.batch_size / n
    if method.sampling != "replace" and cell >= _NARROWEST_CELL and not asking:
        x = bar.left() + cell * np.arange(1, epoch.batches)
        cuts = np.column_stack(np.broadcast_arrays(x, bar.top() - 1, x, bar.bottom() + 1))
        draw_segments(painter, cuts, theme.card, min(cell / 4, 3), joint=0)


def paint_order(
    painter: QPainter, theme: Theme, bar: QRectF, n: int, epoch: Epoch, order: Floats, x_range: Point
) -> None:
    """Each record as a stroke as tall as its x, so that the class sees every epoch's new order."""
    pitch = bar.width() / n
    width = min(0.4 * pitch, 8)
    heights = np.interp(order, x_range, (3, _HEIGHT - 6))
    for place, height in enumerate(heights.tolist()):
        share = (place + 0.5) / n
        stroke = QRectF(
            bar.left() + share * bar.width() - width / 2, bar.bottom() - 3 - height, width, height
        )
        painter.fillRect(stroke, QColor(theme.card if epoch.begin < share < epoch.end else theme.muted))


def _part(bar: QRectF, begin: float, end: float) -> QRectF:
    return QRectF(bar.left() + begin * bar.width(), bar.top(), (end - begin) * bar.width(), bar.height())
