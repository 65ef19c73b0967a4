"""The bundled font, and plain text drawn in it. Nothing here ever reads text as markup."""

import re
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter

from sgdviz.drawing.theme import TEXT
from sgdviz.files import resource

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_LEAST_SIZE = 6
# Steady digits share one width, so numbers of one shape need measuring only once.
_ZEROS = str.maketrans("123456789", "0" * 9)
# A no-break space keeps its neighbours on one line.
_WORD = re.compile(r"[\S\xa0]+")


@cache
def _family() -> str:
    for face in ("Regular", "SemiBold"):
        QFontDatabase.addApplicationFontFromData(resource("fonts", f"Inter-{face}.otf").read_bytes())
    return "Inter"


@cache
def font(size: int = TEXT, bold: bool = False, steady: bool = False) -> QFont:
    """`steady` gives all digits one width, so that a changing number does not jitter."""
    result = QFont(_family())
    result.setPixelSize(max(size, 1))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if steady:
        result.setFeature(QFont.Tag("tnum"), 1)
    return result


@cache
def _metrics(size: int, bold: bool, steady: bool) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold, steady))


@lru_cache(maxsize=2048)
def text_width(text: str, size: int = TEXT, bold: bool = False, steady: bool = False) -> float:
    return _metrics(size, bold, steady).horizontalAdvance(text)


def steady_width(text: str, size: int = TEXT, bold: bool = False) -> float:
    return text_width(text.translate(_ZEROS), size, bold, True)


def elided(text: str, room: float, size: int = TEXT, bold: bool = False) -> str:
    if text_width(text, size, bold) <= room:
        return text
    return _metrics(size, bold, False).elidedText(text, Qt.TextElideMode.ElideRight, room)


def wrapped(text: str, room: float, size: int = TEXT, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in _WORD.findall(text):
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(elided(word, room, size, bold))
    return lines


def fitting_size(text: str, width: float, height: float, size: int, line: float, bold: bool = False) -> int:
    """The largest size, up to this one, at which the wrapped text fits. A line is `line` sizes high."""
    while size > _LEAST_SIZE and len(wrapped(text, width, size, bold)) * line * size > height:
        size -= 1
    return size


def text_box(
    text: str, x: float, y: float, align: float = LEFT, size: int = TEXT, bold: bool = False
) -> QRectF:
    """What `write` covers."""
    width = text_width(text, size, bold)
    return QRectF(x - align * width, y - 0.6 * size, width, 1.2 * size)


def write(
    painter: QPainter,
    text: str,
    x: float,
    y: float,
    colour: str | QColor,
    align: float = LEFT,
    size: int = TEXT,
    bold: bool = False,
    steady: bool = False,
) -> None:
    """One line whose middle is at height y, and whose left end, centre or right end is at x."""
    painter.setFont(font(size, bold, steady))
    painter.setPen(QColor(colour))
    shift = align * text_width(text.translate(_ZEROS) if steady else text, size, bold, steady) if align else 0
    painter.drawText(QPointF(x - shift, y + 0.364 * size), text)
