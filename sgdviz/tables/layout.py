"""Finds the table among a file's first rows: its width, its header and where its records begin."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from sgdviz.tables.cells import sorts_of
from sgdviz.tables.columns import quoted
from sgdviz.tables.sources import GAP, SPACE, Row

_RULE = re.compile(r"[-=_+:|─━═┼│\s]*")
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[%°$€£²³].*|\w{1,4}/\w{1,4}|[kcmµμn]?(m|g|s|l|v|w|j|hz|pa|mol)|units?|min|h|k|sec|in|ft"
    r"|lbs?|kwh|mph|usd|eur|gbp|(year|day|hour|minute|second)s|yrs?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Layout:
    width: int
    """Cells in a row, empty edge columns included."""
    columns: range
    names: list[str]
    """The header's cells, one for each cell of a row; empty without a header."""
    numeric: list[int]
    first_line: int
    records: int
    """How many rows of the sample fit."""
    has_comments: bool
    doubt: str = ""
    """Why the columns cannot be told apart, if they cannot."""


class _Seen(NamedTuple):
    line: int
    cells: list[str]
    sorts: str


def is_blank(cells: list[str]) -> bool:
    """Nothing, or a rule drawn across the table."""
    text = "".join(cells).strip()
    return not text or (_RULE.fullmatch(text) is not None and max(len(cell.strip()) for cell in cells) > 2)


def find_layout(sample: list[Row], delimiter: str) -> Layout | None:
    """None if these rows hold no table with a column of numbers."""
    rows = [_Seen(line, cells, sorts_of(cells)) for line, cells in sample if not is_blank(cells)]
    counted = [row for row in rows if len(row.cells) > 1 and re.search("[nu]", row.sorts)]
    uncommented = [row for row in counted if not row.cells[0].startswith("#")]
    has_comments = not counted or not re.match(r"#[^\s#]", counted[-1].cells[0]) or len(uncommented) > 1
    counted = uncommented if has_comments else counted
    if not counted:
        return None
    # Weighing by numbers keeps a few rows of data ahead of many lines of prose.
    widths: Counter[int] = Counter()
    for row in reversed(counted):
        widths[len(row.cells)] += 2 if row.sorts.count("n") > 1 else 1
    width = widths.most_common(1)[0][0]
    body = [row for row in counted if len(row.cells) == width]
    numeric = {}
    for index, sorts in enumerate(zip(*(row.sorts for row in body), strict=True)):
        sort = max("nu", key=sorts.count)
        if sorts.count(sort) > sorts.count("t"):
            numeric[index] = sort
    if not numeric:
        return None
    return _Finder(rows, body, numeric, delimiter).layout(has_comments)


