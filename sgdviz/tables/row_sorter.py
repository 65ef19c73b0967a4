"""Sorts the rows below the header into records, skipped rows, and notes such as footnotes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sgdviz.tables.cells import cell_types, is_missing
from sgdviz.tables.column_parser import TEXTS, Cells, ColumnParser
from sgdviz.tables.date_parser import is_date
from sgdviz.tables.input_column import InputColumn
from sgdviz.tables.layout import is_blank
from sgdviz.tables.row_sources import SPACE, WIDE_SPACE, DelimitedText, Row, TextPiece, Worksheet
from sgdviz.tables.table import Table

_TOTALS = r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totale|totaal"
_STATISTICS = r"mean|average|avg|median|min|max|minimum|maximum|count|std?\.? ?(?:dev)?|sd|mittelwert|moyenne"
_SUMMARY = re.compile(rf"(?:(?P<total>{_TOTALS})|{_STATISTICS}):?", re.IGNORECASE)
_PADDED_QUOTE = re.compile(r' "(?![\t;|,\n])')
_WORD = re.compile(r"\n( *[^\W\d].*)")
_UNUSUAL_LINE = re.compile(
    rf'\n[\t;|," ]*+(?:[\n#]|(?=[acgmst])(?:{_TOTALS}|{_STATISTICS})(?!\w)|[-=_:+─━═]{{3}})', re.IGNORECASE
)


class ColumnPieces(NamedTuple):
    """The cells of the wanted columns in some consecutive records."""

    columns: list[Cells]
    lines: Sequence[int]


class RowSorter:
    """Hands the cells of some columns to their parsers, and notes the table's odd rows."""

    def __init__(self, table: Table, parsers: dict[int, ColumnParser | InputColumn]) -> None:
        """`parsers` is keyed by index into the table's headers."""
        self._table, self._source, self._layout = table, table.source, table.layout
        self._parsers = {table.layout.columns[index]: parser for index, parser in parsers.items()}
        self._aligned = table.source.delimiter in (SPACE, WIDE_SPACE)
        self._labels = {
            place: {
                cell for cell, uses in Counter(row.cells[place] for row in table.sample).items() if uses > 1
            }
            for place in self._parsers
            if place not in self._layout.numeric
        }
        """The texts that recur in the first rows of each column of text."""
        self._statistics: dict[int, str] = {}
        self._notes: Counter[int] = Counter()
        """How many comments and lines of prose stand below each count of records."""
        self._commented_out = 0
        self.count = 0
        self.totals: list[int] = []
        self.wrong_widths = 0
        self.first_wrong_width: Row | None = None
        self.second_header: tuple[int, int] | None = None
        """Its line, and how many records stand above it."""

    @property
    def row_count(self) -> int:
        """Every row that is either used or reported as skipped. Notes count only between records."""
        between = sum(notes for above, notes in self._notes.items() if 0 < above < self.count)
        return self.count + self.wrong_widths + self._commented_out + between

    def read(self) -> Iterator[float]:
        for piece, progress in self._pieces():
            for parser, cells in zip(self._parsers.values(), piece.columns, strict=True):
                parser.add(cells, piece.lines)
            yield progress

    def _pieces(self) -> Iterator[tuple[ColumnPieces, float]]:
        if isinstance(self._source, Worksheet):
            for rows, progress in self._source.pieces(self._layout.first_line):
                yield self._read_row_by_row(rows), progress
        else:
            for lines in self._source.pieces(self._layout.first_line):
                yield (
                    self._read_with_numpy(self._source, lines)
                    or self._read_row_by_row(self._source.rows(lines)),
                    lines.progress,
                )

    def closing_statistics(self, last_record: int) -> list[int]:
        """Rows such as "Mean" that close the table. Elsewhere "Average" is as likely to be a category."""
        uses, found = Counter(self._statistics.values()), []
        while uses[self._statistics.get(last_record, "")] == 1 or last_record in self.totals[-5:]:
            found.append(last_record)
            last_record -= 1
        is_a_name = len(found) == 1 and self._statistics.get(found[0]) in ("max", "min")
        return [] if is_a_name else found

    def _read_with_numpy(self, source: DelimitedText, piece: TextPiece) -> ColumnPieces | None:
        """NumPy's tokenizer is several times faster than csv, and serves where every line is a plain row."""
        delimiter, text = source.delimiter, "\n".join(["", *piece.lines, ""])
        if delimiter == WIDE_SPACE or _UNUSUAL_LINE.search(text) or piece.lines[0].isspace():
            return None
        # NumPy would take a quote left open, or one after a space, differently from csv.
        if '"' in text and (text.count('"') % 2 or (delimiter != SPACE and _PADDED_QUOTE.search(text))):
            return None
        known = tuple(parser.dtype for parser in self._parsers.values())
        for wanted in dict.fromkeys([known, (TEXTS,) * len(known)]):
            # Naming every column makes a row with too many or too few cells an error.
            dtypes = dict.fromkeys(range(self._layout.width), "U1") | dict(
                zip(self._parsers, wanted, strict=True)
            )
            with suppress(ValueError):
                cells = np.loadtxt(
                    piece.lines,
                    dtype=[(str(index), dtype) for index, dtype in dtypes.items()],
                    delimiter=None if delimiter == SPACE else delimiter,
                    quotechar='"',
                    comments=None,
                    ndmin=1,
                )
                if len(cells) != len(piece.lines):
                    return None
                columns: list[Cells] = [
                    column.tolist() if column.dtype == TEXTS else column.astype(np.float64)
                    for column in (cells[str(place)] for place in self._parsers)
                ]
                for index in sorted(_rows_of_words(columns)):
                    for row in source.rows(TextPiece(piece.first + index, [piece.lines[index]], 0)):
                        self._look_for_header(row, self.count + index)
                self.count += len(cells)
                return ColumnPieces(columns, range(piece.first, piece.first + len(cells)))
        return None

    def _read_row_by_row(self, rows: Iterable[Row]) -> ColumnPieces:
        records, width, above = [], self._layout.width, self.count
        for row in rows:
            cells = row.cells
            if (len(cells) == width and cells[0].lstrip("-")[:1].isdigit()) or self._is_record(row):
                records.append(row)
                self.count += 1
        columns: list[Cells] = [
            [cells[place] if place < len(cells) else "" for _, cells in records] for place in self._parsers
        ]
        for index in sorted(_rows_of_words(columns)):
            self._look_for_header(records[index], above + index)
        return ColumnPieces(columns, [row.line for row in records])

    def _is_record(self, row: Row) -> bool:
        cells, width = row.cells, self._layout.width
        first = next(filter(None, map(str.strip, cells)), "")
        if is_blank(cells):
            return False
        if first[0] == "#" and not is_missing(first) and not self._fits(cells):
            if len(cells) == width and "n" in cell_types(cells):
                self._commented_out += 1
            else:
                self._notes[self.count] += 1
            return False
        if len(cells) != width:
            types = cell_types(cells)
            if "t" in types and (len(cells) == 1 or (self._aligned and "n" not in types)):
                self._notes[self.count] += 1
                return False
            # In aligned text nothing shows which cell is the missing one.
            if self._aligned or "".join(cells[width:]).strip():
                self.wrong_widths += 1
                self.first_wrong_width = self.first_wrong_width or row
                return False
        if summary := _SUMMARY.fullmatch(first):
            if summary["total"]:
                self.totals.append(self.count)
            else:
                self._statistics[self.count] = first.casefold()
        return True

    def _fits(self, cells: list[str]) -> bool:
        """Whether a line that starts with # is a record, as with a hashtag or a colour, and no comment."""
        if len(cells) > self._layout.width or (self._aligned and len(cells) < self._layout.width):
            return False
        types = cell_types(cells)
        first = next(place for place, cell in enumerate(cells) if cell.strip())
        return first not in self._layout.numeric and ("n" in types or "u" in types)

    def _look_for_header(self, row: Row, records_above: int) -> None:
        """A header has no number or date, and its names differ from each other and from any labels."""
        names = [cell.strip() for cell in row.cells if cell.strip()]
        if (
            self.second_header
            or not records_above
            or any(row.cells[i] in texts for i, texts in self._labels.items())
        ):
            return
        if len(set(names)) < max(len(names), 2) or "n" in cell_types(names) or any(map(is_date, names)):
            return
        if any(
            names == [cell.strip() for cell in cells if cell.strip()] for _, cells in self._table.rows_above
        ):
            return
        self.second_header = row.line, records_above


def _rows_of_words(columns: list[Cells]) -> set[int]:
    """The rows that have a word in every one of these columns."""
    rows: set[int] | None = None
    for cells in columns:
        if not isinstance(cells, list):
            return set()
        words = {word for word in set(_WORD.findall("\n".join(["", *cells]))) if not is_missing(word)}
        if not words:
            return set()
        found = {row for row, cell in enumerate(cells) if cell in words}
        rows = found if rows is None else rows & found
    return rows or set()
