"""Where rows come from: delimited text, or a sheet of a workbook."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sgdviz.tables.progress import UnreadableTable

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SPACE = " "
WIDE_SPACE = "  "
"""Two or more spaces, for aligned text whose cells hold single spaces."""

LONGEST_LINE = 500_000
SAMPLE_LINES = 1000
PIECE_LETTERS = 65_536
PIECE_CELLS = 8192
FEWEST_PIECE_LINES = 8
MOST_LINES_IN_A_CELL = 100

_LINE_END = re.compile(r"\r{0,2}\n|\r|\Z")
# Python's csv module on Windows often ends a line with two returns and a feed.
_LONE_RETURN = re.compile(r"\r(?!\r?\n)")
_WIDE_SPACE = re.compile(r"\s{2,}|\t")


class Row(NamedTuple):
    line: int
    cells: list[str]


class TextPiece(NamedTuple):
    """A piece of text that ends where a row ends."""

    first: int
    lines: list[str]
    progress: float


@dataclass(frozen=True)
class DelimitedText:
    """Text whose lines are split into cells at one delimiter."""

    text: str
    delimiter: str

    def pieces(self, first_line: int = 1) -> Iterator[TextPiece]:
        start, line = 0, 1
        while start < len(self.text):
            end = self._piece_end(start)
            piece = self.text[start:end]
            if "\r" in piece:
                piece = _LONE_RETURN.sub("\n", piece).replace("\r", "")
            lines = piece.removesuffix("\n").split("\n")
            if wanted := lines[max(first_line - line, 0) :]:
                yield TextPiece(max(first_line, line), wanted, end / len(self.text))
            start, line = end, line + len(lines)

    def sample(self) -> list[Row]:
        piece = next(self.pieces())
        if max(map(len, piece.lines)) > LONGEST_LINE:
            raise UnreadableTable(
                f"it has a line of more than {LONGEST_LINE:,} characters, too wide for a table"
            )
        return list(islice(self.rows(piece), SAMPLE_LINES))

    def starts_with_quote(self, line: int) -> bool:
        return next(self.pieces(line)).lines[0].startswith('"')

    def rows(self, piece: TextPiece) -> Iterator[Row]:
        lines, delimiter = piece.lines, self.delimiter
        if delimiter == SPACE:
            lines = [" ".join(line.split()) for line in lines]
        elif delimiter == WIDE_SPACE:
            lines, delimiter = [_WIDE_SPACE.sub("\t", line.strip()) for line in lines], "\t"
        # The line ends let a quoted cell run on, and the extra line shows up a quote that never closes.
        ended = [line + "\n" for line in lines] + ["\n"]
        done = 0
        while done < len(lines):
            began = done
            reader = csv.reader(islice(ended, began, None), delimiter=delimiter, skipinitialspace=True)
            try:
                for cells in reader:
                    end = began + reader.line_num
                    if done == len(lines):
                        return
                    if end > done + 1:
                        next(csv.reader(ended[done:end], reader.dialect, strict=True))
                    yield Row(piece.first + done, cells)
                    done = end
            except csv.Error:
                # A stray quote must not swallow the rows below it.
                yield Row(piece.first + done, lines[done].replace('"', "").split(delimiter))
                done += 1

    def _piece_end(self, start: int) -> int:
        end = self._line_end(start + PIECE_LETTERS)
        for _ in range(FEWEST_PIECE_LINES):
            end = self._line_end(end)
        if self.text.find('"', start, end) < 0:
            return end
        quotes, later = self.text.count('"', start, end), end
        for _ in range(MOST_LINES_IN_A_CELL):
            if quotes % 2 == 0:
                return later
            earlier, later = later, self._line_end(later)
            quotes += self.text.count('"', earlier, later)
        return end

    def _line_end(self, position: int) -> int:
        found = _LINE_END.search(self.text, position)
        return found.end() if found else len(self.text)


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook, as rows of text. Empty rows are left out."""

    sheet: "CalamineSheet"
    delimiter = "\t"

    def pieces(self, first_line: int = 1) -> Iterator[tuple[list[Row], float]]:
        rows = (row for row in self._rows(exact=True) if row.line >= first_line)
        while piece := list(islice(rows, PIECE_CELLS // self.sheet.width + 1)):
            yield piece, min(piece[-1].line / (self.sheet.total_height + 1), 1)

    def sample(self, exact: bool = True) -> list[Row]:
        count = min(SAMPLE_LINES, PIECE_CELLS // max(self.sheet.width, 1) + 100)
        return list(islice(self._rows(exact), count))

    def _rows(self, exact: bool) -> Iterator[Row]:
        if self.sheet.start is not None:
            for line, cells in enumerate(self.sheet.iter_rows(), 1):
                if cells.count("") < len(cells):
                    yield Row(line, [_written(cell, exact) for cell in cells])


def _written(cell: object, exact: bool) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # The exponent keeps a stored 1.234 from being weighed like a typed one, whose point could mark thousands.
    return text + "e0" if exact and "." in text and "e" not in text else text
