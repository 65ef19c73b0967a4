"""A small fan of gradients for each run, all at one point and to one scale."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.shapes import draw_plate
from sgdviz.drawing.theme import Theme
from sgdviz.race.moment import Moment
from sgdviz.race.region import axis_stretch
from sgdviz.views.noise.fan import draw_batch_arrows, draw_full_arrow
from sgdviz.views.noise.figures import Fan
from sgdviz.views.run_tiles import tile_name, tiles

_FILLED_SHARE = 0.9


def paint_run_fans(painter: QPainter, theme: Theme, box: QRectF, moment: Moment, fans: list[Fan]) -> None:
    """A hidden run keeps its place and counts towards the scale, so that showing it moves nothing."""
    runs, downhill = moment.plan.runs, (-axis_stretch(moment.plan.problem), 1)
    known = not moment.asking and len(fans) == len(runs)
    with np.errstate(all="ignore"):
        arrows = [np.vstack([fan.full, fan.arrows]) * downhill for fan in fans]
        ends = np.vstack([np.zeros(2), *arrows])
        low, high = ends.min(axis=0), ends.max(axis=0)
        extent = high - low
    for index, (run, tile) in enumerate(zip(runs, tiles(box, len(runs)), strict=True)):
        picture, colour = tile.picture, theme.runs[run.style]
        draw_plate(painter, picture, theme.page, 12)
        if not run.visible:
            continue
        figure = fans[index].written_spread if known else "?" if moment.asking else "…"
        tile.paint_words(painter, tile_name(moment.plan, run.name), figure, "noise", colour, theme.text)
        if known and 1e-300 < extent.max() < np.inf:
            scale = _FILLED_SHARE / (extent / picture.size().toTuple()).max()
            tail = picture.center() - QPointF(*(scale * (low + high) / 2).tolist())
            steps = scale * arrows[index]
            draw_batch_arrows(painter, tail, steps[1:], colour, max(tile.side / 130, 2))
            draw_full_arrow(painter, theme, tail, tail + QPointF(*steps[0].tolist()))
