"""What every kind of tile offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtGui import QPainter

from sgdviz.drawing.axes import Tick, date_ticks, ticks
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.text import text_width
from sgdviz.drawing.theme import Theme
from sgdviz.user_text import isolated
from sgdviz.views.fit.figures.run_fits import RunFit
from sgdviz.views.fit.figures.shown_records import ShownRecords

_BETWEEN_TICKS = 26
_MOST_TICKS = 7


@dataclass(frozen=True, eq=False)
class RunTile:
    run: int
    style: int
    name: str
    frame: Frame
    layer: CachedLayer
    """For whatever in the tile stays the same from one update to the next."""


class Picture(ABC):
    x: Axis
    y: Axis
    x_title: str
    y_title: str
    draws_records = True
    colours_classes = False

    def __init__(self, records: ShownRecords) -> None:
        self.records = records
        self.problem = problem = records.problem
        names = problem.classes or map(str, range(problem.objective.classes or 0))
        self.class_names = [isolated(name) for name in names]

    def x_ticks(self, frame: Frame) -> list[Tick]:
        """A tile is narrow, so these stand closer than those of a whole plot."""
        columns = self.problem.columns
        if self.colours_classes and columns and columns.first_date:
            choices = [date_ticks(frame, columns.first_date)]
        else:
            choices = [ticks(self.x, most) for most in range(_MOST_TICKS, 1, -1)]
        for found in choices:
            room = max((text_width(tick.text) for tick in found), default=0) + _BETWEEN_TICKS
            if all(frame.across(two.value) - frame.across(one.value) >= room for one, two in pairwise(found)):
                return found
        return choices[-1][:1]

    def y_ticks(self, height: float) -> list[Tick]:
        return ticks(self.y, min(int(height / 36), _MOST_TICKS))

    @abstractmethod
    def paint(self, painter: QPainter, theme: Theme, tile: RunTile, fit: RunFit | None) -> None:
        """A run has no fit once it has diverged."""
