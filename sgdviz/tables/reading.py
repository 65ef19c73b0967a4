"""Reads two columns of an opened table, all the way down."""

import re
from datetime import date

import numpy as np

from sgdviz.tables.column_parser import ColumnParser
from sgdviz.tables.columns import LARGEST_VALUE, Columns, Floats, about_dates, quoted
from sgdviz.tables.date_parser import DateParser
from sgdviz.tables.progress import Steps, UnreadableTable, reporting_progress
from sgdviz.tables.row_sorter import RowSorter
from sgdviz.tables.table import Table

# A few broken rows are accidents; more mean that the table is being cut in the wrong places.
WRONG_WIDTH_SHARE = 0.1
WRONG_WIDTHS_ALWAYS_SKIPPED = 2
FEWEST_ROWS_ABOVE_A_SUM = 4
NEARBY_COLUMNS = 30

_MISSING_CODE = re.compile(r"-\d+|-?9[9.]+")


def read_columns(table: Table, x: int, y: int, missing: float | None = None) -> Steps[Columns]:
    """`x` and `y` are indices into the table's headers. Rows that hold the number `missing` are skipped."""
    return reporting_progress(table.name, _read(table, x, y, missing))


def _read(table: Table, x: int, y: int, missing: float | None) -> Steps[Columns]:
    y_parser = ColumnParser(table.headers[y])
    x_parser = (
        y_parser if x == y else (DateParser if table.holds_dates(x) else ColumnParser)(table.headers[x])
    )
    records = RowSorter(table, {x: x_parser, y: y_parser})
    for progress in records.read():
        yield 0.95 * progress
    _check_widths(records, table.layout.width)
    marks = yield from _decimal_marks(table)

    def numbers(parser: ColumnParser) -> Floats:
        values = parser.numbers(marks, table.source.delimiter)
        if missing is not None:
            values[values == missing] = np.nan
        return values

    xs, classes = x_parser.days() if isinstance(x_parser, DateParser) else numbers(x_parser), None
    xs[records.totals] = np.nan
    if records.second_header and np.isfinite(xs[records.second_header[1] :]).any():
        raise UnreadableTable(
            f"a second table starts on line {records.second_header[0]:,}; keep one table only, "
            "or write NA for the missing values if that line is a record"
        )
    yield 0.97
    if y_parser.is_numeric:
        ys = numbers(y_parser)
    else:
        ys, classes = y_parser.labels(np.isfinite(xs))
    yield 0.98
    kept = np.isfinite(xs) & np.isfinite(ys)
    kept[records.closing_statistics(len(kept) - 1 - int(kept[::-1].argmax()))] = False
    xs, ys = xs[kept], ys[kept]
    yield 0.99
    if _ends_in_its_sum(xs) and _ends_in_its_sum(ys):
        xs, ys = xs[:-1], ys[:-1]

    origin, first_date = table.origin, None
    assumptions = [f"Read as {origin.assumed_code_page}."] if origin.assumed_code_page else []
    assumptions += table.layout.assumptions
    codes = {"x": _likely_missing_code(xs), "y": _likely_missing_code(ys)}
    for axis, values in (("x", xs), ("y", ys)):
        if (code := codes[axis]) is not None:
            count = np.count_nonzero(values == code)
            assumptions.append(f"{axis} = {code:.15g} in {count:,} of the records may mean a missing value.")
    if isinstance(x_parser, DateParser) and len(xs):
        first_date = date.fromordinal(min(max(int(xs.min()), 1), date.max.toordinal()))
        xs -= first_date.toordinal()
        assumptions.append(about_dates(first_date))
    yield 1.0
    return Columns(
        xs,
        ys,
        table.headers[x],
        table.headers[y],
        skipped=records.row_count - len(xs),
        classes=classes,
        name=table.name,
        path=origin.path,
        sheet=table.sheet,
        x_number=x + 1,
        y_number=y + 1,
        first_date=first_date,
        assumptions=tuple(assumptions),
        likely_missing=codes["x"] or codes["y"],
        sheet_number=table.sheets.index(table.sheet) + 1 if table.sheet else None,
        encoding=origin.encoding,
        header=origin.header,
        missing=missing,
    )


def _likely_missing_code(values: Floats) -> float | None:
    """A repeated whole negative number or run of nines, such as -200 or 999.9, far from all other values."""
    for code in map(float, (values.min(), values.max()) if len(values) else ()):
        if not _MISSING_CODE.fullmatch(written := f"{code:.15g}"):
            continue
        others = values[values != code]
        if len(others) < 2 or (len(values) - len(others) < 2 and "999" not in written):
            continue
        low, high = float(others.min()), float(others.max())
        if low < high and (max(low - code, code - high) > high - low or (code <= -99 and low >= 0)):
            return code
    return None


def _check_widths(records: RowSorter, width: int) -> None:
    row = records.first_wrong_width
    if row and records.wrong_widths > max(WRONG_WIDTHS_ALWAYS_SKIPPED, WRONG_WIDTH_SHARE * records.count):
        raise UnreadableTable(
            f"{records.wrong_widths:,} rows do not have the table's {width} cells, first line {row.line:,} "
            f"({quoted(' | '.join(row.cells))}); put quotes around cells that hold the separator, "
            "and NA in empty ones"
        )


def _decimal_marks(table: Table) -> Steps[set[str]]:
    """The decimal marks that the table's first rows prove, in any column of numbers."""
    marks: set[str] = set()
    for index in table.layout.numeric[:NEARBY_COLUMNS]:
        column = ColumnParser("")
        column.add([row.cells[index] for row in table.sample], [row.line for row in table.sample])
        marks |= column.decimal_marks
        yield 0.95
    return marks


def _ends_in_its_sum(values: Floats) -> bool:
    """A spreadsheet's totals row often has no label."""
    if len(values) <= FEWEST_ROWS_ABOVE_A_SUM or max(values.max(), -values.min()) > LARGEST_VALUE:
        return False
    above, last = values[:-1], values[-1]
    outside = not above.min() <= last <= above.max()
    return outside and bool(abs(above.sum() - last) <= 1e-6 * abs(last))
