"""The loud half of the scoreboard: each run's name, its batch, and the records that it has read."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from sgdviz.drawing.guard import guarded
from sgdviz.drawing.panel import Panel, place
from sgdviz.drawing.shapes import draw_marker, draw_plate
from sgdviz.drawing.text import RIGHT, elided, font, text_width, write
from sgdviz.drawing.theme import COUNTER_TEXT, LARGE_TEXT, Look
from sgdviz.lessons.scene import MAX_RUNS
from sgdviz.race.edits import with_run_value
from sgdviz.race.moment import Moment
from sgdviz.race.numbers import byte_size, counted, short
from sgdviz.race.plan import Plan
from sgdviz.race.standings import Standing

_HEADING = 40
_LEFT = 16
_NAME_LEFT = 50
_CAPTION_ROOM = 150
_MOST_FILLING_UPDATES = 60


def row_height(runs: int) -> int:
    return 70 if runs <= 3 else 60


class Counters(Panel):
    edited = Signal(object)
    """A click on a row selects its run, and one on its marker hides or shows it."""

    def __init__(self, look: Look, parent: QWidget) -> None:
        super().__init__(look, parent)
        self.shows_selection = False
        self._moment: Moment | None = None
        self._arranged: object = None
        self._troubles: object = None
        self._filled: dict[int, float | None] = {}
        self._progress = ""
        self.batch_words: list[str] = []
        self._labels = [QLabel(self) for _ in range(MAX_RUNS)]
        for label in self._labels:
            label.setTextFormat(Qt.TextFormat.PlainText)
            label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            label.setAutoFillBackground(True)
            label.hide()

    @staticmethod
    def height_for(runs: int) -> float:
        return _HEADING + runs * row_height(runs)

    def display(self, moment: Moment) -> None:
        self._moment = moment
        plan = moment.plan
        runs = [(run.name, run.style, run.visible, run.method.batch_size, run.updates) for run in plan.runs]
        arranged = runs, plan.selected, plan.problem, moment.asking, self.look, self.size()
        if self._arranged != arranged:
            self._arranged = arranged
            self._arrange(plan)
            self.batch_words = self._describe_batches(moment)
            self.update()
        for label, standing in zip(self._labels, moment.standings, strict=False):
            label.setText(f"{standing.records_read:,}")
        if self._troubles != (
            troubles := [each.state and (each.state, each.remedy) for each in moment.standings]
        ):
            self._troubles = troubles
            self.update()
        before, self._filled = (
            self._filled,
            {run: self._filling(moment, each) for run, each in enumerate(moment.standings)},
        )
        for run, filled in self._filled.items():
            if filled != before.get(run):
                self.update_part(self._bar(plan, run).adjusted(-1, -1, 1, 1))
        if self._progress != (progress := _progress(moment)):
            self._progress = progress
            self.update_part(QRectF(0, 0, self.area.width() - _CAPTION_ROOM, _HEADING))

    def _arrange(self, plan: Plan) -> None:
        for index, label in enumerate(self._labels):
            label.setVisible(index < len(plan.runs))
            label.setAccessibleName(
                f"Records read: {plan.runs[index].name}" if index < len(plan.runs) else ""
            )
        for index, (label, run) in enumerate(zip(self._labels, plan.runs, strict=False)):
            palette = label.palette()
            palette.setColor(QPalette.ColorRole.WindowText, self.theme.runs[run.style])
            palette.setColor(QPalette.ColorRole.Window, self.theme.card)
            label.setPalette(palette)
            label.setFont(font(self.look.pixels(COUNTER_TEXT), bold=True, steady=True))
            row = self._row(plan, index)
            place(label, row.adjusted(self._text_end(plan, index), 3, -_LEFT + 4, -6), self.look)

    def _describe_batches(self, moment: Moment) -> list[str]:
        """In the fullest wording that fits every row, so that the rows can be compared."""
        rooms = [self._text_room(moment.plan, index) for index in range(len(moment.standings))]
        for texts in zip(*(_batch_wordings(each, moment.asking) for each in moment.standings), strict=True):
            if all(text_width(text) <= room for text, room in zip(texts, rooms, strict=True)):
                break
        return list(texts)

    def _row(self, plan: Plan, index: int) -> QRectF:
        height = row_height(len(plan.runs))
        return QRectF(0, _HEADING + index * height, self.area.width(), height)

    def _bar(self, plan: Plan, index: int) -> QRectF:
        return QRectF(
            _NAME_LEFT, self._row(plan, index).bottom() - 5, self.area.width() - _NAME_LEFT - _LEFT + 4, 5
        )

    def _text_end(self, plan: Plan, index: int) -> float:
        """Where the run's counter will begin once it is at its longest."""
        run = plan.runs[index]
        most = f"{run.segments.records_after(run.updates):,}"
        return self.area.width() - _LEFT - 4 - text_width(most, COUNTER_TEXT, bold=True, steady=True)

    def _text_room(self, plan: Plan, index: int) -> float:
        return self._text_end(plan, index) - _NAME_LEFT - 8

    def paint(self, painter: QPainter) -> None:
        if (moment := self._moment) is None:
            return
        theme, right = self.theme, self.area.width() - _LEFT + 4
        write(painter, self._progress, _LEFT, _HEADING / 2, theme.muted, steady=True)
        if self.dirty.right() > self.area.width() - _CAPTION_ROOM + 2:
            write(painter, "records read", right, _HEADING / 2, theme.muted, RIGHT)
        for index, standing in enumerate(moment.standings):
            row = self._row(moment.plan, index)
            painter.fillRect(QRectF(_LEFT, row.top() + 1, right - _LEFT, 1), theme.rule)
            if self.touches(row.adjusted(0, 3, 0, -8)):
                if self.shows_selection and index == moment.plan.selected and len(moment.standings) > 1:
                    draw_plate(painter, QRectF(2, row.top() + 12, 5, row.height() - 22), theme.accent, 2.5)
                self._paint_run(painter, moment, index, row)
            if (filled := self._filled[index]) is not None:
                bar = self._bar(moment.plan, index)
                draw_plate(painter, bar, theme.rule, 2.5)
                bar.setWidth(filled * bar.width())
                draw_plate(painter, bar, theme.runs[standing.run.style], 2.5)

    def _paint_run(self, painter: QPainter, moment: Moment, index: int, row: QRectF) -> None:
        standing, room = moment.standings[index], self._text_room(moment.plan, index)
        theme, run = self.theme, standing.run
        trouble = "" if moment.asking else standing.state
        upper, lower = row.center().y() - 14, row.center().y() + 13
        painter.setOpacity(1 if run.visible else 0.25)
        draw_marker(painter, theme, run.style, _LEFT + 13, upper, 10)
        painter.setOpacity(1)
        state = trouble or ("" if run.visible else "hidden")
        name = elided(
            run.name, room - (text_width(state, bold=True) + 12 if state else 0), LARGE_TEXT, bold=True
        )
        write(painter, name, _NAME_LEFT, upper, theme.runs[run.style], size=LARGE_TEXT, bold=True)
        quiet = theme.warning if trouble else theme.muted
        write(
            painter, state, _NAME_LEFT + text_width(name, LARGE_TEXT, bold=True) + 12, upper, quiet, bold=True
        )
        text = standing.remedy if trouble else self.batch_words[index]
        write(painter, elided(text, room), _NAME_LEFT, lower, quiet)

    @staticmethod
    def _filling(moment: Moment, standing: Standing) -> float | None:
        """Only where updates are so far apart that the wait for one can be watched."""
        plan, updates = moment.plan, standing.run.updates
        rare = updates <= min(_MOST_FILLING_UPDATES, max(run.updates for run in plan.runs) / 5)
        if not rare or standing.diverged_at or moment.asking:
            return None
        filled = round(standing.batch_filled(moment.position), 3)
        return filled if filled or moment.position < plan.clock.length else None

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._moment is None:
            return
        plan, spot = self._moment.plan, self.spot(event)
        for index, run in enumerate(plan.runs):
            if self._row(plan, index).contains(spot):
                if spot.x() < _NAME_LEFT - 4:
                    self.edited.emit(with_run_value(plan.scene, index, "visible", not run.visible))
                else:
                    self.edited.emit(plan.scene.changed(selected=index + 1))


def _batch_wordings(standing: Standing, asking: bool) -> list[str]:
    """The fullest first."""
    size, memory = standing.run.method.batch_size, byte_size(standing.batch_bytes)
    full, brief = f"batch of {counted(size, 'record')}", f"batch {size:,}"
    if asking:
        return [full, brief]
    return [f"{full}, {memory} in memory", f"{brief}, {memory} in memory", f"{brief}, {memory}"]


def _progress(moment: Moment) -> str:
    clock = moment.plan.clock
    word = {"steps": "update", "budget": "record", "time": "modelled time"}[clock.name]
    here = short(clock.length) if moment.position >= clock.length else f"{int(moment.position):,}"
    return f"{word} {here} of {short(clock.length)}"
