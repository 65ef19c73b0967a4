"""The lit surface as an image."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage

from sgdviz.core.data import Floats
from sgdviz.drawing.theme import Theme, blend
from sgdviz.stage.landscape.surface.projection import March, Projection

_TINTS, _LIGHTS = 96, 128
_LIGHT = -0.62, -0.25, 0.74
"""The way to the light: to the viewer's right, away from the viewer, and up."""
_QUICK_ROWS = 200
_MOST_PIXELS = 1_600_000
_SHARP_STEPS = 640
_COLUMNS_A_TURN = 32

Pixels = np.typing.NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Shading:
    image: QImage
    box: QRectF
    """Where the image goes. It runs on past the surface's edges, so it has to be clipped to the outline."""
    outline: Floats
    """The skyline from left to right, then the near edge back."""


def quick_shading(projection: Projection, theme: Theme) -> Shading:
    march = projection.quick_march
    pixels = _columns(projection, march, _lights(projection), theme, _QUICK_ROWS)
    return _shading(projection.box, pixels, march.horizon[:, [-1, 0]])


def sharp_shading(projection: Projection, theme: Theme, pixel: float) -> Generator[None, None, Shading]:
    """Yields every millisecond or so."""
    box, lights = projection.box, _lights(projection)
    pixel = min(pixel, math.sqrt(_MOST_PIXELS / (box.width() * box.height())))
    columns, rows = (max(round(side * pixel), 2) for side in (box.width(), box.height()))
    across = np.linspace(box.left(), box.right(), columns)
    pixels, edges = np.empty((columns, rows), np.uint32), np.empty((columns, 2))
    for first in range(0, columns, _COLUMNS_A_TURN):
        yield None
        part = slice(first, first + _COLUMNS_A_TURN)
        march = projection.march(across[part], _SHARP_STEPS)
        pixels[part], edges[part] = (
            _columns(projection, march, lights, theme, rows),
            march.horizon[:, [-1, 0]],
        )
    return _shading(box, pixels, edges)


def _shading(box: QRectF, pixels: Pixels, edges: Floats) -> Shading:
    columns, rows = pixels.shape
    upright = np.ascontiguousarray(pixels.T[::-1])
    image = QImage(upright.data, columns, rows, QImage.Format.Format_RGB32).copy()
    across, half = np.linspace(box.left(), box.right(), columns), box.width() / (columns - 1) / 2
    outline = np.vstack(
        [np.column_stack([across, edges[:, 0]]), np.column_stack([across, edges[:, 1]])[::-1]]
    )
    return Shading(image, box.adjusted(-half, 0, half, 0), outline)


def _lights(projection: Projection) -> Floats:
    """At each node, from 0 for the deepest shade to 1. Level ground has a half."""
    right, away = projection.slopes
    lit = (_LIGHT[2] - _LIGHT[0] * right - _LIGHT[1] * away) / np.sqrt(1 + right * right + away * away)
    gain = lit - _LIGHT[2]
    return np.asarray(0.5 + 0.5 * np.tanh(1.5 * gain + 0.6 * gain * gain))


def _columns(projection: Projection, march: March, lights: Floats, theme: Theme, rows: int) -> Pixels:
    """Each column from the bottom up: a sample's colour fills the rows by which it raises the horizon."""
    tints = (march.heights * (_TINTS - 1) + 0.5).astype(np.intp)
    if (gaps := projection.relief.gaps) is not None:
        tints[march.lookup.read(gaps) > 0.5] = _TINTS
    shades = (march.lookup.read(lights) * (_LIGHTS - 1)).astype(np.intp)
    colours = _palette(theme, round(projection.pose.lift, 1)).take(tints * _LIGHTS + shades, mode="clip")
    box = projection.box
    reached = ((box.bottom() - march.horizon) * (rows / box.height()) + 0.5).astype(np.intp).clip(0, rows)
    # The last sample in sight goes on to the top, or smoothing would blur a hidden colour into the skyline.
    reached[reached == reached[:, -1:]] = rows
    return np.repeat(colours.ravel(), np.diff(reached, prepend=0).ravel()).reshape(-1, rows)


@lru_cache(maxsize=32)
def _palette(theme: Theme, lift: float) -> Pixels:
    """A row of shades for each height, and one for gaps. The tints deepen as the surface rises."""
    dark = QColor(theme.card).lightnessF() < 0.5
    low = _channels(blend(theme.valley, theme.accent, lift * (0.3 if dark else 0.26)))
    high = _channels(blend(theme.summit, theme.ring if dark else theme.valley, lift * (0.3 if dark else 0.2)))
    tints = np.vstack([np.linspace(low, high, _TINTS), _channels(QColor(theme.rule))])[:, None]
    shade, shine = (theme.page, theme.accent) if dark else (blend(theme.ring, theme.accent, 0.3), theme.card)
    light = np.linspace(-1, 1, _LIGHTS)[:, None]
    colours = tints + np.where(
        light < 0,
        -0.8 * light * (_channels(QColor(shade)) * 0.9 - tints),
        (0.45 if dark else 0.8) * light * (_channels(QColor(shine)) - tints),
    )
    red, green, blue = np.rint(colours).astype(np.uint32).transpose(2, 0, 1)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


def _channels(colour: QColor) -> Floats:
    return np.array([colour.red(), colour.green(), colour.blue()], dtype=float)
