"""The scene's title, and under it, in the largest type, its question or its takeaway."""

from dataclasses import dataclass

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.panel import Panel
from sgdviz.drawing.text import RIGHT, elided, fitting_size, text_width, wrapped, write
from sgdviz.drawing.theme import TITLE_TEXT, Look
from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from sgdviz.user_text import isolated

TITLE_ROW = 58
_TITLE_TEXT = 28
_LINE = 1.18
_BELOW = 12
# Sizes of type with the lines allowed at each, in the order in which they are tried.
_PROJECTED = ((56, 1), (52, 1), (48, 1), (52, 2), (46, 2), (40, 2), (34, 3), (26, 7))
_AT_THE_DESK = ((40, 1), (36, 1), (32, 1), (34, 2), (28, 3), (24, 7))
_ALTERED = "With the original settings (R): "


@dataclass(frozen=True)
class Caption:
    """The words that stand over the plots."""

    text: str = ""
    concludes: bool = False
    altered: bool = False
    """It states a result of other settings than those shown."""

    @classmethod
    def of(cls, scene: Scene, ended: bool, altered: bool = False) -> "Caption":
        """Where there are no presses: the question during the race, and the takeaway at its end."""
        return cls(scene.takeaway, True, altered) if ended and scene.takeaway else cls(scene.question)


class Heading(Panel):
    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(look, parent)
        self._controls_width = 0.0
        self._title = self._place = ""
        self._texts: tuple[str, ...] = ()
        self._projected = True
        self._caption = Caption()

    @property
    def ground(self) -> str:
        return self.theme.page

    @property
    def line(self) -> str:
        """What stands under the title."""
        return (_ALTERED if self._caption.altered else "") + self._caption.text

    def set_scene(self, scene: Scene, projected: bool) -> None:
        further = (press.text or "" for press in scene.press if projected)
        texts = tuple(filter(None, (scene.question, scene.takeaway, *further)))
        state = scene.title or _plain_title(scene), texts, projected
        if state != (self._title, self._texts, self._projected):
            self._title, self._texts, self._projected = state
            self.setAccessibleName(self._title)
            self.update()

    def set_caption(self, caption: Caption) -> None:
        if caption != self._caption:
            self._caption = caption
            self.setAccessibleDescription(self.line)
            self.update()

    def set_place(self, place: str) -> None:
        """Such as "4 / 12". It shows while the controls are away."""
        self._place = place
        self.update()

    def keep_clear(self, controls_width: float) -> None:
        """The window's controls take so much of the title's row."""
        if controls_width != self._controls_width:
            self._controls_width = controls_width
            self.update()

    def height_for(self, width: float) -> float:
        """Enough for the scene's longest text, so that the plots never move from one press to the next."""
        size, lines = self._type(width)
        return TITLE_ROW + _LINE * size * lines + _BELOW

    def paint(self, painter: QPainter) -> None:
        width, theme, middle = self.area.width(), self.theme, TITLE_ROW / 2 + 4
        room = width - (self._controls_width or text_width(self._place, _TITLE_TEXT)) - 20
        alone = not self._texts
        size, colour = (TITLE_TEXT, theme.text) if alone else (_TITLE_TEXT, theme.muted)
        write(painter, elided(self._title, room, size, alone), 0, middle, colour, size=size, bold=alone)
        if not self._controls_width:
            write(painter, self._place, width, middle, theme.muted, RIGHT, _TITLE_TEXT)
        size, lines = self._type(width)
        if not lines:
            return
        height, caption = _LINE * size * lines, self._caption
        size = fitting_size(self.line, width, height + _BELOW / 2, size, _LINE, bold=True)
        colour = theme.muted if caption.altered else theme.accent if caption.concludes else theme.text
        shown = _balanced(self.line, width, size)
        top = TITLE_ROW + (height - _LINE * size * len(shown)) / 2 - 2
        for row, line in enumerate(shown):
            write(painter, line, 0, top + (row + 0.5) * _LINE * size, colour, size=size, bold=True)

    def _type(self, width: float) -> tuple[int, int]:
        """The size of the scene's texts, and the lines that the longest takes."""
        for size, most in _PROJECTED if self._projected else _AT_THE_DESK:
            lines = max((len(wrapped(text, width, size, bold=True)) for text in self._texts), default=0)
            if lines <= most:
                break
        return size, min(lines, most)


def _balanced(text: str, room: float, size: int) -> list[str]:
    """As few lines as the room allows. Two part between sentences if they can, and otherwise evenly."""
    lines = wrapped(text, room, size, bold=True)
    if len(lines) != 2:
        return lines
    words = " ".join(lines).split(" ")
    cuts = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words)))

    def awkwardness(pair: list[str]) -> tuple[bool, bool, bool, float]:
        widest = max(text_width(line, size, bold=True) for line in pair)
        at_pause = pair[0][-1] in ":;," and max(map(len, pair)) < 2 * min(map(len, pair))
        return widest > room, pair[0][-1] not in ".?!", not at_pause, widest

    return min(cuts, key=awkwardness)


def _plain_title(scene: Scene) -> str:
    if isinstance(scene.table, Columns):
        names = scene.table.x_names
        inputs = isolated(names[0]) if len(names) == 1 else f"{len(names)} columns"
        return f"{isolated(scene.table.y_name)} against {inputs}"
    return "Gradient descent"
