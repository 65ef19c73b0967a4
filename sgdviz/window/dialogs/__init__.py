"""The dialogs. Each is imported and built when it is first asked for, and then kept."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from sgdviz.lessons.scene import Scene
from sgdviz.window.commands import Menus
from sgdviz.window.parts import WindowParts

if TYPE_CHECKING:
    from sgdviz.window.dialogs.export import ExportDialog

D = TypeVar("D", bound=QDialog)


class Dialogs(QObject):
    """Opens each of the window's dialogs."""

    def __init__(self, parts: WindowParts, window: QWidget) -> None:
        super().__init__(window)
        self._parts = parts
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
        if self._parts.workspace.lent:
            # Off the projector. Those meant for the class move back when they are shown.
            dialog.move(self._parts.workspace.bar.window().geometry().center() - dialog.rect().center())
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    @Slot(object)
    def table(self, source: Path | str) -> None:
        from sgdviz.window.dialogs.table import TableDialog

        self._show(TableDialog, self._parts.worker, self._parts.session).load(source)

    def shown_table(self) -> None:
        """The table on screen again, to choose other columns or to correct what the reader assumed."""
        from sgdviz.window.dialogs.table import TableDialog

        columns = self._parts.session.plan.problem.columns
        if columns is None or columns.path is None:
            self._parts.workspace.notice.say("What is shown does not come from a table's file.")
            return
        reading = Scene(table=columns.path).changed(**columns.reading_settings)
        self._show(TableDialog, self._parts.worker, self._parts.session).load(columns.path, reading)

    def export(self) -> "ExportDialog":
        from sgdviz.window.dialogs.export import ExportDialog

        parts = self._parts
        return self._show(ExportDialog, parts.workspace, parts.exporter, parts.document, parts.preferences)

    def hand_out(self) -> None:
        """Goes straight to the question of where the lesson's web page is to be."""
        dialog = self.export()
        dialog.show_handout()
        for buttons in dialog.findChildren(QDialogButtonBox):
            buttons.accepted.emit()

    def frameworks(self) -> None:
        from sgdviz.window.dialogs.frameworks import FrameworksDialog

        self._show(FrameworksDialog, self._parts.session, self._parts.workspace, self._parts.presenting)

    def keys(self, menus: Menus) -> None:
        from sgdviz.window.dialogs.keys import KeysDialog

        self._show(KeysDialog, menus, self._parts.workspace, self._parts.presenting)

    def about(self) -> None:
        from sgdviz.window.dialogs.about import AboutDialog

        self._show(AboutDialog)
