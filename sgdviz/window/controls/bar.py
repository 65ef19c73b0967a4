"""The bar under the stage: playback, the clock and the three sliders."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout, QWidget

from sgdviz.drawing.panel import Panel, draw_card
from sgdviz.drawing.theme import Look
from sgdviz.race import edits, steering
from sgdviz.race.names import changes_in_words
from sgdviz.stage.stage import MARGIN
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.slider import Slider
from sgdviz.window.controls.sliders import Sliders
from sgdviz.window.playback import SPEEDS, Playback
from sgdviz.window.session import Session

CLOCK_TITLES = {"steps": "Equal updates", "budget": "Equal records", "time": "Equal time"}
_HEIGHT = 162
_BELOW = 16
_TIMELINE_NOTCHES = 2_000


class ControlBar(Panel):
    def __init__(
        self, look: Look, session: Session, playback: Playback, reset: Callable[[], None], parent: QWidget
    ) -> None:
        super().__init__(look, parent)
        self._session = session
        self._playback = playback
        self._play = Button("Play", playback.toggle, self, "primary", "play")
        self._timeline = Slider("Timeline", look, self)
        self._timeline.setMaximum(_TIMELINE_NOTCHES)
        self._timeline.setSingleStep(_TIMELINE_NOTCHES // 100)
        self._speed = Button("Speed", None, self)
        self._speed.setMenu(speeds := QMenu(self))
        for speed in SPEEDS:
            speeds.addAction(f"{speed:g}×", partial(playback.set_speed, speed))
        self._clocks = {
            clock: Button(title, partial(self.choose_clock, clock), self, "segment")
            for clock, title in CLOCK_TITLES.items()
        }
        self._reset = Button("Reset to the scene's settings", reset, self, glyph="reset")
        self.settings_button = Button("Settings", None, self, glyph="settings")
        self._remove = Button("Remove change", self.remove_change, self, "outlined")
        self._sliders = Sliders(look, session, playback, self)

        self._upper = QHBoxLayout()
        for widget in (
            self._play,
            Button("Restart", playback.restart, self, glyph="restart"),
            Button("Step back", playback.step_back, self, glyph="step-back"),
            Button("Step forward", playback.step_forward, self, glyph="step-forward"),
            self._timeline,
            self._remove,
            self._speed,
            *self._clocks.values(),
            Button("New random batches", self.draw_new_batches, self, "outlined"),
            self._reset,
            self.settings_button,
        ):
            self._upper.addWidget(widget, stretch=int(widget is self._timeline))
        for button in (*self._clocks.values(), self.settings_button):
            button.setCheckable(True)
        self._rows = QVBoxLayout(self)
        self._rows.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        self._rows.addLayout(self._upper)
        self._rows.addWidget(self._sliders)

        self._timeline.valueChanged.connect(self._on_timeline_moved)
        self._timeline.sliderPressed.connect(partial(session.set_dragging, True))
        self._timeline.sliderReleased.connect(partial(session.set_dragging, False))
        session.planned.connect(self._on_planned)
        playback.moved.connect(self._on_playhead_moved)

    @property
    def ground(self) -> str:
        return self.theme.page

    def set_look(self, look: Look) -> None:
        super().set_look(look)
        px = look.pixels
        self.setFixedHeight(px(_HEIGHT))
        self._rows.setContentsMargins(px(MARGIN + 8), px(12), px(MARGIN + 10), px(_BELOW + 8))
        self._rows.setSpacing(px(4))
        self._upper.setContentsMargins(px(14), 0, 0, 0)
        self._upper.setSpacing(px(6))
        self._speed.setFixedWidth(px(92))
        for part in (self._timeline, self._sliders, *self.findChildren(Button)):
            part.set_look(look)  # type: ignore[attr-defined]

    def paint(self, painter: QPainter) -> None:
        draw_card(painter, self.theme, self.area.adjusted(MARGIN, 1, -MARGIN, -_BELOW))

    def set_asking(self, asking: bool) -> None:
        self._sliders.set_asking(asking)

    @property
    def from_here(self) -> bool:
        return self._sliders.from_here

    def toggle_from_here(self) -> None:
        self._sliders.set_from_here(not self.from_here)

    def remove_change(self) -> None:
        self._session.edit(lambda plan: steering.without_last_change(plan, self._playback.position))

    def choose_clock(self, clock: str) -> None:
        self._session.edit(lambda plan: edits.with_clock(plan.scene, clock, plan.problem))
        self._on_planned()

    def draw_new_batches(self) -> None:
        self._session.edit(lambda plan: edits.with_new_batches(plan.scene))

    @Slot(int)
    def _on_timeline_moved(self, notch: int) -> None:
        self._playback.scrub(notch / _TIMELINE_NOTCHES)

    @Slot()
    def _on_playhead_moved(self) -> None:
        playback = self._playback
        if not self._timeline.isSliderDown():
            self._timeline.show_value(round(playback.share * _TIMELINE_NOTCHES), _TIMELINE_NOTCHES)
        self._play.set_glyph("pause" if playback.playing else "play")
        self._speed.setText(f"{playback.speed:g}×")

    @Slot()
    def _on_planned(self) -> None:
        plan = self._session.plan
        for clock, button in self._clocks.items():
            button.setChecked(clock == plan.scene.clock)
        self._remove.setVisible(bool(plan.scene.change))
        self._timeline.mark_changes(
            [
                (
                    _TIMELINE_NOTCHES * plan.timeline.share(plan.clock.position_after(run.segments, after)),
                    run.style,
                )
                for run in plan.runs
                for after, _ in changes_in_words(run.segments)
            ]
        )
