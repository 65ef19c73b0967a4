"""Every key, straight from the menus."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from sgdviz.window.commands import Command, Menus, bindings
from sgdviz.window.dialogs.projected import ProjectedDialog
from sgdviz.window.workspace import Workspace

_COLUMNS = (("&Lesson", "&File", "&Edit"), ("&Race", "&Help"), ("&View",))


class KeysDialog(ProjectedDialog):
    def __init__(self, menus: Menus, workspace: Workspace, parent: QWidget) -> None:
        super().__init__("Keys", workspace, parent)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(20, 20, 20, 20)
        for column, titles in enumerate(_COLUMNS):
            commands = [
                each for title in titles for each in menus[title] if isinstance(each, Command) and each.keys
            ]
            for row, command in enumerate(commands):
                shown = bindings(command)[: 2 if command.keys[0] == "." else 1]
                keys = QLabel(
                    " or ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in shown), self
                )
                keys.setForegroundRole(QPalette.ColorRole.Link)
                grid.addWidget(keys, row, 2 * column, Qt.AlignmentFlag.AlignRight)
                grid.addWidget(QLabel(command.text.replace("&", "").rstrip("…"), self), row, 2 * column + 1)
