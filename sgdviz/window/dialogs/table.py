"""Shows a table as it was read, and asks for its columns, its model and how to read it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from sgdviz.core.models import MODELS
from sgdviz.generators import then_result
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.table_source import READING_SETTINGS
from sgdviz.race.numbers import counted
from sgdviz.tables.columns import MOST_INPUTS, Columns, TableError, quoted
from sgdviz.tables.encodings import COMMON_ENCODINGS
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser
from sgdviz.window.dialogs.tick_list import TickList
from sgdviz.window.session import Session
from sgdviz.window.worker import Worker

if TYPE_CHECKING:
    from sgdviz.tables.table import Table

_MOST_PREVIEW_COLUMNS = 60


class TableDialog(QDialog):
    def __init__(self, worker: Worker, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._worker = worker
        self._session = session
        self._source: Path | str = ""
        self._settings = Scene()
        """Holds how the table is to be read: its x, y, sheet, encoding, header and missing."""
        self._table: Table | None = None
        self._columns: Columns | None = None
        self._offered_code: float | None = None
        self.setWindowTitle("Open a table")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.resize(940, 540)
        self._preview = named("Preview", QTableWidget(self))
        self._preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._preview.setTabKeyNavigation(False)
        self._x = TickList("x", self)
        self._tick_all = named("All columns as x", QCheckBox("All but y", self))
        self._sheet, self._y, self._model, self._encoding = (
            Chooser(name, self) for name in ("Sheet", "y", "Model", "Encoding")
        )
        self._header = named("Header", QCheckBox("The first row holds the names", self))
        self._skip_code = named("Skip the missing-value code", QCheckBox(self))
        self._model.addItems(list(MODELS))
        self._status = named("What was read", QLabel(self, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        buttons = QDialogButtonBox(self)
        # Qt's standard button looks for an icon, which takes longer than all the rest of the dialog.
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._use = buttons.addButton("Use this table", QDialogButtonBox.ButtonRole.AcceptRole)
        self._use.setDefault(True)
        choices, reading = QHBoxLayout(), QHBoxLayout()
        self._labels = {}
        for chooser in (self._sheet, self._y, self._model, self._encoding):
            row = reading if chooser is self._encoding else choices
            self._labels[chooser] = QLabel(chooser.accessibleName(), self)
            row.addWidget(self._labels[chooser])
            row.addWidget(chooser, stretch=1)
        reading.addWidget(self._header, stretch=1)
        x_title, inputs, middle = QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        x_title.addWidget(QLabel("x", self), stretch=1)
        x_title.addWidget(self._tick_all)
        inputs.addLayout(x_title)
        inputs.addWidget(self._x)
        middle.addLayout(inputs, stretch=1)
        middle.addWidget(self._preview, stretch=3)
        column = QVBoxLayout(self)
        column.addLayout(choices)
        column.addLayout(reading)
        column.addLayout(middle, stretch=1)
        for widget in (self._status, self._skip_code, buttons):
            column.addWidget(widget)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._sheet.activated.connect(self._on_sheet_chosen)
        self._encoding.activated.connect(self._on_encoding_chosen)
        self._header.clicked.connect(self._on_header_ticked)
        self._skip_code.clicked.connect(self._on_skip_ticked)
        self._x.ticks_changed.connect(self._on_column_chosen)
        self._tick_all.clicked.connect(self._on_all_ticked)
        self._y.activated.connect(self._on_y_chosen)
        self._model.activated.connect(self._judge)

    def load(self, source: Path | str, scene: Scene | None = None) -> None:
        """Starts from the scene's x, y, sheet, encoding, header and missing, if there is a scene."""
        self._source = source
        self._settings = Scene(**{name: getattr(scene, name) for name in READING_SETTINGS} if scene else {})
        self._offer_sheets([], 0)
        self._offer_encodings(self._settings.encoding)
        self._header.setChecked(self._settings.header is not False)
        self._open()

    def _open(self, **changes: object) -> None:
        settings = self._settings = self._settings.changed(**changes)
        self._table = self._columns = None
        self._preview.setRowCount(0)
        self._preview.setColumnCount(0)
        self._x.clear()
        self._y.clear()
        self._offer_to_skip(None)
        self._say("Reading…")
        self._worker.submit("table", _opening(self._source, settings), self._on_read, self._say)

    def _offer_sheets(self, sheets: list[str], chosen: int) -> None:
        self._sheet.offer(sheets, chosen)
        self._show_chooser(self._sheet, len(sheets) > 1)
        self._show_chooser(self._encoding, isinstance(self._source, Path) and not sheets)

    def _offer_encodings(self, chosen: str | None) -> None:
        self._encoding.clear()
        self._encoding.addItem("Automatic", None)
        for encoding, name in COMMON_ENCODINGS.items():
            self._encoding.addItem(name if name.lower() == encoding else f"{name} ({encoding})", encoding)
        if chosen is not None:
            if chosen not in COMMON_ENCODINGS:
                self._encoding.addItem(chosen, chosen)
            self._encoding.setCurrentIndex(self._encoding.findData(chosen))

    def _offer_to_skip(self, likely_code: float | None) -> None:
        skipped = self._settings.missing
        self._offered_code = likely_code if skipped is None else skipped
        self._skip_code.setVisible(self._offered_code is not None)
        self._skip_code.setChecked(skipped is not None)
        self._skip_code.setText(f"Skip the rows with {self._offered_code or 0:.15g}")

    def _show_chooser(self, chooser: Chooser, visible: bool) -> None:
        chooser.setVisible(visible)
        self._labels[chooser].setVisible(visible)

    def _say(self, text: str) -> None:
        self._status.setText(text)
        self._use.setEnabled(False)

    def _on_read(self, result: "float | Table | Columns") -> None:
        if isinstance(result, float | int):
            self._say(f"Reading… {result:.0%}")
        elif isinstance(result, Columns):
            self._columns = result
            self._offer_to_skip(result.likely_missing)
            self._model.setCurrentText(result.suggested_model)
            self._judge()
        else:
            self._show_table(result)

    def _show_table(self, table: "Table") -> None:
        self._table = table
        if table.sheet in table.sheets:
            self._offer_sheets(list(table.sheets), table.sheets.index(table.sheet))
        headers = table.headers[:_MOST_PREVIEW_COLUMNS]
        self._preview.setColumnCount(len(headers))
        self._preview.setRowCount(len(table.preview))
        self._preview.setHorizontalHeaderLabels(headers)
        for row, cells in enumerate(table.preview):
            for column, cell in enumerate(cells[: len(headers)]):
                self._preview.setItem(row, column, QTableWidgetItem(cell))
        self._preview.resizeColumnsToContents()
        self._header.setChecked(bool(table.layout.names))
        try:
            x, y = table.choose(self._settings.x, self._settings.y)
        except TableError:
            # The file no longer has those columns.
            x, y = table.choose(None, None)
        self._x.offer(table.headers, [x] if isinstance(x, int) else x)
        self._y.offer(list(table.headers), y)
        if self._settings.x or self._settings.y:
            self._keep_columns()
        self._read_columns()

    @Slot(int)
    def _on_sheet_chosen(self, index: int) -> None:
        self._open(sheet=str(index + 1), x=None, y=None, header=None, missing=None)

    @Slot()
    def _on_encoding_chosen(self) -> None:
        self._open(encoding=self._encoding.currentData())

    @Slot(bool)
    def _on_header_ticked(self, ticked: bool) -> None:
        self._open(header=ticked)

    @Slot(bool)
    def _on_skip_ticked(self, ticked: bool) -> None:
        self._settings = self._settings.changed(missing=self._offered_code if ticked else None)
        self._read_columns()

    @Slot(bool)
    def _on_all_ticked(self, ticked: bool) -> None:
        if self._table is not None:
            first, _ = self._table.choose(None, str(self._y.currentIndex() + 1))
            assert isinstance(first, int)
            self._x.tick(self._all_but_y() if ticked else [first])
            self._on_column_chosen()

    def _all_but_y(self) -> list[int]:
        return [index for index in range(self._x.count()) if index != self._y.currentIndex()]

    @Slot()
    def _on_y_chosen(self) -> None:
        if self._tick_all.isChecked() and len(self._x.ticked) > 1:
            self._x.tick(self._all_but_y())
        self._on_column_chosen()

    @Slot()
    def _on_column_chosen(self) -> None:
        self._keep_columns()
        self._read_columns()

    def _keep_columns(self) -> None:
        """By number, which outlasts a change of the names."""
        x = [index + 1 for index in self._x.ticked[:MOST_INPUTS]]
        self._settings = self._settings.changed(x=x or None, y=self._y.currentIndex() + 1)

    def _read_columns(self) -> None:
        if self._table is None:
            return
        self._columns, x = None, self._x.ticked
        self._tick_all.setChecked(sorted(x) == self._all_but_y())
        if not x:
            self._worker.cancel("table")
            self._say("Tick at least one column as x.")
            return
        self._say("Reading…")
        job = _reading(self._table, x, self._y.currentIndex(), self._settings.missing)
        self._worker.submit("table", job, self._on_read, self._say)

    @Slot()
    def _judge(self) -> None:
        if (columns := self._columns) is None:
            return
        model, inputs = MODELS[self._model.currentText()], len(columns.x_names)
        try:
            _, classes = columns.targets(model.classifies)
        except ValueError as error:
            self._say(str(error))
            return
        if inputs > 1 and not model.takes_many_inputs:
            self._say(f"The {model.name} model takes one x. Tick one column, or choose another model.")
            return
        records = counted(len(columns.y), "record") + f" of {inputs} inputs" * (inputs > 1)
        sentences = [f"{records}, {counted(columns.skipped, 'row')} skipped.", *columns.assumptions]
        if classes and len(classes) > 2:
            sentences.append(f"{len(classes)} classes: {', '.join(map(quoted, classes))}.")
        elif classes:
            sentences.append("“{}” counts as 0 and “{}” as 1.".format(*classes))
        self._status.setText(" ".join(sentences))
        self._use.setEnabled(True)

    def done(self, result: int) -> None:
        self._worker.cancel("table")
        if result == QDialog.DialogCode.Accepted and self._columns is not None:
            self._session.open(
                Scene(table=self._columns, model=self._model.currentText(), view=self._session.wanted.view),
                undoable=True,
            )
        self._source, self._table, self._columns = "", None, None
        super().done(result)


def _opening(source: Path | str, settings: Scene) -> Iterator["float | Table"]:
    # The reader is imported by its jobs, on the worker. On the GUI thread that would stop play for frames.
    from sgdviz.tables.opening import open_table, paste_table

    if isinstance(source, Path):
        yield from then_result(open_table(source, settings.sheet, settings.encoding, settings.header))
    else:
        yield from then_result(paste_table(source, settings.header))


def _reading(table: "Table", x: list[int], y: int, missing: float | None) -> Iterator[float | Columns]:
    from sgdviz.tables.reading import read_columns

    yield from then_result(read_columns(table, x, y, missing))
