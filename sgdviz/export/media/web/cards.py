"""The stage's cards at one width, so that a browser can set them side by side or, on a phone, in a column."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from sgdviz.drawing.theme import Look
from sgdviz.export.media.offscreen import OffscreenStage
from sgdviz.race.plan import Plan
from sgdviz.race.race import Race
from sgdviz.stage.layout import GAP, PADDING, Cards
from sgdviz.stage.stage import Stage

# In design units. Across a phone, the smallest text is then 11 of its pixels high.
_WIDTH = 760
_LANDSCAPE = 660
_VIEW = 540
_VIEW_ALONE = 760
_VIEW_TITLE_ROW = 46
_AIR = 8
"""Added to each run's row of the scoreboard."""
_SCALE = 1.25


class _ColumnStage(Stage):
    """It has no heading, and takes the height that its cards need."""

    main_height = 0
    """In pixels: of the first card, which is the large plot."""

    def _lay_out(self, plan: Plan) -> None:
        scene, bottom = plan.scene, 0.0

        def card(height: float) -> QRectF:
            nonlocal bottom
            top, bottom = bottom, bottom + height + GAP
            return QRectF(1, top + 1, _WIDTH - 2, height)

        self.header.hide()
        self._open(scene.side_view)
        view_alone = bool(self.view and scene.enlarged)
        main = card(_VIEW_ALONE if view_alone else _LANDSCAPE)
        self.main_height = self.look.pixels(bottom)
        counters = self.counters.height_for(plan, main.width() - 2 * PADDING, 48 if self.view else 60)
        self._cards = cards = Cards(card(math.ceil(counters) + _AIR * len(plan.runs) + 2 * PADDING))
        if scene.figures:
            cards.table = card(self.details.height_for(len(plan.runs)) + 2 * PADDING)
        if view_alone:
            cards.view = main
        else:
            cards.landscape, cards.view = main, card(_VIEW) if self.view else None
        self.resize(self.look.pixels(_WIDTH), self.look.pixels(bottom))
        self._fill(self.counters, cards.counters)
        self._fill(self.landscape, cards.landscape)
        self._fill(self.details, cards.table)
        if self.view and cards.view:
            self._fill(self.view, cards.view.adjusted(0, _VIEW_TITLE_ROW, 0, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Its size follows from its layout, and so calls for no new one."""


class OffscreenCards(OffscreenStage):
    def __init__(self, race: Race, ghost: Race | None, theme: str) -> None:
        super().__init__(race, ghost, (_WIDTH, _WIDTH), theme, "stage")

    def _make_stage(self) -> Stage:
        self._column = _ColumnStage(Look(self.theme, _SCALE), self._jobs)
        return self._column

    def _give_size(self, plot: QWidget) -> None:
        plot.resize(*self.size)

    @property
    def main_height(self) -> int:
        return self._column.main_height

    def in_words(self) -> str:
        """What the scoreboard shows, for those who cannot see it."""
        moment = self._column.moment
        assert moment is not None
        clock = moment.plan.clock
        labels = (each for each in self._column.counters.findChildren(QLabel) if not each.isHidden())
        parts = [f"{clock.unit.capitalize()}: {int(moment.position):,} of {int(clock.length):,}"]
        parts += [f"{each.accessibleName()}, {each.text()}" for each in labels if each.text().strip("?")]
        if not moment.asking:
            parts += [f"{each.run.name}: {each.state}" for each in moment.standings if each.state]
        return ". ".join(parts) + "."
