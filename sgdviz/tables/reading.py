"""Reads two columns of an opened table, all the way down."""

import numpy as np

from sgdviz.tables.column import Column
from sgdviz.tables.columns import LARGEST_VALUE, Columns, Floats, quoted
from sgdviz.tables.records import Records
from sgdviz.tables.steps import Refusal, Steps, paced
from sgdviz.tables.table import Table

# A few broken rows are accidents; more mean that the table is being cut in the wrong places.
MISFIT_SHARE = 0.1
MISFITS_ALWAYS_SKIPPED = 2
FEWEST_ROWS_ABOVE_A_SUM = 4
NEARBY_COLUMNS = 30


def read_columns(table: Table, x: int, y: int) -> Steps[Columns]:
    """`x` and `y` are indices into the table's headers."""
    return paced(table.name, _read(table, x, y))


def _read(table: Table, x: int, y: int) -> Steps[Columns]:
    records = Records(table, x, y)
    for progress in records.read():
        yield 0.95 * progress
    _check_misfits(records, table.layout.width)
    marks = yield from _decimal_marks(table)
    xs, classes = records.x.numbers(marks, table.source.delimiter), None
    xs[records.totals] = np.nan
    yield 0.97
    if records.y.is_numeric:
        ys = records.y.numbers(marks, table.source.delimiter)
    else:
        ys, classes = records.y.labels(np.isfinite(xs))
    yield 0.99
    kept = np.isfinite(xs) & np.isfinite(ys)
    kept[records.closing_statistics(len(kept) - 1 - int(kept[::-1].argmax()))] = False
    if records.second_header and kept[records.second_header[1] :].any():
        raise Refusal(f"a second table starts on line {records.second_header[0]:,}; keep one table only")
    xs, ys = xs[kept], ys[kept]
    yield 1.0
    if _ends_in_its_sum(xs) and _ends_in_its_sum(ys):
        xs, ys = xs[:-1], ys[:-1]
    return Columns(
        xs,
        ys,
        table.headers[x],
        table.headers[y],
        skipped=records.count + records.misfits - len(xs),
        classes=classes,
        name=table.name,
        path=table.path,
        sheet=table.sheet,
        x_number=x + 1,
        y_number=y + 1,
    )


def _check_misfits(records: Records, width: int) -> None:
    row = records.first_misfit
    if row and records.misfits > max(MISFITS_ALWAYS_SKIPPED, MISFIT_SHARE * records.count):
        raise Refusal(
            f"{records.misfits:,} rows do not have the table's {width} cells, first line {row.line:,} "
            f"({quoted(' | '.join(row.cells))}); put quotes around cells that hold the separator, "
            "and NA in empty ones"
        )


def _decimal_marks(table: Table) -> Steps[set[str]]:
    """The decimal marks that the table's first rows prove, in any column of numbers."""
    marks: set[str] = set()
    for index in table.layout.numeric[:NEARBY_COLUMNS]:
        column = Column("")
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
