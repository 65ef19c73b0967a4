"""The dialogs. Each is imported and built when it is first asked for, and then kept."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtWidgets import QDialog, QWidget

if TYPE_CHECKING:
    from sgdviz.window.main_window import MainWindow

D = TypeVar("D", bound=QDialog)


class Dialogs(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window

    def _show(self, kind: type[D], *needs: object) -> D:
        dialog = self._window.findChild(kind)
        if dialog is None:
            dialog = kind(*needs, self._window)  # type: ignore[arg-type, call-arg]
            # A text field would take a dropped file as a move, after which a file manager deletes it.
            for child in dialog.findChildren(QWidget):
                child.setAcceptDrops(False)
            # Some window managers leave nothing focused, and the clicker's keys would go nowhere.
            dialog.finished.connect(self._window.activateWindow, Qt.ConnectionType.QueuedConnection)
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    @Slot(object)
    def table(self, source: Path | str) -> None:
        from sgdviz.window.dialogs.table import TableDialog

        self._show(TableDialog, self._window.worker, self._window.session).load(source)

    def export(self) -> None:
        from sgdviz.window.dialogs.export import ExportDialog

        window = self._window
        self._show(ExportDialog, window.workspace, window.exporter, window.document, window.preferences)

    def lesson(self) -> None:
        from sgdviz.window.dialogs.lesson import LessonDialog

        window = self._window
        self._show(
            LessonDialog, window.document, window.player, window.session, window.workspace, window.saver
        )

    def frameworks(self) -> None:
        from sgdviz.window.dialogs.frameworks import FrameworksDialog

        self._show(FrameworksDialog, self._window.session, self._window.workspace, self._window.presenting)

    def keys(self) -> None:
        from sgdviz.window.dialogs.keys import KeysDialog

        self._show(KeysDialog, self._window.menus, self._window.workspace, self._window.presenting)

    def about(self) -> None:
        from sgdviz.window.dialogs.about import AboutDialog

        self._show(AboutDialog)
