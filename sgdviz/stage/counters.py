"""The scoreboard: each run's name, its large number, its batch, and the records that it has read."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.panel import Panel, place
from sgdviz.drawing.shapes import draw_marker, draw_plate
from sgdviz.drawing.text import RIGHT, fitting_size, font, steady_width, text_width, wrapped, write
from sgdviz.drawing.theme import TEXT, Look, blend
from sgdviz.lessons.scene import MAX_RUNS
from sgdviz.race.edits import with_run_value
from sgdviz.race.headlines import HEADLINES, Cost, landmarks, method_words
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import short
from sgdviz.race.plan import Plan, RunPlan
from sgdviz.race.standings import Standing
from sgdviz.stage.counter_cells import LINE, RECORDS_WORDS, Cell, Texts, Type, height_needed, largest_fitting
from sgdviz.stage.layout import one_plot_fills

_HEADING = 50
_SIDE = 14
_CAPTION_TEXT = 36
_TALLEST_ROW = 440
_MOST_FILLING_UPDATES = 60
_HIDDEN_STRENGTH = 0.3


@dataclass(frozen=True)
class _Painted:
    """What a cell shows besides its labels, to tell when it needs painting again."""

    words: str
    troubled: bool
    records_width: float
    one_record: bool


class Counters(Panel):
    edited = Signal(object)
    """A click on a run selects it, and one on its marker hides or shows it."""

    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(look, parent)
        self.shows_selection = False
        self.cells: list[Cell] = []
        self.type = Type.around(TEXT)
        self._moment: Moment | None = None
        self._texts: tuple[Plan, tuple[Texts, ...]] | None = None
        self._arranged: object = None
        self._placed: object = None
        self._painted: dict[int, _Painted] = {}
        self._filled: dict[int, float | None] = {}
        self._progress = ""
        # Labels, so that a screen reader finds the numbers, and a new number repaints nothing else.
        self._numbers = [_label(self) for _ in range(MAX_RUNS)]
        self._records = [_label(self) for _ in range(MAX_RUNS)]

    @property
    def words(self) -> list[str]:
        """Each run's small line."""
        return [each.words for each in self._painted.values()]

    def height_for(self, plan: Plan, width: float, number_size: int) -> float:
        return _HEADING + height_needed(self._widest(plan), width, self._columns(plan), number_size)

    def display(self, moment: Moment, costs: list[Cost] | None) -> None:
        """`costs` are needed only for a headline that says so."""
        self._moment, plan = moment, moment.plan
        troubles = [_trouble(standing) for standing in moment.standings]
        runs = [(run.name, run.style, run.visible) for run in plan.runs]
        state = runs, plan.selected, plan.scene.headline, self._columns(plan), self.look, self.size()
        if self._arranged != (arranged := (self._widest(plan), troubles, state)):
            self._arranged = arranged
            self._arrange(plan, troubles)
            # Most moves of a slider change some words, but leave every part where it is.
            if self._placed != (placed := (self.type, self.cells, state)):
                self._placed = placed
                self._place_labels(plan)
        for index, standing in enumerate(moment.standings):
            self._show_numbers(moment, index, costs[index] if costs else Cost(math.nan))
            cell, trouble = self.cells[index], "" if moment.asking else troubles[index]
            width = steady_width(self._records[index].text(), self.type.small)
            painted = _Painted(
                trouble or method_words(standing), bool(trouble), width, standing.records_read == 1
            )
            if painted != self._painted.get(index):
                self._painted[index] = painted
                place(self._records[index], cell.records_for(width).adjusted(-3, 0, 0, 0), self.look)
                self.update_part(_small_lines(cell))
            if (filled := _filling(moment, standing)) != self._filled.get(index):
                self._filled[index] = filled
                self.update_part(_bar(cell).adjusted(-1, -1, 1, 1))
        if self._progress != (progress := _progress(moment, self._progress_box(plan).width() - _SIDE)):
            self._progress = progress
            self.update_part(self._progress_box(plan))

    def _widest(self, plan: Plan) -> tuple[Texts, ...]:
        if self._texts is None or self._texts[0] is not plan:
            self._texts = plan, tuple(_widest_texts(plan, run) for run in plan.runs)
        return self._texts[1]

    def _columns(self, plan: Plan) -> tuple[int, ...]:
        runs = len(plan.runs)
        if one_plot_fills(plan.scene):
            return (runs, math.ceil(runs / 2))
        return (1, 2) if runs > 3 else (1,)

    def _arrange(self, plan: Plan, troubles: list[str]) -> None:
        runs = tuple(
            replace(texts, words=trouble or texts.words)
            for texts, trouble in zip(self._widest(plan), troubles, strict=True)
        )
        room = self.area.adjusted(0, _HEADING, 0, 0)
        room.setHeight(min(room.height(), _TALLEST_ROW * len(runs)))
        arrangement = largest_fitting(runs, room.width(), room.height(), self._columns(plan))
        self.type, self.cells = arrangement.type, arrangement.cells(runs, room)

    def _place_labels(self, plan: Plan) -> None:
        self._painted, self._filled = {}, {}
        runs, caption, theme = self._widest(plan), HEADLINES[plan.scene.headline].caption, self.theme
        for index, (number, records) in enumerate(zip(self._numbers, self._records, strict=True)):
            run = plan.runs[index] if index < len(runs) else None
            counted_apart = bool(run and runs[index].records)
            number.setVisible(run is not None)
            number.setAccessibleName(f"{caption.capitalize()}: {run.name}" if run else "")
            records.setVisible(counted_apart)
            records.setAccessibleName(f"Records read: {run.name}" if run and counted_apart else "")
            if run:
                self._set_colour(number, self._colour(run))
                self._set_colour(records, theme.muted)
                place(number, self.cells[index].number, self.look)
                records.setFont(font(math.floor(self.type.small * self.look.scale), steady=True))
        self.update()

    def _set_colour(self, label: QLabel, colour: str) -> None:
        palette = label.palette()
        palette.setColor(QPalette.ColorRole.WindowText, colour)
        palette.setColor(QPalette.ColorRole.Window, self.theme.card)
        label.setPalette(palette)

    def _colour(self, run: RunPlan) -> str:
        colour = self.theme.runs[run.style]
        return colour if run.visible else blend(self.theme.card, colour, _HIDDEN_STRENGTH).name()

    def _show_numbers(self, moment: Moment, index: int, cost: Cost) -> None:
        standing, headline = moment.standings[index], HEADLINES[moment.plan.scene.headline]
        text = headline.figure(standing, cost)
        if headline.is_answer and (moment.asking or not standing.run.visible):
            text = "?" if moment.asking else ""
        # Nobody can foresee how long a cost gets, so that one gives way alone.
        room, size = self.cells[index].number.width() - 2, self.type.number
        size = min(size, math.floor(size * room / max(steady_width(text, size, bold=True), 1)))
        self._numbers[index].setFont(font(math.floor(size * self.look.scale), bold=True, steady=True))
        self._numbers[index].setText(text)
        self._records[index].setText(f"{standing.records_read:,}")

    def _progress_box(self, plan: Plan) -> QRectF:
        caption = text_width(HEADLINES[plan.scene.headline].caption, _CAPTION_TEXT)
        return QRectF(0, 0, self.area.width() - caption - 2 * _SIDE, _HEADING - 2)

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        theme, plan, progress = self.theme, moment.plan, self._progress_box(moment.plan)
        if self.touches(progress):
            write(painter, self._progress, _SIDE, _HEADING / 2 + 2, theme.muted, steady=True)
        if self.dirty.right() > progress.right() + 4:
            caption, right = HEADLINES[plan.scene.headline].caption, self.area.width() - _SIDE
            write(painter, caption, right, _HEADING / 2 - 2, theme.text, RIGHT, _CAPTION_TEXT)
        for index, (run, cell) in enumerate(zip(plan.runs, self.cells, strict=True)):
            if not self.touches(cell.box):
                continue
            box = cell.box
            painter.fillRect(QRectF(box.left() + _SIDE, box.top(), box.width() - 2 * _SIDE, 1), theme.rule)
            if box.left() > 0:
                painter.fillRect(QRectF(box.left(), box.top() + 8, 1, box.height() - 12), theme.rule)
            if self.shows_selection and index == plan.selected and len(plan.runs) > 1:
                mark = QRectF(
                    cell.name.left() - 1.35 * self.type.name - 11, cell.name.top(), 5, cell.name.height()
                )
                draw_plate(painter, mark, theme.accent, 2.5)
            if self.touches(QRectF(box.topLeft(), cell.name.bottomRight()).adjusted(0, 0, 0, -3)):
                self._paint_name(painter, run, cell.name)
            if self.touches(_small_lines(cell)):
                self._paint_small_lines(painter, index, cell)
            if (filled := self._filled.get(index)) is not None:
                bar = _bar(cell)
                draw_plate(painter, bar, theme.rule, 2)
                bar.setWidth(filled * bar.width())
                draw_plate(painter, bar, self._colour(run), 2)

    def _paint_name(self, painter: QPainter, run: RunPlan, box: QRectF) -> None:
        size = self.type.name
        middle = box.top() + LINE * size / 2
        painter.setOpacity(1 if run.visible else _HIDDEN_STRENGTH)
        draw_marker(painter, self.theme, run.style, box.left() - 0.85 * size, middle, 0.38 * size)
        painter.setOpacity(1)
        for row, line in enumerate(wrapped(run.name, box.width(), size, bold=True)):
            write(
                painter, line, box.left(), middle + row * LINE * size, self._colour(run), size=size, bold=True
            )

    def _paint_small_lines(self, painter: QPainter, index: int, cell: Cell) -> None:
        painted, box, size = self._painted[index], cell.words, self.type.small
        colour = self.theme.warning if painted.troubled else self.theme.muted
        fitted = fitting_size(painted.words, box.width(), box.height() + 1, size, LINE)
        for row, line in enumerate(wrapped(painted.words, box.width(), fitted)):
            write(painter, line, box.left(), box.top() + (row + 0.5) * LINE * fitted, colour, size=fitted)
        if not self._records[index].isHidden():
            count = cell.records_for(painted.records_width)
            words = " record read" if painted.one_record else RECORDS_WORDS
            write(painter, words, count.right(), count.center().y(), self.theme.muted, size=size)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._moment is None:
            return
        plan, spot = self._moment.plan, self.spot(event)
        for index, (run, cell) in enumerate(zip(plan.runs, self.cells, strict=True)):
            if cell.box.contains(spot):
                if spot.x() < cell.name.left() - 4 and spot.y() < cell.name.bottom() + 8:
                    self.edited.emit(with_run_value(plan.scene, index, "visible", not run.visible))
                else:
                    self.edited.emit(plan.scene.changed(selected=index + 1))


