"""The version, and the licences of all that sgdviz is built with."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QVBoxLayout, QWidget

from sgdviz import __version__
from sgdviz.files import resource
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About sgdviz")
        self.resize(720, 560)
        self._files = sorted(
            resource("licences").glob("*.txt"), key=lambda file: (file.stem != "Notice", file.stem.lower())
        )
        chooser = Chooser("Licence", self)
        self._text = named("Licence text", QPlainTextEdit(self, readOnly=True))
        chooser.currentIndexChanged.connect(self._on_chosen)
        chooser.addItems([file.stem for file in self._files])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, self)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        heading = QLabel(
            f"sgdviz {__version__}: gradient descent, mini-batch SGD and SGD, side by side.", self
        )
        for widget in (heading, chooser, self._text, buttons):
            column.addWidget(widget)

    @Slot(int)
    def _on_chosen(self, index: int) -> None:
        self._text.setPlainText(self._files[index].read_text(encoding="utf-8", errors="replace"))
