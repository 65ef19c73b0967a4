"""Finds the table among a file's first rows: its width, its header and where its records begin."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sgdviz.tables.cells import cell_types
from sgdviz.tables.columns import quoted
from sgdviz.tables.date_parser import is_date
from sgdviz.tables.row_sources import SPACE, WIDE_SPACE, DelimitedText, Row, Worksheet

_RULE = re.compile(r"[-=_+:|─━═┼│\s]*")
_YEAR = re.compile(r"(19|20)\d\d")
_COMMENT_MARK = re.compile(r"#+|%|//")
_SPLIT_NUMBER = re.compile(r"(^|,)-?\d+,(\d+|\d{3}\.\d+)(,|$)")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°$€£²³].*|\w{1,4}/\w{1,4}|[kcmµμn]?(m|g|s|l|v|w|j|hz|pa|mol)|units?|min|h|k|sec|in|ft"
    r"|lbs?|kwh|mph|usd|eur|gbp|(year|day|hour|minute|second)s|yrs?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    """Where the table lies in its file, and what its columns are called."""

    width: int
    """Cells in a row, empty edge columns included."""
    columns: range
    names: list[str]
    """The header's cells, one for each cell of a row; empty without a header."""
    numeric: list[int]
    first_line: int
    records: int
    """How many rows of the sample fit."""
    assumptions: tuple[str, ...]
    refusal: str = ""
    """Why the table cannot be read safely; empty if it can."""


class _TypedRow(NamedTuple):
    """A row with the type of each cell, as `cell_types` gives it."""

    line: int
    cells: list[str]
    types: str


def is_blank(cells: list[str]) -> bool:
    """Nothing, or a rule drawn across the table."""
    text = "".join(cells).strip()
    return not text or (_RULE.fullmatch(text) is not None and max(len(cell.strip()) for cell in cells) > 2)


def find_layout(
    sample: list[Row], source: DelimitedText | Worksheet, header: bool | None = None
) -> Layout | None:
    """None if these rows hold no table with a column of numbers. `header` says whether it has one."""
    rows = [_TypedRow(line, cells, cell_types(cells)) for line, cells in sample if not is_blank(cells)]
    counted = [row for row in rows if len(row.cells) > 1 and re.search("[nu]", row.types)]
    uncommented = [row for row in counted if not row.cells[0].startswith("#")]
    if not counted:
        return None
    if len(uncommented) > 1 or counted[-1] in uncommented:
        counted = uncommented
    # Weighing by numbers keeps a few rows of data ahead of many lines of prose.
    widths: Counter[int] = Counter()
    for row in reversed(counted):
        widths[len(row.cells)] += 2 if row.types.count("n") > 1 else 1
    width = widths.most_common(1)[0][0]
    body = [row for row in counted if len(row.cells) == width]
    numeric = {}
    for index, types in enumerate(zip(*(row.types for row in body), strict=True)):
        cell_type = max("nu", key=types.count)
        if types.count(cell_type) > types.count("t"):
            numeric[index] = cell_type
    if not numeric:
        return None
    return _LayoutFinder(rows, body, numeric, source).layout(header, [len(row.cells) for row in counted])


