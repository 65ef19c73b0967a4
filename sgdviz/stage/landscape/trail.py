"""One path on one plot, kept as an image that only ever gains the newest segments."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats
from sgdviz.drawing.canvas import Canvas
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.shapes import draw_dots, draw_segments
from sgdviz.drawing.sprites import is_raster
from sgdviz.race.track import DrawnPath
from sgdviz.stage.landscape.surface.frame import GroundLines, SurfaceFrame, ground_shares
from sgdviz.stage.landscape.thinning import Thinner
from sgdviz.stage.landscape.visits import Visits

_PIXELS_PER_TURN = 20_000
_VISITS_PER_TURN, _VISITS_PER_TURN_ON_A_SURFACE = 40_000, 6_000
_HIDDEN_WIDTH = 1.5
_MOST_LINES_IN_A_PILE = 3_000


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float
    dot: float
    opacity: float
    hidden_colour: str
    """For the parts behind a ridge. A translucent colour would add up where the path is dense."""


class Trail:
    def __init__(self, frame: Frame, pixel: float, path: DrawnPath, stroke: Stroke) -> None:
        self._frame = frame
        self._surface: SurfaceFrame | None = None
        self._canvas = Canvas(frame.box, pixel)
        self._cut: tuple[Floats, GroundLines] | None = None
        self._path = path
        self._stroke = stroke
        self._thinner = Thinner(frame)
        self._row = 0
        """Up to which lines are drawn."""
        self._visits: Visits | None = None
        self._last_visit = 0
        self._drawn = 0
        self._inked = QRectF()

    @property
    def up_to_date(self) -> bool:
        thinner = self._thinner
        lines = thinner.scanned >= self._row and self._drawn == thinner.count_by(self._row)
        return lines and (self._visits is None or self._visits.counted == self._last_visit)

    @property
    def scanned(self) -> bool:
        last, pile = len(self._path.points) - 1, self._path.piles_from
        return self._thinner.scanned >= (last if pile is None else min(last, pile + _MOST_LINES_IN_A_PILE))

    def reframe(self, frame: Frame) -> None:
        """Start again for other ranges in the same box. Wiping the image is cheaper than making one."""
        self._frame, self._thinner = frame, Thinner(frame)
        self._wipe()

    def drape(self, surface: SurfaceFrame | None) -> None:
        """Start again on this surface, or flat. The thinning is done on the flat, so it still holds."""
        if surface is self._surface:
            return
        self._surface = surface
        self._wipe()
        if (box := (surface or self._frame).box) != self._canvas.box:
            self._canvas = Canvas(box, self._canvas.pixel)

    def _wipe(self) -> QRectF:
        erased, self._inked, self._drawn = self._inked, QRectF(), 0
        self._canvas.erase(erased)
        visits, self._visits = self._visits, None
        return erased | visits.box if visits else erased

    def follow(self, path: DrawnPath, stroke: Stroke, row: int) -> QRectF:
        """Say what should be shown. Returns the part that looks different already."""
        faded = stroke.opacity != self._stroke.opacity
        stale = path is not self._path or replace(stroke, opacity=self._stroke.opacity) != self._stroke
        if path is not self._path:
            self._thinner = Thinner(self._frame)
        pile = path.piles_from
        shaded_from = pile if pile is not None and row > pile + _MOST_LINES_IN_A_PILE else None
        self._path, self._stroke, self._row, self._last_visit = path, stroke, shaded_from or row, row
        changed = self._inked | (self._visits.box if self._visits else QRectF()) if faded else QRectF()
        gone_back = self._visits and (self._visits.counted > row or not shaded_from)
        if stale or gone_back or self._thinner.count_by(self._row) < self._drawn:
            changed = self._wipe()
        if shaded_from and self._visits is None:
            self._visits = Visits(self._surface or self._frame, shaded_from)
        return changed

    def scan(self) -> None:
        self._thinner.scan(self._path.points)

    def advance(self) -> QRectF:
        """A millisecond or two of work towards what should be shown. Returns what it painted."""
        if self._visits and self._visits.counted < self._last_visit:
            rows = _VISITS_PER_TURN_ON_A_SURFACE if self._surface else _VISITS_PER_TURN
            self._visits.advance(self._path, min(self._last_visit, self._visits.counted + rows))
            return self._visits.box
        thinner = self._thinner
        if self._drawn == thinner.count_by(self._row) and thinner.scanned < self._row:
            self.scan()
        end = min(
            thinner.count_by(self._row),
            thinner.affordable(self._drawn, _PIXELS_PER_TURN / self._canvas.pixel),
        )
        segments, self._drawn = thinner.segments[self._drawn : end], end
        if not len(segments):
            return QRectF()
        with self._canvas.painting() as painter:
            ends = self._paint_segments(painter, segments).reshape(-1, 2)
        if not len(ends):
            return QRectF()
        reach = self._stroke.dot / 2 + 2
        painted = QRectF(QPointF(*ends.min(axis=0).tolist()), QPointF(*ends.max(axis=0).tolist()))
        painted.adjust(-reach, -reach, reach, reach)
        self._inked |= painted
        return painted

    def paint(self, painter: QPainter) -> None:
        painter.setOpacity(self._stroke.opacity)
        if is_raster(painter):
            self._canvas.show(painter, self._inked)
        else:
            self._paint_segments(painter, self._thinner.segments[: self._drawn])
        if self._visits:
            self._visits.paint(painter, self._stroke.colour)
        painter.setOpacity(1)

    def _paint_segments(self, painter: QPainter, segments: Floats) -> Floats:
        """Returns them as they were drawn."""
        stroke = self._stroke
        if self._surface is None:
            draw_segments(painter, segments, stroke.colour, stroke.width, stroke.dot)
            return segments
        seen, hidden, ends = self._surface.draped(self._ground_lines(segments))
        _paint_beneath(painter, hidden, stroke.hidden_colour)
        draw_segments(painter, seen, stroke.colour, stroke.width)
        if stroke.dot > stroke.width:
            draw_dots(painter, ends, stroke.colour, stroke.dot)
        return np.concatenate([seen, hidden])

    def _ground_lines(self, segments: Floats) -> GroundLines:
        """The last are kept, since every frame of an orbit draws the same ones."""
        shares = ground_shares(self._frame.box, segments)
        if self._cut is None or not np.array_equal(self._cut[0], shares):
            self._cut = shares, GroundLines.of(shares)
        return self._cut[1]


def _paint_beneath(painter: QPainter, segments: Floats, colour: str) -> None:
    if not len(segments):
        return
    painter.save()
    if is_raster(painter):
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOver)
    draw_segments(painter, segments, colour, _HIDDEN_WIDTH, joint=0)
    painter.restore()
