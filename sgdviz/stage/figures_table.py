"""A small table of where each run stands, for the scenes that ask for it."""

from itertools import accumulate

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.panel import Panel
from sgdviz.drawing.shapes import draw_marker
from sgdviz.drawing.text import RIGHT, steady_width, write
from sgdviz.drawing.theme import Look
from sgdviz.race.headlines import Cost, landmarks, table_row
from sgdviz.race.moment import Moment
from sgdviz.race.plan import Plan

_ROW = 28
_LEFT = 16
_MARKERS = 42
# What these figures look like once a run has gone astray.
_WIDE_FIGURES = {"w": "−100.00", "b": "−100.00", "cost": "100,000", "path": "100,000"}


class FiguresTable(Panel):
    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(look, parent)
        self.setAccessibleName("Scoreboard")
        self.rows: list[list[str]] = []
        self._styles: list[int] = []
        self._widths: dict[str, float] = {}
        self._plan: Plan | None = None

    @staticmethod
    def height_for(runs: int) -> float:
        return _ROW * (runs + 1) + 8

    def display(self, moment: Moment, costs: list[Cost]) -> None:
        before, self._plan = self._plan, moment.plan
        if before is not moment.plan and (widths := _column_widths(moment.plan)) != self._widths:
            self._widths = widths
            self.update()
        standings = moment.standings
        rows = [list(table_row(each, cost).values()) for each, cost in zip(standings, costs, strict=True)]
        styles = [each.run.style for each in standings]
        if styles != self._styles:
            self.update()
        elif changed := [row for row, cells in enumerate(rows, start=1) if cells != self.rows[row - 1]]:
            top, bottom = 4 + changed[0] * _ROW, 4 + (changed[-1] + 1) * _ROW
            self.update_part(QRectF(_MARKERS, top, self.area.width(), bottom - top))
        self.rows, self._styles = rows, styles

    def column_ends(self) -> list[float]:
        """The room that the figures leave is shared out evenly between the columns."""
        widths = self._widths.values()
        gap = (self.area.width() - _MARKERS - _LEFT + 4 - sum(widths)) / max(len(widths) - 1, 1)
        return [_MARKERS + end + column * gap for column, end in enumerate(accumulate(widths))]

    def paint(self, painter: QPainter) -> None:
        if self._plan is None:
            return
        theme, dirty, rights = self.theme, self.dirty, self.column_ends()
        for row, cells in enumerate([list(self._widths), *self.rows]):
            middle = 4 + (row + 0.5) * _ROW
            if not dirty.top() - _ROW / 2 + 2 < middle < dirty.bottom() + _ROW / 2 - 2:
                continue
            for right, cell in zip(rights, cells, strict=True):
                write(painter, cell, right, middle, theme.text if row else theme.muted, RIGHT, steady=row > 0)
            if row and dirty.left() < _MARKERS - 2:
                draw_marker(painter, theme, self._styles[row - 1], _LEFT + 11, middle, 8)


def _column_widths(plan: Plan) -> dict[str, float]:
    """By heading. They hold for the whole race, so that no column moves during play."""
    rows = [table_row(landmarks(plan, run)[-1], Cost(1.0)) for run in plan.runs]
    return {
        heading: max(
            map(steady_width, (heading, *(_WIDE_FIGURES.get(heading, row[heading]) for row in rows)))
        )
        for heading in rows[0]
    }
