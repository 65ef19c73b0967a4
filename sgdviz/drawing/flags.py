"""The flag that marks where a run's settings were changed: on its path, its cost curve and the timeline."""

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from sgdviz.drawing.shapes import pen
from sgdviz.drawing.theme import Theme

FLAG_HEIGHT = 34


def draw_flag(
    painter: QPainter, theme: Theme, style: int, x: float, y: float, height: float = FLAG_HEIGHT
) -> None:
    """Its pole stands at (x, y)."""
    top, cloth = y - height, min(0.75 * height, 17)
    corners = QPolygonF([QPointF(x, top), QPointF(x + 1.1 * cloth, top + cloth / 2), QPointF(x, top + cloth)])
    for colour, width in ((theme.card, 5.5), (theme.runs[style], 2.5)):
        painter.setPen(pen(colour, width))
        painter.setBrush(QColor(colour))
        painter.drawLine(QLineF(x, y, x, top))
        painter.drawPolygon(corners)
