"""Users' tables: open one, choose two columns, read them.

The slow steps are generators that yield their progress, from 0 to 1, and return their result.
"""

from sgdviz.lessons.tables.opening import open_table, paste_table
from sgdviz.lessons.tables.reading import read_columns
from sgdviz.lessons.tables.table import Table

__all__ = ["Table", "open_table", "paste_table", "read_columns"]
