"""From the table file that a scene names to its columns."""

from collections.abc import Generator
from pathlib import Path

from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.tables.columns import Columns

READING_SETTINGS = tuple(name for name, each in SETTINGS.items() if each.group == "table" and name != "table")
"""They say how to read a file, so they do not apply to a table that a lesson carries."""


def read_table(scene: Scene) -> Generator[float, None, Columns]:
    """Yields its progress."""
    from sgdviz.tables.opening import open_table
    from sgdviz.tables.reading import read_columns

    assert isinstance(scene.table, Path)
    table = yield from open_table(scene.table, scene.sheet, scene.encoding, scene.header)
    return (yield from read_columns(table, *table.choose(scene.x, scene.y), scene.missing))
