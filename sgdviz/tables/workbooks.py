"""Loads the sheets of an xlsx, xls or ods workbook."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sgdviz.tables.columns import quoted
from sgdviz.tables.progress import UnreadableTable
from sgdviz.tables.row_sources import Worksheet

# A sheet is loaded as one rectangle, so a stray cell far away costs as much as a table of that size.
CELLS_ALWAYS_LOADED = 4_000_000
MOST_CELLS_PER_BYTE = 50
MOST_BYTES_SCANNED = 8_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)><(?!/)')
_STRAY_CELLS = "spans too many cells; delete any stray ones far from the table"


class Workbook:
    """Lists a workbook's sheets, and loads one after checking its size."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        with _refusing_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(each.name for each in sheets)
        self.hidden = {each.name for each in sheets if each.visible != SheetVisibleEnum.Visible}

    def sheet(self, name: str) -> Worksheet:
        self._check_span(name, *self._xlsx_span(name))
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        self._check_span(name, sheet.height, sheet.width)
        return Worksheet(sheet)

    def _check_span(self, name: str, rows: int, columns: int) -> None:
        if rows * columns > max(CELLS_ALWAYS_LOADED, MOST_CELLS_PER_BYTE * len(self._content)):
            raise UnreadableTable(
                f"sheet {quoted(name)}, with {rows:,} rows by {columns:,} columns, {_STRAY_CELLS}"
            )

    def _xlsx_span(self, name: str) -> tuple[int, int]:
        """The rows and columns that a small xlsx sheet spans, found without loading it; otherwise zeros."""
        # Whatever fails here is another format, or damage that loading the sheet will report.
        with suppress(Exception), zipfile.ZipFile(io.BytesIO(self._content)) as archive:

            def read(part: str) -> bytes:
                return archive.read(part) if archive.getinfo(part).file_size <= MOST_BYTES_SCANNED else b""

            entries = ElementTree.fromstring(read("xl/workbook.xml")).iterfind(".//{*}sheet")
            entry = next(each for each in entries if each.get("name") == name)
            link = next(value for key, value in entry.items() if key.endswith("}id"))
            links = ElementTree.fromstring(read("xl/_rels/workbook.xml.rels"))
            target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
            cells = _FILLED_CELL.findall(read("xl/" + target.removeprefix("/xl/")))
            rows = {int(row) for _, row in cells}
            columns = set(map(_column_number, {letters for letters, _ in cells}))
            return max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        return 0, 0


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is no Exception, and its class cannot be imported
        if "password" in str(error).lower():
            raise UnreadableTable("the workbook has a password; save a copy without one") from None
        if "cell limit" in str(error).lower():
            raise UnreadableTable(f"a sheet {_STRAY_CELLS}") from None
        raise UnreadableTable(
            f"it is damaged, or not an xlsx, xls or ods workbook ({str(error)[:80]})"
        ) from None