class _LayoutFinder:
    """Finds the header and the first record, once the width and the columns of numbers are known."""

    def __init__(
        self,
        rows: list[_TypedRow],
        body: list[_TypedRow],
        numeric: dict[int, str],
        source: DelimitedText | Worksheet,
    ) -> None:
        self.rows, self.numeric, self.source, self.delimiter = rows, numeric, source, source.delimiter
        self.aligned = self.delimiter in (SPACE, WIDE_SPACE)
        self.width = len(body[0].cells)
        self.records = [row for row in body if not self._word_count(row)] or body
        self.first = rows.index(self.records[0])
        self.used = [index for index in range(self.width) if any(row.cells[index].strip() for row in body)]

    def layout(self, has_header: bool | None, row_widths: list[int]) -> Layout:
        header, first_line = self._header()
        assumptions = self._assumptions(header, first_line, has_header)
        if has_header is False and header:
            first_line, header = header.line, None
        elif has_header and not header:
            header = next(row for row in self.rows if row.line == first_line)
            first_line += 1
        names, refusal = self._names(header) if header else [], ""
        filled = self.used[-1] + 1
        if self._could_split_numbers():
            # A spreadsheet pads the header with empty cells, which must not pass for names.
            while names and not names[-1] and not any(names[filled - 1 :]):
                names.pop()
        if len(names) == filled - 1 and header and self._has_row_names():
            names = ["", *names]
        elif header and len(names) < filled:
            if header.line + 1 == self.records[0].line or self.rows.index(header) + 1 < self.first:
                refusal = (
                    f"line {header.line} names {len(names)} columns but line {self.records[0].line} has "
                    f"{filled} cells, starting {quoted(' | '.join(self.records[0].cells[:4]))}; name every "
                    "column, and put quotes around numbers that hold the separator"
                )
            names = []
        elif not header and has_header is None:
            refusal = self._refusal_without_header()
        if self.aligned or len(names) not in row_widths:
            refusal = _refusal_of_wrapped_records(row_widths) or refusal
        width = max(self.width, len(names))
        names += [""] * (width - len(names) if names else 0)
        used = self.used + [index for index, name in enumerate(names) if name]
        columns = range(min(used), max(used) + 1)
        return Layout(
            width, columns, names, list(self.numeric), first_line, len(self.records), assumptions, refusal
        )

    def _assumptions(
        self, header: _TypedRow | None, first_line: int, has_header: bool | None
    ) -> tuple[str, ...]:
        said = []
        if has_header is None and header is None:
            said.append("No header: the first row is a record.")
        elif has_header is None and header and "t" not in header.types:
            said.append("The first row is taken as the header.")
        above = [row for row in self.rows if row.line < first_line and not self._is_comment(row)]
        if sum(row.types.count("n") > max(1, row.types.count("t")) for row in above if row is not header) > 1:
            said.append(f"The numbers above line {first_line:,} are left out.")
        return tuple(said)

    def _could_split_numbers(self) -> bool:
        """Whether the last column could be there only because commas cut numbers such as 1,5 in two."""
        last = self.used[-1]
        longest = (",".join(row.cells) for row in self.records if row.cells[last].strip())
        return self.delimiter == "," and last in self.numeric and all(map(_SPLIT_NUMBER.search, longest))

    def _refusal_without_header(self) -> str:
        record, above = self.records[0], self.rows[max(self.first - 1, 0)]
        if len(self.records) == 2 and re.fullmatch("-*tn{3,}-*", record.types):
            return f"the values of {quoted(record.cells[self.used[0]])} run along a row; transpose the table"
        one_name = above.line + 1 == record.line and re.fullmatch(r"\w+", ",".join(above.cells))
        pairs = all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in self.records)
        if self.delimiter == "," and one_name and pairs:
            return (
                f"{quoted(','.join(record.cells))} on line {record.line} could be one number or two, since "
                f"line {above.line} has one name; x and y need a named column each"
            )
        return ""

    def _word_count(self, row: _TypedRow) -> int:
        """How many of the row's cells have text where numbers belong."""
        types = row.types.ljust(self.width, "-")
        return sum(types[index] not in (cell_type, "-") for index, cell_type in self.numeric.items())

    def _numbers(self, row: _TypedRow) -> list[str]:
        return [
            row.cells[i].strip() for i, cell_type in self.numeric.items() if row.types[i : i + 1] == cell_type
        ]

    def _is_comment(self, row: _TypedRow) -> bool:
        return row.cells[0].startswith("#") or _COMMENT_MARK.fullmatch(row.cells[0]) is not None

    def _names(self, row: _TypedRow) -> list[str]:
        names = [" ".join(cell.split()) for cell in row.cells]
        if self.aligned and len(names) > 1 and _COMMENT_MARK.fullmatch(names[0]):
            del names[0]
        if self.delimiter == SPACE and len(names) > self.width:
            names = re.split(r"\t(?![(\[])", "\t".join(names))
            names = [name.replace("\t", " ") for name in names]
        if self.aligned and len(names) == self.width + 1 and names[0].endswith(":"):
            return names[1:]
        return [re.sub(r"^#+ *(?=[^\W\d])", "", names[0]), *names[1:]]

    def _could_name(self, row: _TypedRow) -> bool:
        names = self._names(row)
        if self.aligned and len(names) not in (self.width, self.width - 1):
            return False
        if self._is_comment(row) and len(names) <= self.used[-1]:
            return False
        # A lone cell is a title, unless it stands over the second of two columns.
        named = [index for index, name in enumerate(names) if name]
        return bool(self._word_count(row)) and (len(named) > 1 or named == self.used[1:])

    def _is_header(self, row: _TypedRow) -> bool:
        return self._could_name(row) and not self._numbers(row)

    def _header(self) -> tuple[_TypedRow | None, int]:
        """The header, if there is one, and the first line below it and its units."""
        first = self.first
        if self._is_numbered_header(self.records[0]):
            return self.records[0], self.records[0].line + 1
        headers = [index for index, row in enumerate(self.rows[: first + 20]) if self._is_header(row)]
        above = [index for index in headers if index < first]
        while len(above) > 1 and self._resembles_records(self.rows[above[-1]]):
            above.pop()
        if not above and headers and self._only_details_above(headers[0]):
            above = headers[:1]
        # A header may name a column with a number, as in "dose, 2019".
        before = self.rows[first - 1]
        if first and self._could_name(before) and self._numbers(before):
            years = all(map(_YEAR.fullmatch, self._numbers(before)))
            if years or (not above and before.types[0] == "t" and 0 in self.numeric):
                return before, before.line + 1
        if not above:
            return None, self._first_line_without_header(first)
        stack = [self.rows[above.pop()]]
        while above and self.rows[above[-1]].line == stack[-1].line - 1:
            stack.append(self.rows[above.pop()])
        return max(stack, key=self._header_rank), stack[0].line + 1

    def _resembles_records(self, row: _TypedRow) -> bool:
        """A first record with a word for its number still has a date or a label, as those below it do."""
        return any(
            is_date(cell) or any(record.cells[index] == cell for record in self.records)
            for index, cell in enumerate(row.cells[: self.width])
            if index not in self.numeric and row.types[index] == "t"
        )

    def _header_rank(self, row: _TypedRow) -> tuple[bool, bool, int]:
        """Ranks the row of names above a comment, units, a title or group names next to it."""
        names = [name for name in self._names(row) if name.strip("-")]
        units = 2 * sum(_UNIT.fullmatch(name) is not None for name in names) >= len(names)
        covers = len(row.cells) > self.used[-1] - 1 and 2 * len(names) > len(self.used)
        return covers and not units, not row.cells[0].startswith("# "), min(len(set(names)), len(self.used))

    def _only_details_above(self, index: int) -> bool:
        """Whether the numbers above this header are export details, such as "Rows, 36"."""
        above = [row for row in self.records if row.line < self.rows[index].line]
        return 2 * len(above) < len(self.records) and all(row.types[0] == "t" for row in above)

    def _first_line_without_header(self, first: int) -> int:
        while first and len(self.rows[first - 1].cells) <= self.width:
            row = self.rows[first - 1]
            if self._word_count(row) > len(self._numbers(row)) or len(row.cells) < 2:
                break
            first -= 1
        return self.rows[first].line

    def _is_numbered_header(self, row: _TypedRow) -> bool:
        """Whether the columns are named by years, or 0, 1, 2 as pandas names them."""
        numbers, below = self._numbers(row), [self._numbers(record) for record in self.records[1:]]
        if len(numbers) < 2 or not below:
            return False
        if all(map(_YEAR.fullmatch, numbers)) and all(a < b for a, b in pairwise(numbers)):
            near = re.compile(r"[12]\d{3}(\D|$)")
            return not all(any(map(near.match, cells)) for cells in below[:3])
        if row is not self.rows[0] or numbers != [str(count) for count in range(len(numbers))]:
            return False
        indexed = not row.cells[0] and below[0][0] == "0"
        unlike = len(numbers) > 2 and not any(cell.isdigit() for cell in below[0])
        return indexed or unlike or _is_far_from(numbers, below)

    def _has_row_names(self) -> bool:
        """R writes no name over its row names. Between commas, only quotes tell them from a split cell."""
        labels = [row.cells[0].strip() for row in self.records]
        counting = labels[:3] == ["1", "2", "3"] and len(self.used) > 2
        source, line = self.source, self.records[0].line
        if (
            isinstance(source, DelimitedText)
            and source.delimiter == ","
            and not source.starts_with_quote(line)
        ):
            return False
        return len(set(labels)) == len(labels) and (self.aligned or counting or 0 not in self.numeric)


def _is_far_from(first: list[str], below: list[list[str]]) -> bool:
    """Whether each number lies further from its column than the column is wide. Labels are ignored."""
    try:
        rows = [[float(cell.replace(",", ".")) for cell in row] for row in below if len(row) == len(first)]
    except ValueError:
        return False
    far = [
        max(min(column) - float(cell), float(cell) - max(column)) > max(column) - min(column)
        for cell, column in zip(first, zip(*rows, strict=True), strict=False)
        if len(set(column)) > 2
    ]
    return bool(far) and all(far)


def _refusal_of_wrapped_records(row_widths: list[int]) -> str:
    widths = row_widths[-12:]
    for lines, word in ((2, "two"), (3, "three")):
        if len(widths) >= 3 * lines and len(set(widths)) > 1 and widths[lines:] == widths[:-lines]:
            return f"its records run over {word} lines each; put each record on one line"
    return ""
