"""The scene's title, and its question or its takeaway."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.panel import Panel
from sgdviz.drawing.text import elided, text_width, wrapped, write
from sgdviz.drawing.theme import LARGE_TEXT, TITLE_TEXT, Look
from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from sgdviz.user_text import isolated

_TITLE_ROW = 78
_LINE = 31
_GAP = 30
_MOST_LINES = 4
_ALTERED = "With the original settings (R): "


class Heading(Panel):
    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(look, parent)
        self._title = self._question = self._takeaway = ""
        self._concluded = self._altered = False

    @property
    def ground(self) -> str:
        return self.theme.page

    @property
    def line(self) -> str:
        """What stands beside the title."""
        if self._concluded and self._takeaway:
            return (_ALTERED if self._altered else "") + self._takeaway
        return self._question

    def set_scene(self, scene: Scene) -> bool:
        """Whether its texts are new."""
        texts = scene.title or _plain_title(scene), scene.question, scene.takeaway
        if texts == (self._title, self._question, self._takeaway):
            return False
        self._title, self._question, self._takeaway = texts
        self.setAccessibleName(self._title)
        self.update()
        return True

    def set_concluded(self, concluded: bool, altered: bool) -> None:
        """`altered` means that the takeaway was written for other settings than those shown."""
        if (concluded, altered) != (self._concluded, self._altered):
            self._concluded, self._altered = concluded, altered
            self.update()

    def height_for(self, width: float) -> float:
        """Enough for the longest text, so that the plots never move when the takeaway appears."""
        if self._lines(self._room_beside_title(width)) <= 2:
            return _TITLE_ROW
        return _TITLE_ROW - 8 + _LINE * min(self._lines(width), _MOST_LINES)

    def paint(self, painter: QPainter) -> None:
        width, theme = self.area.width(), self.theme
        title = elided(self._title, width, TITLE_TEXT, bold=True)
        write(painter, title, 0, _TITLE_ROW / 2 + 2, theme.text, size=TITLE_TEXT, bold=True)
        beside = self.height_for(width) == _TITLE_ROW
        room = self._room_beside_title(width) if beside else width
        stressed = self._concluded and bool(self._takeaway) and not self._altered
        lines = _balanced(self.line, room, stressed)[:_MOST_LINES]
        top = _TITLE_ROW / 2 + 4 - _LINE * (len(lines) - 1) / 2 if beside else _TITLE_ROW
        for row, line in enumerate(lines):
            colour = theme.accent if stressed else theme.muted
            write(painter, line, width - room, top + row * _LINE, colour, size=LARGE_TEXT, bold=stressed)

    def _room_beside_title(self, width: float) -> float:
        return max(width - text_width(self._title, TITLE_TEXT, bold=True) - _GAP, 1)

    def _lines(self, room: float) -> int:
        texts = (
            (self._question, False),
            (self._takeaway, True),
            (self._takeaway and _ALTERED + self._takeaway, False),
        )
        return max(len(wrapped(text, room, LARGE_TEXT, bold)) for text, bold in texts)


def _balanced(text: str, room: float, bold: bool) -> list[str]:
    """As few lines as the room allows, without a last one that holds a word or two alone."""
    lines = wrapped(text, room, LARGE_TEXT, bold)
    even = wrapped(
        text, min(room, 1.2 * text_width(text, LARGE_TEXT, bold) / max(len(lines), 1)), LARGE_TEXT, bold
    )
    return even if len(even) == len(lines) else lines


def _plain_title(scene: Scene) -> str:
    if isinstance(scene.table, Columns):
        return f"{isolated(scene.table.y_name)} against {isolated(scene.table.x_name)}"
    return "Gradient descent"
