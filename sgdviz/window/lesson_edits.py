"""Every change to the open lesson. Each is one step to undo, and shows on the stage at once."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from sgdviz.lessons import press_edits
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_reading import MOST_SCENES
from sgdviz.lessons.presses import changed_settings, presses_fit, presses_of
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.lessons.scene_names import scene_name
from sgdviz.window.files.document import Document
from sgdviz.window.history import History
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import with_teaching_of
from sgdviz.window.unkept_work import UnkeptWork
from sgdviz.window.workspace import Workspace


class LessonEdits(QObject):
    scene_added = Signal()

    def __init__(
        self,
        document: Document,
        session: Session,
        player: LessonPlayer,
        history: History,
        unkept: UnkeptWork,
        workspace: Workspace,
    ) -> None:
        super().__init__(workspace)
        self._document = document
        self._session = session
        self._player = player
        self._history = history
        self._unkept = unkept
        self._difference = workspace.difference
        self._workspace = workspace
        self._given_names: set[str] = set()
        """Titles that nobody typed. They follow their scene's settings."""
        history.stepped.connect(self._on_stepped)
        document.replaced.connect(self._on_replaced)

    @property
    def entry(self) -> int | None:
        """Which of the scene's further presses is previewed. The stage's settings are then kept in it."""
        index, presses = self._player.previewed, presses_of(self._document.scene)
        return presses[index].entry if index is not None and index < len(presses) else None

    def lesson_of_the_stage(self) -> Lesson:
        scene = self._named(self._difference.as_scene(), None, ())
        return Lesson((scene,), scene.title if scene.table else "")

    def let_title_follow(self) -> None:
        """For the scene of `lesson_of_the_stage`, once that is the open lesson."""
        self._given_names.add(self._document.scene.title)

    def set_title(self, title: str) -> None:
        self._history.remember(typing="lesson title")
        self._document.change(replace(self._document.lesson, title=title), self._document.index, typed=True)

    def add_scene(self) -> None:
        """What the stage shows becomes the next scene."""
        document, difference = self._document, self._difference
        with self._refusal_noticed():
            scene = self._named(difference.as_scene(), document.scene, document.lesson.scenes)
            lesson = _within_limit(document.lesson.with_new_scene(document.index + 1, scene))
            self._commit(lesson, document.index + 1, difference.shown, None)
            self._frame_as_saved()
            if not self._player.editing:
                self._say(f"Added as scene {document.index + 1}. Lesson > Edit lesson changes its texts.")
            self.scene_added.emit()

    def duplicate(self, indices: Collection[int]) -> None:
        with self._refusal_noticed():
            self._rearrange(_within_limit(self._document.lesson.with_copies(indices)), max(indices) + 1, True)

    def delete(self, indices: Collection[int]) -> None:
        """A lesson needs a scene, so a plain one takes the place of them all."""
        lesson, index = self._document.lesson, self._document.index
        if len(indices) == len(lesson.scenes):
            lesson = lesson.with_new_scene(len(indices), self._named(Scene(), None, ()))
        lesson = lesson.without_scenes(indices)
        following = min(index - sum(each < index for each in indices), len(lesson.scenes) - 1)
        self._rearrange(lesson, following, index in indices)

    def move(self, indices: Collection[int], before: int) -> list[int]:
        """Puts these scenes in front of the one at `before`. Returns their new places."""
        lesson = self._document.lesson
        order = lesson.order_with_moved(indices, before)
        if order != sorted(order):
            self._rearrange(lesson.in_order(order), order.index(self._document.index), False)
        return sorted(map(order.index, indices))

    def set_teaching(self, name: str, value: object) -> None:
        """One of the scene's texts, or a setting such as its replays."""
        with self._refusal_noticed():
            scene = self._document.scene.changed(**{name: value})
            if isinstance(value, str) and name != "then_view":
                self._rewrite(scene, self.entry, self._session.wanted, typing=name)
            else:
                self._rewrite(scene, self.entry)

    def set_picture(self, change: Callable[[Scene], Scene]) -> None:
        """Changes how the scene or the previewed press is shown, both on the stage and in the lesson."""
        saved, shown = self._difference.saved, change(self._session.wanted)
        with self._refusal_noticed():
            changes = changed_settings(saved, change(saved))
            self._rewrite(self._with_settings(changes, shown), self.entry, shown)

    def keep(self) -> None:
        """The stage's settings become those of the scene, or of the previewed press."""
        document, entry = self._document, self.entry
        with self._refusal_noticed():
            scene = self._with_settings(self._difference.changes(), self._difference.shown)
            if entry is None and not presses_fit(scene):
                scene = scene.changed(press=())
                self._say("The scene's further presses no longer fit, and are gone. Undo brings them back.")
            elif entry is None and self._workspace.takeaway_warning():
                self._say("Check that the takeaway still holds.")
            if scene.title in self._given_names:
                scenes, index = document.lesson.scenes, document.index
                before = scenes[index - 1] if index else None
                scene = self._named(scene, before, scenes[:index] + scenes[index + 1 :])
            self._rewrite(scene, entry, self._difference.shown)
            self._frame_as_saved()

    def drop(self) -> None:
        """The stage goes back to what the lesson holds."""
        self._history.remember_for_good(self._difference.shown)
        self._player.restore(self._difference.saved, self._document.scene, self._player.previewed)
        self._frame_as_saved()

    def preview(self, index: int | None) -> None:
        """Shows one of the scene's presses, or the scene itself. Changes that are not yet kept stay."""
        if index != self._player.previewed:
            scene = self._document.scene
            self._player.restore(self._with_changes(scene, index), scene, index)
            self._frame_as_saved()

    def add_press(self) -> None:
        """What the stage shows becomes a press, after the previewed one."""
        difference, player = self._difference, self._player
        with self._refusal_noticed():
            after = None if player.previewed is None else player.press
            scene, entry = press_edits.with_press_added(self._document.scene, after)
            before = presses_of(scene)[press_edits.index_of(scene, entry)].scene
            changes = difference.changes_from(before)
            scene = press_edits.with_press_settings(scene, entry, changes, difference.shown)
            if self._session.plan.departs_from(before):
                scene = press_edits.with_press_changed(scene, entry, act="play")
            self._rewrite(scene, entry, difference.shown)
            self._frame_as_saved()

    def remove_press(self) -> None:
        if (entry := self.entry) is not None:
            with self._refusal_noticed():
                self._rewrite(press_edits.without_press(self._document.scene, entry), None)

    def move_press(self, by: int) -> None:
        if (entry := self.entry) is not None:
            with self._refusal_noticed():
                self._rewrite(*press_edits.with_press_moved(self._document.scene, entry, by))

    def set_press(self, name: str, value: str | None) -> None:
        """The previewed press's text, act or when."""
        if (entry := self.entry) is not None:
            with self._refusal_noticed():
                scene = press_edits.with_press_changed(self._document.scene, entry, **{name: value})
                if name == "text":
                    self._rewrite(scene, entry, self._session.wanted, typing=entry)
                else:
                    self._rewrite(scene, entry)

    def _with_settings(self, changes: dict[str, Any], shown: Scene) -> Scene:
        scene, entry = self._document.scene, self.entry
        if entry is None:
            self._check_that_no_press_sets(changes)
            return scene.changed(**changes)
        return press_edits.with_press_settings(scene, entry, changes, shown)

    def _check_that_no_press_sets(self, changes: dict[str, Any]) -> None:
        """At a takeaway or a replay, such a change would reach the scene's start and not what is shown."""
        if self._player.previewed is not None:
            for name in changes.keys() & changed_settings(self._document.scene, self._difference.saved):
                advice = "Change it where it is set, or keep it as a new press."
                raise ValueError(f"Here the scene's own {SETTINGS[name].key} does not apply. {advice}")

    def _with_changes(self, scene: Scene, press: int | None) -> Scene:
        """The scene at this press, with whatever on the stage is not yet kept."""
        saved = scene if press is None else presses_of(scene)[press].scene
        with suppress(ValueError):
            return saved.changed(**self._difference.changes())
        # The changes speak of other runs than the press has.
        self._unkept.leave()
        return saved

    def _named(self, scene: Scene, before: Scene | None, others: Collection[Scene]) -> Scene:
        title = scene_name(scene, before, {each.title for each in others})
        self._given_names.add(title)
        return scene.changed(title=title)

    def _rewrite(
        self, scene: Scene, entry: int | None, shown: Scene | None = None, typing: object = None
    ) -> None:
        """Replaces the present scene, and previews this further press of it, if any."""
        document, presses, previewed = self._document, presses_of(scene), self._player.previewed
        if entry is not None:
            previewed = press_edits.index_of(scene, entry)
        elif previewed is not None and (previewed >= len(presses) or presses[previewed].entry is not None):
            previewed = shown = None
        shown = shown or self._with_changes(scene, previewed)
        if (scene, shown) != (document.scene, self._session.wanted):
            self._commit(
                document.lesson.with_scene(document.index, scene), document.index, shown, previewed, typing
            )

    def _commit(
        self, lesson: Lesson, index: int, shown: Scene, previewed: int | None, typing: object = None
    ) -> None:
        self._history.remember(typing)
        self._document.change(lesson, index, typed=typing is not None)
        scene = self._document.scene
        self._player.restore(with_teaching_of(scene, shown), scene, previewed)
        if typing is None:
            self._unkept.compare()

    def _rearrange(self, lesson: Lesson, index: int, other_scene: bool) -> None:
        if other_scene:
            self._unkept.leave()
        self._history.remember()
        self._document.change(lesson, index)
        if other_scene:
            self._player.go_to(index)

    def _frame_as_saved(self) -> None:
        """The landscape lets go of a zoom by hand, and shows what its settings alone would."""
        self._workspace.stage.landscape.fit_view()
        self._unkept.compare()

    def _say(self, text: str) -> None:
        self._workspace.notice.say(text)

    @contextmanager
    def _refusal_noticed(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self._say(str(error))
            # The field that was refused goes back to what the lesson holds.
            self._document.changed.emit()

    @Slot()
    def _on_replaced(self) -> None:
        self._given_names.clear()

    @Slot(bool)
    def _on_stepped(self, elsewhere: bool) -> None:
        if elsewhere:
            self._workspace.stage.landscape.fit_view()
            if not self._player.editing:
                self._say("That changed the lesson. Lesson > Edit lesson shows it.")


def _within_limit(lesson: Lesson) -> Lesson:
    if len(lesson.scenes) > MOST_SCENES:
        raise ValueError(f"A lesson has at most {MOST_SCENES:,} scenes.")
    return lesson
