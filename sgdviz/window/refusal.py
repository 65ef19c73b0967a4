"""Bad input, for someone who started sgdviz from the desktop and so has no terminal to read."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from sgdviz.window.app import start_qt


def show_refusal(message: str) -> None:
    start_qt()
    box = QMessageBox(QMessageBox.Icon.Warning, "sgdviz cannot open this", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
