"""From the table that a scene names to its two columns."""

from collections.abc import Generator
from pathlib import Path

from sgdviz.lessons.columns import Columns


def read_table(
    path: Path, x: str | None, y: str | None, sheet: str | None
) -> Generator[float, None, Columns]:
    """Yields its progress."""
    from sgdviz.lessons.tables import open_table, read_columns

    table = yield from open_table(path, sheet)
    return (yield from read_columns(table, *table.choose(x, y)))
