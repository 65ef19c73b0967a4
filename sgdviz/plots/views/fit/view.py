"""The Fit view as a widget."""

import numpy as np
from PySide6.QtGui import QPainter

from sgdviz.plots.axes import framed, paint_axes
from sgdviz.plots.frame import Axis
from sgdviz.plots.shapes import draw_dots, draw_segments, layer_width, segments_of
from sgdviz.plots.views.view import SideView
from sgdviz.race.moment import Moment


class FitView(SideView):
    _moment: Moment | None = None

    def display(self, moment: Moment) -> None:
        self._moment = moment
        self.update()

    def rest(self) -> None:
        self._moment = None

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        problem = moment.plan.problem
        x, y = problem.objective.x[:1000], problem.objective.y[:1000]
        frame = framed(self.area, *(Axis(each.min() - 0.1, each.max() + 0.1) for each in (x, y)))
        paint_axes(painter, self.theme, frame, self.area, problem.x_name, problem.y_name)
        painter.setClipRect(frame.box)
        draw_dots(painter, frame.place(np.column_stack([x, y])), self.theme.axis, 3)
        across = np.linspace(frame.x.low, frame.x.high, 60)
        for layer, index in enumerate(moment.drawn):
            standing = moment.standings[index]
            curve = np.column_stack([across, problem.objective.model.predict(*standing.point, across)])
            colour, width = self.theme.runs[standing.run.look], layer_width(layer, len(moment.drawn))
            draw_segments(painter, segments_of(frame.place(curve)), colour, width)
