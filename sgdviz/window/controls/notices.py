"""Messages shown over the bottom of the stage, without interrupting the lecture."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.shapes import pen
from sgdviz.drawing.text import wrapped
from sgdviz.drawing.theme import Look
from sgdviz.window.controls.buttons import Button, named

_WIDEST = 1150
_MOST_LINES = 5


class Notice(QWidget):
    """A message over the stage, which needs no answer."""

    def __init__(
        self,
        name: str,
        moved: Callable[[], None],
        parent: QWidget,
        button: tuple[str, Callable[[], None]] | None = None,
    ) -> None:
        super().__init__(parent)
        self._moved = moved
        self.text = ""
        self._look: Look | None = None
        self._label = named(name, QLabel(self, textFormat=Qt.TextFormat.PlainText))
        self._label.setObjectName("notice")
        self._row = QHBoxLayout(self)
        self._row.addWidget(self._label)
        if button:
            self._row.addWidget(Button(*button, self, "outlined"))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.clear)
        self.hide()

    def set_look(self, look: Look) -> None:
        self._look = look
        self._row.setContentsMargins(*map(look.pixels, (20, 10, 20, 10)))
        self._row.setSpacing(look.pixels(16))
        self._lay_out()

    def hold(self, text: str) -> None:
        """Show this until told otherwise."""
        if text != self.text:
            self.text = text
            self._lay_out()

    def say(self, text: str) -> None:
        """Show this for as long as it takes to read."""
        self.hold(text)
        self._expiry.start(3_000 + 70 * len(text))

    def clear(self) -> None:
        self._expiry.stop()
        self.hold("")

    def _lay_out(self) -> None:
        self._label.setText("\n".join(wrapped(self.text, _WIDEST)[:_MOST_LINES]))
        self.setVisible(bool(self.text))
        if self.text:
            self._row.activate()
            self.resize(self._row.sizeHint())
            self.raise_()
        self._moved()

    @guarded
    def mousePressEvent(self, event: object) -> None:
        if self._expiry.isActive():
            self.clear()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._look is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(pen(self._look.theme.accent, 1.5))
                painter.setBrush(QColor(self._look.theme.card))
                radius = self._look.pixels(10)
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), radius, radius)
