"""Every key, straight from the menus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPalette, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.window.commands import Command, Menus, bindings, while_presenting
from sgdviz.window.dialogs.projected import ProjectedDialog
from sgdviz.window.presenting.full_screen import FullScreen
from sgdviz.window.workspace import Workspace

_COLUMNS = (("&Lesson", "&File", "&Edit"), ("&Race", "&Help"), ("&View",))


class KeysDialog(ProjectedDialog):
    def __init__(self, menus: Menus, workspace: Workspace, presenting: FullScreen, parent: QWidget) -> None:
        super().__init__("Keys", workspace, presenting, parent)
        self._menus = menus
        self._keys: list[tuple[Command, QLabel]] = []
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(20, 20, 20, 20)
        for column, titles in enumerate(_COLUMNS):
            commands = [
                each for title in titles for each in menus[title] if isinstance(each, Command) and each.keys
            ]
            for row, command in enumerate(commands):
                keys = QLabel(self)
                self._keys.append((command, keys))
                keys.setForegroundRole(QPalette.ColorRole.Link)
                grid.addWidget(keys, row, 2 * column, Qt.AlignmentFlag.AlignRight)
                grid.addWidget(QLabel(command.text.replace("&", "").rstrip("…"), self), row, 2 * column + 1)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        for command, label in self._keys:
            keys = bindings(while_presenting(command, self._menus) if self._presenting.active else command)
            shown = keys[: 2 if command.keys[0] == "." or command.presenting_keys else 1]
            label.setText(" or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in shown))
        super().showEvent(event)
