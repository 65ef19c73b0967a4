"""The panel with every setting that has no place in the calm main window."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QLabel, QScrollArea, QWidget

from sgdviz.core.optimizers import CONSTANTS, OPTIMIZERS
from sgdviz.drawing.text import font
from sgdviz.drawing.theme import TEXT, Look
from sgdviz.lessons.scene import MAX_RUNS, SETTINGS, Scene
from sgdviz.race import edits
from sgdviz.race.data_settings import DATA_SETTINGS
from sgdviz.race.loading import EXCLUDES
from sgdviz.window.controls.buttons import Button
from sgdviz.window.controls.editors import Chooser, Editor
from sgdviz.window.session import Session

_RUN = ("visible", "lr", "optimizer", "momentum", "betas", "alpha", "sampling", "schedule")
_RACE = ("start", "seed", "overhead", "parallel", "target")
_DATA = (
    "model",
    "hidden",
    "activation",
    "cost",
    "pattern",
    "scale",
    "holdout",
    "records",
    "noise",
    "true",
    "x_range",
    "outliers",
    "sorted",
    "data_seed",
)
_LEAST_TEXT = 12
_WIDTH_IN_LETTERS = 19


class SettingsPanel(QScrollArea):
    def __init__(self, session: Session, open_table: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setAccessibleName("Settings panel")
        self.setWidgetResizable(True)
        self.setAutoFillBackground(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._body = QWidget(self)
        self._form = QFormLayout(self._body)
        self._editors: dict[str, Editor] = {}
        self._headings: list[QLabel] = []

        self._runs = Chooser("Selected run", self._body)
        self._runs.activated.connect(self._on_run_chosen)
        self._add = self._button("Add a run", edits.with_run_added)
        self._remove = self._button("Remove", edits.with_run_removed)
        self._generate = Button("Generate", self._use_generated_data, self._body)
        self._add_section("Run", [[self._runs], [self._add, self._remove]], _RUN)
        self._add_section("Race", [], _RACE)
        self._add_section("Data", [[Button("Open table…", open_table, self._body), self._generate]], _DATA)
        self.setWidget(self._body)
        session.planned.connect(self._on_planned)
        self._on_planned()

    def set_look(self, look: Look) -> None:
        size = max(look.pixels(TEXT), _LEAST_TEXT)
        self._body.setFont(font(size))
        for heading in self._headings:
            heading.setFont(font(size, bold=True))
            heading.setContentsMargins(0, size // 2, 0, 0)
        self.setFixedWidth(size * _WIDTH_IN_LETTERS + 30)

    def _button(self, text: str, change: Callable[[Scene], Scene]) -> Button:
        return Button(text, lambda: self._session.edit(lambda plan: change(plan.scene)), self._body)

    def _add_section(self, title: str, rows: list[list[QWidget]], names: tuple[str, ...]) -> None:
        self._headings.append(QLabel(title, self._body))
        self._form.addRow(self._headings[-1])
        for widgets in rows:
            row = QHBoxLayout()
            for widget in widgets:
                row.addWidget(widget)
            self._form.addRow(row)
        for name in names:
            self._editors[name] = editor = Editor(SETTINGS[name], self._body)
            editor.edited.connect(self._on_edited)
            self._form.addRow(SETTINGS[name].label, editor)

    def _use_generated_data(self) -> None:
        self._session.open(Scene(view=self._session.wanted.view), undoable=True)

    @Slot(int)
    def _on_run_chosen(self, index: int) -> None:
        self._session.edit(lambda plan: plan.scene.changed(selected=index + 1))

    @Slot(str, object)
    def _on_edited(self, name: str, value: object) -> None:
        if name in DATA_SETTINGS:
            self._session.edit_data(
                lambda scene: edits.with_data_setting(scene, self._session.plan.problem, name, value)
            )
        elif name == "optimizer":
            self._session.edit(lambda plan: edits.with_optimizer(plan, str(value)))
        elif name in _RUN:
            self._session.edit(lambda plan: edits.with_run_value(plan.scene, plan.selected, name, value))
        else:
            self._session.edit(lambda plan: plan.scene.changed(**{name: value}))

    @Slot()
    def _on_planned(self) -> None:
        plan = self._session.plan
        scene = plan.scene
        self._runs.offer([run.name for run in plan.runs], plan.selected)
        self._add.setEnabled(len(plan.runs) < MAX_RUNS)
        self._remove.setEnabled(len(plan.runs) > 1)
        self._generate.setEnabled(scene.table is not None)
        unused = set(CONSTANTS) - set(OPTIMIZERS[plan.runs[plan.selected].method.optimizer].constants)
        if not scene.knee:
            unused.add("target")
        if scene.clock != "time" and not scene.knee:
            unused |= {"overhead", "parallel"}
        unused |= {"activation"} if not scene.hidden else set()
        unused |= {"start"} if not plan.problem.two_weights else set()
        for name, others in EXCLUDES.items():
            unused |= set(others) - {"model", "pattern"} if getattr(scene, name) else set()
        for name, editor in self._editors.items():
            shown = name not in unused and not (scene.table and SETTINGS[name].group == "generated data")
            if editor.isHidden() == shown:
                self._form.setRowVisible(editor, shown)
            editor.show_value(scene.each_run(name)[plan.selected] if name in _RUN else getattr(scene, name))
