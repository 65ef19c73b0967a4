"""The key under the tiles: the classes' colours, the other kinds of dot, and which records are shown."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.shapes import draw_dots
from sgdviz.drawing.text import elided, text_width, write
from sgdviz.drawing.theme import Theme
from sgdviz.views.fit.records import draw_rings
from sgdviz.views.fit.tiles.dots import class_colours, draw_rimmed_dots
from sgdviz.views.fit.tiles.picture import Picture

KEY_ROW = 28
_SYMBOL = 22
_GAP = 20
_LONGEST_NAME = 170


class Symbol(Enum):
    NONE = auto()
    CLASS = auto()
    HELD_OUT = auto()
    BATCH = auto()


@dataclass(frozen=True)
class Entry:
    text: str
    symbol: Symbol = Symbol.NONE
    number: int = 0
    """Of the class."""

    @property
    def width(self) -> float:
        return text_width(self.text) + _SYMBOL * (self.symbol is not Symbol.NONE) + _GAP


def key_rows(picture: Picture, exact_counts: bool, width: float, most_rows: int) -> list[list[Entry]]:
    """Where room is short, the last classes go unnamed. What tells the records apart always stays."""
    names = picture.class_names if picture.colours_classes else []
    names = names if picture.problem.classes else [f"class {name}" for name in names]
    classes = [Entry(elided(name, _LONGEST_NAME), Symbol.CLASS, number) for number, name in enumerate(names)]
    notes = _notes(picture, exact_counts)
    choices = [[*classes, Entry("batch", Symbol.BATCH), *notes]] if classes else []
    if not picture.draws_records:
        batch = Entry("Markers: the batch.")
        choices += [[*notes, batch, Entry("Shade: share of the row.")], [*notes, batch]]
    choices += [classes + notes]
    choices += [
        [*classes[:named], Entry(f"and {len(classes) - named} more" if named else ""), *notes]
        for named in reversed(range(len(classes)))
    ]
    laid_out = [_in_rows(entries, width) for entries in choices]
    return next((rows for rows in laid_out if len(rows) <= most_rows), laid_out[-1])


def _notes(picture: Picture, exact_counts: bool) -> list[Entry]:
    records, problem = picture.records, picture.problem
    sample = f"{records.trained.n:,} of {problem.n:,}"
    if picture.draws_records:
        sampled = f"sample: {sample}" if records.trained.n < problem.n else "a sample of those"
        held_out = [Entry("held out", Symbol.HELD_OUT)] if problem.held_out else []
        return held_out + [Entry(sampled)] * (not records.whole)
    kind = "training records" if problem.held_out else "records"
    counted = f"All {problem.n:,}" if exact_counts else f"Sample: {sample}"
    return [Entry(f"{counted} {kind}.")]


def _in_rows(entries: list[Entry], width: float) -> list[list[Entry]]:
    rows: list[list[Entry]] = []
    for entry in entries:
        if rows and sum(each.width for each in rows[-1]) + entry.width - _GAP <= width:
            rows[-1].append(entry)
        else:
            rows.append([entry])
    return rows


def paint_key(
    painter: QPainter, theme: Theme, box: QRectF, picture: Picture, rows: list[list[Entry]]
) -> None:
    for number, row in enumerate(rows):
        x = max(box.center().x() - (sum(entry.width for entry in row) - _GAP) / 2, box.left())
        y = box.top() + KEY_ROW * (number + 0.5)
        for entry in row:
            spot = np.array([[x + 8, y]])
            if entry.symbol is Symbol.CLASS:
                draw_dots(painter, spot, class_colours(theme)[entry.number], 15)
            elif entry.symbol is Symbol.BATCH:
                draw_rimmed_dots(painter, spot, theme.axis, theme.text, 13)
            elif entry.symbol is Symbol.HELD_OUT:
                draw_rings(painter, spot, theme.muted if picture.colours_classes else theme.accent, 12)
            left = x + _SYMBOL * (entry.symbol is not Symbol.NONE)
            write(painter, elided(entry.text, box.right() - left + 1), left, y, theme.muted)
            x += entry.width
