"""The marks on the landscape: the start, the best fit, the runs' heads, and their names."""

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.plots.landscape.labels import nearest_point
from sgdviz.plots.marks import Mark
from sgdviz.plots.shapes import MARKER_REACH, draw_marker, draw_outline, draw_plate, pen
from sgdviz.plots.text import CENTRE, text_width, write
from sgdviz.plots.theme import Theme, faded

START_RADIUS = 10


def around(spot: QPointF, reach: float) -> QRectF:
    return QRectF(spot.x() - reach, spot.y() - reach, 2 * reach, 2 * reach)


def start_mark(theme: Theme, spot: QPointF) -> Mark:
    def paint(painter: QPainter) -> None:
        painter.setPen(pen(theme.text, 3))
        painter.setBrush(QColor(theme.card))
        painter.drawEllipse(spot, START_RADIUS, START_RADIUS)

    return Mark(("start", spot.toTuple()), around(spot, START_RADIUS + 3), paint)


def best_fit_mark(theme: Theme, spot: QPointF) -> Mark:
    def paint(painter: QPainter) -> None:
        cross = [QLineF(spot - arm, spot + arm) for arm in (QPointF(9, 0), QPointF(0, 9))]
        for colour, width in ((theme.card, 6), (theme.accent, 3)):
            painter.setPen(pen(colour, width))
            painter.drawLines(cross)

    return Mark(("best fit", spot.toTuple()), around(spot, 13), paint)


def head_mark(theme: Theme, look: int, spot: QPointF, radius: float) -> Mark:
    return Mark(
        (look, spot.toTuple(), radius),
        around(spot, radius * MARKER_REACH + 2),
        lambda painter: draw_marker(painter, theme, look, spot.x(), spot.y(), radius),
    )


def outline_mark(theme: Theme, box: QRectF) -> Mark:
    return Mark(
        ("outline", box.getRect()),
        box.adjusted(-2, -2, 2, 2),
        lambda painter: draw_outline(painter, box, pen(theme.muted, 1.5, dashed=True)),
    )


def label_width(text: str, bold: bool = False) -> float:
    return text_width(text, bold=bold) + 14


def label_mark(
    theme: Theme, text: str, colour: str, box: QRectF, bold: bool = False, opacity: float = 0.86
) -> Mark:
    def paint(painter: QPainter) -> None:
        draw_plate(painter, box, faded(theme.card, opacity))
        write(painter, text, box.center().x(), box.center().y(), colour, CENTRE, bold=bold)

    return Mark((text, colour, box.getRect()), box, paint)


def leader_mark(colour: str, box: QRectF, anchor: QPointF) -> Mark:
    end = nearest_point(box, anchor)

    def paint(painter: QPainter) -> None:
        painter.setPen(pen(colour, 1.3))
        painter.drawLine(anchor, end)

    return Mark((colour, anchor.toTuple(), end.toTuple()), around(anchor, 2) | around(end, 2), paint)
