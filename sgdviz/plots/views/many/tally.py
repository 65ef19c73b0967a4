"""How many seeds of each run are close, in large figures."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.plots.shapes import draw_marker, draw_plate
from sgdviz.plots.text import RIGHT, elided, text_width, write
from sgdviz.plots.theme import LARGE_TEXT, TEXT, Theme

_TALLEST_ROW = 200
_LOWEST_WITH_BAR = 56


@dataclass(frozen=True)
class Tally:
    name: str
    look: int
    count: str
    """Such as "54", or "?"; empty while `words` says why there is no count."""
    words: str
    """Such as "of 200 ended close"."""
    share: float = 0.0


def paint_rows(painter: QPainter, theme: Theme, box: QRectF, tallies: list[Tally]) -> None:
    """Each run's name, its count, and a bar of its share."""
    height = min(box.height() / len(tallies), _TALLEST_ROW)
    large = int(max(min(0.56 * height, box.width() / 11), TEXT))
    small = int(max(min(0.42 * large, 44), TEXT))
    # Wide enough for any usual wording, so that the figures do not shift when the race ends.
    words = max(
        text_width(text, small) for text in ("of 200 ended close", *(t.words for t in tallies if t.count))
    )
    counts_end = box.right() - words - small / 2
    for row, tally in enumerate(tallies):
        top, colour = box.top() + row * height, theme.runs[tally.look]
        has_bar = height >= _LOWEST_WITH_BAR
        y = top + height * (0.4 if has_bar else 0.5)
        if tally.count:
            write(painter, tally.count, counts_end, y, colour, RIGHT, large, bold=True, steady=True)
            write(
                painter, tally.words, box.right() - words, y + 0.364 * (large - small), theme.text, size=small
            )
            name_end = counts_end - text_width("200", large, bold=True, steady=True)
        else:
            write(painter, tally.words, box.right(), y, theme.muted, RIGHT, small)
            name_end = box.right() - text_width(tally.words, small)
        size = max(small, min(large, LARGE_TEXT))
        draw_marker(painter, theme, tally.look, box.left() + size / 2, y, 0.4 * size)
        left = box.left() + 1.4 * size
        write(
            painter,
            elided(tally.name, name_end - left - 12, size, True),
            left,
            y,
            colour,
            size=size,
            bold=True,
        )
        if has_bar:
            bar = QRectF(box.left(), y + 0.5 * large + 4, box.width(), max(0.16 * large, 6))
            draw_plate(painter, bar, theme.rule, 3)
            if tally.share:
                draw_plate(painter, bar.adjusted(0, 0, (tally.share - 1) * bar.width(), 0), colour, 3)
