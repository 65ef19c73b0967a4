"""Asks what to export, and where to."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QSpinBox, QWidget

from sgdviz.export.formats import MEDIA, PARTS, PICTURE, SHORTEST_SIDE, SUFFIXES, video_available
from sgdviz.export.targets import export_target
from sgdviz.files import ForceNeededError, Target
from sgdviz.lessons.lesson import table_files
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser
from sgdviz.window.files.document import Document
from sgdviz.window.files.exporter import Exporter, ExportRequest
from sgdviz.window.files.questions import choose_target, confirm
from sgdviz.window.preferences import Preferences
from sgdviz.window.workspace import Workspace

_PART_TITLES = {"stage": "The whole stage", "landscape": "The landscape", "view": "The side view"}


class ExportDialog(QDialog):
    def __init__(
        self,
        workspace: Workspace,
        exporter: Exporter,
        document: Document,
        preferences: Preferences,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._exporter = exporter
        self._document = document
        self._preferences = preferences
        self.setWindowTitle("Export")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.setMinimumWidth(420)
        # The scene itself is saved as a lesson.
        self._suffixes = [
            each for each in SUFFIXES if each != ".toml" and (each != ".mp4" or video_available())
        ]
        self._format, self._part = Chooser("Format", self), Chooser("Part", self)
        self._format.addItems([SUFFIXES[suffix] for suffix in self._suffixes])
        self._part.addItems([_PART_TITLES[part] for part in PARTS])
        self._sides = [named(name, QSpinBox(self)) for name in ("Width", "Height")]
        size = QHBoxLayout()
        for side in self._sides:
            size.addWidget(side)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        form = QFormLayout(self)
        form.addRow("Format", self._format)
        form.addRow("Part", self._part)
        form.addRow("Width and height", size)
        form.addRow(buttons)
        buttons.accepted.connect(self._on_accepted)
        buttons.rejected.connect(self.reject)
        self._format.currentIndexChanged.connect(self._on_format_chosen)
        self._on_format_chosen()

    @property
    def _suffix(self) -> str:
        return self._suffixes[self._format.currentIndex()]

    @Slot()
    def _on_format_chosen(self) -> None:
        medium = MEDIA.get(self._suffix)
        for widget in (self._part, *self._sides):
            widget.setEnabled(medium is not None)
        medium = medium or PICTURE
        for side, pixels in zip(self._sides, medium.usual_size, strict=True):
            side.setRange(SHORTEST_SIDE, medium.longest_side)
            side.setValue(pixels)

    @Slot()
    def _on_accepted(self) -> None:
        suggestion = Path(self._preferences.folder, f"sgdviz{self._suffix}")
        if (target := choose_target(self, "Export", suggestion, SUFFIXES[self._suffix])) is None:
            return
        force = False
        # The exporter reports any other refusal.
        with suppress(OSError, ValueError):
            try:
                self._guarded(target, force).check()
            except ForceNeededError as error:
                if not (force := confirm(self, f"{error.reason}. Replace it all the same?")):
                    return
        self.export_to(target, force)
        self.accept()

    def _guarded(self, target: Path, force: bool) -> Target:
        inputs = self._document.lesson.files + table_files([self._workspace.scene_as_shown()])
        return export_target(target.absolute(), inputs, force)

    def export_to(self, target: Path, force: bool = False) -> None:
        stage = self._workspace.stage
        scene = self._workspace.scene_as_shown()
        if stage.moment and MEDIA.get(target.suffix.lower()) is PICTURE:
            early = stage.moment.position < stage.moment.plan.stops_at
            scene = scene.changed(at=stage.moment.position, takeaway="" if early else scene.takeaway)
        width, height = (side.value() for side in self._sides)
        part = PARTS[self._part.currentIndex()]
        self._exporter.start(
            ExportRequest(scene, self._guarded(target, force), (width, height), stage.theme.name, part)
        )
