"""Each record's prediction against its actual value. A perfect fit would put all on the diagonal."""

import numpy as np
from PySide6.QtGui import QPainter

from sgdviz.core.data import Floats
from sgdviz.core.objectives.objective import Objective
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_dots, draw_markers, pen
from sgdviz.drawing.theme import Theme, blend
from sgdviz.views.fit.figures.run_fits import Outcome, RunFit
from sgdviz.views.fit.figures.shown_records import ShownRecords
from sgdviz.views.fit.lines import point_outside
from sgdviz.views.fit.records import draw_rings
from sgdviz.views.fit.tiles.dots import batch_diameter, dot_diameter
from sgdviz.views.fit.tiles.picture import Picture, RunTile

_MOST_ROOM_FOR_ZERO = 0.8


class AgainstActual(Picture):
    def __init__(self, records: ShownRecords) -> None:
        super().__init__(records)
        low, high = records.ranges[0]
        # Runs begin by predicting about 0, and the class should see them rise, if that takes little room.
        reach, spare = _MOST_ROOM_FOR_ZERO * (high - low), 0.05 * (high - low)
        near = low - reach <= 0 <= high + reach
        self.x = Axis(low, high)
        self.y = Axis(min(low, -spare), max(high, spare)) if near else self.x
        self.x_title, self.y_title = f"actual {self.problem.y_name}", "predicted"

    def paint(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit | None) -> None:
        if fit is None:
            return
        frame, box, records, colour = tile.frame, tile.frame.box, self.records, theme.runs[tile.style]
        (trained, held_out), diameter = fit.dots, min(dot_diameter(box, 2 * records.trained.n), 8)
        ink = colour if fit.full_batch else blend(theme.card, theme.axis, 0.7).name()
        if records.held_out and held_out:
            spots = self._spots(frame, records.held_out, held_out)
            draw_rings(painter, spots, theme.accent, diameter + 2)
        draw_dots(painter, self._spots(frame, records.trained, trained), ink, diameter)
        painter.setPen(pen(theme.muted, 1.5, dashed=True))
        painter.drawLine(frame.at((self.x.low, self.x.low)), frame.at((self.x.high, self.x.high)))
        if fit.batch and fit.batch_outcome:
            radius = batch_diameter(box, fit.batch.n, diameter) / 2
            draw_markers(painter, theme, tile.style, self._spots(frame, fit.batch, fit.batch_outcome), radius)
        assert trained.predicted is not None
        for above, beyond in (
            (True, trained.predicted > self.y.high),
            (False, trained.predicted < self.y.low),
        ):
            if beyond.any():
                point_outside(painter, frame, colour, 0, above)

    def _spots(self, frame: Frame, records: Objective, outcome: Outcome) -> Floats:
        """A prediction beyond the axis waits at its edge, where an arrow points on."""
        assert outcome.predicted is not None
        predicted = np.nan_to_num(outcome.predicted).clip(self.y.low, self.y.high)
        return frame.place(np.column_stack([records.y, predicted]))
