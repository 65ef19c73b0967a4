"""What one cell holds: a number in some notation, a mark for a missing value, or text.

A cell's shape is the cell with every digit turned to 9. A million numbers have a few dozen shapes, so each
shape is parsed once and all cells of one notation are converted together.
"""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sgdviz.lessons.columns import Floats

CURRENCIES = "$€£¥₹₩₽₺₪₫₱₦฿"
LONGEST_NUMBER = 400

_NINES = bytes.maketrans(b"012345678", b"999999999")
_POINTS = bytes.maketrans(b",", b".")
_MISSING = re.compile(
    r"|na|n/a|n\.a\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|\\n|[-–—?.…*_]+"
    r"|#(n/a|nv|name\?|[a-z/0]+!|#+)",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"[-+]?(9+[.,]?9*|[.,]9+)[eE][-+]?9+")
_DRESSED = re.compile(
    rf"(?P<before>[-+( ]*(?P<currency>[A-Z]{{0,2}}[{CURRENCIES}])?[-+( ]*)"
    r"(?P<digits>[.,]?9(?:[9.,'’ ]*9)?\.?)"
    rf"(?P<after>[-) ]*(?P<unit>[%‰{CURRENCIES}]|°[CF]?|(?![²³¹])[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,4}})?)?\)?)"
)
_WITH_DECIMAL = {
    ".": re.compile(r"(9*|9{1,3}(,99)*(,999)+|9{1,3}([ '’]999)+)(\.9*)?"),
    ",": re.compile(r"(9*|9{1,3}(\.999)+|9{1,3}([ '’]999)+)(,9+)?"),
}


class Notation(NamedTuple):
    decimal: str = ""
    """The decimal mark that the cell uses or implies; empty if it tells nothing."""
    doubtful: bool = False
    """As in 1,234: the mark may be a thousands mark instead."""
    negative: bool = False
    unit: str = ""
    scientific: bool = False


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.strip()) is not None


def packed(cells: list[str]) -> bytes:
    """The cells, one a line."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", " ") for cell in cells)
    return text.replace("−", "-").replace("–", "-").encode(errors="replace")


def shapes(cells: bytes) -> list[bytes]:
    return cells.translate(_NINES).split(b"\n")


@lru_cache(maxsize=4096)
def notation_of(shape: bytes) -> Notation | None:
    """How cells of this shape write their number, or None if they hold none."""
    if b"9" not in shape or len(shape) > LONGEST_NUMBER:
        return None
    text = " ".join(shape.decode().split())
    if _SCIENTIFIC.fullmatch(text):
        return Notation(scientific=True)
    parts = _DRESSED.fullmatch(text)
    if parts is None or (parts["currency"] and parts["unit"]):
        return None
    signs = re.sub(r"[^-+()]", "", parts["before"] + "9" + parts["after"])
    digits, unit = parts["digits"], parts["currency"] or parts["unit"] or ""
    marks = [mark for mark, pattern in _WITH_DECIMAL.items() if pattern.fullmatch(digits)]
    # A hyphen before a word, as in 4-door, is no minus sign.
    if not marks or signs not in ("", "+", "-", "()") or re.match(r"-\w", parts["after"]):
        return None
    negative = signs in ("-", "()")
    written = re.sub(r"[^.,]", "", digits)
    if len(marks) == 1 or (written == "," and unit in ("$", "£")):
        return Notation(marks[0], False, negative, unit)
    return Notation(written, bool(written), negative, unit)


def values_of(cells: bytes, notation: Notation) -> Floats:
    """Packed cells of one notation as numbers. A doubtful mark is taken as a decimal mark."""
    plain = cells.translate(_POINTS, _all_but(".,eE+-" if notation.scientific else notation.decimal))
    values = np.fromstring(plain, sep="\n")
    return 0.0 - values if notation.negative else values


@lru_cache
def _all_but(marks: str) -> bytes:
    return bytes(set(range(256)) - set(f"0123456789\n{marks}".encode()))


def sorts_of(cells: list[str]) -> str:
    """A letter a cell: n for a number, u for a number with a word after it, t for text, - for missing."""
    return "".join(map(_sort_of, shapes(packed(cells)))) if cells else ""


@lru_cache(maxsize=4096)
def _sort_of(shape: bytes) -> str:
    if notation := notation_of(shape):
        return "u" if notation.unit[-1:].isalpha() else "n"
    return "-" if is_missing(shape.decode().replace("/9!", "/0!")) else "t"
