"""Opens a file or pasted text as a table."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from sgdviz.files import decode
from sgdviz.tables.columns import quoted
from sgdviz.tables.delimiters import best_cut
from sgdviz.tables.layout import find_layout
from sgdviz.tables.sources import Sheet
from sgdviz.tables.steps import Refusal, Steps, paced
from sgdviz.tables.table import Table, find_named

MOST_BYTES = 500_000_000
MOST_ROWS = 10_000_000
PASTED = "Pasted table"
BLOCK_BYTES = 1 << 21

# Zip (xlsx, xlsb, ods) and OLE (xls). The content decides, since many an .xls export is really text.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1b-\x1f]|\0(?!\0)")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)
_NOT_TEXT = "it is not a table: neither a workbook, nor text in UTF-8, UTF-16 or Windows-1252"
_NO_TABLE = "no table with a column of numbers was found; it needs two columns, and a row for each record"


def open_table(path: Path, sheet: str | None = None) -> Steps[Table]:
    """`sheet` is a name or a number from 1; by default, the first sheet that holds a table."""
    name = path.name or str(path)
    return paced(name, _open(path.absolute(), name, sheet))


def paste_table(text: str) -> Steps[Table]:
    return paced(PASTED, _paste(text))


def _paste(text: str) -> Steps[Table]:
    _check_size(len(text))
    yield from _check_lines(text)
    return (yield from _from_text(text, PASTED, None))


def _open(path: Path, name: str, sheet: str | None) -> Steps[Table]:
    content = _content(path)
    yield 0.2
    if content.startswith(_WORKBOOK_STARTS):
        return (yield from _from_workbook(content, name, path, sheet))
    if sheet not in (None, "1"):
        raise Refusal(f"it is a text file, so it has no sheet {quoted(sheet or '')}")
    yield from _check_lines(content)
    if (text := decode(content)) is None:
        raise Refusal(_NOT_TEXT)
    del content
    return (yield from _from_text(text, name, path))


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise Refusal("it is a folder, not a table")
        _check_size(path.stat().st_size)
        # Reading a pipe or a device could hold up the worker for ever.
        if not path.is_file():
            raise Refusal("it is not an ordinary file")
        return path.read_bytes()
    except FileNotFoundError:
        raise Refusal(f"there is no such file in {path.parent}") from None
    except (OSError, ValueError) as error:
        raise Refusal(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(f"it is larger than the limit of {MOST_BYTES // 10**6} MB; keep fewer rows or columns")


def _check_rows(count: int) -> None:
    if count > MOST_ROWS + 1:
        raise Refusal(f"it has more than the limit of {MOST_ROWS:,} rows; keep a sample of them")


def _check_lines(content: bytes | str) -> Steps[None]:
    feeds = returns = 0
    for start in range(0, len(content), BLOCK_BYTES):
        block = content[start : start + BLOCK_BYTES]
        letters = np.frombuffer(block.encode(errors="replace") if isinstance(block, str) else block, np.uint8)
        feeds += int(np.count_nonzero(letters == ord("\n")))
        returns += int(np.count_nonzero(letters == ord("\r")))
        _check_rows(feeds or returns)
        yield 0.2 + 0.5 * start / len(content)


def _from_text(text: str, name: str, path: Path | None) -> Steps[Table]:
    # Fixed-width exports pad cells with NULs, and DOS ended a file with Ctrl+Z.
    start, text = text[:4096], text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", " ")
    if not text or text.isspace():
        raise Refusal("it is empty")
    if len(_CONTROL.findall(start)) > 0.05 * len(start):
        raise Refusal(_NOT_TEXT)
    if _MARKUP.match(text):
        raise Refusal("it holds JSON, HTML or XML, not a table; save it as CSV or xlsx")
    cut = yield from best_cut(text, 0.8)
    if cut is None:
        raise Refusal(_NO_TABLE)
    if cut.layout.doubt:
        raise Refusal(cut.layout.doubt)
    return Table(name, path, cut.source, cut.layout, cut.sample, cut.sample)


def _from_workbook(content: bytes, name: str, path: Path, wanted: str | None) -> Steps[Table]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _refusing_damage():
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    pages = [page for page in book.sheets_metadata if page.typ == SheetTypeEnum.WorkSheet]
    sheets = tuple(page.name for page in pages)
    if wanted is None:
        pages.sort(key=lambda page: page.visible != SheetVisibleEnum.Visible)
    else:
        pages = [pages[find_named(wanted, sheets, "sheet")]]
    for page in pages:
        yield 0.5
        with _refusing_damage():
            source = Sheet(book.get_sheet_by_name(page.name, load_merged_cells=False))
        _check_rows(source.sheet.height)
        sample = source.sample()
        yield 0.5
        if layout := find_layout(sample, source.delimiter):
            return Table(name, path, source, layout, sample, source.sample(exact=False), sheets, page.name)
    raise Refusal(_NO_TABLE if wanted is None else f"on sheet {quoted(pages[0].name)}, {_NO_TABLE}")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is no Exception, and its class cannot be imported
        if "password" in str(error).lower():
            raise Refusal("the workbook has a password; save a copy without one") from None
        if "cell limit" in str(error).lower():
            raise Refusal("a sheet spans too many cells; delete any stray ones far from the table") from None
        raise Refusal(f"it is damaged, or not an xlsx, xls or ods workbook ({str(error)[:80]})") from None
