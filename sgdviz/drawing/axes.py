"""Ticks and titles around a frame."""

import math
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.text import CENTRE, RIGHT, elided, text_width, write
from sgdviz.drawing.theme import TEXT, Theme
from sgdviz.race.numbers import short, tidy

BOTTOM_MARGIN = 64
_TITLE_ROOM = 34
_TICK_GAP = 9
_BETWEEN_TICKS = 40


@dataclass(frozen=True)
class Tick:
    value: float
    text: str


def ticks(axis: Axis, most: int) -> list[Tick]:
    """At most so many round values, and at least one."""
    most = max(most, 2)
    if axis.log:
        powers = range(math.floor(math.log10(axis.low)), math.ceil(math.log10(axis.high)) + 1)
        for leads, every in (((1, 2, 5), 1), *(((1,), every) for every in (1, 2, 3, 5, 10, 25, 50, 100))):
            values = [float(f"{lead}e{power}") for power in powers if power % every == 0 for lead in leads]
            values = [
                value
                for value in values
                if axis.low <= value * (1 + 1e-9) and value <= axis.high * (1 + 1e-9)
            ]
            if len(values) <= most:
                break
        if len(values) >= 2:
            return [Tick(value, tidy(f"{value:.0e}") if value >= 1e7 else short(value)) for value in values]
    rough = (axis.high - axis.low) / most
    power = math.floor(math.log10(rough))
    step = next(lead * 10.0**power for lead in (1, 2, 5, 10) if lead * 10.0**power >= rough)
    values = [count * step for count in range(math.ceil(axis.low / step), math.floor(axis.high / step) + 1)]
    decimals = -math.floor(math.log10(step) + 1e-9)
    largest = max(abs(axis.low), abs(axis.high))
    if 1e-3 <= largest < 1e7:
        return [Tick(value, tidy(f"{value:,.{max(decimals, 0)}f}")) for value in values]
    digits = max(0, math.floor(math.log10(largest)) + decimals)
    return [Tick(value, tidy(f"{value:.{digits}e}") if value else "0") for value in values]


def x_ticks(frame: Frame) -> list[Tick]:
    widest = max((text_width(tick.text) for tick in ticks(frame.x, 8)), default=0)
    most = int(frame.box.width() / max(widest + _BETWEEN_TICKS, 90))
    if frame.x.log:
        # Powers of ten differ so much in width that there is often room for one more.
        more = ticks(frame.x, most + 1)
        spans = [(frame.across(tick.value), text_width(tick.text) / 2) for tick in more]
        if all(x + half + _BETWEEN_TICKS <= after - reach for (x, half), (after, reach) in pairwise(spans)):
            return more
    return ticks(frame.x, most)


def y_ticks(axis: Axis, height: float) -> list[Tick]:
    return ticks(axis, int(height / (70 if height > 400 else 48)))


def left_margin(axis: Axis, height: float, own_ticks: list[Tick] | None = None) -> float:
    """Room for the y axis's ticks and title."""
    widths = (text_width(tick.text) for tick in own_ticks or y_ticks(axis, height))
    return _TITLE_ROOM + _TICK_GAP + max(widths, default=0)


def framed(area: QRectF, x: Axis, y: Axis) -> Frame:
    """A frame that leaves room in the area for its own ticks and titles."""
    left = left_margin(y, area.height() - BOTTOM_MARGIN)
    return Frame(area.adjusted(left, 0, 0, -BOTTOM_MARGIN), x, y)


def paint_axes(
    painter: QPainter,
    theme: Theme,
    frame: Frame,
    area: QRectF,
    x_title: str,
    y_title: str,
    own_x_ticks: list[Tick] | None = None,
    own_y_ticks: list[Tick] | None = None,
) -> None:
    """Nothing is drawn outside the area or inside the frame."""
    box = frame.box
    for tick in own_x_ticks or x_ticks(frame):
        half = text_width(tick.text) / 2
        x = frame.across(tick.value)
        if x + half <= area.right():
            write(painter, tick.text, x, box.bottom() + 19, theme.muted, CENTRE)
    for tick in own_y_ticks or y_ticks(frame.y, box.height()):
        y = frame.down(tick.value)
        if y - TEXT / 2 >= area.top() - 3:
            write(painter, tick.text, box.left() - _TICK_GAP, y, theme.muted, RIGHT)
    middle = box.center().x()
    room = 2 * min(middle - area.left(), area.right() - middle)
    write(painter, elided(x_title, room), middle, box.bottom() + 48, theme.text, CENTRE)
    painter.save()
    painter.translate(area.left() + 14, box.center().y())
    painter.rotate(-90)
    write(painter, elided(y_title, box.height()), 0, 0, theme.text, CENTRE)
    painter.restore()


def draw_axis_lines(painter: QPainter, theme: Theme, box: QRectF) -> None:
    painter.setPen(QPen(QColor(theme.rule), 1.5))
    painter.drawLine(box.topLeft(), box.bottomLeft())
    painter.drawLine(box.bottomLeft(), box.bottomRight())
