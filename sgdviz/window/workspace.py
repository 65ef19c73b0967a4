"""The window's contents: the stage with its controls, scaled together."""

from PySide6.QtCore import QPoint, Qt, Signal, Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from sgdviz.core.data import Point
from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import Scene
from sgdviz.stage.stage import Stage
from sgdviz.window.controls.bar import ControlBar
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.controls.navigation import Navigation
from sgdviz.window.controls.notices import Notice
from sgdviz.window.controls.tabs import Tabs
from sgdviz.window.files.document import Document
from sgdviz.window.ghosts import Ghosts, as_ghosts
from sgdviz.window.playback import Playback
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.shown_scene import with_shown_settings
from sgdviz.window.style import style_sheet
from sgdviz.window.worker import Worker


class Workspace(QWidget):
    """The stage, the control bar under it, and the notices that float over them."""

    export_cancelled = Signal()

    def __init__(
        self,
        look: Look,
        worker: Worker,
        session: Session,
        playback: Playback,
        document: Document,
        player: LessonPlayer,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.look = look
        self._session = session
        self._document = document
        self._player = player
        self._worker = worker
        self._shown: object = None
        self._judged: object = None
        self._altered = False
        self.stage = Stage(look, worker, self)
        self.ghosts = Ghosts(worker, self)
        self.tabs = Tabs(session, self)
        self._navigation = Navigation(document, player, self)
        self.stage.attach_controls(self.tabs, self._navigation)
        self.bar = ControlBar(look, session, playback, player.reset, self)
        self._fit = Button("Fit the view", self.stage.landscape.fit_view, self, "floating")
        self._fit.hide()
        self._notices: list[Notice] = []
        self.notice = Notice("Notice", self._place_floating, self)
        self.progress = Notice("Progress", self._place_floating, self)
        self.export_progress = Notice(
            "Export progress", self._place_floating, self, ("Cancel", self.export_cancelled.emit)
        )
        self._notices = [self.progress, self.export_progress, self.notice]
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        player.changed.connect(self._on_moment_changed)
        self.ghosts.changed.connect(self._on_ghosts_changed)
        self.ghosts.refused.connect(self.notice.say)
        session.opened.connect(self._on_opened)
        session.refused.connect(self.notice.say)
        session.progressed.connect(self.progress.hold)
        document.noticed.connect(self.notice.say)
        self.stage.edited.connect(session.change_shown)
        self.stage.landscape.start_moved.connect(self._on_start_moved)
        self.stage.landscape.steered.connect(self._place_floating)
        self._set_look(look)

    def fit(self, width: int, height: int, look: Look) -> None:
        with self.stage.redrawn_once():
            if look != self.look:
                self._set_look(look)
            self.setGeometry(0, 0, width, height)
            self.stage.setGeometry(0, 0, width, height - self.bar.height())
            self.bar.setGeometry(0, self.stage.height(), width, self.bar.height())
        self._place_floating()

    def _set_look(self, look: Look) -> None:
        self.look = look
        sheet = style_sheet(look)
        # Not on the whole workspace: the stage paints itself, and a style sheet would slow its labels.
        for part in (self.bar, self.tabs, self._navigation, self._fit, *self._notices):
            part.setStyleSheet(sheet)
            part.set_look(look)  # type: ignore[attr-defined]
        self.stage.set_look(look)

    def scene_as_shown(self) -> Scene:
        """With the view as it has been zoomed, and without a takeaway that may no longer hold."""
        scene = self._session.plan.scene.changed(**self.stage.landscape.steered_settings)
        return scene.changed(takeaway="") if self._altered else scene

    def scene_with_shown_settings(self) -> Scene:
        """The lesson's current scene, changed just enough to show what is on screen."""
        if self._session.opening:
            return self._document.scene
        return with_shown_settings(self._document.scene, self.scene_as_shown(), self._session.plan.problem)

    def takeaway_warning(self) -> str:
        """A sentence to add to any question about replacing the scene's settings."""
        scene = self._document.scene
        if scene.takeaway and self._session.plan.departs_from(scene):
            return " If you replace the scene's settings, check that its takeaway still holds."
        return ""

    def replace_scene(self) -> None:
        self._document.rewrite(self.scene_with_shown_settings())
        self._session.set_original(self._document.scene)

    def add_scene(self) -> None:
        self._document.insert(self.scene_as_shown())
        self._session.set_original(self._document.scene)
        self.notice.say(f"Added as scene {self._document.index + 1}. Lesson > Edit lesson changes its texts.")

    def copy_picture(self) -> None:
        with self.stage.without_controls():
            QGuiApplication.clipboard().setImage(self.stage.grab().toImage())
        self.notice.say("The picture is on the clipboard.")

    def toggle_ghosts(self) -> None:
        pin = not self.ghosts.pinned
        self._session.edit(lambda plan: plan.scene.changed(ghosts=as_ghosts(plan.scene) if pin else None))
        if pin:
            self.notice.say("The paths are pinned. Change something to compare.")

    @Slot()
    def _on_ghosts_changed(self) -> None:
        self.stage.landscape.ghosts = self.ghosts.moment
        self.stage.landscape.redraw()

    @Slot()
    def _on_moment_changed(self) -> None:
        moment, original = self._player.moment, self._session.original
        if self._judged != (judged := (moment.race, original)):
            self._judged = judged
            self._altered = bool(moment.plan.scene.takeaway) and not moment.plan.takeaway_holds(original)
            self.ghosts.follow(moment.race)
        self.bar.set_asking(moment.asking)
        self.stage.header.set_concluded(self._player.concluded, self._altered)
        shown = (
            moment.race,
            moment.race.computed,
            moment.position,
            moment.playing,
            moment.dragging,
            moment.asking,
        )
        if shown != self._shown:
            self._shown = shown
            self._worker.give_way()
            self.stage.display(moment)

    @Slot()
    def _on_opened(self) -> None:
        self.stage.landscape.camera.refit()
        for field in self.window().findChildren(NumberField):
            field.revert()

    @Slot(object, bool)
    def _on_start_moved(self, start: Point, held: bool) -> None:
        if held:
            self._session.set_dragging(True)
        self._session.edit(lambda plan: plan.scene.changed(start=start))
        if not held:
            self._session.set_dragging(False)

    @Slot()
    def _place_floating(self) -> None:
        gap = self.look.pixels(10)
        bottom = self.height() - self.bar.height() - 3 * gap
        for notice in self._notices:
            if notice.text:
                bottom -= notice.height() + gap
                notice.move((self.width() - notice.width()) // 2, bottom + gap)
        landscape = self.stage.landscape
        self._fit.setVisible(landscape.camera.steered and not landscape.isHidden())
        if landscape.camera.steered:
            self._fit.adjustSize()
            corner = landscape.mapTo(self, QPoint(landscape.width(), landscape.height()))
            self._fit.move(corner - QPoint(self._fit.width(), self._fit.height()))
