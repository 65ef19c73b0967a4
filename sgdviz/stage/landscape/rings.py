"""Shaded bands and labelled rings."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from sgdviz.core.data import Floats
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.shapes import draw_plate, draw_segments, polygon
from sgdviz.drawing.sprites import is_raster
from sgdviz.drawing.text import CENTRE, text_box, text_width, write
from sgdviz.drawing.theme import Theme, blend
from sgdviz.race.contours import Contours
from sgdviz.race.numbers import short

_RING_WIDTH = 1.0
_LABEL_SPACING = 150
_MOST_LABELS = 6
_MOST_SPOTS = 60

RingLabel = tuple[int, float, float, float]
"""The ring's index, and its label's x, y and angle."""


def paint_rings(
    painter: QPainter, theme: Theme, frame: Frame, contours: Contours, labels: list[RingLabel]
) -> None:
    painter.setClipRect(frame.box, Qt.ClipOperation.IntersectClip)
    # The rings cover the bands' jagged edges, and unsmoothed bands are several times quicker to fill.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not is_raster(painter))
    for index, outlines in enumerate(contours.bands):
        band = QPainterPath()
        for outline in outlines:
            band.addPolygon(polygon(frame.place(outline)))
        painter.fillPath(band, _shade(theme, contours, index))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    segments = frame.place(contours.segments.reshape(-1, 2)).reshape(-1, 4)
    draw_segments(painter, segments, theme.ring, _RING_WIDTH, joint=0)
    for index, x, y, angle in labels:
        text = short(contours.costs[index], 12)
        painter.save()
        painter.translate(x, y)
        painter.rotate(angle)
        draw_plate(
            painter, text_box(text, 0, 0, CENTRE).adjusted(-4, 3, 4, -3), _shade(theme, contours, index)
        )
        write(painter, text, 0, 0, theme.muted, CENTRE)
        painter.restore()


def place_ring_labels(
    frame: Frame, contours: Contours, paths: Floats, taken: list[QRectF]
) -> list[RingLabel]:
    """On every other ring, where it is furthest from the paths, the edges and whatever else is there."""
    labels: list[RingLabel] = []
    paths = paths[:: len(paths) // 150 + 1]
    for index in range(len(contours.rings) - 2, 1, -2):
        if not contours.rings[index]:
            continue
        line = frame.place(max(contours.rings[index], key=len))
        reach = text_width(short(contours.costs[index], 12)) / 2 + 12
        every = len(line) // _MOST_SPOTS + 1
        spots, turns = line[1:-1:every], (line[2:] - line[:-2])[::every]
        if not len(spots) or np.ptp(line, axis=0).max() < 6 * reach:
            continue
        across, down = spots[:, :1] - paths[:, 0], spots[:, 1:] - paths[:, 1]
        clearance = np.sqrt((across * across + down * down).min(axis=1)) - reach
        clearance = np.minimum(clearance, -_distance_outside(spots, frame.box) - reach)
        for box in taken:
            clearance = np.minimum(clearance, _distance_outside(spots, box) - reach)
        for _, x, y, _ in labels:
            clearance = np.minimum(clearance, np.hypot(*(spots - (x, y)).T) - _LABEL_SPACING)
        best = int(clearance.argmax())
        if clearance[best] > 0 and len(labels) < _MOST_LABELS:
            angle = math.degrees(math.atan2(turns[best, 1], turns[best, 0]))
            labels.append((index, float(spots[best, 0]), float(spots[best, 1]), (angle + 90) % 180 - 90))
    return labels


def label_box(contours: Contours, label: RingLabel) -> QRectF:
    index, x, y, _ = label
    reach = text_width(short(contours.costs[index], 12)) / 2 + 6
    return QRectF(x - reach, y - reach, 2 * reach, 2 * reach)


def _distance_outside(spots: Floats, box: QRectF) -> Floats:
    """Negative inside the box."""
    centre = box.center()
    beyond = np.abs(spots - (centre.x(), centre.y())) - (box.width() / 2, box.height() / 2)
    return np.asarray(beyond.max(axis=1))


def _shade(theme: Theme, contours: Contours, band: int) -> QColor:
    return blend(theme.valley, theme.summit, (band + 0.5) / len(contours.bands))
