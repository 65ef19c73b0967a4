"""The scenes as thumbnails, to choose from and to drag into order."""

from collections.abc import Callable

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    QTimer,
    Slot,
)
from PySide6.QtGui import QAction, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.theme import THEMES, Theme, blend
from sgdviz.lessons.scene import Scene
from sgdviz.window.controls.buttons import claims
from sgdviz.window.editor.thumbnails import Thumbnails
from sgdviz.window.parts import WindowParts

_PICTURE_SHAPE = 0.57
_SCROLL_MILLISECONDS = 30
_DELETING = Qt.Key.Key_Delete, Qt.Key.Key_Backspace


class _Card(QStyledItemDelegate):
    def __init__(self, scenes: "SceneList") -> None:
        super().__init__(scenes)
        self._scenes = scenes

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return self._scenes.card_size

    @guarded
    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        painter.save()
        self._scenes.paint_card(painter, index.row())
        painter.restore()


class SceneList(QListWidget):
    """It drags by itself, since Qt's dragging would make it take files that are dropped on the window."""

    def __init__(self, parts: WindowParts, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._edits, self._player = parts.document, parts.edits, parts.player
        self._theme: Theme = THEMES["light"]
        self._size = 12
        self.card_size = QSize(100, 80)
        self._pressed_at: QPoint | None = None
        self._pointer: QPoint | None = None
        """Where scenes are being dragged."""
        self._following = False
        self.thumbnails = Thumbnails(
            parts.worker,
            self._scenes_in_sight,
            lambda: parts.playback.playing or parts.session.dragging or self._pointer is not None,
            self,
        )
        self.setAccessibleName("Scenes")
        self.setItemDelegate(_Card(self))
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._add_action("Duplicate", self.duplicate, "Ctrl+D")
        self._add_action("Delete", self.delete, "Del")
        self._add_action("Move up", lambda: self._move(self._chosen[0] - 1), "Ctrl+Up")
        self._add_action("Move down", lambda: self._move(self._chosen[-1] + 2), "Ctrl+Down")
        self._scrolling = QTimer(self, interval=_SCROLL_MILLISECONDS)
        self._scrolling.timeout.connect(self._scroll_at_the_edge)
        self.thumbnails.drawn.connect(self.viewport().update)
        self.currentRowChanged.connect(self._on_row_chosen)

    def set_look(self, theme: Theme, size: int, width: int) -> None:
        self._theme, self._size, self.thumbnails.theme = theme, size, theme.name
        self.card_size = QSize(width - size, round((width - 2 * size) * _PICTURE_SHAPE + 2.6 * size))
        self.verticalScrollBar().setSingleStep(2 * size)
        self.doItemsLayout()
        self.scrollTo(self.currentIndex())

    def show_lesson(self) -> None:
        scenes, index = self._document.lesson.scenes, self._document.index
        self._following = True
        recounted = self.count() != len(scenes)
        while self.count() > len(scenes):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(scenes) - self.count()))
        for row, scene in enumerate(scenes):
            self.item(row).setText(f"{row + 1}. {scene.title}")
        if recounted or self.currentRow() != index:
            self.setCurrentRow(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        self.viewport().update()

    def duplicate(self) -> None:
        chosen, count = self._chosen, self.count()
        self._edits.duplicate(chosen)
        self._select(list(range(chosen[-1] + 1, chosen[-1] + 1 + self.count() - count)) or chosen)

    def delete(self) -> None:
        self._edits.delete(self._chosen)

    @property
    def _chosen(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes()) or [self._document.index]

    def _move(self, before: int) -> None:
        self._select(self._edits.move(self._chosen, before))

    def _select(self, rows: list[int]) -> None:
        self.clearSelection()
        for row in rows:
            self.item(row).setSelected(True)

    def _add_action(self, text: str, act: Callable[[], None], key: str) -> None:
        action = QAction(text, self)
        action.setShortcut(key)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: act())
        self.addAction(action)

    def _scenes_in_sight(self) -> list[Scene]:
        top = self.verticalScrollBar().value()
        first, last = (each // self.card_size.height() for each in (top, top + self.viewport().height()))
        return list(self._document.lesson.scenes[first : last + 1]) if self.isVisible() else []

    @Slot(int)
    def _on_row_chosen(self, row: int) -> None:
        if not self._following and row != self._document.index:
            self._player.go_to(row)

    def paint_card(self, painter: QPainter, row: int) -> None:
        if row >= len(self._document.lesson.scenes):
            return
        theme, size, scene = self._theme, self._size, self._document.lesson.scenes[row]
        top = self.visualItemRect(self.item(row)).top()
        card = QRectF(size / 2, top + 2, self.card_size.width() - 2, self.card_size.height() - 4)
        current = row == self._document.index
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if self.item(row).isSelected() or current:
            painter.setPen(
                QPen(QColor(theme.accent), 1.5) if current and self.hasFocus() else Qt.PenStyle.NoPen
            )
            painter.setBrush(blend(theme.card, theme.accent, 0.16))
            painter.drawRoundedRect(card, size / 2, size / 2)
        inner = card.adjusted(size / 2, size / 2, -size / 2, 0).toRect()
        frame = QRect(inner.left(), inner.top(), inner.width(), round(inner.width() * _PICTURE_SHAPE))
        painter.fillRect(frame, QColor(theme.page))
        painter.setFont(self.font())
        picture = self.thumbnails.picture(scene)
        if picture is not None and picture.isNull():
            painter.setPen(QColor(theme.warning))
            painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, "Cannot be opened")
        elif picture is not None:
            pixels, smooth = (
                frame.size() * self.devicePixelRatioF(),
                Qt.TransformationMode.SmoothTransformation,
            )
            painter.drawImage(frame, picture.scaled(pixels, Qt.AspectRatioMode.IgnoreAspectRatio, smooth))
        painter.setPen(QColor(theme.text if current else theme.muted))
        inner.setTop(frame.bottom())
        words = self.fontMetrics().elidedText(
            self.item(row).text(), Qt.TextElideMode.ElideRight, inner.width()
        )
        painter.drawText(inner, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, words)

    def _gap_at(self, spot: QPoint) -> int:
        """The row in front of which dragged scenes would land."""
        rows = (spot.y() + self.verticalScrollBar().value()) / self.card_size.height()
        return min(max(round(rows), 0), self.count())

    @Slot()
    def _scroll_at_the_edge(self) -> None:
        if self._pointer is not None:
            y, edge, bar = self._pointer.y(), 2 * self._size, self.verticalScrollBar()
            bar.setValue(bar.value() + self._size * ((y > self.viewport().height() - edge) - (y < edge)))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._pointer is not None:
            y = self._gap_at(self._pointer) * self.card_size.height() - self.verticalScrollBar().value()
            with QPainter(self.viewport()) as painter:
                line = QRect(self._size // 2, max(y - 2, 0), self.card_size.width(), 3)
                painter.fillRect(line, QColor(self._theme.accent))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = event.position().toPoint()
        if (item := self.itemAt(spot)) is None:
            return
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        self._pressed_at = spot if plain else None
        # A press on one of several chosen scenes may begin to drag them all.
        if not (plain and item.isSelected()):
            super().mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, began = event.position().toPoint(), self._pressed_at
        if began is not None and (spot - began).manhattanLength() >= QApplication.startDragDistance():
            self._pointer = spot
            self._scrolling.start()
            self.viewport().update()

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, pointer = self._pressed_at, self._pointer
        self._pressed_at = self._pointer = None
        self._scrolling.stop()
        if pointer is not None:
            self._move(self._gap_at(event.position().toPoint()))
        elif pressed_at is not None and (item := self.itemAt(pressed_at)):
            self.setCurrentItem(item, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.viewport().update()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _DELETING:
            self.delete()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        return claims(event, *_DELETING, Qt.Key.Key_Home, Qt.Key.Key_End) or super().event(event)
