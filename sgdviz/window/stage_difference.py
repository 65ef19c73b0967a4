"""How the stage differs from the lesson."""

from typing import Any

from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.stage.landscape.view import Landscape
from sgdviz.window.files.document import Document
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import differences, with_shown_settings, without_words

_WORDS = {"lr": "learning rate", "bounds": "zoom", "headline": "large number", "selected": "selected run"}


class StageDifference:
    def __init__(
        self, document: Document, session: Session, player: LessonPlayer, landscape: Landscape
    ) -> None:
        self._document = document
        self._session = session
        self._player = player
        self._landscape = landscape

    @property
    def saved(self) -> Scene:
        """What the lesson holds for the scene, or for the press that the stage is at."""
        own = self._session.original == self._document.scene
        return (self._player.applied if own else None) or self._document.scene

    @property
    def shown(self) -> Scene:
        """With the landscape as it has been zoomed and turned."""
        return self._session.wanted.changed(**self._landscape.steered_settings)

    @property
    def scene_failed(self) -> bool:
        """The stage still shows what it did before, which must not pass for a change to this scene."""
        unopened = self._session.unopened
        return unopened is not None and without_words(unopened) == without_words(self._document.scene)

    def as_scene(self, like: Scene | None = None) -> Scene:
        """The stage as a scene without words. What `like` leaves to a default stays so, if it can."""
        if self._session.opening or self.scene_failed:
            return without_words(self.saved)
        return without_words(with_shown_settings(like or self.saved, self.shown, self._session.plan.problem))

    def changes(self) -> dict[str, Any]:
        """The settings that would make `saved` show what the stage does."""
        return self.changes_from(self.saved)

    def changes_from(self, scene: Scene) -> dict[str, Any]:
        return differences(scene, self.as_scene(scene))

    def in_words(self) -> str:
        changes = self.changes()
        names = ["table"] if "table" in changes else changes
        return ", ".join(_WORDS.get(name, SETTINGS[name].key.replace("-", " ")) for name in names)
