"""Puts each moment's marks on the landscape and its close-up."""

from collections.abc import Callable

from PySide6.QtCore import QRectF

from sgdviz.core.data import Floats
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.theme import Theme
from sgdviz.race.moment import Moment
from sgdviz.stage.landscape import annotations, symbols
from sgdviz.stage.landscape.labels import HEIGHT, LabelPlacer
from sgdviz.stage.landscape.momentum_arrows import MomentumArrows
from sgdviz.stage.landscape.panes import Pane

Overlay = Callable[[Frame], list[Mark]]


class Annotator:
    """It remembers where the names and the rings' labels are, so that they stay there."""

    def __init__(self, main: Pane, close_up: Pane, arrows: MomentumArrows) -> None:
        self.placer = LabelPlacer()
        self._main, self._close_up, self._arrows = main, close_up, arrows
        self._labelled: object = None

    def annotate(
        self,
        theme: Theme,
        moment: Moment,
        main: Frame,
        close_up: Frame | None,
        overlay: Overlay,
        paths: Floats,
    ) -> None:
        below, fixed = [], []
        if close_up is not None:
            below.append(annotations.close_up_outline(theme, main, close_up))
            fixed = [close_up.box.adjusted(-4, -4, 4, 4), below[0].box]
            width = symbols.label_width("close-up")
            title = QRectF(close_up.box.right() - width - 5, close_up.box.top() + 5, width, HEIGHT)
            marks = [*overlay(close_up), *annotations.point_marks(theme, close_up, moment)]
            self._close_up.set_marks([*marks, symbols.label_mark(theme, "close-up", theme.muted, title)])
        labelled = (self._main.contours, main, close_up, moment.race)
        held = moment.dragging and self._main.text_boxes
        if labelled != self._labelled and not (held or self._main.surface):
            self._labelled = labelled
            self._main.label_rings(paths, fixed)
        points = annotations.point_marks(theme, main, moment)
        overlaid = overlay(main) or self._arrows.marks(theme, main, moment.race.plane)
        taken = [*fixed, *self._main.text_boxes, *(mark.box for mark in points)]
        taken += [mark.box for mark in overlaid if mark.repels_labels]
        leaders, names = annotations.name_marks(theme, main, moment, self.placer, taken, paths)
        self._main.set_marks([*below, *overlaid, *leaders, *points, *names])
