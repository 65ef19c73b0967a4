"""Opens a file or pasted text as a table."""

import re
from pathlib import Path

import numpy as np

from sgdviz.tables.columns import quoted
from sgdviz.tables.delimiters import best_delimiter
from sgdviz.tables.encodings import CHOOSE_ENCODING, decoded
from sgdviz.tables.layout import find_layout
from sgdviz.tables.progress import Steps, UnreadableTable, reporting_progress
from sgdviz.tables.table import Origin, Table, find_named

MOST_BYTES = 500_000_000
MOST_ROWS = 10_000_000
PASTED = "Pasted table"
BLOCK_BYTES = 1 << 21

# Zip (xlsx, xlsb, ods) and OLE (xls). The content decides, since many an .xls export is really text.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1b-\x1f]|\0(?!\0)")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table))', re.IGNORECASE)
_ARFF_HEAD = re.compile(r"(?:\s*+[%@].*+)+?\s*+@data\b", re.IGNORECASE)
_ARFF_NAME = re.compile(
    r"""^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE | re.MULTILINE
)
_NO_TABLE = "no table with a column of numbers was found; it needs two columns, and a row for each record"


def open_table(
    path: Path, sheet: str | None = None, encoding: str | None = None, header: bool | None = None
) -> Steps[Table]:
    """`sheet` is a name or a number from 1. Whatever is None is worked out from the file."""
    origin = Origin(path.name or str(path), path.absolute(), encoding, header)
    return reporting_progress(origin.name, _open(path.absolute(), origin, sheet))


def paste_table(text: str, header: bool | None = None) -> Steps[Table]:
    return reporting_progress(PASTED, _paste(text, Origin(PASTED, header=header)))


def _paste(text: str, origin: Origin) -> Steps[Table]:
    _check_size(len(text))
    yield from _check_lines(text)
    return (yield from _from_text(text, origin))


def _open(path: Path, origin: Origin, sheet: str | None) -> Steps[Table]:
    content = _content(path)
    yield 0.2
    if content.startswith(_WORKBOOK_STARTS):
        return (yield from _from_workbook(content, origin, sheet))
    if sheet not in (None, "1"):
        raise UnreadableTable(f"it is a text file, so it has no sheet {quoted(sheet or '')}")
    yield from _check_lines(content)
    text, code_page = decoded(content, origin.encoding)
    del content
    return (yield from _from_text(text, origin._replace(assumed_code_page=code_page)))


def _content(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UnreadableTable("it is a folder, not a table")
        _check_size(path.stat().st_size)
        # Reading a pipe or a device could hold up the worker for ever.
        if not path.is_file():
            raise UnreadableTable("it is not an ordinary file")
        return path.read_bytes()
    except FileNotFoundError:
        raise UnreadableTable(f"there is no such file in {path.parent}") from None
    except (OSError, ValueError) as error:
        raise UnreadableTable(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UnreadableTable(
            f"it is larger than the limit of {MOST_BYTES // 10**6} MB; keep fewer rows or columns"
        )


def _check_rows(count: int) -> None:
    if count > MOST_ROWS + 1:
        raise UnreadableTable(f"it has more than the limit of {MOST_ROWS:,} rows; keep a sample of them")


def _check_lines(content: bytes | str) -> Steps[None]:
    feeds = returns = 0
    for start in range(0, len(content), BLOCK_BYTES):
        block = content[start : start + BLOCK_BYTES]
        letters = np.frombuffer(block.encode(errors="replace") if isinstance(block, str) else block, np.uint8)
        feeds += int(np.count_nonzero(letters == ord("\n")))
        returns += int(np.count_nonzero(letters == ord("\r")))
        _check_rows(feeds or returns)
        yield 0.2 + 0.5 * start / len(content)


def _from_text(text: str, origin: Origin) -> Steps[Table]:
    # Fixed-width exports pad cells with NULs, and DOS ended a file with Ctrl+Z.
    start, text = text[:4096], text.removeprefix("\ufeff").removesuffix("\x1a").replace("\0", " ")
    if not text or text.isspace():
        raise UnreadableTable("it is empty")
    if len(_CONTROL.findall(start)) > 0.05 * len(start):
        raise UnreadableTable(f"it is not a table; if it is text, {CHOOSE_ENCODING}")
    if _MARKUP.match(text):
        raise UnreadableTable("it holds JSON, HTML or XML, not a table; save it as CSV or xlsx")
    candidate = yield from best_delimiter(_with_arff_names_as_header(text), 0.8)
    layout = candidate and (
        candidate.layout
        if origin.header is None
        else find_layout(candidate.sample, candidate.source, origin.header)
    )
    if candidate is None or layout is None:
        raise UnreadableTable(_NO_TABLE)
    if layout.refusal:
        raise UnreadableTable(layout.refusal)
    return Table(origin, candidate.source, layout, candidate.sample, candidate.sample)


def _with_arff_names_as_header(text: str) -> str:
    """Weka's files declare one column a line. The records keep their line numbers."""
    head = _ARFF_HEAD.match(text, endpos=BLOCK_BYTES)
    if head is None:
        return text
    names = ("".join(found).replace('"', '""') for found in _ARFF_NAME.findall(head[0]))
    return "\n" * head[0].count("\n") + ",".join(f'"{name}"' for name in names) + text[head.end() :]


def _from_workbook(content: bytes, origin: Origin, wanted: str | None) -> Steps[Table]:
    from sgdviz.tables.workbooks import Workbook

    book = Workbook(content)
    if wanted is None:
        names = sorted(book.names, key=lambda name: name in book.hidden)
    else:
        names = [book.names[find_named(wanted, book.names, "sheet")]]
    for name in names:
        yield 0.5
        source = book.sheet(name)
        _check_rows(source.sheet.height)
        sample = source.sample()
        yield 0.5
        if layout := find_layout(sample, source, origin.header):
            return Table(origin, source, layout, sample, source.sample(exact=False), book.names, name)
    raise UnreadableTable(_NO_TABLE if wanted is None else f"on sheet {quoted(names[0])}, {_NO_TABLE}")
