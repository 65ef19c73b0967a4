"""Keeps each run's fit up to date with the moment, and paints the tiles."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from sgdviz.drawing.axes import Tick, paint_axes
from sgdviz.drawing.canvas import CachedLayer
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.shapes import draw_outline, pen
from sgdviz.drawing.text import CENTRE, write
from sgdviz.drawing.theme import LARGE_TEXT, Theme
from sgdviz.generators import finish
from sgdviz.race.jobs import Jobs, LatestJob
from sgdviz.race.moment import Moment
from sgdviz.views.fit.epoch_strip import paint_strip
from sgdviz.views.fit.figures.forms import Form, form_of
from sgdviz.views.fit.figures.run_fits import FitReader, FitRequest, RunFits
from sgdviz.views.fit.tiles.against_actual import AgainstActual
from sgdviz.views.fit.tiles.classes import Boundary, Chances
from sgdviz.views.fit.tiles.confusion import Confusion
from sgdviz.views.fit.tiles.headings import LINE, paint_name, paint_scores
from sgdviz.views.fit.tiles.key import KEY_ROW, key_rows, paint_key
from sgdviz.views.fit.tiles.layout import GAP, TileLayout, labels_of, lay_out_tiles
from sgdviz.views.fit.tiles.picture import Picture

_PICTURES: dict[Form, type[Picture]] = {
    Form.CHANCES: Chances,
    Form.BOUNDARY: Boundary,
    Form.CONFUSION: Confusion,
    Form.AGAINST_ACTUAL: AgainstActual,
}
# An empty list would ask for the usual ticks.
_NO_TICKS = [Tick(0, "")]


class TiledFit:
    def __init__(self, jobs: Jobs, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._latest = LatestJob(jobs, "view: fits", lambda wanted: self._reader.answers(wanted), self._take)
        self._forget()

    def _forget(self) -> None:
        self._reader = FitReader()
        self._moment: Moment | None = None
        self._request: FitRequest | None = None
        self._layout: tuple[object, TileLayout] | None = None
        self._backdrop = CachedLayer()
        self.answer: RunFits | None = None
        self.picture: Picture | None = None

    def rest(self) -> None:
        self._latest.cancel()
        self._forget()

    def display(self, moment: Moment) -> None:
        before = self._moment
        # A fit stays until the next is ready, but not on other data, nor where it would answer a question.
        if before and (before.plan.problem is not moment.plan.problem or moment.asking > before.asking):
            self.rest()
        self._moment, request, asked = moment, FitRequest.at(moment), self._request
        if request == asked:
            return
        self._request = request
        if request.quick or (asked and asked.quick):
            self._latest.cancel()
        if request.quick:
            self._take(request, finish(self._reader.answer(request, sharp=False)))
        if request.sharp or not request.quick:
            self._latest.ask(request)

    def _take(self, request: FitRequest, answer: RunFits) -> None:
        if self.picture is None or self.picture.records is not answer.records:
            self.picture = _PICTURES[form_of(request.problem)](answer.records)
        self.answer = answer
        self._changed()

    @property
    def has_strip(self) -> bool:
        return self._layout is not None and self._layout[1].strip is not None

    def layout(self, area: QRectF) -> TileLayout:
        assert self._moment is not None
        assert self.picture is not None
        labels = labels_of(self._moment.plan)
        key = self.picture, labels, area.getRect()
        if self._layout is None or self._layout[0] != key:
            self._layout = key, lay_out_tiles(self.picture, labels, area)
        return self._layout[1]

    def paint(self, painter: QPainter, theme: Theme, area: QRectF) -> None:
        moment, picture, answer = self._moment, self.picture, self.answer
        if moment is None or picture is None or answer is None:
            return
        if not moment.drawn:
            middle = area.center()
            write(painter, "Every run is hidden.", middle.x(), middle.y(), theme.muted, CENTRE, LARGE_TEXT)
            return
        layout = self.layout(area)
        exact = all(fit.trained.exact for fit in answer.fits.values() if fit)
        self._backdrop.draw(
            painter,
            area,
            (layout, theme, exact),
            lambda inner: _paint_backdrop(inner, theme, area, picture, layout, exact),
            theme.card,
        )
        for tile in layout.tiles:
            if tile.run in answer.fits:
                fit, box, size = answer.fits[tile.run], tile.frame.box, layout.text_size
                picture.paint(painter, theme, tile, fit)
                y = _first_line(layout, box) + LINE * size
                paint_scores(painter, theme, tile, fit, y, size, box.width() + GAP / 2)
        if layout.strip:
            run, update = moment.selected.run, 0 if moment.asking else moment.selected.update
            paint_strip(painter, theme, layout.strip, picture.problem.n, run, update, moment.asking)


def _first_line(layout: TileLayout, box: QRectF) -> float:
    line = LINE * layout.text_size
    return box.top() - 3 - line * (layout.heading // line - 0.5)


def _paint_backdrop(
    painter: QPainter, theme: Theme, area: QRectF, picture: Picture, layout: TileLayout, exact: bool
) -> None:
    tiles, whole = layout.tiles, QRectF()
    for place, tile in enumerate(tiles):
        box = tile.frame.box
        whole |= box
        lowest, leftmost = place + layout.columns >= len(tiles), place % layout.columns == 0
        x_ticks = layout.x_ticks if lowest else []
        y_ticks = layout.y_ticks if leftmost else []
        paint_axes(painter, theme, tile.frame, area, "", "", x_ticks or _NO_TICKS, y_ticks or _NO_TICKS)
        draw_outline(painter, box, pen(theme.rule, 1.5))
        paint_name(painter, theme, tile, _first_line(layout, box), layout.text_size, box.width() + GAP / 2)
    titled = Frame(whole, picture.x, picture.y)
    beside = area.adjusted(layout.left - area.left(), 0, 0, 0)
    paint_axes(painter, theme, titled, beside, picture.x_title, "", _NO_TICKS, _NO_TICKS)
    # A long y title may reach a little beyond the tiles.
    spare = min(layout.heading, 50)
    tall = Frame(whole.adjusted(0, -spare, 0, spare), picture.x, picture.y)
    paint_axes(painter, theme, tall, beside, "", picture.y_title, _NO_TICKS, _NO_TICKS)
    if rows := round(layout.key.height() / KEY_ROW):
        paint_key(painter, theme, layout.key, picture, key_rows(picture, exact, layout.key.width(), rows))
