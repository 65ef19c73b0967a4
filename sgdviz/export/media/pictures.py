"""PNG, SVG and PDF. Each is made in memory, because Qt reports a failed write vaguely or not at all."""

import re
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from sgdviz.export.media.offscreen import OffscreenStage
from sgdviz.export.media.pdf_text import with_copyable_text
from sgdviz.export.work import ExportError, Work

_PIXELS_PER_INCH = 96
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_picture(offscreen: OffscreenStage, draft: Path, suffix: str) -> Work[list[str]]:
    yield from offscreen.move_to(offscreen.rests_at)
    yield 0.5
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    {".png": _png, ".svg": _svg, ".pdf": _pdf}[suffix](offscreen, buffer)
    content = bytes(buffer.data().data())
    mend = {".svg": _portable, ".pdf": with_copyable_text}.get(suffix)
    draft.write_bytes(mend(content) if mend else content)
    return []


def _png(offscreen: OffscreenStage, buffer: QBuffer) -> None:
    writer = QImageWriter(buffer, b"png")
    if not writer.write(offscreen.image()):
        raise ExportError(f"the picture could not be encoded: {writer.errorString()}")


def _svg(offscreen: OffscreenStage, buffer: QBuffer) -> None:
    # Qt's default, SVG Tiny, has no clipping.
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(_PIXELS_PER_INCH)
    drawing.setSize(QSize(*offscreen.size))
    drawing.setViewBox(QRect(0, 0, *offscreen.size))
    drawing.setTitle(offscreen.race.plan.scene.title or "sgdviz")
    with QPainter(drawing) as painter:
        offscreen.paint(painter)


def _portable(svg: bytes) -> bytes:
    """Without the characters that XML forbids, and with stand-ins for a font that few readers have."""
    text = _NOT_XML.sub(" ", svg.decode())
    return text.replace('font-family="Inter"', 'font-family="Inter, Helvetica, Arial, sans-serif"').encode()


def _pdf(offscreen: OffscreenStage, buffer: QBuffer) -> None:
    drawing = pdf_writer(buffer, offscreen.size, offscreen.race.plan.scene.title)
    with QPainter(drawing) as painter:
        offscreen.paint(painter)


def pdf_writer(buffer: QBuffer, size: tuple[int, int], title: str) -> QPdfWriter:
    drawing = QPdfWriter(buffer)
    drawing.setResolution(_PIXELS_PER_INCH)
    inches = QSizeF(*size) / _PIXELS_PER_INCH
    drawing.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    drawing.setPageMargins(QMarginsF())
    drawing.setTitle(title)
    drawing.setCreator("sgdviz")
    return drawing
