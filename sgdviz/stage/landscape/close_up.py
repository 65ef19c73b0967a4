"""Where the close-up goes, and what it shows."""

import numpy as np
from PySide6.QtCore import QRectF

from sgdviz.core.data import Floats
from sgdviz.drawing.frame import Frame
from sgdviz.race.region import Region

_SIZES = (0.44, 0.37, 0.3)
_INSET = 14
_CLEARANCE = 14


def clearest_box(frame: Frame, paths: Floats, vital: Floats, current: QRectF | None) -> QRectF:
    """The largest corner that the paths leave free. It moves only if that uncovers more of them.

    `vital` points, such as the start and the best fit, count for more than all the rest.
    """
    room = frame.box.adjusted(_INSET, _INSET, -_INSET, -_INSET)
    boxes = []
    for size in _SIZES:
        width, height = size * frame.box.width(), size * frame.box.height()
        lefts, tops = (room.right() - width, room.left()), (room.bottom() - height, room.top())
        boxes += [QRectF(left, top, width, height) for top in tops for left in lefts]

    def hidden(box: QRectF) -> int:
        return _count_within(paths, box, _CLEARANCE) + len(paths) * _count_within(vital, box, 3 * _CLEARANCE)

    best = min(boxes, key=hidden)
    return (
        current
        if current in boxes and hidden(current) <= hidden(best) and current.width() >= best.width()
        else best
    )


def steady_region(wanted: Region, current: Region | None) -> Region:
    """Keep the old region while it serves, so that races can be compared at one scale."""
    if current is None:
        return wanted
    share = max(
        (wanted.w_high - wanted.w_low) / (current.w_high - current.w_low),
        (wanted.b_high - wanted.b_low) / (current.b_high - current.b_low),
    )
    return current if current.covers(wanted) and share > 0.55 else wanted


def _count_within(points: Floats, box: QRectF, margin: float) -> int:
    low, high = (box.left() - margin, box.top() - margin), (box.right() + margin, box.bottom() + margin)
    return int(np.count_nonzero(((points > low) & (points < high)).all(axis=1)))
