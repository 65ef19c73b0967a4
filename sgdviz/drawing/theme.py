"""Colours by role, and the scale that turns design units into pixels.

Everything is laid out and painted in design units: the pixels of a 1920×1080 screen.
"""

import math
from dataclasses import dataclass

from PySide6.QtGui import QColor

TEXT = 22
"""The smallest text, but for what could otherwise not be shown whole."""
LARGE_TEXT = 25
TITLE_TEXT = 34
COUNTER_TEXT = 52
_NOTCHES = 48


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    page: str
    card: str
    rule: str
    """For separators, which carry no information."""
    axis: str
    text: str
    muted: str
    accent: str
    warning: str
    valley: str
    summit: str
    ring: str
    runs: tuple[str, ...]


THEMES = {
    theme.name: theme
    for theme in (
        Theme(
            "light",
            page="#f3f4f6",
            card="#ffffff",
            rule="#d9dde3",
            axis="#7d8694",
            text="#15181e",
            muted="#4d5666",
            accent="#2157a8",
            warning="#b3261e",
            valley="#c6d8f4",
            summit="#f6f9fe",
            ring="#627699",
            runs=("#9c6400", "#15181e", "#007d57", "#8a35c2", "#c22f55", "#0a66c9"),
        ),
        Theme(
            "dark",
            page="#0e1116",
            card="#181c24",
            rule="#323947",
            axis="#778193",
            text="#f2f4f8",
            muted="#b4bdcc",
            accent="#8db8ff",
            warning="#ff9d94",
            valley="#243c66",
            summit="#131822",
            ring="#7489ad",
            runs=("#f0b232", "#ffffff", "#2fc68f", "#cf9bff", "#ff8fa8", "#62b6ff"),
        ),
    )
}


@dataclass(frozen=True)
class Look:
    theme: Theme
    scale: float
    """Pixels in a design unit."""

    @classmethod
    def fitting(cls, theme: str, width: int, height: int, zoom: float = 1.0) -> "Look":
        """For a window or picture of this size. Zooming stops where things would no longer fit."""
        natural = min(width / 1640, height / 1080)
        scale = min(natural * zoom, width / 1480, height / 880)
        # In notches, so that resizing a window seldom has to restyle its controls.
        return cls(THEMES[theme], math.floor(scale * _NOTCHES + 1e-9) / _NOTCHES or scale)

    def pixels(self, units: float) -> int:
        return round(units * self.scale)


def blend(first: str, second: str, share: float) -> QColor:
    """`share` of the way from the first colour to the second."""
    one, other = QColor(first), QColor(second)
    channels = (one.red(), other.red()), (one.green(), other.green()), (one.blue(), other.blue())
    red, green, blue = (round(low + (high - low) * share) for low, high in channels)
    return QColor(red, green, blue)


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
