"""Shows a table as it was read, and asks for its sheet, x, y and model."""

from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import (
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
from sgdviz.race.numbers import counted
from sgdviz.tables.columns import Columns
from sgdviz.tables.opening import open_table, paste_table
from sgdviz.tables.reading import read_columns
from sgdviz.tables.table import Table
from sgdviz.window.controls.buttons import named
from sgdviz.window.controls.editors import Chooser
from sgdviz.window.session import Session
from sgdviz.window.worker import Worker

_MOST_PREVIEW_COLUMNS = 60


class TableDialog(QDialog):
    def __init__(self, worker: Worker, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._worker = worker
        self._session = session
        self._source: Path | str = ""
        self._table: Table | None = None
        self._columns: Columns | None = None
        self.setWindowTitle("Open a table")
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self.resize(820, 520)
        self._preview = named("Preview", QTableWidget(self))
        self._preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._preview.setTabKeyNavigation(False)
        self._sheet, self._x, self._y, self._model = (
            Chooser(name, self) for name in ("Sheet", "x", "y", "Model")
        )
        self._model.addItems(list(MODELS))
        self._status = named("What was read", QLabel(self, textFormat=Qt.TextFormat.PlainText, wordWrap=True))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self._use = buttons.addButton("Use this table", QDialogButtonBox.ButtonRole.AcceptRole)
        self._use.setDefault(True)
        choices = QHBoxLayout()
        self._labels = {}
        for chooser in (self._sheet, self._x, self._y, self._model):
            self._labels[chooser] = QLabel(chooser.accessibleName(), self)
            choices.addWidget(self._labels[chooser])
            choices.addWidget(chooser, stretch=1)
        column = QVBoxLayout(self)
        column.addLayout(choices)
        for widget in (self._preview, self._status, buttons):
            column.addWidget(widget)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._sheet.textActivated.connect(self._on_sheet_chosen)
        self._x.activated.connect(self._read_columns)
        self._y.activated.connect(self._read_columns)
        self._model.activated.connect(self._judge)

    def load(self, source: Path | str) -> None:
        self._source = source
        self._offer_sheets([], 0)
        self._open(None)

    def _open(self, sheet: str | None) -> None:
        self._table = self._columns = None
        self._preview.setRowCount(0)
        self._preview.setColumnCount(0)
        self._x.clear()
        self._y.clear()
        self._say("Reading…")
        work = (
            open_table(self._source, sheet) if isinstance(self._source, Path) else paste_table(self._source)
        )
        self._worker.submit("table", then_result(work), self._on_read, self._say)

    def _offer_sheets(self, sheets: list[str], chosen: int) -> None:
        self._sheet.offer(sheets, chosen)
        for widget in (self._sheet, self._labels[self._sheet]):
            widget.setVisible(len(sheets) > 1)

    def _say(self, text: str) -> None:
        self._status.setText(text)
        self._use.setEnabled(False)

    def _on_read(self, result: float | Table | Columns) -> None:
        if isinstance(result, Table):
            self._show_table(result)
        elif isinstance(result, Columns):
            self._columns = result
            self._model.setCurrentText(result.suggested_model)
            self._judge()
        else:
            self._say(f"Reading… {result:.0%}")

    def _show_table(self, table: Table) -> None:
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
        try:
            x, y = table.choose(None, None)
        except ValueError:
            # No first choice, but the user may know better. Reading these names what is wrong with them.
            x, y = 0, min(1, len(table.headers) - 1)
        self._x.offer(list(table.headers), x)
        self._y.offer(list(table.headers), y)
        self._read_columns()

    @Slot(str)
    def _on_sheet_chosen(self, sheet: str) -> None:
        self._open(sheet)

    @Slot()
    def _read_columns(self) -> None:
        if self._table is not None:
            self._columns = None
            self._say("Reading…")
            work = read_columns(self._table, self._x.currentIndex(), self._y.currentIndex())
            self._worker.submit("table", then_result(work), self._on_read, self._say)

    @Slot()
    def _judge(self) -> None:
        if (columns := self._columns) is None:
            return
        text = f"{counted(len(columns.x), 'record')}, {counted(columns.skipped, 'row')} skipped."
        try:
            classes = columns.labels()[1] if MODELS[self._model.currentText()].classifies else columns.classes
        except ValueError as error:
            self._say(str(error))
            return
        self._status.setText(text + (" “{}” counts as 0 and “{}” as 1.".format(*classes) if classes else ""))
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
