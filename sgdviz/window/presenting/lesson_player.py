"""Takes the lesson through its scenes, and each scene through its presses."""

from PySide6.QtCore import QObject, Signal, Slot

from sgdviz.lessons.presses import Press, presses_of
from sgdviz.race.moment import Moment
from sgdviz.window.files.document import Document
from sgdviz.window.playback import Playback
from sgdviz.window.session import Session


class LessonPlayer(QObject):
    """Knows which scene and which press the lesson is at, and what Forward and Back do there."""

    changed = Signal()
    """`moment` or `concluded` may be different."""

    def __init__(self, document: Document, session: Session, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._session = session
        self._playback = playback
        self.presenting = False
        self._press = 0
        self._backwards = False
        session.raced.connect(self._on_raced)
        playback.moved.connect(self._on_moved)

    @property
    def press(self) -> Press:
        presses = presses_of(self._session.plan.scene)
        return presses[min(self._press, len(presses) - 1)]

    @property
    def moment(self) -> Moment:
        playback = self._playback
        asking = self.presenting and self.press.act == "question"
        return Moment(playback.race, playback.position, playback.playing, self._session.dragging, asking)

    @property
    def concluded(self) -> bool:
        """Whether it is time for the takeaway."""
        if self.presenting:
            return self.press.act == "takeaway"
        return self._playback.position >= self._playback.race.plan.stops_at

    def set_presenting(self, presenting: bool) -> None:
        """Nothing is reset: clickers send F5 and Escape by accident."""
        self.presenting = presenting
        self.changed.emit()

    def go_to(self, index: int, backwards: bool = False) -> None:
        if 0 <= index < len(self._document.lesson.scenes):
            self._backwards = backwards
            self._document.select(index)
            self._session.open(self._document.scene)

    def shift_scene(self, by: int) -> None:
        self.go_to(self._document.index + by)

    def reset(self) -> None:
        """To the scene's own settings, as they are at this press. Pinned ghosts stay, to compare with."""
        original = self._session.original
        if not self._session.opening:
            press = self.press if self.presenting else Press("race")
            ghosts = self._session.wanted.ghosts or original.ghosts
            self._session.change(
                original.changed(ghosts=ghosts, **press.settings(original, original.then_view))
            )

    def forward(self) -> None:
        playback, act = self._playback, self.press.act
        stop = playback.race.plan.stops_at
        if not self.presenting:
            self.shift_scene(1)
        elif self._session.opening:
            # An impatient second press must not skip a scene that the class has not seen.
            return
        elif act == "steps" and playback.position < stop:
            playback.step_forward()
        elif act == "race" and playback.playing:
            playback.seek(stop if playback.position < stop else playback.race.plan.clock.length)
        elif self._press + 1 < len(presses_of(self._session.plan.scene)):
            self._enter(self._press + 1, play=True)
        else:
            self.shift_scene(1)

    def back(self) -> None:
        playback = self._playback
        if not self.presenting:
            self.shift_scene(-1)
        elif self._session.opening:
            return
        elif self.press.act == "steps" and playback.race.previous_update(playback.position) > 0:
            playback.step_back()
        elif self._press > 0:
            self._enter(self._press - 1, play=False)
        else:
            self.go_to(self._document.index - 1, backwards=True)

    def _enter(self, index: int, play: bool) -> None:
        """Goes to this press. Settings changed by hand stay, unless the press itself sets them."""
        session, playback, original = self._session, self._playback, self._session.original
        before, self._press = self.press, index
        press = self.press
        old, new = (each.settings(original, session.plan.scene.then_view) for each in (before, press))
        changes = {name: value for name, value in new.items() if value != old[name]}
        stop = playback.race.plan.stops_at
        if press.act == "question" or (play and press.act in ("race", "steps")):
            playback.seek(0)
        elif not play or playback.position < stop:
            playback.seek(stop)
        if changes:
            session.change(session.wanted.changed(**changes))
        if play and press.act == "steps":
            playback.step_forward()
        elif play and press.act == "race" and stop > 0:
            playback.play()
        self._press = index
        self.changed.emit()

    @Slot(bool)
    def _on_raced(self, fresh: bool) -> None:
        race, playback = self._session.race, self._playback
        if not fresh:
            playback.follow(race)
            return
        playback.begin(race)
        self._press, backwards, self._backwards = 0, self._backwards, False
        if backwards:
            self._enter(len(presses_of(self._session.plan.scene)) - 1, play=False)
        elif self.presenting:
            playback.seek(0)
        else:
            self._press = 1
            if race.plan.stops_at > 0:
                playback.play()
            else:
                playback.seek(0)

    @Slot()
    def _on_moved(self) -> None:
        # Playing or stepping by hand answers the question as well as a press does.
        if self._press == 0 and (self._playback.playing or self._playback.position > 0):
            self._press = 1
        self.changed.emit()
