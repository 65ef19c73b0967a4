"""All that the class sees: the header, the landscape, the scoreboard and one side view."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QRectF, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.panel import Panel, draw_card, place
from sgdviz.drawing.text import write
from sgdviz.drawing.theme import LARGE_TEXT, Look
from sgdviz.lessons.view_types import VIEWS
from sgdviz.race.jobs import Jobs
from sgdviz.race.moment import Moment
from sgdviz.stage.counters import Counters
from sgdviz.stage.figures_table import FiguresTable
from sgdviz.stage.heading import Heading
from sgdviz.stage.landscape.view import Landscape
from sgdviz.views.side_view import SideView

MARGIN = 20
GAP = 14
_PADDING = 8
_TABS = 46
_NAVIGATION = 180
_LEAST_VIEW = 370


class Stage(Panel):
    edited = Signal(object)
    """A click on the stage asks for this Scene."""

    def __init__(self, look: Look, jobs: Jobs, parent: QWidget | None = None) -> None:
        super().__init__(look, parent)
        self._jobs = jobs
        self.moment: Moment | None = None
        self.header = Heading(look, self)
        self.landscape = Landscape(look, jobs, self)
        self.counters = Counters(look, self)
        self.details = FiguresTable(look, jobs, self)
        self.view: SideView | None = None
        self._views: dict[str, SideView] = {}
        self._tabs: QWidget | None = None
        self._navigation: QWidget | None = None
        self._cards: list[QRectF] = []
        self._shape: object = None
        self._held = False
        self.counters.edited.connect(self.edited)

    @property
    def ground(self) -> str:
        return self.theme.page

    def attach_controls(self, tabs: QWidget, navigation: QWidget) -> None:
        """The window's own widgets, for which the stage keeps room. An export has none."""
        tabs.setParent(self)
        navigation.setParent(self)
        self._set_controls(tabs, navigation)

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        tabs, navigation = self._tabs, self._navigation
        assert tabs is not None
        assert navigation is not None
        self._set_controls(None, None)
        self.landscape.finish()
        try:
            yield
        finally:
            self._set_controls(tabs, navigation)

    def _set_controls(self, tabs: QWidget | None, navigation: QWidget | None) -> None:
        for old, new in ((self._tabs, tabs), (self._navigation, navigation)):
            if widget := new or old:
                widget.setVisible(new is not None)
        self._tabs, self._navigation, self._shape = tabs, navigation, None
        self.counters.shows_selection = tabs is not None
        self.counters.update()
        self.redraw()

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
        self.moment = moment
        scene = moment.plan.scene
        view = self._open(scene.view)
        shape = (self.look, self.size(), scene.view, scene.enlarged, len(moment.plan.runs))
        if self.header.set_scene(scene) or shape != self._shape:
            self._shape = shape
            self._lay_out(view, scene.enlarged, len(moment.plan.runs))
        view.display(moment)
        self.landscape.display(moment)
        if not scene.enlarged:
            self.counters.display(moment)
            self.details.display(moment)

    def _open(self, name: str) -> SideView:
        if name not in self._views:
            self._views[name] = view = VIEWS[name].load_widget()(self.look, self._jobs, self)
            view.setAccessibleName(f"{VIEWS[name].title} view")
            self.landscape.pointed.connect(view.point_at)
            view.edited.connect(self.edited)
            view.overlay_changed.connect(self.landscape.redraw)
        view = self._views[name]
        if view is not self.view:
            if self.view is not None:
                self.view.hide()
                self.view.rest()
            self.view = view
            self.landscape.overlay = view.overlay
            self.landscape.path_opacity = VIEWS[name].path_opacity
            view.show()
        return view

    def _lay_out(self, view: SideView, enlarged: bool, runs: int) -> None:
        area = self.area.adjusted(MARGIN, 0, -MARGIN, -(GAP if self._tabs else MARGIN))
        width = area.width() - _PADDING - (_NAVIGATION if self._navigation else 0)
        header = QRectF(MARGIN + _PADDING, 0, width, self.header.height_for(width))
        place(self.header, header.adjusted(0, 0, 0, -1), self.look)
        if self._navigation:
            place(self._navigation, QRectF(header.right(), 14, _NAVIGATION, 52), self.look)
        side = area.adjusted(0, header.height(), 0, 0)
        self._cards = []
        for part in (self.landscape, self.counters, self.details):
            part.setHidden(enlarged)
        if not enlarged:
            left = side.adjusted(0, 0, -max(0.425 * side.width(), 690) - GAP, 0)
            side.setLeft(left.right() + GAP)
            counters, details = self.counters.height_for(runs), self.details.height_for(runs)
            board = QRectF(side.left(), side.top(), side.width(), counters + 2 * _PADDING)
            if side.height() - board.height() - details - GAP >= _LEAST_VIEW:
                board.setHeight(board.height() + details)
                below = board
            else:
                below = left.adjusted(0, left.height() - details - 2 * _PADDING, 0, 0)
                left.setBottom(below.top() - GAP)
                self._cards.append(below)
            side.setTop(board.bottom() + GAP)
            self._cards += [left, board]
            self._fill(self.landscape, left)
            self._fill(
                self.counters, QRectF(board.left(), board.top(), board.width(), counters + 2 * _PADDING)
            )
            self._fill(self.details, below.adjusted(0, below.height() - details - 2 * _PADDING, 0, 0))
        self._cards.append(side)
        if self._tabs:
            self._fill(self._tabs, QRectF(side.left(), side.top(), side.width(), _TABS + 2 * _PADDING))
        self._fill(view, side.adjusted(0, _TABS, 0, 0))
        self.update()

    def _fill(self, part: QWidget, card: QRectF) -> None:
        place(part, card.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING), self.look)

    def paint(self, painter: QPainter) -> None:
        for card in self._cards:
            draw_card(painter, self.theme, card)
        if self._tabs is None and self.moment is not None:
            side, title = self._cards[-1], VIEWS[self.moment.plan.scene.view].title
            write(
                painter, title, side.left() + 24, side.top() + 30, self.theme.text, size=LARGE_TEXT, bold=True
            )

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            guarded(self.redraw)()
        return super().event(event)
