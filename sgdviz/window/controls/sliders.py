"""The three sliders, and the switch that says whether they change the whole run or only what is to come."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import Scene
from sgdviz.race import edits, steering
from sgdviz.race.defaults import default_lr
from sgdviz.race.limits import WorkLimit
from sgdviz.race.numbers import counted, round_down, short
from sgdviz.race.plan import Plan, longest_clock
from sgdviz.window.controls import slider_steps
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.labelled_slider import LabelledSlider
from sgdviz.window.playback import Playback
from sgdviz.window.session import Session

# Longer races can be typed. The sliders end sooner, so that their usual range is easy to aim in.
_SLIDER_ENDS = WorkLimit(1_000_000, 600)
_MOST_EPOCHS = 100


class Sliders(QWidget):
    def __init__(self, look: Look, session: Session, playback: Playback, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._playback = playback
        self.from_here = False
        self._asking = False
        self._shown: object = None
        self._length_steps: list[float] = [1]
        self._scopes = {
            from_here: Button(name, partial(self.set_from_here, from_here), self, "segment")
            for from_here, name in ((False, "Whole run"), (True, "From here on"))
        }
        self._batch, self._lr, self._length = self._sliders = [
            LabelledSlider(name, look, self) for name in ("Batch size", "Learning rate", "Steps")
        ]
        self._row, scopes = QHBoxLayout(self), QVBoxLayout()
        scopes.setSpacing(0)
        for button in self._scopes.values():
            button.setCheckable(True)
            button.setToolTip("What the batch size and the learning rate change")
            scopes.addWidget(button)
        self._row.addLayout(scopes)
        for control in self._sliders:
            self._row.addWidget(control, stretch=1)
            control.slider.sliderPressed.connect(partial(session.set_dragging, True))
            control.slider.sliderReleased.connect(partial(session.set_dragging, False))
        self._batch.chosen.connect(partial(self._choose, "batch_size"))
        self._lr.chosen.connect(partial(self._choose, "lr"))
        self._length.chosen.connect(self._on_length_chosen)
        session.planned.connect(self._on_planned)
        playback.moved.connect(self._show_values)

    def set_look(self, look: Look) -> None:
        self._row.setContentsMargins(look.pixels(14), 0, 0, 0)
        self._row.setSpacing(look.pixels(14))
        for button in self._scopes.values():
            button.setStyleSheet(f"min-height: {look.pixels(32)}px; max-height: {look.pixels(32)}px;")
        for control in self._sliders:
            control.set_look(look)

    def set_asking(self, asking: bool) -> None:
        self._asking = asking
        self._show_values()

    def set_from_here(self, from_here: bool) -> None:
        self.from_here, self._shown = from_here, None
        self._show_values()

    def _choose(self, name: str, value: object) -> None:
        self._session.edit(partial(self._edited, name, value))

    def _edited(self, name: str, value: object, plan: Plan) -> Scene:
        position = self._playback.position
        if self.from_here and position > 0:
            if position >= plan.clock.length and not self._session.dragging:
                self._session.refused.emit("The race ends here. Lengthen it to see the change.")
            return steering.with_change(plan, position, name, value)
        if name == "lr":
            return edits.with_lr(plan.scene, value)
        return edits.with_batch_size(plan.scene, value, plan.problem)

    @Slot(object)
    def _on_length_chosen(self, length: object) -> None:
        self._session.edit(lambda plan: edits.with_length(plan.scene, length))

    @Slot()
    def _on_planned(self) -> None:
        self._shown = None
        self._show_values()
        plan = self._session.plan
        length, n = plan.clock.length, plan.problem.n
        # A range that moved under a held slider would move its value too.
        if not self._session.dragging:
            self._length_steps = _length_steps(plan)
        title = {"steps": "Steps", "budget": "Epochs", "time": "Modelled time"}[plan.clock.name]
        captions = [f"{title} · logarithmic timeline"] * plan.timeline.logarithmic + [title]
        if plan.clock.name == "budget":
            captions, length = (
                [f"{title} · {counted(int(length), 'record')}", title],
                plan.scene.epochs or length / n,
            )
        self._length.show_value(length, self._length_steps, captions)

    @Slot()
    def _show_values(self) -> None:
        plan = self._session.plan
        run, position = plan.runs[plan.selected], self._playback.position if self.from_here else 0
        size, lr = (steering.value_from(plan, plan.selected, position, name) for name in ("batch_size", "lr"))
        shared = len(steering.runs_moved(plan, position, "lr")) == len(plan.runs)
        if self._shown == (shown := (size, lr, shared, self._asking)):
            return
        self._shown = shown
        for from_here, button in self._scopes.items():
            button.setChecked(from_here == self.from_here)
        whose = f" · {run.name}" if len(plan.runs) > 1 else ""
        self._batch.show_value(
            size, slider_steps.batch_sizes(plan.problem.n), [f"Batch size{whose}", "Batch size"]
        )

        # The stability mark would answer some of the questions that the class is asked.
        limit = None if self._asking else run.stability_limit
        captions = ["Learning rate η"]
        if not shared:
            captions.insert(0, f"Learning rate η{whose}")
        elif limit:
            edge = short(round_down(limit, 3))
            rule = "GD" if run.method.optimizer == "sgd" else run.method.optimizer
            captions[:0] = [
                f"Learning rate η · {rule} {words} {edge}" for words in ("unstable above", "limit")
            ]
        rates = slider_steps.learning_rates(default_lr(plan.problem, run.method.optimizer))
        self._lr.show_value(lr, rates, captions, limit)


def _length_steps(plan: Plan) -> list[float]:
    longest, n = longest_clock(plan.scene, plan.problem, _SLIDER_ENDS), plan.problem.n
    if plan.clock.name != "budget":
        return slider_steps.counts(longest)
    most = min(longest_clock(plan.scene, plan.problem), _MOST_EPOCHS * n)
    return slider_steps.epochs(n, max(longest, most) / n)