def _label(parent: QWidget) -> QLabel:
    label = QLabel(parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    label.setAutoFillBackground(True)
    label.hide()
    return label


def _widest_texts(plan: Plan, run: RunPlan) -> Texts:
    headline, standings = HEADLINES[plan.scene.headline], landmarks(plan, run)
    numbers = [headline.figure(each, Cost(1.0)) for each in standings]
    # Six digits' room keeps the type's size steady under the sliders. A strip needs it for its columns.
    if headline.is_answer or not one_plot_fills(plan.scene):
        numbers.append(headline.usual_widest)
    words = max(map(method_words, standings), key=steady_width)
    records = "" if plan.scene.headline == "records" else f"{standings[-1].records_read:,}"
    return Texts(run.name, max(numbers, key=steady_width), words, records)


def _trouble(standing: Standing) -> str:
    return standing.state and f"{standing.state}: {standing.remedy}"


def _small_lines(cell: Cell) -> QRectF:
    top, bottom = cell.words.top(), max(cell.words.bottom(), cell.records.bottom())
    return QRectF(cell.box.left(), top, cell.box.width(), bottom - top + 2)


def _bar(cell: Cell) -> QRectF:
    return QRectF(cell.box.left() + _SIDE, cell.box.bottom() - 4, cell.box.width() - 2 * _SIDE, 4)


def _filling(moment: Moment, standing: Standing) -> float | None:
    """The share of the next batch that has been read, where updates are rare enough to be waited for."""
    plan, updates = moment.plan, standing.run.updates
    rare = updates <= min(_MOST_FILLING_UPDATES, max(run.updates for run in plan.runs) / 5)
    if not rare or standing.diverged_at or moment.asking or moment.position >= plan.clock.length:
        return None
    return round(standing.batch_filled(moment.position), 3)


def _progress(moment: Moment, room: float) -> str:
    """In the fullest wording that fits to the end of the race."""
    clock = moment.plan.clock
    word = {"steps": "update", "budget": "record", "time": "modelled time"}[clock.name]
    here = short(clock.length) if moment.position >= clock.length else f"{int(moment.position):,}"
    end = short(clock.length)
    wordings = (f"{word} {{}} of {end}", f"{word} {{}}")
    return next((each.format(here) for each in wordings if steady_width(each.format(end)) <= room), "")
