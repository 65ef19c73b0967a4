"""Records in their classes' colours, over the regions in which a run predicts each class."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from sgdviz.core.data import Floats
from sgdviz.core.objectives.objective import Objective
from sgdviz.drawing.axes import Tick
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_dots, draw_segments, polygon
from sgdviz.drawing.sprites import is_raster
from sgdviz.drawing.theme import Theme, blend
from sgdviz.views.fit.figures.run_fits import RunFit
from sgdviz.views.fit.figures.shown_records import ShownRecords
from sgdviz.views.fit.records import draw_rings
from sgdviz.views.fit.tiles.dots import batch_diameter, class_colours, dot_diameter, draw_rimmed_dots
from sgdviz.views.fit.tiles.picture import Picture, RunTile

_TINT = 0.17
_UNREAD = 0.68
_ROWS_OF_RECORDS = 0.45
"""How far below a chance of 0 they reach."""


def tint(theme: Theme, number: int) -> QColor:
    return blend(theme.card, class_colours(theme)[number], _TINT)


class ClassPicture(Picture):
    colours_classes = True

    @abstractmethod
    def points(self, records: Objective) -> Floats:
        """Where on the axes each record lies."""

    @abstractmethod
    def paint_regions(self, painter: QPainter, theme: Theme, frame: Frame, fit: RunFit) -> None: ...

    @abstractmethod
    def paint_lines(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit) -> None: ...

    def diameter(self, box: QRectF) -> float:
        records = self.records
        return dot_diameter(box, records.trained.n + (records.held_out.n if records.held_out else 0))

    def paint(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit | None) -> None:
        frame, all_read = tile.frame, fit is not None and fit.full_batch
        if fit:
            self.paint_regions(painter, theme, frame, fit)
        tile.layer.draw(
            painter,
            frame.box,
            (theme, all_read),
            lambda inner: self._paint_records(inner, theme, frame, all_read),
        )
        if fit:
            self.paint_lines(painter, theme, tile, fit)
        if fit and fit.batch:
            diameter = batch_diameter(frame.box, fit.batch.n, self.diameter(frame.box))
            for colour, spots in self._by_class(theme, frame, fit.batch):
                draw_rimmed_dots(painter, spots, colour, theme.text, diameter)

    def _paint_records(self, painter: QPainter, theme: Theme, frame: Frame, all_read: bool) -> None:
        diameter = self.diameter(frame.box)
        for colour, spots in self._by_class(theme, frame, self.records.trained):
            draw_dots(painter, spots, blend(theme.card, colour, 1 if all_read else _UNREAD).name(), diameter)
        if held_out := self.records.held_out:
            for colour, spots in self._by_class(theme, frame, held_out):
                draw_rings(painter, spots, colour, max(diameter - 1, 4.5))

    def _by_class(self, theme: Theme, frame: Frame, records: Objective) -> Iterator[tuple[str, Floats]]:
        spots, colours = frame.place(self.points(records)), class_colours(theme)
        for number in np.unique(records.y).tolist():
            yield colours[int(number)], spots[records.y == number]


def _line_width(box: QRectF) -> float:
    return float(np.interp(min(box.width(), box.height()), (100, 500), (2.4, 4.5)))


class Boundary(ClassPicture):
    """For two inputs."""

    def __init__(self, records: ShownRecords) -> None:
        super().__init__(records)
        self.x, self.y = (Axis(*each) for each in records.ranges)
        self.x_title, self.y_title = self.problem.x_names

    def points(self, records: Objective) -> Floats:
        return self.problem.inputs_in_file_units(records.inputs)

    def paint_regions(self, painter: QPainter, theme: Theme, frame: Frame, fit: RunFit) -> None:
        assert fit.regions is not None
        # The boundary covers the regions' jagged edges, and they are much quicker to fill unsmoothed.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not is_raster(painter))
        for number, outlines in fit.regions.outlines.items():
            region = QPainterPath()
            for outline in outlines:
                region.addPolygon(polygon(frame.place(outline)))
            painter.fillPath(region, tint(theme, number))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_lines(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit) -> None:
        assert fit.regions is not None
        segments = tile.frame.place(fit.regions.boundary.reshape(-1, 2)).reshape(-1, 4)
        width = _line_width(tile.frame.box) * (1 if len(self.class_names) <= 6 else 0.6)
        draw_segments(painter, segments, theme.runs[tile.style], round(width, 1))


class Chances(ClassPicture):
    """For one input and several classes: a curve for each class and, below, a row of its records."""

    def __init__(self, records: ShownRecords) -> None:
        super().__init__(records)
        self.x, self.y = Axis(*records.ranges[0]), Axis(-_ROWS_OF_RECORDS - 0.06, 1.05)
        self.x_title, self.y_title = self.problem.x_name, "chance"

    def y_ticks(self, height: float) -> list[Tick]:
        return [Tick(0, "0"), Tick(1, "1"), *[Tick(0.5, "0.5")] * (height > 120)]

    def diameter(self, box: QRectF) -> float:
        return min(super().diameter(box), max(round(box.height() / 5 / len(self.class_names), 1), 3))

    def points(self, records: Objective) -> Floats:
        rows = -0.04 - _ROWS_OF_RECORDS * (records.y + 0.5) / len(self.class_names)
        return np.column_stack([self.problem.inputs_in_file_units(records.inputs), rows])

    def paint_regions(self, painter: QPainter, theme: Theme, frame: Frame, fit: RunFit) -> None:
        assert fit.chances is not None
        x, chances = fit.chances[:, 0], fit.chances[:, 1:]
        if (chances == chances[0, 0]).all():
            return
        winners = chances.argmax(axis=1)
        firsts = np.flatnonzero(np.diff(winners)) + 1
        edges = frame.across(np.concatenate([x[:1], (x[firsts - 1] + x[firsts]) / 2, x[-1:]])).tolist()
        for number, left, right in zip(winners[[0, *firsts]].tolist(), edges, edges[1:], strict=False):
            band = QRectF(QPointF(left, frame.box.top()), QPointF(right, frame.box.bottom()))
            painter.fillRect(band, tint(theme, number))

    def paint_lines(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit) -> None:
        assert fit.chances is not None
        for number, colour in enumerate(class_colours(theme)[: len(self.class_names)]):
            segments = tile.frame.line(fit.chances[:, [0, number + 1]])
            draw_segments(painter, segments, colour, round(_line_width(tile.frame.box), 1))
