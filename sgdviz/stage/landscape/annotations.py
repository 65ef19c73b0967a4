"""What one moment puts on a pane: strokes for the paths, then heads and names."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import layer_width
from sgdviz.drawing.theme import Theme, blend
from sgdviz.race import captions
from sgdviz.race.moment import Moment
from sgdviz.race.names import changes_in_words
from sgdviz.stage.landscape import symbols
from sgdviz.stage.landscape.labels import Label, LabelPlacer, nearest_point
from sgdviz.stage.landscape.panes import Drawing
from sgdviz.stage.landscape.surface.frame import SurfaceFrame
from sgdviz.stage.landscape.trail import Stroke

_MOST_DOTTED_UPDATES = 50
_DENSE_UPDATES = 2_000
_DIVERGED_WIDTH = 2.0
_NAME_GAPS = (60.0, 35.0, 95.0, 135.0)
_WORD_GAPS = (16.0, 30.0, 50.0, 85.0)


def drawings(theme: Theme, moment: Moment, ghosts: Moment | None, opacity: float) -> list[Drawing]:
    result: list[Drawing] = []
    # A new scene's ghosts arrive just before its race, and anything may redraw the old one in between.
    if ghosts is not None and ghosts.plan.problem.shares_axes_with(moment.plan.problem):
        for index in ghosts.drawn:
            colour = theme.runs[ghosts.plan.runs[index].style]
            result.append(_drawing(ghosts, index, moment, _stroke(theme, colour, 3, 3, 0.35)))
    for layer, index in enumerate(moment.drawn):
        run = moment.plan.runs[index]
        width = layer_width(layer, len(moment.drawn))
        dot = width + 5 if run.updates <= _MOST_DOTTED_UPDATES else width
        # A long noisy run draws a solid disc, through which the path below must still show.
        solid = run.updates > _DENSE_UPDATES and 0 < layer < len(moment.drawn) - 1
        solid &= moment.race.tracks[index].on(moment.race.plane).piles_from is None
        stroke = _stroke(theme, theme.runs[run.style], width, dot, opacity * (0.62 if solid else 1))
        if moment.race.tracks[index].diverged_at is not None:
            # Its swings cross the whole plot, and at full width would bury the runs that go on.
            stroke = _stroke(theme, stroke.colour, _DIVERGED_WIDTH, 3 * _DIVERGED_WIDTH, opacity)
        result.append(_drawing(moment, index, moment, stroke))
    return result


def _drawing(moment: Moment, run: int, shown: Moment, stroke: Stroke) -> Drawing:
    track = moment.race.tracks[run]
    return track.on(shown.race.plane), stroke, track.row_of(moment.standings[run].update)


@lru_cache(maxsize=64)
def _stroke(theme: Theme, colour: str, width: float, dot: float, opacity: float) -> Stroke:
    return Stroke(colour, width, dot, opacity, blend(theme.valley, colour, symbols.HIDDEN_OPACITY).name())


def close_up_outline(theme: Theme, main: Frame, close_up: Frame) -> Mark:
    x, y = close_up.x, close_up.y
    corners = [(x.low, y.high), (x.high, y.high), (x.high, y.low), (x.low, y.low)]
    if isinstance(main, SurfaceFrame):
        return symbols.line_mark(theme.muted, main.line(np.array([*corners, corners[0]])), 1.5)
    box = QRectF(main.at(corners[0]), main.at(corners[2]))
    return symbols.outline_mark(theme, box & main.box.adjusted(-9, -9, 9, 9))


def point_marks(theme: Theme, frame: Frame, moment: Moment) -> list[Mark]:
    """Heads are nested like their lines, so that all show when they coincide."""
    marks = []

    def add(point: Point | None, mark_at: Callable[[QPointF], Mark]) -> None:
        if point and (mark := mark_at(frame.at(point))).box.intersects(frame.box):
            marks.append(symbols.faint(mark) if frame.hides(point) else mark)

    add(moment.race.start, partial(symbols.start_mark, theme))
    add(moment.race.plane.best, partial(symbols.best_fit_mark, theme))
    for index in [] if moment.asking else moment.drawn:
        run, track = moment.plan.runs[index], moment.race.tracks[index]
        for after, _ in changes_in_words(run.segments):
            if after <= moment.standings[index].update:
                point = moment.race.plane.point(track.weights[track.row_of(after)])
                add(point, partial(symbols.flag_mark, theme, run.style))
    for layer, index in enumerate([] if moment.asking else moment.drawn):
        standing = moment.standings[index]
        above = len(moment.drawn) - 1 - layer
        radius = 7.5 + above * 2.7 if len(moment.drawn) > 1 else 10
        add(moment.point(index), partial(symbols.head_mark, theme, standing.run.style, radius=radius))
    add(moment.plan.scene.point, partial(symbols.pinned_mark, theme))
    return marks


def name_marks(
    theme: Theme, frame: Frame, moment: Moment, placer: LabelPlacer, taken: list[QRectF], paths: Floats
) -> tuple[list[Mark], list[Mark]]:
    """The leader lines, and the labels. A run that has left the plot is named where it left."""
    entries: list[tuple[str, str, bool, Label]] = []
    pinned = moment.plan.scene.point
    for text, colour, point in (
        ("start", theme.muted, moment.race.start),
        (
            "best fit" if moment.plan.problem.objective.model.predicts else "minimum",
            theme.accent,
            moment.race.plane.best,
        ),
        (
            pinned and f"cost {captions.cost_at(moment.plan.problem, moment.race.plane, pinned)}",
            theme.warning,
            pinned,
        ),
    ):
        if point and text and frame.box.contains(spot := frame.at(point)):
            entries.append((text, colour, False, Label(text, spot, symbols.label_width(text), _WORD_GAPS)))
    for index in [] if moment.asking else moment.drawn:
        standing = moment.standings[index]
        text = standing.run.name + (f": {standing.state}" if standing.state else "")
        spot = frame.nearest(moment.point(index))
        label = Label(index, spot, symbols.label_width(text, bold=True), _NAME_GAPS)
        entries.append((text, theme.runs[standing.run.style], True, label))
    boxes = placer.place([entry[3] for entry in entries], frame.box.adjusted(4, 4, -4, -4), taken, paths)
    leaders, names = [], []
    for (text, colour, bold, label), box in zip(entries, boxes, strict=True):
        names.append(symbols.label_mark(theme, text, colour, box, bold))
        if bold or (nearest_point(box, label.anchor) - label.anchor).manhattanLength() > 26:
            leaders.append(symbols.leader_mark(colour, box, label.anchor))
    return leaders, names
