"""A list in which any rows can be ticked."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal, Slot
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget


class TickList(QListWidget):
    ticks_changed = Signal()
    """By the user."""

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ticked: list[int] = []
        """The rows' indices: in the order given, until the user changes a tick."""
        self.itemChanged.connect(self._on_item_changed)

    def offer(self, options: Sequence[str], ticked: Sequence[int]) -> None:
        self.clear()
        self.addItems(options)
        self.tick(ticked)
        self.setCurrentRow(ticked[0])

    def tick(self, rows: Sequence[int]) -> None:
        self.ticked, wanted = list(rows), set(rows)
        with QSignalBlocker(self):
            for row in range(self.count()):
                self.item(row).setCheckState(
                    Qt.CheckState.Checked if row in wanted else Qt.CheckState.Unchecked
                )

    @Slot(QListWidgetItem)
    def _on_item_changed(self, item: QListWidgetItem) -> None:
        rows = range(self.count())
        self.ticked = [row for row in rows if self.item(row).checkState() == Qt.CheckState.Checked]
        self.ticks_changed.emit()
