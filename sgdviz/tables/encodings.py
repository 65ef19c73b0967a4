"""Turns a text table's bytes into text."""

import locale
import sys

from sgdviz.tables.columns import quoted
from sgdviz.tables.progress import UnreadableTable

COMMON_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "mac_roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "cp932": "Japanese, Shift JIS",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}
CHOOSE_ENCODING = "choose its encoding with --encoding, or from the Encoding list when opening it"


def excel_code_page() -> str:
    return locale.getencoding() if sys.platform == "win32" else "cp1252"


def decoded(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the name of the code page if one had to be assumed."""
    if encoding is not None:
        try:
            return content.decode(encoding), None
        except UnicodeError:
            raise UnreadableTable(f"it is not text in {quoted(encoding)}; {CHOOSE_ENCODING}") from None
        except (LookupError, ValueError):
            raise UnreadableTable(
                f"there is no encoding {quoted(encoding)}; try one such as cp1251"
            ) from None
    from charset_normalizer import from_bytes

    # A table has too few letters to judge by its looks, so no reading is dropped as messy and UTF-8 wins.
    code_page = excel_code_page()
    readings = from_bytes(content, cp_isolation=["utf_8", "utf_16", code_page], threshold=1000)
    reading = min(readings, key=lambda each: not each.encoding.startswith("utf"), default=None)
    name = code_page.replace("cp", "Windows-")
    if reading is None:
        raise UnreadableTable(f"it is no workbook, nor text in UTF-8, UTF-16 or {name}; {CHOOSE_ENCODING}")
    return str(reading), None if reading.encoding.startswith("utf") else name
