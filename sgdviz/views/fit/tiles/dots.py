"""The colours and sizes of the dots in a tile."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.shapes import pen
from sgdviz.drawing.sprites import draw_sprites
from sgdviz.drawing.theme import Theme

# Blue and orange come first, because nearly everyone can tell them apart.
_CLASS_COLOURS = {
    "light": "#1f5fc4 #e0560f #a03bb8 #0f9aa8 #7f9c12 #d6336c #7a5230 #5c6673 #c9a000 #1b8a3e "
    "#25307a #8f1d14 #e57fc0 #5aa9f0 #f29a55 #5a1f73 #0b5a5e #5fc48a #9c8cf0 #a8a08c",
    "dark": "#5fa4ff #ff8a47 #d884f0 #3fd0de #b4d343 #ff6b9d #c29468 #a3adbb #f2d03b #4cc973 "
    "#7d7dff #e8564a #ffb8e4 #b0dcff #ffc79c #9b59c9 #2a9a94 #b2f0cb #cfc4ff #8a8468",
}


def class_colours(theme: Theme) -> list[str]:
    return _CLASS_COLOURS[theme.name].split()


def dot_diameter(box: QRectF, count: int) -> float:
    """The more records share a tile, the smaller each."""
    return round(min(max(0.55 * math.sqrt(box.width() * box.height() / count), 3.2), 13), 1)


def batch_diameter(box: QRectF, count: int, dot: float) -> float:
    size = float(np.interp(math.log10(count), (0, 1, 1.7, 2.5), (17, 13, 9, 4)))
    growth = min(max(math.sqrt(box.width() * box.height()) / 300, 0.75), 1.5)
    return round(max(size * growth, dot + 4 * (count <= 100)), 1)


def draw_rimmed_dots(painter: QPainter, spots: Floats, colour: str, rim: str, diameter: float) -> None:
    draw_sprites(painter, spots, 0.6 * diameter + 1, _draw_rimmed_dot, colour, rim, diameter)


def _draw_rimmed_dot(painter: QPainter, colour: str, rim: str, diameter: float) -> None:
    painter.setPen(pen(rim, diameter / 5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(), diameter / 2, diameter / 2)
