"""The window's contents: the stage with its controls, scaled together."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal, Slot
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from sgdviz.core.data import Point
from sgdviz.drawing.theme import Look
from sgdviz.lessons.presses import presses_fit
from sgdviz.lessons.scene import Scene
from sgdviz.stage.stage import Stage, StageControls
from sgdviz.window.controls.bar import ControlBar
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.fields import NumberField
from sgdviz.window.controls.navigation import Navigation
from sgdviz.window.controls.notices import Notice
from sgdviz.window.controls.tabs import Tabs, ViewOptions
from sgdviz.window.files.document import Document
from sgdviz.window.ghosts import Ghosts, as_ghosts
from sgdviz.window.playback import Playback
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.stage_difference import StageDifference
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
        self._followed: object = None
        self._controls_shown = True
        self.lent = False
        """The control bar and the notices are in another window."""
        self.stage = Stage(look, worker, self)
        self.difference = StageDifference(document, session, player, self.stage.landscape)
        self.ghosts = Ghosts(worker, self)
        self.tabs = Tabs(session, self)
        self._navigation = Navigation(document, player, self)
        self._view_options = ViewOptions(session, self)
        self.stage.attach_controls(StageControls(self.tabs, self._view_options, self._navigation))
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
        document.changed.connect(self._on_document_changed)
        self.stage.edited.connect(session.change_shown)
        self.stage.landscape.start_moved.connect(self._on_start_moved)
        self.stage.landscape.steered.connect(self._place_floating)
        self._set_look(look)
        self._on_document_changed()

    def fit(self, area: QRect, look: Look) -> None:
        width, height = area.width(), area.height()
        with self.stage.redrawn_once():
            if look != self.look:
                self._set_look(look)
            self.setGeometry(area)
            # While presenting, the bar lies over the stage, so that it comes and goes without moving a plot.
            presenting = self._player.presenting
            self.stage.projected = presenting or self._player.editing
            self.stage.setGeometry(0, 0, width, height - (0 if presenting else self.bar.height()))
            if not self.lent:
                self.bar.setGeometry(0, height - self.bar.height(), width, self.bar.height())
            self._arrange_controls()

    def lend_controls(self, window: QWidget | None) -> None:
        """Moves the control bar and the notices to the lecturer's own screen. None takes them back."""
        self.lent = window is not None
        for part in (self.bar, *self._notices):
            part.setParent(window or self)
        self.set_look_of_controls(self.look)
        self._arrange_controls()

    def set_look_of_controls(self, look: Look) -> None:
        """Of those that can be lent."""
        _restyle(look, self.bar, *self._notices)

    def show_controls(self, shown: bool) -> None:
        if shown != self._controls_shown:
            self._controls_shown = shown
            if not shown:
                self.setFocus()
            self._arrange_controls()

    def controls_in_use(self) -> bool:
        """The pointer rests on one, a button is held, a menu is open, or a number is being typed."""
        field = QApplication.focusWidget()
        return (
            any(part.underMouse() for part in (self.bar, self.tabs, self._view_options, self._navigation))
            or QApplication.mouseButtons() != Qt.MouseButton.NoButton
            or QApplication.activePopupWidget() is not None
            or (isinstance(field, QLineEdit) and field.isModified())
            or self.bar.settings_button.isChecked()
        )

    def _arrange_controls(self) -> None:
        shown = self._controls_shown and not self.lent
        self.bar.setVisible(shown or self.lent)
        covered = (self.stage.height() - self.bar.y()) / self.look.scale
        self.stage.show_controls(shown, covered if shown else 0)
        self._place_floating()

    def _set_look(self, look: Look) -> None:
        self.look = look
        # Not on the whole workspace: the stage paints itself, and a style sheet would slow its labels.
        _restyle(look, self._view_options, self._navigation, self._fit)
        if not self.lent:
            self.set_look_of_controls(look)
        self.tabs.setStyleSheet(style_sheet(look))
        self.stage.set_look(look)

    def scene_as_shown(self) -> Scene:
        """With the view as zoomed and the words of this press, but no takeaway that may no longer hold."""
        scene = self._session.plan.scene.changed(press=(), **self.stage.landscape.steered_settings)
        press = self._player.press
        if self._player.presenting and press.text not in (scene.question, scene.takeaway):
            words = {"takeaway": press.text} if press.concludes else {"question": press.text, "takeaway": ""}
            scene = scene.changed(**words)
        return scene.changed(takeaway="") if self._player.altered else scene

    def scene_with_shown_settings(self) -> Scene:
        """The lesson's current scene, with what has been changed on the stage."""
        scene = self._document.scene.changed(**self.difference.changes())
        return scene if presses_fit(scene) else scene.changed(press=())

    def takeaway_warning(self) -> str:
        """A sentence to add to any question about replacing the scene's settings."""
        scene = self._document.scene
        if scene.press and not self.scene_with_shown_settings().press:
            return " If you replace the scene's settings, it loses its further presses, which no longer fit."
        if scene.takeaway and self._session.plan.departs_from(self.difference.saved):
            return " If you replace the scene's settings, check that its takeaway still holds."
        return ""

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
    def _on_document_changed(self) -> None:
        count = len(self._document.lesson.scenes)
        self.stage.header.set_place(f"{self._document.index + 1} / {count}" if count > 1 else "")

    @Slot()
    def _on_ghosts_changed(self) -> None:
        self.stage.landscape.ghosts = self.ghosts.moment
        self.stage.landscape.redraw()

    @Slot()
    def _on_moment_changed(self) -> None:
        moment = self._player.moment
        if self._followed is not moment.race:
            self._followed = moment.race
            self.ghosts.follow(moment.race)
        self.bar.set_asking(moment.asking)
        self.stage.header.set_caption(self._player.caption)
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
        for field in self.bar.window().findChildren(NumberField):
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
        room = self.bar.parentWidget() or self
        bottom = room.height() - self.bar.height() - 3 * gap
        for notice in self._notices:
            if notice.text:
                bottom -= notice.height() + gap
                notice.move((room.width() - notice.width()) // 2, bottom + gap)
        landscape = self.stage.landscape
        shown = self._controls_shown and not self.lent
        self._fit.setVisible(shown and landscape.camera.steered and not landscape.isHidden())
        if landscape.camera.steered:
            self._fit.adjustSize()
            corner = landscape.mapTo(self, QPoint(landscape.width(), landscape.height()))
            corner.setY(min(corner.y(), self.bar.y()))
            self._fit.move(corner - QPoint(self._fit.width(), self._fit.height()))


def _restyle(look: Look, *parts: QWidget) -> None:
    sheet = style_sheet(look)
    for part in parts:
        part.setStyleSheet(sheet)
        part.set_look(look)  # type: ignore[attr-defined]
