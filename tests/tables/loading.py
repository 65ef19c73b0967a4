"""Drives the readers to their end, as the worker does."""

from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.table_source import read_table
from sgdviz.tables.opening import open_table, paste_table
from sgdviz.tables.reading import read_columns


def table_of(source, sheet=None):
    return finish(paste_table(source) if isinstance(source, str) else open_table(source, sheet))


def load(source, x=None, y=None, sheet=None):
    table = table_of(source, sheet)
    return finish(read_columns(table, *table.choose(x, y)))


def load_file(folder, content, **settings):
    """As a scene with these settings reads a file of this text or these bytes."""
    path = folder / "t.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return finish(read_table(Scene(table=path, **settings)))


def pairs(columns):
    return list(zip(columns.x.tolist(), columns.y.tolist(), strict=True))
