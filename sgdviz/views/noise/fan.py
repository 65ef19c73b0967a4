"""The fan of gradient arrows on the landscape."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import draw_arrow, draw_segments
from sgdviz.drawing.theme import Theme
from sgdviz.views.noise.figures import Fan

_SHARE_OF_FRAME = 0.3
_BATCH_WIDTH = 2.0
_FULL_WIDTH = 6.5
_BARB = 11


def fan_marks(theme: Theme, frame: Frame, point: Point, style: int, fan: Fan, still: bool) -> list[Mark]:
    """The arrows share one scale, chosen so that the fan is large however flat the ground is.

    Names give way only to a fan that is still: they would leap about to avoid a moving one.
    """
    tail = frame.at(point)
    steps = _downhill(frame, point, np.vstack([fan.full, fan.batches]))
    if steps is None or not frame.box.contains(tail):
        return []
    tips = np.array([tail.x(), tail.y()]) + steps
    low, high = tips.min(axis=0).tolist(), tips.max(axis=0).tolist()
    box = QRectF(QPointF(*low), QPointF(*high)).adjusted(-1, -1, 1, 1) | QRectF(tail, tail + QPointF(1, 1))

    def paint(painter: QPainter) -> None:
        # Smoothing is most of the price, and is not missed on a moving fan unless the pixels are coarse.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, still or painter.deviceTransform().m11() < 1)
        draw_batch_arrows(painter, tail, steps[1:], theme.runs[style])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_full_arrow(painter, theme, tail, QPointF(*tips[0].tolist()))

    key = ("fan", tail.toTuple(), steps.tobytes(), style, theme.name, still)
    return [Mark(key, box.adjusted(-16, -16, 16, 16) & frame.box, paint, repels_labels=still)]


def draw_batch_arrows(
    painter: QPainter, tail: QPointF, steps: Floats, colour: str, width: float = _BATCH_WIDTH
) -> None:
    lengths = np.hypot(*steps.T)
    steps, lengths = steps[lengths >= 1], lengths[lengths >= 1, None]
    tips = np.array([tail.x(), tail.y()]) + steps
    back = steps * np.minimum(_BARB * width / _BATCH_WIDTH / lengths, 0.5)
    aside = back[:, ::-1] * (-0.45, 0.45)
    starts = np.concatenate([tips - steps, tips - back + aside, tips - back - aside])
    draw_segments(painter, np.hstack([starts, np.tile(tips, (3, 1))]), colour, width, joint=0)


def draw_full_arrow(painter: QPainter, theme: Theme, tail: QPointF, tip: QPointF) -> None:
    draw_arrow(painter, tail, tip, theme.accent, _FULL_WIDTH, rim=theme.card)


def _downhill(frame: Frame, point: Point, gradients: Floats) -> Floats | None:
    """Each gradient's arrow in design units; None on ground that is flat, or too steep to compute."""
    box, steepest = frame.box, np.abs(gradients).max()
    if not 0 < steepest < np.inf:
        return None
    steps = frame.steps(point, -gradients / steepest)
    lengths = np.sort(np.hypot(*steps.T))
    # The longest few may stick out, so that one outlier does not shrink all the others to nothing.
    usual = max(lengths[int(0.9 * len(lengths))], lengths[-1] / 1.5)
    return np.asarray(steps * (_SHARE_OF_FRAME * min(box.width(), box.height()) / usual))
