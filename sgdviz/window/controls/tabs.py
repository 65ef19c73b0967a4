"""The row above the side view: its tabs, and the open view's own few options."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from sgdviz.lessons.scene import VIEWS
from sgdviz.plots.theme import Look
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.session import Session


class Tabs(QWidget):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._tabs = {
            view: Button(title, partial(self.open, view), self, "tab") for view, title in VIEWS.items()
        }
        self._excess = Button("Excess", partial(self.toggle, "excess"), self, "segment")
        self._excess.setToolTip("Show the cost's excess over the best")
        self._chart = Button("Chart", partial(self.toggle, "chart"), self, "segment")
        self._chart.setToolTip("Chart the share that ends close against batch size")
        self._ring_label = QLabel("ring", self)
        self._ring = NumberField("Target ring", self)
        self._enlarge = Button(
            "Enlarge the side view", partial(self.toggle, "enlarged"), self, glyph="enlarge"
        )
        row = QHBoxLayout(self)
        row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        for tab in self._tabs.values():
            row.addWidget(tab)
        row.addStretch()
        for widget in (self._excess, self._ring_label, self._ring, self._chart, self._enlarge):
            row.addWidget(widget)
        for button in (*self._tabs.values(), self._excess, self._chart):
            button.setCheckable(True)
        self._ring.typed.connect(self._on_ring_typed)
        session.planned.connect(self._on_planned)

    def set_look(self, look: Look) -> None:
        self._ring.setFixedSize(look.pixels(74), look.pixels(38))
        self._enlarge.set_look(look)

    def open(self, view: str) -> None:
        self._session.edit(lambda plan: plan.scene.changed(view=view))
        self._on_planned()

    def toggle(self, name: str) -> None:
        self._session.edit(lambda plan: plan.scene.changed(**{name: not getattr(plan.scene, name)}))

    @Slot(object)
    def _on_ring_typed(self, radius: object) -> None:
        self._session.edit(lambda plan: plan.scene.changed(ring=radius))

    @Slot()
    def _on_planned(self) -> None:
        scene = self._session.plan.scene
        for view, tab in self._tabs.items():
            tab.setChecked(view == scene.view)
        self._excess.setVisible(scene.view == "cost")
        for widget in (self._ring_label, self._ring, self._chart):
            widget.setVisible(scene.view == "many")
        self._excess.setChecked(scene.excess)
        self._chart.setChecked(scene.chart)
        self._ring.show_value(scene.ring)
        self._enlarge.set_glyph("shrink" if scene.enlarged else "enlarge")
