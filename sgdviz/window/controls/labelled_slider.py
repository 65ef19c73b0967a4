"""A log slider with its caption and a field to type into."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.text import elided
from sgdviz.drawing.theme import Look
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.controls.slider import Slider
from sgdviz.window.controls.slider_steps import step_of

_LEAST_FIELD_WIDTH = 100


class LabelledSlider(QWidget):
    chosen = Signal(object)

    def __init__(self, name: str, look: Look, parent: QWidget) -> None:
        super().__init__(parent)
        self._look = look
        self._steps: list[float] = [1.0]
        self._captions = [name]
        self.slider = Slider(name, look, self)
        self._field = NumberField(f"{name} value", self)
        self._field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._caption = QLabel(self, textFormat=Qt.TextFormat.PlainText)
        self._caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self._caption, 0, 0)
        grid.addWidget(self._field, 0, 1)
        grid.addWidget(self.slider, 1, 0, 1, 2)
        self.slider.valueChanged.connect(self._on_slid)
        self._field.typed.connect(self.chosen)

    def set_look(self, look: Look) -> None:
        self._look = look
        self.slider.set_look(look)
        self._caption.setIndent(look.pixels(14))
        self._field.setFixedHeight(look.pixels(38))
        self._fit_texts()

    def show_value(
        self, value: float, steps: list[float], captions: list[str], danger: float | None = None
    ) -> None:
        """`captions` go from the fullest to the briefest, and the first that fits is shown."""
        self._steps, self._captions = steps, captions
        self.slider.show_value(round(step_of(value, steps)), len(steps) - 1)
        self.slider.mark_danger(step_of(danger, steps) if danger and danger < steps[-1] else None)
        self._field.show_value(value)
        self._fit_texts()

    def _fit_texts(self) -> None:
        width = max(_LEAST_FIELD_WIDTH, 16.5 * len(self._field.text()) + 20)
        self._field.setFixedWidth(self._look.pixels(width))
        room = self.width() / self._look.scale - width - 24
        fitting = (caption for caption in self._captions if elided(caption, room) == caption)
        self._caption.setText(next(fitting, elided(self._captions[-1], room)))

    @guarded
    def resizeEvent(self, event: object) -> None:
        self._fit_texts()

    @Slot(int)
    def _on_slid(self, rung: int) -> None:
        self.chosen.emit(self._steps[rung])
