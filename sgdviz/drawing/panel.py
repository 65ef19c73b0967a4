"""A part of the stage that paints itself in design units."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import Look, Theme


class Panel(QWidget):
    def __init__(self, look: Look, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.look = look
        self._region = QRegion()
        self.dirty = QRectF()
        """The part that is being painted, so that `paint` can skip the rest."""
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def theme(self) -> Theme:
        return self.look.theme

    @property
    def ground(self) -> str:
        return self.theme.card

    @property
    def area(self) -> QRectF:
        return QRectF(0, 0, self.width() / self.look.scale, self.height() / self.look.scale)

    def set_look(self, look: Look) -> None:
        self.look = look
        self.update()

    def spot(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.look.scale

    def update_part(self, part: QRectF) -> None:
        self.update(self._pixels(part))

    def touches(self, part: QRectF) -> bool:
        """Whether any of it is being painted. Finer than `dirty`, which is one rectangle around it all."""
        return self._region.intersects(self._pixels(part))

    def _pixels(self, part: QRectF) -> QRect:
        return QRectF(part.topLeft() * self.look.scale, part.size() * self.look.scale).toAlignedRect()

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_part(painter, event.region())

    def paint_part(self, painter: QPainter, pixels: QRegion) -> None:
        self._region, part = pixels, QRectF(pixels.boundingRect())
        self.dirty = QRectF(part.topLeft() / self.look.scale, part.size() / self.look.scale)
        painter.fillRect(part, QColor(self.ground))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self.look.scale, self.look.scale)
        self.paint(painter)


def draw_card(painter: QPainter, theme: Theme, box: QRectF) -> None:
    painter.setPen(QPen(QColor(theme.rule), 1))
    painter.setBrush(QColor(theme.card))
    painter.drawRoundedRect(box, 12, 12)


def place(widget: QWidget, box: QRectF, look: Look) -> None:
    """Give a widget its geometry in design units."""
    left, top = look.pixels(box.left()), look.pixels(box.top())
    widget.setGeometry(
        left, top, max(look.pixels(box.right()) - left, 1), max(look.pixels(box.bottom()) - top, 1)
    )
