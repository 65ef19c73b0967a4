"""Reads the chosen columns of an opened table, all the way down."""

import re
from collections.abc import Sequence

import numpy as np

from sgdviz.core.data import MAX_CLASSES
from sgdviz.tables.cells import Flags
from sgdviz.tables.column_parser import ColumnParser
from sgdviz.tables.columns import LARGEST_VALUE, MOST_INPUTS, Columns, Floats, about_dates, quoted
from sgdviz.tables.date_parser import DateParser
from sgdviz.tables.input_column import InputColumn, about_left_out, some_names
from sgdviz.tables.progress import Steps, UnreadableTable, reporting_progress
from sgdviz.tables.row_sorter import RowSorter
from sgdviz.tables.table import Table

# A few broken rows are accidents; more mean that the table is being cut in the wrong places.
WRONG_WIDTH_SHARE = 0.1
WRONG_WIDTHS_ALWAYS_SKIPPED = 2
FEWEST_ROWS_ABOVE_A_SUM = 4
NEARBY_COLUMNS = 30
MOST_CODES_LISTED = 3

_MISSING_CODE = re.compile(r"-\d+|-?9[9.]+")


def read_columns(
    table: Table, x: int | Sequence[int], y: int, missing: float | None = None
) -> Steps[Columns]:
    """`x` and `y` are indices into the table's headers. Rows that hold the number `missing` are skipped."""
    chosen = [x] if isinstance(x, int) else list(dict.fromkeys(x))
    return reporting_progress(table.name, _read(table, chosen, y, missing))


def _read(table: Table, x: list[int], y: int, missing: float | None) -> Steps[Columns]:
    if len(x) > MOST_INPUTS:
        raise UnreadableTable(f"x has {len(x):,} columns, and the limit is {MOST_INPUTS:,}; choose fewer")
    y_parser = ColumnParser(table.headers[y])
    chosen = {index: _input(table, index, y_parser if index == y else None, len(x) == 1) for index in x}
    records = RowSorter(table, {**chosen, y: y_parser})
    for progress in records.read():
        yield 0.95 * progress
    _check_widths(records, table.layout.width)
    columns = list(chosen.values())
    ys, classes, kept = yield from _values(table, records, columns, y_parser, missing)

    kept[records.closing_statistics(len(kept) - 1 - int(kept[::-1].argmax()))] = False
    if _ends_in_its_sum(ys[kept]) and any(_ends_in_its_sum(each.values[kept]) for each in _used(columns)):
        kept[np.flatnonzero(kept)[-1]] = False
    enough_rows = np.count_nonzero(kept) > 1
    for column in _used(columns):
        if enough_rows:
            column.leave_out_if_constant(kept)
        column.values = column.values[kept]
        yield 0.98
    ys, inputs = ys[kept], _used(columns)
    if classes and len(classes) > 2:
        # A closing row such as "Mean" may have brought a label of its own.
        present, numbers = np.unique(ys, return_inverse=True)
        ys, classes = numbers.astype(np.float64), tuple(classes[int(each)] for each in present)

    origin = table.origin
    assumptions = [f"Read as {origin.assumed_code_page}."] if origin.assumed_code_page else []
    assumptions += table.layout.assumptions
    assumptions += [f"Left out: {about_left_out(columns)}."] * (len(inputs) < len(columns))
    titles = [quoted(each.name) for each in inputs] if len(columns) > 1 else ["x"]
    codes = []
    for title, values in zip([*titles, "y"], [*(each.values for each in inputs), ys], strict=True):
        if (code := _likely_missing_code(values)) is not None:
            codes.append(code)
            count = np.count_nonzero(values == code)
            doubt = f"{title} = {code:.15g} in {count:,} of the records may mean a missing value."
            assumptions += [doubt] * (len(codes) <= MOST_CODES_LISTED)
        yield 0.99
    first_dates = [each.count_days_from_first() for each in inputs]
    meanings = [about_dates(day, title) for day, title in zip(first_dates, titles, strict=True) if day]
    meanings += _about_labels(inputs)
    yield 1.0
    return Columns(
        np.column_stack([each.values for each in inputs]),
        ys,
        tuple(each.name for each in inputs),
        table.headers[y],
        skipped=records.row_count - len(ys),
        classes=classes,
        name=table.name,
        path=origin.path,
        sheet=table.sheet,
        chosen_x=tuple((each.name, each.number) for each in columns),
        y_number=y + 1,
        first_date=first_dates[0],
        meanings=tuple(meanings),
        assumptions=(*assumptions, *meanings),
        likely_missing=codes[0] if codes else None,
        sheet_number=table.sheets.index(table.sheet) + 1 if table.sheet else None,
        encoding=origin.encoding,
        header=origin.header,
        missing=missing,
    )


def _input(table: Table, index: int, y_parser: ColumnParser | None, alone: bool) -> InputColumn:
    """`y_parser` is given if the column is also y."""
    name = table.headers[index]
    parser = y_parser or (DateParser if table.holds_dates(index) else ColumnParser)(name)
    column = InputColumn(name, index + 1, parser, alone)
    if y_parser and not alone:
        column.left_out = "it is y"
    return column


def _used(columns: list[InputColumn]) -> list[InputColumn]:
    if used := [column for column in columns if not column.left_out]:
        return used
    raise UnreadableTable(
        f"no column of x can be used: {about_left_out(columns)}; choose one whose numbers vary"
    )


def _values(
    table: Table,
    records: RowSorter,
    columns: list[InputColumn],
    y_parser: ColumnParser,
    missing: float | None,
) -> Steps[tuple[Floats, tuple[str, ...] | None, Flags]]:
    """Fills in the columns' values. Returns y, its labels if it is text, and which rows have every value."""
    marks = yield from _decimal_marks(table)

    def numbers(parser: ColumnParser | DateParser) -> Floats:
        if isinstance(parser, DateParser):
            return parser.days()
        values = parser.numbers(marks, table.source.delimiter)
        if missing is not None:
            values[values == missing] = np.nan
        return values

    kept = np.ones(records.count, np.bool_)
    kept[records.totals] = False
    not_totals = kept.copy()
    # Numbers come first. They show which rows are records, so that a footnote is not taken for a label.
    for column in _used(columns):
        if not column.holds_text:
            column.values = numbers(column.parser)
            column.leave_out_if_constant(not_totals)
            kept &= bool(column.left_out) | np.isfinite(column.values)
            yield 0.96
    if records.second_header and kept[records.second_header[1] :].any():
        raise UnreadableTable(
            f"a second table starts on line {records.second_header[0]:,}; keep one table only, "
            "or write NA for the missing values if that line is a record"
        )
    ys = numbers(y_parser) if y_parser.is_numeric else None
    kept &= ys is None or np.isfinite(ys)
    with_numbers = kept.copy()
    for column in _used(columns):
        if column.holds_text:
            column.read_labels(with_numbers)
            if not column.left_out:
                kept &= np.isfinite(column.values)
            yield 0.97
    if ys is not None:
        return ys, None, kept
    ys, classes = y_parser.labels(kept, MAX_CLASSES)
    return ys, classes, kept & np.isfinite(ys)


def _about_labels(inputs: list[InputColumn]) -> list[str]:
    """One sentence for all columns with the same two labels."""
    sentences = []
    for labels in dict.fromkeys(each.labels for each in inputs if each.labels):
        where = some_names([each for each in inputs if each.labels == labels])
        sentences.append(f"In {where}, {quoted(labels[0])} counts as 0 and {quoted(labels[1])} as 1.")
    return sentences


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
