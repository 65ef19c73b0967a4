"""How many seeds of each run are close, in large figures."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.shapes import draw_marker, draw_plate
from sgdviz.drawing.text import RIGHT, text_width, write
from sgdviz.drawing.theme import COUNTER_TEXT, LARGE_TEXT, TEXT, Theme

_TALLEST_ROW = 220
_LOWEST_WITH_BAR = 64


@dataclass(frozen=True)
class Tally:
    name: str
    style: int
    count: str
    """Such as "54", or "?"; empty while `words` says why there is no count."""
    words: str
    """Such as "of 200 ended close"."""
    share: float = 0.0
    seeds: int = 0


@dataclass(frozen=True)
class _Sizes:
    """Of a row's type: the count's, and the words' that go with it."""

    count: int

    @property
    def words(self) -> int:
        return max(int(0.38 * self.count), TEXT)

    @property
    def name(self) -> int:
        return max(self.words, min(self.count, LARGE_TEXT))

    @property
    def words_width(self) -> float:
        """Of the longest wording, so that the counts do not shift when the race ends."""
        return text_width("of 200 ended close", self.words)

    @property
    def result_width(self) -> float:
        return text_width("200", self.count, True, True) + self.words / 2 + self.words_width

    def row_width(self, name: str) -> float:
        return 2 * self.name + text_width(name, self.name, bold=True) + self.result_width


def paint_rows(
    painter: QPainter, theme: Theme, box: QRectF, tallies: list[Tally], dirty: QRectF
) -> dict[int, QRectF]:
    """Each run's name, its count, and a bar of its share. Returns what each row covers, by its style."""
    height = min(box.height() / len(tallies), _TALLEST_ROW)
    has_bar = height >= _LOWEST_WITH_BAR
    sizes = _Sizes(max(int(height * (0.56 if has_bar else 0.78)), TEXT))
    while sizes.count > COUNTER_TEXT and any(sizes.row_width(each.name) > box.width() for each in tallies):
        sizes = _Sizes(sizes.count - 4)
    rows = {}
    for row, tally in enumerate(tallies):
        rows[tally.style] = place = QRectF(box.left(), box.top() + row * height, box.width(), height)
        if not dirty.intersects(place):
            continue
        y = place.top() + height * (0.4 if has_bar else 0.5)
        _paint_line(painter, theme, QLineF(box.left(), y, box.right(), y), sizes, tally)
        if has_bar:
            bar = QRectF(box.left(), y + 0.5 * sizes.count + 4, box.width(), 0.16 * sizes.count)
            draw_plate(painter, bar, theme.rule, 3)
            if tally.share:
                bar.setWidth(tally.share * box.width())
                draw_plate(painter, bar, theme.runs[tally.style], 3)
    return rows


def _paint_line(painter: QPainter, theme: Theme, line: QLineF, sizes: _Sizes, tally: Tally) -> None:
    colour, y = theme.runs[tally.style], line.y1()
    if tally.count:
        x = line.x2() - sizes.words_width
        write(painter, tally.count, x - sizes.words / 2, y, colour, RIGHT, sizes.count, True, True)
        on_baseline = y + 0.364 * (sizes.count - sizes.words)
        write(painter, tally.words, x, on_baseline, theme.text, size=sizes.words)
        taken = sizes.result_width
    else:
        write(painter, tally.words, line.x2(), y, theme.muted, RIGHT)
        taken = text_width(tally.words)
    draw_marker(painter, theme, tally.style, line.x1() + sizes.name / 2, y, 0.4 * sizes.name)
    room = line.dx() - taken - 2 * sizes.name
    size = min(sizes.name, int(sizes.name * room / text_width(tally.name, sizes.name, bold=True)))
    write(painter, tally.name, line.x1() + 1.4 * sizes.name, y, colour, size=size, bold=True)
