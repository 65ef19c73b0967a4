"""The main window, which puts the parts together."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import THEMES, Look
from sgdviz.window import commands
from sgdviz.window.controls.settings import SettingsPanel
from sgdviz.window.dialogs import Dialogs
from sgdviz.window.dialogs.projected import ProjectedDialog
from sgdviz.window.files.actions import FileActions
from sgdviz.window.files.document import Document
from sgdviz.window.files.exporter import Exporter
from sgdviz.window.files.questions import confirm
from sgdviz.window.files.saving import Saver
from sgdviz.window.history import History
from sgdviz.window.launch import Launch
from sgdviz.window.layout import WindowLayout
from sgdviz.window.lesson_edits import LessonEdits
from sgdviz.window.menus import menus_of
from sgdviz.window.parts import WindowParts
from sgdviz.window.playback import Playback
from sgdviz.window.preferences import ZOOMS, Preferences
from sgdviz.window.presenting.full_screen import FullScreen
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.style import icon, palette
from sgdviz.window.unkept_work import UnkeptWork
from sgdviz.window.worker import Worker
from sgdviz.window.workspace import Workspace

_SMALLEST = QSize(640, 400)
_SHARE_OF_SCREEN = 0.85


class MainWindow(QMainWindow):
    errored = Signal(str)

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self.preferences = preferences = Preferences()
        self.theme = launch.theme or preferences.theme
        self._zoom = preferences.zoom
        QApplication.setPalette(palette(THEMES[self.theme]))
        self.setWindowIcon(icon("sgdviz", ""))
        self.setMinimumSize(_SMALLEST)
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._take_size(launch)

        self.worker = Worker(self)
        self.document = Document(self.worker, launch.lesson, launch.lesson_path, launch.index, self)
        self.session = Session(self.worker, launch.plan, self)
        self.playback = Playback(self.session.race, self)
        self.player = LessonPlayer(self.document, self.session, self.playback, self)
        self.exporter = Exporter(self.worker, self)
        self.workspace = Workspace(
            self._look_for(self.width()),
            self.worker,
            self.session,
            self.playback,
            self.document,
            self.player,
            self,
        )
        document, session, player, workspace = self.document, self.session, self.player, self.workspace
        self.history = History(document, session, player, self)
        self.unkept = UnkeptWork(document, session, player, self.history, workspace)
        self.edits = LessonEdits(document, session, player, self.history, self.unkept, workspace)
        self.saver = Saver(self, document, session, player, workspace, self.unkept, self.edits, preferences)
        self.editor_open = False
        self.files = FileActions(self, self.worker, self.document, self.player, self.saver, preferences)
        self._layout = WindowLayout(self.workspace, self._look_for, self)
        self.setCentralWidget(self._layout)
        self.presenting = FullScreen(self, preferences, self.workspace.controls_in_use)
        self._parts = parts = WindowParts(
            **{part.name: getattr(self, part.name) for part in fields(WindowParts)}
        )
        self.dialogs = Dialogs(parts, self)
        self.menus = menus_of(self, parts, self.dialogs)
        bind_keys = commands.install(self, self.menus)

        self.presenting.toggled.connect(bind_keys)
        self.presenting.toggled.connect(self.player.set_presenting)
        self.presenting.toggled.connect(self._arrange_editor)
        self.presenting.screens_chosen.connect(self._on_screens_chosen)
        self.presenting.controls_wanted.connect(self.workspace.show_controls)
        self.player.pressed.connect(self.presenting.put_controls_away)
        self.document.changed.connect(self._on_document_changed)
        self.errored.connect(self.workspace.notice.say, Qt.ConnectionType.QueuedConnection)
        self.files.noticed.connect(self.workspace.notice.say)
        self.files.table_offered.connect(self.dialogs.table)
        self.exporter.noticed.connect(self.workspace.notice.say)
        self.exporter.progressed.connect(self.workspace.export_progress.hold)
        self.workspace.export_cancelled.connect(self.exporter.cancel)
        self.workspace.bar.settings_button.toggled.connect(self._on_settings_toggled)
        self.workspace.setFocus()
        self._on_document_changed()
        self._begin(launch)

    def _take_size(self, launch: Launch) -> None:
        if launch.size:
            self.resize(*launch.size)
        # Qt brings a saved position back onto a screen that exists.
        elif not self.restoreGeometry(self.preferences.geometry):
            self.resize(self.screen().availableSize() * _SHARE_OF_SCREEN)

    def _begin(self, launch: Launch) -> None:
        self.session.start(self.document.scene)
        if launch.lesson_path:
            self.preferences.add_recent(launch.lesson_path)
        if copy := self.document.recovery.orphan():
            if launch.asked:
                self.workspace.notice.say(
                    "A lesson was left unsaved. File > Recover unsaved lesson brings it back."
                )
            else:
                self.files.recover(copy)
        if launch.present:
            self.presenting.start()

    def press(self, move: Callable[[], None]) -> None:
        """A clicker's press first ends a blank screen, or dismisses a dialog that covers the lesson."""
        covering = [each for each in self.findChildren(ProjectedDialog) if each.isVisible()]
        if not self.presenting.blank.isHidden():
            self.presenting.toggle_blank()
        elif covering and self.presenting.active:
            covering[-1].reject()
        else:
            move()

    def open_path(self, path: Path) -> None:
        """Opens a lesson or a table, as a drop of its file would."""
        self.files.open(path)

    def new_lesson(self) -> None:
        """Its one scene is what the stage shows."""
        if self.files.begin_lesson(self.edits.lesson_of_the_stage()):
            self.edits.let_title_follow()
            self._set_editor_open(True)
            assert self._layout.editor is not None
            self._layout.editor.begin_with_title()

    def toggle_editor(self) -> None:
        """Not while presenting, when the class would see it."""
        if not self.presenting.active:
            self._set_editor_open(not self.editor_open)

    def _set_editor_open(self, opened: bool) -> None:
        if opened and self._layout.editor is None:
            from sgdviz.window.editor.editor import LessonEditor

            self._layout.editor = LessonEditor(self._parts, self.dialogs, self.toggle_editor, self._layout)
        if not opened:
            self.edits.preview(None)
        self.editor_open = opened
        self._arrange_editor()

    @Slot()
    def _arrange_editor(self) -> None:
        if self._layout.editor:
            self._layout.editor.set_shown(self.editor_open and not self.presenting.active)
        self._layout.arrange()

    @Slot()
    def _on_screens_chosen(self) -> None:
        contents = self._layout
        if screen := self.presenting.notes_screen():
            if contents.presenter is None:
                from sgdviz.window.presenting.presenter_view import PresenterView

                contents.presenter = PresenterView(self._parts, self.press)
                # The same keys work in both windows.
                contents.presenter.addActions(self.actions())
            contents.presenter.show_on(screen)
        elif contents.presenter and self.workspace.lent:
            contents.presenter.put_away()
            self.activateWindow()
        else:
            return
        contents.arrange()

    def toggle_settings(self) -> None:
        self.workspace.bar.settings_button.toggle()

    def toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        self.preferences.keep("theme", self.theme)
        QApplication.setPalette(palette(THEMES[self.theme]))
        self._layout.arrange()

    def shift_zoom(self, notches: int) -> None:
        self._zoom = ZOOMS[min(max(ZOOMS.index(self._zoom) + notches, 0), len(ZOOMS) - 1)]
        self.preferences.keep("zoom", self._zoom)
        self._layout.arrange()

    def shut_down(self) -> None:
        """Unsaved changes that nobody was asked about are left for the next start."""
        # Closing while full screen can crash on macOS.
        self.presenting.stop()
        self.playback.pause()
        self.exporter.cancel()
        self.worker.stop()
        if self._layout.editor:
            self._layout.editor.shut_down()
        if presenter := self._layout.presenter:
            self._layout.presenter = None
            presenter.hide()
            presenter.deleteLater()
        self.document.recovery.release()

    def _look_for(self, width: int, below: int = 0) -> Look:
        return Look.fitting(self.theme, width, self.height() - below, self._zoom)

    @Slot(bool)
    def _on_settings_toggled(self, shown: bool) -> None:
        contents = self._layout
        contents.settings = contents.settings or SettingsPanel(self.session, self.files.choose_file, contents)
        contents.settings.setVisible(shown)
        if not shown:
            self.workspace.setFocus()
        contents.arrange()

    @Slot()
    def _on_document_changed(self) -> None:
        self.setWindowTitle(f"{self.document.name.replace('[*]', '[*][*]')}[*] – sgdviz")
        self.setWindowModified(self.document.modified)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenting.blank.setGeometry(self.rect())
        dragged = event.spontaneous() and not (self.isFullScreen() or self.isMaximized())
        if dragged and self.workspace.stage.moment is not None:
            self._layout.arrange_after_resize()
        else:
            self._layout.arrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_copy(event)

    @guarded
    def dropEvent(self, event: QDropEvent) -> None:
        if _accept_as_copy(event):
            self.files.take(event.mimeData())

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        may_stop = not self.exporter.busy or confirm(self, "An export is still running. Quit without it?")
        if not (may_stop and self.saver.may_drop_lesson()):
            event.ignore()
            return
        self.document.abandon()
        if not self.presenting.active:
            self.preferences.keep("geometry", self.saveGeometry())
        self.shut_down()


def _accept_as_copy(event: QDropEvent) -> bool:
    """Never as a move, after which a file manager would delete the file."""
    offer = event.mimeData()
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction and (offer.hasUrls() or offer.hasText()))
    return event.isAccepted()
