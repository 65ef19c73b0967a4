"""An editor for any setting, chosen by its kind."""

from collections.abc import Sequence
from itertools import repeat
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QPlainTextEdit, QWidget

from sgdviz.core.models.typed_defaults import PRESETS
from sgdviz.drawing.guard import guarded
from sgdviz.lessons.scene import SETTINGS, Setting
from sgdviz.lessons.setting_types import Choice, Flag, Reals, Text, Wholes, number_or_word
from sgdviz.window.controls.buttons import claims, named
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.style import icon

_NONE = "none"
_SUGGESTIONS = {"hidden": ("8", "16 16", "32 32 32"), "cost": tuple(PRESETS)}


class Chooser(QComboBox):
    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def offer(self, options: list[str], chosen: int) -> None:
        if options != [self.itemText(index) for index in range(self.count())]:
            self.clear()
            self.addItems(options)
        self.setCurrentIndex(chosen)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past must not change a setting."""
        event.ignore()

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)


class _Line(Chooser):
    """Text to type, with a few suggestions to pick from."""

    entered = Signal(str)

    def __init__(self, name: str, suggestions: Sequence[str], parent: QWidget) -> None:
        super().__init__(name, parent)
        self.setEditable(True)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.addItems([_NONE, *suggestions])
        self.setCurrentIndex(-1)
        self.textActivated.connect(self.entered)
        if field := self.lineEdit():
            field.setAccessibleName(f"{name} text")
            field.setAcceptDrops(False)
            field.returnPressed.connect(self._on_return)

    @Slot()
    def _on_return(self) -> None:
        self.entered.emit(self.currentText())


class _Paragraph(QPlainTextEdit):
    """Text that wraps, but has no line breaks of its own."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setTabChangesFocus(True)
        self.setFixedHeight(round(self.fontMetrics().height() * 3.2))

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)


class _Tick(QCheckBox):
    """Qt's own box is too small and faint to project."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height(), self.fontMetrics().height())

    def hitButton(self, spot: QPoint) -> bool:
        return True

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        palette, side = self.palette(), self.fontMetrics().height() - 2
        box = QRect(1, (self.height() - side) // 2, side, side)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(palette.text() if self.hasFocus() else palette.placeholderText(), 1 + self.hasFocus())
            )
            painter.setBrush(palette.highlight() if self.isChecked() else palette.base())
            painter.drawRoundedRect(box, side / 5, side / 5)
            if self.isChecked():
                icon("tick", palette.base().color().name()).paint(painter, box)

    def event(self, event: QEvent) -> bool:
        return claims(event, Qt.Key.Key_Space) or super().event(event)


class Editor(QWidget):
    edited = Signal(str, object)
    """The setting's name, and its value: for a setting of runs, that of one run."""

    def __init__(self, setting: Setting, parent: QWidget) -> None:
        super().__init__(parent)
        self._name = setting.name
        self._value: Any = None
        self.setToolTip(setting.about)
        kind, label = setting.kind, setting.label
        self._parts: list[QWidget]
        if setting.name in _SUGGESTIONS:
            self._line = _Line(label, _SUGGESTIONS[setting.name], self)
            self._line.entered.connect(self._on_entered)
            self._parts = [self._line]
        elif isinstance(kind, Choice):
            chooser = Chooser(label, self)
            chooser.addItems([*([_NONE] if setting.name in ("then_view", "pattern") else []), *kind.options])
            chooser.textActivated.connect(self._on_chosen)
            self._parts = [chooser]
        elif isinstance(kind, Flag):
            tick = named(label, _Tick(self))
            tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tick.clicked.connect(self._on_changed)
            self._parts = [tick]
        elif isinstance(kind, Text):
            self._paragraph = named(label, _Paragraph(self))
            self._paragraph.textChanged.connect(self._on_written)
            self._parts = [self._paragraph]
        else:
            names = [f"{label} {part.lower()}" for part in kind.parts] if isinstance(kind, Reals) else [label]
            fields = [NumberField(name, self) for name in names]
            for field in fields:
                field.typed.connect(self._on_typed)
            self._parts = [*fields]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for part in self._parts:
            row.addWidget(part)

    def show_value(self, value: Any) -> None:
        old, self._value = self._value, value
        if self._name in _SUGGESTIONS:
            # A refused formula stays in its field, to be mended.
            if value != old:
                self._line.setEditText(" ".join(map(str, value)) if isinstance(value, tuple) else value or "")
            return
        for part, each in zip(
            self._parts, value if isinstance(value, tuple) else repeat(value), strict=False
        ):
            if isinstance(part, NumberField):
                part.show_value(each)
            elif isinstance(part, QComboBox):
                part.setCurrentIndex(part.findText(each or _NONE))
            elif isinstance(part, QCheckBox):
                part.setChecked(bool(each))
            elif isinstance(part, _Paragraph) and part.toPlainText() != each:
                part.blockSignals(True)
                part.setPlainText(each)
                part.blockSignals(False)

    @Slot(str)
    def _on_entered(self, text: str) -> None:
        text = "" if text == _NONE else text.strip()
        if isinstance(SETTINGS[self._name].kind, Wholes):
            self._on_changed(tuple(map(number_or_word, text.replace(",", " ").split())))
        else:
            self._on_changed(PRESETS[text].formula if text in PRESETS else text or None)

    @Slot()
    def _on_written(self) -> None:
        self._on_changed(self._paragraph.toPlainText())

    @Slot(str)
    def _on_chosen(self, text: str) -> None:
        self._on_changed(None if text == _NONE else text)

    def _on_changed(self, value: object) -> None:
        if value != self._value:
            self.edited.emit(self._name, value)

    @Slot(object)
    def _on_typed(self, typed: object) -> None:
        if isinstance(self._value, tuple):
            typed = tuple(
                typed if part is self.sender() else old
                for part, old in zip(self._parts, self._value, strict=True)
            )
        self._on_changed(typed)
