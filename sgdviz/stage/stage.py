"""All that the class sees: the heading, the landscape, the scoreboard and at most one side view."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Signal, Slot
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.panel import Panel, draw_card, place
from sgdviz.drawing.text import write
from sgdviz.drawing.theme import LARGE_TEXT, Look
from sgdviz.lessons.view_types import VIEWS
from sgdviz.race.headlines import HEADLINES
from sgdviz.race.jobs import Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.plan import Plan
from sgdviz.stage.costs import Costs
from sgdviz.stage.counters import Counters
from sgdviz.stage.figures_table import FiguresTable
from sgdviz.stage.heading import TITLE_ROW, Heading
from sgdviz.stage.landscape.view import Landscape
from sgdviz.stage.layout import GAP, PADDING, Cards, lay_out
from sgdviz.views.side_view import SideView

MARGIN = 20
_VIEW_TITLE_ROW = 46
_VIEW_TITLE_ROOM = 170
_NAVIGATION = 180
_TABS = 720


@dataclass(frozen=True)
class StageControls:
    """The window's own widgets that lie on the stage. They take no room from the plots."""

    tabs: QWidget
    view_options: QWidget
    navigation: QWidget


class Stage(Panel):
    edited = Signal(object)
    """A click on the stage asks for this Scene."""

    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None = None) -> None:
        super().__init__(look, parent)
        self._jobs = jobs
        self.moment: Moment | None = None
        self.projected = True
        """As when presenting or exporting: the heading is at its largest."""
        self.header = Heading(look, self)
        self.landscape = Landscape(look, jobs, self)
        self.counters = Counters(look, self)
        self.details = FiguresTable(look, self)
        self.view: SideView | None = None
        self._views: dict[str, SideView] = {}
        self._view_title = ""
        self._costs = Costs(jobs, self)
        self._controls: StageControls | None = None
        self._controls_shown = False
        self._covered = 0.0
        self._cards = Cards(QRectF())
        self._laid_out: object = None
        self._held = False
        self.counters.edited.connect(self.edited)
        self._costs.refined.connect(self._show_figures)

    @property
    def ground(self) -> str:
        return self.theme.page

    def attach_controls(self, controls: StageControls) -> None:
        for widget in (controls.tabs, controls.view_options, controls.navigation):
            widget.setParent(self)
        self._controls = controls
        self.show_controls(True)

    def show_controls(self, shown: bool, covered: float = 0) -> None:
        """`covered` is the height that the control bar hides at the bottom. The scoreboard keeps above it."""
        self._controls_shown = self.counters.shows_selection = shown
        self._covered, self._laid_out = covered, None
        self.counters.update()
        self.redraw()

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        shown, covered = self._controls_shown, self._covered
        self.show_controls(False)
        self.landscape.finish()
        try:
            yield
        finally:
            self.show_controls(shown, covered)

    def set_look(self, look: Look) -> None:
        super().set_look(look)
        self.landscape.set_look(look)
        for part in (self.header, self.counters, self.details, *self._views.values()):
            part.set_look(look)
        self.redraw()

    @contextmanager
    def redrawn_once(self) -> Iterator[None]:
        """For several changes of size and look in a row."""
        self._held = True
        try:
            yield
        finally:
            self._held = False
            self.redraw()

    def redraw(self) -> None:
        if self.moment is not None and not self._held:
            self.display(self.moment)

    def display(self, moment: Moment) -> None:
        self.moment, plan = moment, moment.plan
        if self._laid_out != (state := (plan, self.look, self.size(), self.projected)):
            self._laid_out = state
            self.header.set_scene(plan.scene, self.projected)
            self._lay_out(plan)
        if self.view is not None:
            self.view.display(moment)
        self.landscape.path_opacity = self.view.path_opacity if self.view else 1.0
        self.landscape.display(moment)
        self._show_figures()

    @Slot()
    def _show_figures(self) -> None:
        assert self.moment is not None
        moment, scene, costs = self.moment, self.moment.plan.scene, None
        if scene.figures or HEADLINES[scene.headline].needs_cost:
            costs = self._costs.at(moment)
        else:
            self._costs.rest()
        self.counters.display(moment, costs)
        if costs and scene.figures:
            self.details.display(moment, costs)

    def _open(self, name: str | None) -> None:
        if name and name not in self._views:
            self._views[name] = made = VIEWS[name].load_widget()(self.look, self._jobs, self)
            made.setAccessibleName(f"{VIEWS[name].title} view")
            self.landscape.pointed.connect(made.point_at)
            made.edited.connect(self.edited)
            made.overlay_changed.connect(self.landscape.redraw)
        view = self._views[name] if name else None
        if view is not self.view:
            if self.view is not None:
                self.view.hide()
                self.view.rest()
            self.view, self._view_title = view, VIEWS[name].title if name else ""
            self.landscape.overlay = view.overlay if view else lambda frame: []
            self.update()

    def _lay_out(self, plan: Plan) -> None:
        area = self.area.adjusted(MARGIN, 0, -MARGIN, -(MARGIN if self.projected else GAP))
        width = area.width() - 2 * PADDING
        header = QRectF(MARGIN + PADDING, 0, width, self.header.height_for(width))
        place(self.header, header.adjusted(0, 0, 0, -1), self.look)
        area.setTop(header.bottom())
        counters_height = partial(self.counters.height_for, plan)
        cards = lay_out(plan.scene, area, counters_height, self.details.height_for(len(plan.runs)))
        self._open(plan.scene.side_view)
        uncovered = self.area.adjusted(0, 0, 0, -self._covered)
        self._fill(self.counters, cards.counters & uncovered)
        self._fill(self.landscape, cards.landscape)
        self._fill(self.details, cards.table)
        if self.view and cards.view:
            self._fill(self.view, cards.view.adjusted(0, _VIEW_TITLE_ROW, 0, 0))
        self._place_controls(header, cards.view)
        if cards != self._cards:
            self._cards = cards
            self.update()

    def _fill(self, part: QWidget, card: QRectF | None) -> None:
        if card is not None:
            place(part, card.adjusted(PADDING, PADDING, -PADDING, -PADDING), self.look)
        part.setHidden(card is None)

    def _place_controls(self, header: QRectF, view: QRectF | None) -> None:
        if (controls := self._controls) is None:
            return
        shown = self._controls_shown
        navigation = QRectF(header.right() - _NAVIGATION + PADDING, 8, _NAVIGATION, TITLE_ROW - 10)
        place(controls.navigation, navigation, self.look)
        place(controls.tabs, QRectF(navigation.left() - _TABS, 8, _TABS, navigation.height()), self.look)
        controls.navigation.setVisible(shown)
        controls.tabs.setVisible(shown)
        row = view and view.adjusted(_VIEW_TITLE_ROOM, 0, 0, _VIEW_TITLE_ROW + 2 * PADDING - view.height())
        self._fill(controls.view_options, row if shown else None)
        self.header.keep_clear(_NAVIGATION + _TABS if shown else 0)

    def paint(self, painter: QPainter) -> None:
        cards = self._cards
        for card in filter(None, (cards.counters, cards.landscape, cards.view, cards.table)):
            draw_card(painter, self.theme, card)
        if view := cards.view:
            x, y = view.left() + 24, view.top() + 30
            write(painter, self._view_title, x, y, self.theme.text, size=LARGE_TEXT, bold=True)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            guarded(self.redraw)()
        return super().event(event)
