"""What one moment puts on a pane: strokes for the paths, then heads and names."""

from PySide6.QtCore import QRectF

from sgdviz.core.data import Floats
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import layer_width
from sgdviz.drawing.theme import Theme
from sgdviz.race.moment import Moment
from sgdviz.stage.landscape import symbols
from sgdviz.stage.landscape.labels import Label, LabelPlacer, nearest_point
from sgdviz.stage.landscape.panes import Drawing
from sgdviz.stage.landscape.trail import Stroke

_MOST_DOTTED_UPDATES = 50
_DENSE_UPDATES = 2_000
_DIVERGED_WIDTH = 2.0
_NAME_GAPS = (60.0, 35.0, 95.0, 135.0)
_WORD_GAPS = (16.0, 30.0, 50.0, 85.0)


def drawings(theme: Theme, moment: Moment, ghosts: Moment | None, opacity: float) -> list[Drawing]:
    result: list[Drawing] = []
    if ghosts is not None:
        for index in ghosts.drawn:
            colour = theme.runs[ghosts.plan.runs[index].style]
            result.append(
                (ghosts.race.tracks[index], Stroke(colour, 3, 3, 0.35), ghosts.standings[index].update)
            )
    for layer, index in enumerate(moment.drawn):
        run = moment.plan.runs[index]
        width = layer_width(layer, len(moment.drawn))
        dot = width + 5 if run.updates <= _MOST_DOTTED_UPDATES else width
        # A long noisy run draws a solid disc, through which the path below must still show.
        solid = run.updates > _DENSE_UPDATES and 0 < layer < len(moment.drawn) - 1
        stroke = Stroke(theme.runs[run.style], width, dot, opacity * (0.62 if solid else 1))
        if moment.race.tracks[index].diverged_at is not None:
            # Its swings cross the whole plot, and at full width would bury the runs that go on.
            stroke = Stroke(stroke.colour, _DIVERGED_WIDTH, 3 * _DIVERGED_WIDTH, opacity)
        result.append((moment.race.tracks[index], stroke, moment.standings[index].update))
    return result


def point_marks(theme: Theme, frame: Frame, moment: Moment) -> list[Mark]:
    """Heads are nested like their lines, so that all show when they coincide."""
    marks = [symbols.start_mark(theme, frame.at(moment.race.start))]
    if best := moment.race.plane.best:
        marks.append(symbols.best_fit_mark(theme, frame.at(best)))
    for layer, index in enumerate([] if moment.asking else moment.drawn):
        standing = moment.standings[index]
        above = len(moment.drawn) - 1 - layer
        radius = 7.5 + above * 2.7 if len(moment.drawn) > 1 else 10
        marks.append(symbols.head_mark(theme, standing.run.style, frame.at(moment.point(index)), radius))
    return [mark for mark in marks if mark.box.intersects(frame.box)]


def name_marks(
    theme: Theme, frame: Frame, moment: Moment, placer: LabelPlacer, taken: list[QRectF], paths: Floats
) -> tuple[list[Mark], list[Mark]]:
    """The leader lines, and the labels. A run that has left the plot is named where it left."""
    entries: list[tuple[str, str, bool, Label]] = []
    for text, colour, point in (
        ("start", theme.muted, moment.race.start),
        ("best fit", theme.accent, moment.race.plane.best),
    ):
        if point and frame.box.contains(spot := frame.at(point)):
            entries.append((text, colour, False, Label(text, spot, symbols.label_width(text), _WORD_GAPS)))
    for index in [] if moment.asking else moment.drawn:
        standing = moment.standings[index]
        text = standing.run.name + (f": {standing.state}" if standing.state else "")
        spot = nearest_point(frame.box, frame.at(moment.point(index)))
        label = Label(index, spot, symbols.label_width(text, bold=True), _NAME_GAPS)
        entries.append((text, theme.runs[standing.run.style], True, label))
    boxes = placer.place([entry[3] for entry in entries], frame.box.adjusted(4, 4, -4, -4), taken, paths)
    leaders, names = [], []
    for (text, colour, bold, label), box in zip(entries, boxes, strict=True):
        names.append(symbols.label_mark(theme, text, colour, box, bold))
        if bold or (nearest_point(box, label.anchor) - label.anchor).manhattanLength() > 26:
            leaders.append(symbols.leader_mark(colour, box, label.anchor))
    return leaders, names
