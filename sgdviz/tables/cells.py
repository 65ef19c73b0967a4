"""What one cell holds: a number in some notation, a mark for a missing value, or text.

A cell's shape is the cell with every digit turned to 9. A million numbers have a few dozen shapes, so each
shape is parsed once and all cells of one notation are converted together.
"""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sgdviz.tables.columns import Floats

Flags = NDArray[np.bool_]

CURRENCIES = "$€£¥₹₩₽₺₪₫₱₦฿"
LONGEST_NUMBER = 400

_LOOKALIKE_OF = dict(zip("−–－．０１２３４５６７８９", "---.0123456789", strict=True))
_LOOKALIKES = re.compile(f"[{''.join(_LOOKALIKE_OF)}]")
_NINES = bytes.maketrans(b"012345678", b"999999999")
_POINTS = bytes.maketrans(b",", b".")
_MISSING = re.compile(
    r"|na|n/a|n\.a\.?|<na>|[-+]?(nan|inf|infinity|∞)|null|none|nil|missing|\\n|[-–—?.…*_]+"
    r"|#(n/a|nv|name\?|[a-z/09]+!|#+)",
    re.IGNORECASE,
)
_SCIENTIFIC = re.compile(r"[-+]?(9+[.,]?9*|[.,]9+)[eE][-+]?9+")
_FORMATTED_NUMBER = re.compile(
    rf"(?P<before>[-+( ]*(?P<currency>[A-Z]{{0,2}}[{CURRENCIES}])?[-+( ]*)"
    r"(?P<digits>[.,]?9(?:[9.,'’ ]*9)?\.?)"
    rf"(?P<after>[-) ]*(?P<unit>[%‰{CURRENCIES}]|°[CF]?|(?![²³¹])[^\W\d_]{{1,12}}(?:/[^\W\d_]{{1,4}})?)?\)?)"
)
_WITH_DECIMAL = {
    ".": re.compile(r"(9*|9{1,3}(,99)*(,999)+|9{1,3}([ '’]999)+)(\.9*)?"),
    ",": re.compile(r"(9*|9{1,3}(\.999)+|9{1,3}([ '’]999)+)(,9+)?"),
}


class Notation(NamedTuple):
    """How a cell writes its number."""

    decimal: str = ""
    """The decimal mark that the cell uses or implies; empty if it tells nothing."""
    ambiguous: bool = False
    """As in 1,234: the mark may be a thousands mark instead."""
    negative: bool = False
    unit: str = ""
    scientific: bool = False


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.strip()) is not None


class PackedCells:
    """Cells as UTF-8, one on each line, so that many are handled in one call."""

    def __init__(self, cells: list[str]) -> None:
        text = "\n".join([*cells, ""])
        if text.count("\n") > len(cells):
            text = "".join(cell.replace("\n", " ") + "\n" for cell in cells)
        if not text.isascii():
            text = _LOOKALIKES.sub(lambda found: _LOOKALIKE_OF[found[0]], text)
        self.text = text.encode(errors="replace")

    @cached_property
    def _ends(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n"))

    @cached_property
    def _lengths(self) -> NDArray[np.intp]:
        return np.diff(self._ends, prepend=-1)

    def only(self, wanted: Flags) -> bytes:
        if wanted.all():
            return self.text
        return np.frombuffer(self.text, np.uint8)[np.repeat(wanted, self._lengths)].tobytes()

    def bare(self, decimal: str) -> Flags:
        """Which cells are made of digits, minus signs and this decimal mark alone."""
        foreign = np.frombuffer(self.text.translate(_foreign_flags(decimal + "-")), np.bool_)
        bare = self._lengths > 1
        # A lone mark or minus sign stands for a missing value.
        lone = np.flatnonzero(self._lengths == 2)
        bare[lone] = np.frombuffer(self.text, np.uint8)[self._ends[lone] - 1] >= ord("0")
        bare[np.searchsorted(self._ends, np.flatnonzero(foreign))] = False
        return bare


def shapes(cells: bytes) -> list[bytes]:
    return cells.translate(_NINES).split(b"\n")[:-1]


@lru_cache(maxsize=4096)
def notation_of(shape: bytes) -> Notation | None:
    """How cells of this shape write their number, or None if they hold none."""
    if b"9" not in shape or len(shape) > LONGEST_NUMBER:
        return None
    text = " ".join(shape.decode().split())
    if _SCIENTIFIC.fullmatch(text):
        return Notation(scientific=True)
    parts = _FORMATTED_NUMBER.fullmatch(text)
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
    """Packed cells of one notation as numbers. An ambiguous mark is taken as a decimal mark."""
    values = floats(cells.translate(None, _all_but(".,eE+-" if notation.scientific else notation.decimal)))
    return 0.0 - values if notation.negative else values


def floats(cells: bytes) -> Floats:
    """Raises ValueError unless every cell is a number as Python writes it, or with a decimal comma."""
    texts = cells.translate(_POINTS).split()
    return np.fromiter(map(float, texts), np.float64, len(texts))


@lru_cache
def _all_but(marks: str) -> bytes:
    return bytes(set(range(256)) - set(f"0123456789\n{marks}".encode()))


@lru_cache
def _foreign_flags(marks: str) -> bytes:
    return bytes(letter in _all_but(marks) for letter in range(256))


def cell_types(cells: list[str]) -> str:
    """One letter for each cell: n (number), u (number with a word after it), t (text) or - (missing)."""
    return "".join(map(_cell_type, shapes(PackedCells(cells).text)))


@lru_cache(maxsize=4096)
def _cell_type(shape: bytes) -> str:
    if notation := notation_of(shape):
        return "u" if notation.unit[-1:].isalpha() else "n"
    return "-" if is_missing(shape.decode()) else "t"
