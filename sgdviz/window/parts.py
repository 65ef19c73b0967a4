"""The parts of the main window, as its menus and dialogs see them."""

from dataclasses import dataclass

from sgdviz.window.files.actions import FileActions
from sgdviz.window.files.document import Document
from sgdviz.window.files.exporter import Exporter
from sgdviz.window.files.saving import Saver
from sgdviz.window.history import History
from sgdviz.window.lesson_edits import LessonEdits
from sgdviz.window.playback import Playback
from sgdviz.window.preferences import Preferences
from sgdviz.window.presenting.full_screen import FullScreen
from sgdviz.window.presenting.lesson_player import LessonPlayer
from sgdviz.window.session import Session
from sgdviz.window.unkept_work import UnkeptWork
from sgdviz.window.worker import Worker
from sgdviz.window.workspace import Workspace


@dataclass(frozen=True)
class WindowParts:
    preferences: Preferences
    worker: Worker
    document: Document
    session: Session
    playback: Playback
    player: LessonPlayer
    workspace: Workspace
    history: History
    unkept: UnkeptWork
    edits: LessonEdits
    saver: Saver
    files: FileActions
    exporter: Exporter
    presenting: FullScreen
