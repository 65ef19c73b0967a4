"""What the stage shows in the scene or the chosen press, and how it is presented."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from sgdviz.lessons.view_types import VIEWS
from sgdviz.race.headlines import HEADLINES
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser
from sgdviz.window.controls.tabs import with_view
from sgdviz.window.parts import WindowParts

_ACTS = {
    "ask": "Asks, paths hidden",
    "play": "Runs the race",
    "step": "One update a press",
    "rest": "Stands still",
}
_PLACES = {
    "before-question": "Before the question",
    "as-race": "As the race",
    "before-takeaway": "Before the takeaway",
    "as-takeaway": "As the takeaway",
    "after-takeaway": "After the takeaway",
}
_MOST_REPLAYS = 20


class _Options(Chooser):
    """A chooser between values, each with its words."""

    def __init__(
        self, name: str, options: dict[Any, str], take: Callable[[Any], None], parent: QWidget
    ) -> None:
        super().__init__(name, parent)
        self._values = list(options)
        self.addItems(list(options.values()))
        self.activated.connect(lambda index: take(self._values[index]))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)


class SceneChoices(QWidget):
    def __init__(self, parts: WindowParts, parent: QWidget) -> None:
        super().__init__(parent)
        self._parts = parts
        edits = parts.edits
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        views = {None: "None"} | {name: view.title for name, view in VIEWS.items()}
        headlines = {name: each.caption[0].upper() + each.caption[1:] for name, each in HEADLINES.items()}
        surfaces = {"flat": "Flat", "valley": "Valley", "mountain": "Mountain"}
        replays = {
            count: f"{count} with new batches" if count else "None" for count in range(_MOST_REPLAYS + 1)
        }
        self._of_picture = {
            "side_view": self._add(
                "Side view", views, lambda view: edits.set_picture(partial(with_view, view=view))
            ),
            "headline": self._add("Large number", headlines, partial(self._set_picture, "headline")),
            "surface": self._add("Surface", surfaces, partial(self._set_picture, "surface")),
        }
        self._of_scene = {
            name: self._add(label, options, partial(edits.set_teaching, name))
            for name, label, options in (
                ("stepwise", "The race", {False: "Plays", True: _ACTS["step"]}),
                ("replays", "Replays", replays),
                ("then_view", "Then view", views),
            )
        }
        self._act = self._add("This press", _ACTS, partial(edits.set_press, "act"))
        self._when = self._add("Comes", _PLACES, partial(edits.set_press, "when"))
        named("When the press comes", self._when)

    def _add(self, label: str, options: dict[Any, str], take: Callable[[Any], None]) -> _Options:
        self._form.addRow(label, chooser := _Options(label, options, take, self))
        return chooser

    def _set_picture(self, name: str, value: str) -> None:
        self._parts.edits.set_picture(lambda scene: scene.changed(**{name: value}))

    def show_choices(self) -> None:
        parts = self._parts
        scene, entry = parts.document.scene, parts.edits.entry
        for name, chooser in self._of_picture.items():
            chooser.show_value(getattr(parts.session.wanted, name))
        for name, chooser in self._of_scene.items():
            chooser.show_value(getattr(scene, name))
        for chooser in (*self._of_scene.values(), self._act, self._when):
            shown = (chooser in (self._act, self._when)) == (entry is not None)
            if chooser.isHidden() == shown:
                self._form.setRowVisible(chooser, shown)
        if entry is not None:
            self._act.show_value(parts.player.press.act)
            self._when.show_value(scene.press[entry].when)