class _Finder:
    def __init__(self, rows: list[_Seen], body: list[_Seen], numeric: dict[int, str], delimiter: str) -> None:
        self.rows, self.numeric, self.delimiter = rows, numeric, delimiter
        self.aligned = delimiter in (SPACE, GAP)
        self.width = len(body[0].cells)
        self.records = [row for row in body if not self._words(row)] or body
        self.first = rows.index(self.records[0])
        self.used = [index for index in range(self.width) if any(row.cells[index].strip() for row in body)]

    def layout(self, has_comments: bool) -> Layout:
        header, first_line = self._header()
        names, doubt = self._names(header) if header else [], ""
        filled = self.used[-1] + 1
        if len(names) == filled - 1 and header and self._has_row_names():
            names = ["", *names]
        elif header and len(names) < filled:
            if header.line + 1 == self.records[0].line or self.rows.index(header) + 1 < self.first:
                doubt = (
                    f"line {header.line} names {len(names)} columns but line {self.records[0].line} has "
                    f"{filled} cells, starting {quoted(' | '.join(self.records[0].cells[:4]))}; name every "
                    "column, and put quotes around numbers that hold the separator"
                )
            names = []
        elif not header:
            doubt = self._doubt_without_header()
        width = max(self.width, len(names))
        names += [""] * (width - len(names) if names else 0)
        used = self.used + [index for index, name in enumerate(names) if name]
        columns = range(min(used), max(used) + 1)
        return Layout(
            width, columns, names, list(self.numeric), first_line, len(self.records), has_comments, doubt
        )

    def _doubt_without_header(self) -> str:
        record, above = self.records[0], self.rows[max(self.first - 1, 0)]
        if len(self.records) == 2 and re.fullmatch("-*tn{3,}-*", record.sorts):
            return f"the values of {quoted(record.cells[self.used[0]])} run along a row; transpose the table"
        one_name = above.line + 1 == record.line and re.fullmatch(r"\w+", ",".join(above.cells))
        pairs = all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in self.records)
        if self.delimiter == "," and one_name and pairs:
            return (
                f"{quoted(','.join(record.cells))} on line {record.line} could be one number or two, since "
                f"line {above.line} has one name; x and y need a named column each"
            )
        return ""

    def _words(self, row: _Seen) -> int:
        """How many of the row's cells have text where numbers belong."""
        sorts = row.sorts.ljust(self.width, "-")
        return sum(sorts[index] not in (sort, "-") for index, sort in self.numeric.items())

    def _numbers(self, row: _Seen) -> list[str]:
        return [row.cells[i].strip() for i, sort in self.numeric.items() if row.sorts[i : i + 1] == sort]

    def _names(self, row: _Seen) -> list[str]:
        names = [" ".join(cell.split()) for cell in row.cells]
        if self.delimiter == SPACE and len(names) > self.width:
            names = re.split(r"\t(?![(\[])", "\t".join(names))
            names = [name.replace("\t", " ") for name in names]
        if self.aligned and len(names) == self.width + 1 and re.fullmatch(r"#+|%|//|.*:", names[0]):
            return names[1:]
        return [re.sub(r"^#+ *(?=[^\W\d])", "", names[0]), *names[1:]]

    def _could_name(self, row: _Seen) -> bool:
        names = self._names(row)
        if self.aligned and len(names) not in (self.width, self.width - 1):
            return False
        # A lone cell is a title, unless it stands over the second of two columns.
        named = [index for index, name in enumerate(names) if name]
        return bool(self._words(row)) and (len(named) > 1 or named == self.used[1:])

    def _is_header(self, row: _Seen) -> bool:
        return self._could_name(row) and not self._numbers(row)

    def _header(self) -> tuple[_Seen | None, int]:
        """The header, if there is one, and the first line below it and its units."""
        first = self.first
        if self._is_numbered_header(self.records[0]):
            return self.records[0], self.records[0].line + 1
        headers = [index for index, row in enumerate(self.rows[: first + 20]) if self._is_header(row)]
        above = [index for index in headers if index < first]
        if not above and headers and self._only_details_above(headers[0]):
            above = headers[:1]
        # A header may name a column with a number, as in "dose, 2019".
        before = self.rows[first - 1]
        if first and self._could_name(before) and self._numbers(before):
            years = all(map(_YEAR.fullmatch, self._numbers(before)))
            if years or (not above and before.sorts[0] == "t" and 0 in self.numeric):
                return before, before.line + 1
        if not above:
            return None, self._first_line_without_header(first)
        stack = [self.rows[above.pop()]]
        while above and self.rows[above[-1]].line == stack[-1].line - 1:
            stack.append(self.rows[above.pop()])
        return max(stack, key=self._merit), stack[0].line + 1

    def _merit(self, row: _Seen) -> tuple[bool, bool, int]:
        """Among stacked header rows, the names beat a comment, units, a title and group names."""
        names = [name for name in self._names(row) if name.strip("-")]
        units = 2 * sum(_UNIT.fullmatch(name) is not None for name in names) >= len(names)
        covers = len(row.cells) > self.used[-1] - 1 and 2 * len(names) > len(self.used)
        return covers and not units, not row.cells[0].startswith("# "), min(len(set(names)), len(self.used))

    def _only_details_above(self, index: int) -> bool:
        """Whether the numbers above this header are export details, such as "Rows, 36"."""
        above = [row for row in self.records if row.line < self.rows[index].line]
        return 2 * len(above) < len(self.records) and all(row.sorts[0] == "t" for row in above)

    def _first_line_without_header(self, first: int) -> int:
        while first and len(self.rows[first - 1].cells) <= self.width:
            row = self.rows[first - 1]
            if self._words(row) > len(self._numbers(row)) or len(row.cells) < 2:
                break
            first -= 1
        return self.rows[first].line

    def _is_numbered_header(self, row: _Seen) -> bool:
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
        return indexed or (len(numbers) > 2 and not any(cell.isdigit() for cell in below[0]))

    def _has_row_names(self) -> bool:
        """R writes no name over its row names. Between commas, the extra cell may be half a number."""
        labels = [row.cells[0].strip() for row in self.records]
        counting = labels[:3] == ["1", "2", "3"] and len(self.used) > 2
        different = self.delimiter != "," and len(set(labels)) == len(labels)
        return different and (self.aligned or counting or 0 not in self.numeric)
