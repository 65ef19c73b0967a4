"""The selected run as it would be written in Keras and in PyTorch."""

from PySide6.QtCore import QSize, Slot
from PySide6.QtGui import QFontDatabase, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.export.code.frameworks import keras_lines, pytorch_lines
from sgdviz.window.controls.buttons import named
from sgdviz.window.dialogs.projected import ProjectedDialog
from sgdviz.window.presenting.full_screen import FullScreen
from sgdviz.window.session import Session
from sgdviz.window.workspace import Workspace


class FrameworksDialog(ProjectedDialog):
    def __init__(
        self, session: Session, workspace: Workspace, presenting: FullScreen, parent: QWidget
    ) -> None:
        super().__init__("Keras and PyTorch", workspace, presenting, parent)
        self._session = session
        tabs = named("Framework", QTabWidget(self))
        self._pages = []
        for name, write in (("Keras", keras_lines), ("PyTorch", pytorch_lines)):
            page = named(f"{name} lines", QPlainTextEdit(self, readOnly=True))
            tabs.addTab(page, name)
            self._pages.append((page, write))
        QVBoxLayout(self).addWidget(tabs)
        session.planned.connect(self._on_planned)

    def take_size(self, room: QSize) -> None:
        code = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        code.setPixelSize(round(self.font().pixelSize() * 1.15))
        for page, _ in self._pages:
            page.setFont(code)
        self.resize(round(room.width() * 0.86), round(room.height() * 0.72))

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._on_planned()

    @Slot()
    def _on_planned(self) -> None:
        if self.isVisible():
            for page, write in self._pages:
                # A network's lines are longer than the page, and those that a slider changes come last.
                scrolled = page.verticalScrollBar().value()
                page.setPlainText(write(self._session.plan))
                page.verticalScrollBar().setValue(scrolled)
