"""A slider that is large enough to project, and jumps to wherever it is pressed."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from sgdviz.drawing.flags import draw_flag
from sgdviz.drawing.guard import guarded
from sgdviz.drawing.shapes import draw_plate, pen
from sgdviz.drawing.theme import Look, blend
from sgdviz.window.controls.buttons import claims

_HEIGHT = 34
_KNOB = 12
_END = _KNOB + 4
_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End)


class Slider(QSlider):
    def __init__(self, name: str, look: Look, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._danger: float | None = None
        self._flags: list[tuple[float, int]] = []
        self.set_look(look)

    def set_look(self, look: Look) -> None:
        self._look = look
        self.setFixedHeight(look.pixels(_HEIGHT))
        self.update()

    def show_value(self, value: int, maximum: int) -> None:
        """Follow the scene without asking for a change to it."""
        self.blockSignals(True)
        self.setMaximum(maximum)
        self.setValue(value)
        self.blockSignals(False)

    def mark_danger(self, value: float | None) -> None:
        """Mark everything above this value."""
        if value != self._danger:
            self._danger = value
            self.update()

    def mark_changes(self, flags: list[tuple[float, int]]) -> None:
        """Each is a value, and the style of the run that changes there."""
        if flags != self._flags:
            self._flags = flags
            self.update()

    def _x_of(self, value: float) -> float:
        return _END + (self.width() / self._look.scale - 2 * _END) * value / max(self.maximum(), 1)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle = self._look.theme, _HEIGHT / 2
        knob, end = self._x_of(self.sliderPosition()), self._x_of(max(self.maximum(), 1))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.card))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._look.scale, self._look.scale)
            draw_plate(
                painter, QRectF(_END, middle - 3, end - _END, 6), blend(theme.rule, theme.axis, 0.25), 3
            )
            draw_plate(painter, QRectF(_END, middle - 3, knob - _END, 6), theme.accent, 3)
            if self._danger is not None:
                edge = self._x_of(self._danger)
                draw_plate(painter, QRectF(edge, middle - 3, end - edge, 6), theme.warning, 3)
                draw_plate(painter, QRectF(edge - 1.5, middle - 12, 3, 24), theme.warning, 1.5)
            painter.setPen(pen(theme.accent, 3))
            painter.setBrush(QColor(theme.accent if self.hasFocus() else theme.card))
            painter.drawEllipse(QPointF(knob, middle), _KNOB, _KNOB)
            for value, style in self._flags:
                draw_flag(painter, theme, style, self._x_of(value), middle + 5, 19)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            # Taking hold of the knob must not round a typed value to the nearest notch.
            if abs(event.position().x() / self._look.scale - self._x_of(self.value())) > _KNOB:
                self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() / self._look.scale - _END) / (
                self.width() / self._look.scale - 2 * _END
            )
            self.setSliderPosition(round(min(max(share, 0), 1) * self.maximum()))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def event(self, event: QEvent) -> bool:
        return claims(event, *_KEYS) or super().event(event)
