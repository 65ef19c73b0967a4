"""The row above the side view: its tabs, and the open view's own few options."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import SETTINGS
from sgdviz.lessons.setting_types import Flag
from sgdviz.lessons.view_types import VIEWS
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.session import Session


class Tabs(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._tabs = {
            name: Button(view.title, partial(self.open, name), self, "tab") for name, view in VIEWS.items()
        }
        self._options = {
            option.setting: self._controls_for(option.setting)
            for view in VIEWS.values()
            for option in view.options
        }
        self._enlarge = Button(
            "Enlarge the side view", partial(self.toggle, "enlarged"), self, glyph="enlarge"
        )
        row = QHBoxLayout(self)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for tab in self._tabs.values():
            tab.setCheckable(True)
            row.addWidget(tab)
        row.addStretch()
        for widgets in self._options.values():
            for widget in widgets:
                row.addWidget(widget)
        row.addWidget(self._enlarge)
        session.planned.connect(self._on_planned)

    def _controls_for(self, name: str) -> list[QWidget]:
        setting = SETTINGS[name]
        if isinstance(setting.kind, Flag):
            button = Button(setting.label, partial(self.toggle, name), self, "segment")
            button.setToolTip(setting.about)
            button.setCheckable(True)
            return [button]
        field = NumberField(setting.label, self)
        field.typed.connect(partial(self._set, name))
        return [QLabel(setting.key, self), field]

    def set_look(self, look: Look) -> None:
        for field in self.findChildren(NumberField):
            field.setFixedSize(look.pixels(74), look.pixels(38))
        self._enlarge.set_look(look)

    def open(self, view: str) -> None:
        self._set("view", view)
        self._on_planned()

    def toggle(self, name: str) -> None:
        self._session.edit(lambda plan: plan.scene.changed(**{name: not getattr(plan.scene, name)}))

    def _set(self, name: str, value: object) -> None:
        self._session.edit(lambda plan: plan.scene.changed(**{name: value}))

    @Slot()
    def _on_planned(self) -> None:
        scene = self._session.plan.scene
        for view, tab in self._tabs.items():
            tab.setChecked(view == scene.view)
        shown = [option.setting for option in VIEWS[scene.view].options]
        for name, widgets in self._options.items():
            for widget in widgets:
                widget.setVisible(name in shown)
                if isinstance(widget, Button):
                    widget.setChecked(getattr(scene, name))
                elif isinstance(widget, NumberField):
                    widget.show_value(getattr(scene, name))
        self._enlarge.set_glyph("shrink" if scene.enlarged else "enlarge")
