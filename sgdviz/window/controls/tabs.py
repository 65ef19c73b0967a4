"""The tabs that open and close the side views, and the open view's own few options."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import NO_VIEW, SETTINGS, Scene
from sgdviz.lessons.setting_types import Flag
from sgdviz.lessons.view_types import VIEWS
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.session import Session


def with_view(scene: Scene, view: str | None) -> Scene:
    if view:
        return scene.changed(view=view, full_landscape=False)
    closed = scene.changed(view=None, enlarged=False)
    return closed.changed(view=NO_VIEW) if closed.side_view else closed


def with_flag_toggled(scene: Scene, name: str) -> Scene:
    """Only one plot can fill the stage, and enlarging needs a view to enlarge."""
    scene = scene.changed(**{name: not getattr(scene, name)})
    if name == "enlarged" and scene.enlarged:
        return with_view(scene, scene.view if scene.view in VIEWS else next(iter(VIEWS)))
    return scene.changed(enlarged=False) if name == "full_landscape" else scene


class _Row(QWidget):
    """Controls that stand at the right end of their room, and change the scene's settings."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._row = QHBoxLayout(self)
        self._row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(0)
        self._row.addStretch()

    def toggle(self, name: str) -> None:
        self._session.edit(lambda plan: with_flag_toggled(plan.scene, name))


class Tabs(_Row):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent)
        self._tabs = {
            name: Button(view.title, partial(self._open_or_close, name), self, "tab")
            for name, view in VIEWS.items()
        }
        self._figures = Button(SETTINGS["figures"].label, partial(self.toggle, "figures"), self, "tab")
        self._figures.setToolTip("Show or hide the table of figures")
        for name, tab in self._tabs.items():
            tab.setToolTip(f"Open or close the {VIEWS[name].title} view")
        for tab in (*self._tabs.values(), self._figures):
            tab.setCheckable(True)
            self._row.addWidget(tab)
        session.planned.connect(self._on_planned)

    def open(self, view: str | None) -> None:
        self._session.edit(lambda plan: with_view(plan.scene, view))
        self._on_planned()

    def _open_or_close(self, view: str) -> None:
        self.open(None if view == self._session.plan.scene.side_view else view)

    @Slot()
    def _on_planned(self) -> None:
        scene = self._session.plan.scene
        for view, tab in self._tabs.items():
            tab.setChecked(view == scene.side_view)
        self._figures.setChecked(scene.figures)


class ViewOptions(_Row):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent)
        names = dict.fromkeys(option.setting for view in VIEWS.values() for option in view.options)
        self._options = {name: self._controls_for(name) for name in names}
        self._enlarge = Button(
            "Enlarge the side view", partial(self.toggle, "enlarged"), self, glyph="enlarge"
        )
        for widgets in self._options.values():
            for widget in widgets:
                self._row.addWidget(widget)
        self._row.addWidget(self._enlarge)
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

    def _set(self, name: str, value: object) -> None:
        self._session.edit(lambda plan: plan.scene.changed(**{name: value}))

    @Slot()
    def _on_planned(self) -> None:
        scene = self._session.plan.scene
        shown = [option.setting for option in VIEWS[scene.side_view].options] if scene.side_view else []
        for name, widgets in self._options.items():
            for widget in widgets:
                widget.setVisible(name in shown)
                if isinstance(widget, Button):
                    widget.setChecked(getattr(scene, name))
                elif isinstance(widget, NumberField):
                    widget.show_value(getattr(scene, name))
        self._enlarge.set_glyph("shrink" if scene.enlarged else "enlarge")
