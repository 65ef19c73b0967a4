"""Sorts the rows below the header into records, rows to skip, and lines that are no rows at all."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sgdviz.tables.cells import is_missing, sorts_of
from sgdviz.tables.column import TEXTS, Cells, Column
from sgdviz.tables.layout import is_blank
from sgdviz.tables.sources import GAP, SPACE, Lines, Row, Sheet
from sgdviz.tables.table import Table

_TOTALS = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal"
_STATISTICS = r"mean|average|avg|median|min|max|minimum|maximum|count|std?\.? ?(?:dev)?|sd|mittelwert|moyenne"
_SUMMARY = re.compile(rf"(?:(?P<total>{_TOTALS})|{_STATISTICS}):?", re.IGNORECASE)
_PADDED_QUOTE = re.compile(r' "(?![\t;|,\n])')
_NEEDS_A_LOOK = re.compile(
    rf'\n[\t;|," ]*+(?:[\n#]|(?=[acgmst])(?:{_TOTALS}|{_STATISTICS})(?!\w)|[-=_:+─━═]{{3}})', re.IGNORECASE
)


class Piece(NamedTuple):
    x: Cells
    y: Cells
    lines: Sequence[int]


class Records:
    """Fills two columns from a table, and notes its odd rows."""

    def __init__(self, table: Table, x: int, y: int) -> None:
        self._source, self._layout = table.source, table.layout
        self._x, self._y = table.layout.columns[x], table.layout.columns[y]
        self._aligned = table.source.delimiter in (SPACE, GAP)
        self._after_gap = False
        self._statistics: dict[int, str] = {}
        self.x, self.y = Column(table.headers[x]), Column(table.headers[y])
        self.count = 0
        self.totals: list[int] = []
        self.misfits = 0
        self.first_misfit: Row | None = None
        self.second_header: tuple[int, int] | None = None
        """Its line, and how many records stand above it."""

    def read(self) -> Iterator[float]:
        for piece, progress in self._pieces():
            self.x.add(piece.x, piece.lines)
            self.y.add(piece.y, piece.lines)
            yield progress

    def _pieces(self) -> Iterator[tuple[Piece, float]]:
        if isinstance(self._source, Sheet):
            for rows, progress in self._source.pieces(self._layout.first_line):
                yield self._row_by_row(rows), progress
        else:
            for lines in self._source.pieces(self._layout.first_line):
                yield self._at_once(lines) or self._row_by_row(self._source.rows(lines)), lines.progress

    def closing_statistics(self, last_record: int) -> list[int]:
        """Rows such as "Mean" that close the table. Elsewhere "Average" is as likely to be a category."""
        uses, found = Counter(self._statistics.values()), []
        while uses[self._statistics.get(last_record, "")] == 1 or last_record in self.totals[-5:]:
            found.append(last_record)
            last_record -= 1
        is_a_name = len(found) == 1 and self._statistics.get(found[0]) in ("max", "min")
        return [] if is_a_name else found

    def _at_once(self, piece: Lines) -> Piece | None:
        """NumPy's tokenizer is several times faster than csv, and serves where every line is a plain row."""
        delimiter, text = self._source.delimiter, "\n".join(["", *piece.lines, ""])
        if self._after_gap or delimiter == GAP or _NEEDS_A_LOOK.search(text) or piece.lines[0].isspace():
            return None
        # NumPy would take a quote left open, or one after a space, differently from csv.
        if '"' in text and (text.count('"') % 2 or (delimiter != SPACE and _PADDED_QUOTE.search(text))):
            return None
        for x_dtype, y_dtype in dict.fromkeys([(self.x.dtype, self.y.dtype), (TEXTS, TEXTS)]):
            # Naming every column makes a row with too many or too few cells an error.
            dtypes = ["U1"] * self._layout.width
            dtypes[self._x], dtypes[self._y] = x_dtype, y_dtype
            with suppress(ValueError):
                cells = np.loadtxt(
                    piece.lines,
                    dtype=[(str(index), dtype) for index, dtype in enumerate(dtypes)],
                    delimiter=None if delimiter == SPACE else delimiter,
                    quotechar='"',
                    comments=None,
                    ndmin=1,
                )
                if len(cells) != len(piece.lines):
                    return None
                self.count += len(cells)
                x, y = (
                    column.tolist() if column.dtype == TEXTS else column.astype(np.float64)
                    for column in (cells[str(self._x)], cells[str(self._y)])
                )
                return Piece(x, y, range(piece.first, piece.first + len(cells)))
        return None

    def _row_by_row(self, rows: Iterable[Row]) -> Piece:
        xs, ys, lines, width = [], [], [], self._layout.width
        for row in rows:
            cells = row.cells
            if not cells:
                self._after_gap = True
                continue
            plain = len(cells) == width and cells[0].lstrip("-")[:1].isdigit()
            if not plain and not self._is_record(row):
                continue
            if self._after_gap and not plain:
                self._look_for_header(row)
            self._after_gap = False
            xs.append(cells[self._x] if self._x < len(cells) else "")
            ys.append(cells[self._y] if self._y < len(cells) else "")
            lines.append(row.line)
            self.count += 1
        return Piece(xs, ys, lines)

    def _is_record(self, row: Row) -> bool:
        cells, width = row.cells, self._layout.width
        first = next(filter(None, map(str.strip, cells)), "")
        if is_blank(cells) or (first[0] == "#" and self._layout.has_comments and not is_missing(first)):
            self._after_gap = True
            return False
        if len(cells) != width:
            sorts = sorts_of(cells)
            if "t" in sorts and (len(cells) == 1 or (self._aligned and "n" not in sorts)):
                self._after_gap = True
                return False
            # In aligned text nothing shows which cell is the missing one.
            if self._aligned or "".join(cells[width:]).strip():
                self.misfits += 1
                self.first_misfit = self.first_misfit or row
                return False
        if summary := _SUMMARY.fullmatch(first):
            if summary["total"]:
                self.totals.append(self.count)
            else:
                self._statistics[self.count] = first.casefold()
        return True

    def _look_for_header(self, row: Row) -> None:
        names = [" ".join(cell.split()) for cell in row.cells]
        sorts = sorts_of(row.cells)
        is_header = "n" not in sorts and sorts.count("t") >= max(2, len(self._layout.columns) - 1)
        if is_header and names != self._layout.names and self.count and not self.second_header:
            self.second_header = row.line, self.count
