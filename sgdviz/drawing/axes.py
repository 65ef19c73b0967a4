"""Ticks and titles around a frame."""

import math
from dataclasses import dataclass
from datetime import date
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
        # These could be years, and nobody writes 1,990.
        comma = "" if axis.low > 1_000 and axis.high < 3_000 else ","
        return [Tick(value, tidy(f"{value:{comma}.{max(decimals, 0)}f}")) for value in values]
    digits = max(0, math.floor(math.log10(largest)) + decimals)
    return [Tick(value, tidy(f"{value:.{digits}e}") if value else "0") for value in values]


def date_ticks(frame: Frame, first: date) -> list[Tick]:
    """For an x that counts days from the first date: whole years or months, if it spans enough of them."""
    low, high = (
        min(max(first.toordinal() + end, 1), date.max.toordinal()) for end in (frame.x.low, frame.x.high)
    )
    begin, end = date.fromordinal(math.ceil(low)), date.fromordinal(math.floor(high))
    most = max(int(frame.box.width() / 170), 2)
    if high - low > 90:
        months = range(12 * begin.year + begin.month - (begin.day == 1), 12 * end.year + end.month)
        steps = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 12_000, 60_000)
        step = next(step for step in steps if len(months) <= step * most)
        days = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
        letters = 4 if step >= 12 else 7
    else:
        step = math.ceil((high - low) / most)
        days, letters = (
            [date.fromordinal(day) for day in range(begin.toordinal(), end.toordinal() + 1, step)],
            10,
        )
    return [Tick((day - first).days, day.isoformat()[:letters]) for day in days]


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
