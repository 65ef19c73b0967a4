"""Drives the readers to their end, as the worker does."""

from sgdviz.tables.opening import open_table, paste_table
from sgdviz.tables.reading import read_columns


def finish(steps):
    while True:
        try:
            next(steps)
        except StopIteration as finished:
            return finished.value


def table_of(source, sheet=None):
    return finish(paste_table(source) if isinstance(source, str) else open_table(source, sheet))


def load(source, x=None, y=None, sheet=None):
    table = table_of(source, sheet)
    return finish(read_columns(table, *table.choose(x, y)))


def pairs(columns):
    return list(zip(columns.x.tolist(), columns.y.tolist(), strict=True))
