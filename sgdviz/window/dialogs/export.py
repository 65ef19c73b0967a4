"""Asks what to export, and where to."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QHBoxLayout, QSpinBox, QWidget

from sgdviz.export.formats import HANDOUTS, MEDIA, PARTS, PICTURE, SHORTEST_SIDE, SUFFIXES, video_available
from sgdviz.export.targets import export_target
from sgdviz.files import ForceNeededError, Target
from sgdviz.lessons.lesson import Lesson, table_files
from sgdviz.lessons.scene import Scene
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser
from sgdviz.window.files.document import Document
from sgdviz.window.files.exporter import Exporter, ExportRequest
from sgdviz.window.files.questions import choose, choose_target, confirm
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
        # The scene itself is saved as a lesson, and its web page is part of the lesson's.
        left_out = {".toml", ".html"} | (set() if video_available() else {".mp4"})
        self._suffixes = {title: suffix for suffix, title in SUFFIXES.items() if suffix not in left_out}
        self._suffixes |= {title: suffix for suffix, title in HANDOUTS.items()}
        self._format, self._part = Chooser("Format", self), Chooser("Part", self)
        self._format.addItems(list(self._suffixes))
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

    def show_handout(self) -> None:
        """Opens with the web page of the whole lesson as the format."""
        self._format.setCurrentText(HANDOUTS[".html"])
        self.show()

    @property
    def _suffix(self) -> str:
        return self._suffixes[self._format.currentText()]

    @property
    def _whole_lesson(self) -> bool:
        return self._format.currentText() in HANDOUTS.values()

    @Slot()
    def _on_format_chosen(self) -> None:
        medium = MEDIA.get(self._suffix)
        for side in self._sides:
            side.setEnabled(medium is not None)
        self._part.setEnabled(medium is not None and not self._whole_lesson)
        medium = medium or PICTURE
        for side, pixels in zip(self._sides, medium.usual_size, strict=True):
            side.setRange(SHORTEST_SIDE, medium.longest_side)
            side.setValue(pixels)

    @Slot()
    def _on_accepted(self) -> None:
        suggestion = Path(self._preferences.folder, f"sgdviz{self._suffix}")
        lesson = None
        if self._whole_lesson:
            if (lesson := self._lesson_to_hand_out()) is None:
                return
            suggestion = (self._document.path or suggestion.with_stem("lesson")).with_suffix(self._suffix)
        if (target := choose_target(self, "Export", suggestion, self._format.currentText())) is None:
            return
        force = False
        # The exporter reports any other refusal.
        with suppress(OSError, ValueError):
            try:
                self._guarded(target, force).check()
            except ForceNeededError as error:
                if not (force := confirm(self, f"{error.reason}. Replace it all the same?")):
                    return
        self.export_to(target, force, lesson)
        self.accept()

    def _lesson_to_hand_out(self) -> Lesson | None:
        """Asks about settings that are on screen but not in the lesson. None for Cancel."""
        document, shown = self._document, self._workspace.scene_with_shown_settings()
        if shown == document.scene:
            return document.lesson
        lessons = {
            "As shown": document.lesson.with_scene(document.index, shown),
            "As in the lesson": document.lesson,
        }
        question = f"What is shown differs from scene {document.index + 1}. How should it be handed out?"
        if shown.takeaway and self._workspace.takeaway_warning():
            question += " Its takeaway was written for the lesson's settings."
        return lessons.get(choose(self, question, *lessons) or "")

    def _guarded(self, target: Path, force: bool) -> Target:
        inputs = self._document.lesson.files + table_files([self._workspace.scene_as_shown()])
        return export_target(target.absolute(), inputs, force, self._whole_lesson)

    def export_to(self, target: Path, force: bool = False, lesson: Lesson | None = None) -> None:
        """A handout is of the open lesson, unless another version of it is given."""
        stage = self._workspace.stage
        subject = (lesson or self._document.lesson) if self._whole_lesson else self._scene_for(target)
        width, height = (side.value() for side in self._sides)
        part = "stage" if self._whole_lesson else PARTS[self._part.currentIndex()]
        self._exporter.start(
            ExportRequest(subject, self._guarded(target, force), (width, height), stage.theme.name, part)
        )

    def _scene_for(self, target: Path) -> Scene:
        scene, moment = self._workspace.scene_as_shown(), self._workspace.stage.moment
        if moment and MEDIA.get(target.suffix.lower()) is PICTURE:
            early = moment.position < moment.plan.stops_at
            return scene.changed(at=moment.position, takeaway="" if early else scene.takeaway)
        return scene
