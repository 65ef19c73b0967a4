"""Mends the text that is copied from Qt's PDFs.

Qt names each glyph by the first character that the font maps to it. In Inter that is a tab for the space, and
a private-use character for each of the steady digits and signs.
"""

import re
import string
from functools import cache

from PySide6.QtGui import QRawFont, QTextLayout

from sgdviz.drawing.text import font

_PRIVATE_USE = range(0xE000, 0xE200)
_STEADY_SIGNS = string.digits + string.punctuation + " −×"


def with_copyable_text(pdf: bytes) -> bytes:
    """Every byte stays in its place, so the file's offsets hold."""
    return re.sub(rb"(?s)beginbfrange\n.*?endbfrange", lambda found: _mended(found[0]), pdf)


def _mended(ranges: bytes) -> bytes:
    """Each line has a first and a last glyph, and then their characters."""
    lines = [line.split(b" ") for line in ranges.split(b"\n")]
    for words in lines:
        words[2:] = [
            re.sub(rb"\w{4}", lambda code: _meant().get(code[0], code[0]), word) for word in words[2:]
        ]
    return b"\n".join(map(b" ".join, lines))


@cache
def _meant() -> dict[bytes, bytes]:
    """By character codes in hexadecimal."""
    signs: dict[int, str] = {}
    for sign in _STEADY_SIGNS:
        layout = QTextLayout(sign, font(steady=True))
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        signs |= {glyph: sign for run in layout.glyphRuns() for glyph in run.glyphIndexes()}
    glyphs = QRawFont.fromFont(font()).glyphIndexesForString("".join(map(chr, _PRIVATE_USE)))
    meant = {code: signs[glyph] for code, glyph in zip(_PRIVATE_USE, glyphs, strict=True) if glyph in signs}
    return {b"%04X" % code: b"%04X" % ord(sign) for code, sign in (meant | {ord("\t"): " "}).items()}
