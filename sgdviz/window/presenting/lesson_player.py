"""Takes the lesson through its scenes, and each scene through its presses."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from sgdviz.lessons.further_presses import Act
from sgdviz.lessons.presses import Press, changed_settings, presses_of
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.race.moment import Moment
from sgdviz.race.plan import fill_defaults
from sgdviz.stage.heading import Caption
from sgdviz.window.files.document import Document
from sgdviz.window.playback import Playback
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import TEACHING


class LessonPlayer(QObject):
    """Knows which scene and which press the lesson is at, and what Forward and Back do there."""

    changed = Signal()
    """`moment` or `caption` may be different."""
    pressed = Signal()
    """Forward or Back was used while presenting."""
    leaving = Signal()
    """Another scene is about to be opened."""

    def __init__(self, document: Document, session: Session, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._session = session
        self._playback = playback
        self.presenting = False
        self.editing = False
        """The editor is in sight."""
        self.previewed: int | None = None
        """The press that the editor has put on the stage."""
        self._quoted = ""
        self._index = 0
        self._listed: tuple[object, list[Press]] = None, []
        self._judged: tuple[object, bool] = None, False
        self.applied: Scene | None = None
        """The scene of the press whose settings are in force. None for the scene's own."""
        self._displaced: dict[str, Any] = {}
        """The picture's settings as they had been set by hand, before a press changed them."""
        self._due: Act | None = None
        """What to do with the playhead once the race of the latest press has arrived."""
        self._backwards = self._entering = self._presented = False
        session.raced.connect(self._on_raced)
        playback.moved.connect(self._on_moved)

    @property
    def presses(self) -> list[Press]:
        """Of the scene's own settings, with any texts or replays that the command line gave."""
        original, shown = self._session.original, self._session.plan.scene
        teaching = {name: getattr(shown, name) for name in TEACHING if name != "press"}
        if self._listed[0] != (original, teaching):
            self._listed = (original, teaching), presses_of(original.changed(**teaching))
        return self._listed[1]

    @property
    def index(self) -> int:
        """Of the press that is shown."""
        return min(self._index, len(self.presses) - 1)

    @property
    def press(self) -> Press:
        return self.presses[self.index]

    @property
    def _at_press(self) -> bool:
        return self.presenting or self.previewed is not None

    @property
    def coming(self) -> Press | None:
        """What Forward will show while presenting. None at the end of the lesson."""
        if unfinished := self._unfinished():
            return replace(self.press, description=unfinished, text="")
        if self.index + 1 < len(self.presses):
            return self.presses[self.index + 1]
        number = self._document.index + 2
        if number > len(self._document.lesson.scenes):
            return None
        first = presses_of(scene := self._document.lesson.scenes[number - 1])[0]
        return replace(first, description=f"opens scene {number}{scene.title and ', '}{scene.title}")

    def _unfinished(self) -> str:
        """What Forward still has to do at this press, if anything."""
        playback, act = self._playback, self.press.act
        if act == "step" and playback.position < playback.race.plan.stops_at:
            return "makes one update"
        return "finishes the race" if act == "play" and playback.playing else ""

    @property
    def moment(self) -> Moment:
        playback = self._playback
        asking = self._at_press and self.press.act == "ask" and playback.position == 0
        return Moment(playback.race, playback.position, playback.playing, self._session.dragging, asking)

    @property
    def caption(self) -> Caption:
        if self.editing and self._quoted:
            concludes = self._quoted == "takeaway"
            return Caption(getattr(self._document.scene, self._quoted), concludes, concludes and self.altered)
        if self._at_press:
            press = self.press
            return Caption(press.text, press.concludes, press.concludes and self.altered)
        plan = self._playback.race.plan
        return Caption.of(plan.scene, self._playback.position >= plan.stops_at, self.altered)

    @property
    def altered(self) -> bool:
        """Whether the texts were written for another race than the one that is shown."""
        race, own = self._playback.race, self._session.original
        written_for = self.press.scene if self._at_press else own
        if self._judged[0] != (race, written_for):
            holds = race.plan.takeaway_holds(written_for.changed(takeaway=own.takeaway))
            self._judged = (race, written_for), not holds
        return self._judged[1] and self._due is None

    def set_presenting(self, presenting: bool) -> None:
        """Clickers send F5 and Escape by accident, so the place moves only to an opening not yet seen."""
        self.presenting, self.previewed = presenting, None
        opens = any(each.when == "before-question" for each in self._session.original.press)
        if presenting and opens and not (self._presented or self._session.opening) and self._untouched():
            self._enter(0, play=True)
        self._presented |= presenting
        self.changed.emit()

    def set_editing(self, editing: bool) -> None:
        """The editor begins at rest. A press whose settings are still on the stage is previewed."""
        self.editing = editing
        if editing and self._playback.playing:
            self._move_playhead("rest")
        if editing and self.applied not in (None, self._session.original):
            alike = [index for index, press in enumerate(self.presses) if press.scene == self.applied]
            self._index = self.previewed = self.index if self.index in alike or not alike else alike[0]
        self.changed.emit()

    def quote(self, name: str) -> None:
        """Shows the scene's "question" or "takeaway" while it is being written. With "", the usual text."""
        self._quoted = name
        self.changed.emit()

    def restore(self, shown: Scene, original: Scene, previewed: int | None) -> None:
        """Puts these settings on the stage, for an undo or an edit of the lesson."""
        previewed = previewed if self.editing else None
        presses = presses_of(original)
        act = None
        if previewed is not None or self.previewed is not None or original != self._session.original:
            race = next(index for index, press in enumerate(presses) if press.is_race)
            index = race if previewed is None else min(previewed, len(presses) - 1)
            if previewed != self.previewed or (
                previewed is not None and presses[index].act != self.press.act
            ):
                act = presses[index].act
            self._index, self.previewed, self._displaced = index, previewed, {}
            self.applied = None if previewed is None else presses[index].scene
        self._session.restore(shown, original)
        if act:
            self._move_when_raced("ask" if act == "ask" else "rest")
        self.changed.emit()

    def _move_when_raced(self, act: Act) -> None:
        self._due = None if self._session.race.plan.scene == self._session.wanted else act
        self._move_playhead(act)

    def go_to(self, index: int, backwards: bool = False) -> None:
        if 0 <= index < len(self._document.lesson.scenes):
            self.leaving.emit()
            self._backwards, self.previewed = backwards, None
            self._document.select(index)
            self._session.open(self._document.scene)

    def shift_scene(self, by: int) -> None:
        self.go_to(self._document.index + by)

    def reset(self) -> None:
        """To the scene's own settings, as they are at this press. Pinned ghosts stay, to compare with."""
        session = self._session
        if session.opening:
            return
        if not self._at_press:
            self._index = self._race_index()
        self.applied, self._displaced = self.press.scene if self._at_press else None, {}
        own = {name: getattr(session.original, name) for name in TEACHING}
        ghosts = session.wanted.ghosts or session.original.ghosts
        session.change((self.applied or session.original).changed(ghosts=ghosts, **own))

    def forward(self) -> None:
        if not self.presenting:
            self.shift_scene(1)
            return
        self.pressed.emit()
        playback, act = self._playback, self.press.act
        stop = playback.race.plan.stops_at
        if self._session.opening:
            # An impatient second press must not skip a scene that the class has not seen.
            return
        if self._unfinished() and act == "step":
            playback.step_forward()
        elif self._unfinished():
            self._due = self._due and "rest"
            playback.seek(stop if playback.position < stop else playback.race.plan.clock.length)
        elif self.index + 1 < len(self.presses):
            self._enter(self.index + 1, play=True)
        else:
            self.shift_scene(1)

    def back(self) -> None:
        if not self.presenting:
            self.shift_scene(-1)
            return
        self.pressed.emit()
        playback = self._playback
        if self._session.opening:
            return
        if self.press.act == "step" and playback.race.previous_update(playback.position) > 0:
            playback.step_back()
        elif self.index > 0:
            self._enter(self.index - 1, play=False)
        else:
            self.go_to(self._document.index - 1, backwards=True)

    def _race_index(self) -> int:
        return next(index for index, press in enumerate(self.presses) if press.is_race)

    def _enter(self, index: int, play: bool) -> None:
        session, playback = self._session, self._playback
        self._index, self._entering = index, True
        press, stop = self.press, playback.race.plan.stops_at
        act = press.act if play or press.act == "ask" else "rest"
        # A race that has been played on past its stop stays there.
        stays = play and act == "rest" and playback.position >= stop
        try:
            self._apply(press.scene)
            arrived = session.race.plan.scene == session.wanted
            self._due = None if arrived else act
            if not (stays and arrived and playback.race.plan.stops_at == stop):
                self._move_playhead(act)
        finally:
            self._entering = False
        self.changed.emit()

    def _move_playhead(self, act: Act) -> None:
        playback, stop = self._playback, self._playback.race.plan.stops_at
        playback.seek(stop if act == "rest" else 0)
        if act == "step":
            playback.step_forward()
        elif act == "play" and stop > 0:
            playback.play()

    def _apply(self, scene: Scene) -> None:
        """Shows a press's settings. What has been changed by hand stays, unless the press itself sets it."""
        session, own = self._session, self._session.original
        changes = changed_settings(self.applied or own, scene)
        changes = {name: value for name, value in changes.items() if name not in TEACHING}
        untouched, self.applied = self._untouched(), scene
        for name in [name for name in changes if SETTINGS[name].group == "picture"]:
            if changes[name] == getattr(own, name):
                changes[name] = self._displaced.pop(name, changes[name])
                untouched &= changes[name] == getattr(own, name)
            elif not untouched:
                self._displaced.setdefault(name, getattr(session.wanted, name))
        if changes:
            try:
                session.change(scene if untouched else session.wanted.changed(**changes))
            except ValueError:
                # Runs have been added or removed by hand, and the press speaks of the scene's own.
                session.change(scene)

    def _untouched(self) -> bool:
        """Whether nothing has been changed by hand, so that defaults can follow a press's new data."""
        scene, plan = self.applied or self._session.original, self._session.plan
        wanted = self._session.wanted
        return wanted == scene or (
            plan.problem.serves(scene) and fill_defaults(scene, plan.problem) == wanted
        )

    @Slot(bool)
    def _on_raced(self, fresh: bool) -> None:
        race, playback = self._session.race, self._playback
        if not fresh:
            playback.follow(race)
            if self._due and race.plan.scene == self._session.wanted:
                act, self._due = self._due, None
                self._move_playhead(act)
            return
        playback.begin(race)
        backwards, self._backwards = self._backwards, False
        self.applied, self._displaced, self._due, self._presented = None, {}, None, self.presenting
        self.previewed = None
        if self.presenting:
            self._enter(len(self.presses) - 1 if backwards else 0, play=not backwards)
        else:
            self._index = self._race_index()
            self._move_playhead("rest" if self.editing else "play")

    @Slot()
    def _on_moved(self) -> None:
        if self._entering:
            return
        # Playing or stepping by hand answers the question as well as a press does.
        begun = self._playback.playing or self._playback.position > 0
        if self.press.act == "ask" and begun and self.previewed is None:
            later = range(self.index, len(self.presses))
            self._index = next((index for index in later if self.presses[index].act != "ask"), self.index)
        self.changed.emit()
