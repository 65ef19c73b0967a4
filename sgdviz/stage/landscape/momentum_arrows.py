"""A momentum run's gradient and velocity, as arrows on the landscape."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from sgdviz.drawing.frame import Frame
from sgdviz.drawing.marks import Mark
from sgdviz.drawing.shapes import draw_arrow
from sgdviz.drawing.theme import Theme
from sgdviz.race.jobs import Jobs, LatestCall
from sgdviz.race.moment import Moment
from sgdviz.race.plane import Plane
from sgdviz.race.worked_update import UpdateOfRun, WorkedUpdate, has_velocity
from sgdviz.stage.landscape.labels import Label, LabelPlacer
from sgdviz.stage.landscape.symbols import around, label_mark, label_width

_LENGTH = 0.3
"""Of the longer arrow, as a share of the frame's shorter side."""


class MomentumArrows:
    def __init__(self, jobs: Jobs, arrived: Callable[[], None]) -> None:
        self._latest = LatestCall(jobs, "motion", UpdateOfRun.worked, self._on_update)
        self._arrived = arrived
        self._wanted: UpdateOfRun | None = None
        self._known: tuple[UpdateOfRun, WorkedUpdate] | None = None

    def follow(self, moment: Moment) -> None:
        self._wanted = paused_update(moment)
        if self._wanted is None:
            self._known = None
            self._latest.cancel()
        else:
            self._latest.ask(self._wanted)

    def marks(self, theme: Theme, frame: Frame, plane: Plane) -> list[Mark]:
        if self._known is None or self._known[0] != self._wanted:
            return []
        return _motion_marks(theme, frame, plane, self._known[1])

    def _on_update(self, wanted: UpdateOfRun, update: WorkedUpdate) -> None:
        self._known = wanted, update
        self._arrived()


def paused_update(moment: Moment) -> UpdateOfRun | None:
    """The latest of the selected run if that has a velocity, and otherwise of the first run that has.

    None at the end of the race, where an arrow would read as the rest of the path.
    """
    plan = moment.plan
    ended = moment.position >= plan.clock.length
    paused = moment.drawn if moment.still and not (moment.asking or ended) else []
    for index in sorted(paused, key=lambda index: index != plan.selected):
        run, number = plan.runs[index], moment.standings[index].update
        if number and has_velocity(run):
            return UpdateOfRun(plan.problem, run, moment.race.tracks[index], number)
    return None


def _motion_marks(theme: Theme, frame: Frame, plane: Plane, update: WorkedUpdate) -> list[Mark]:
    """Both start where the update did and point downhill, as the rule subtracts them.

    They share one scale, chosen to be seen: true steps shrink to nothing near the minimum.
    """
    tail, velocity = frame.at(plane.point(update.before)), update.velocity
    if velocity is None or not frame.box.contains(tail):
        return []
    downhill = -np.array([plane.along(velocity), plane.along(update.gradient)])
    steps = frame.steps(plane.point(update.before), downhill).tolist()
    longer = max(math.hypot(*step) for step in steps)
    if not 0 < longer < math.inf:
        return []
    scale = _LENGTH * min(frame.box.width(), frame.box.height()) / longer
    tips = [tail + QPointF(across * scale, down * scale) for across, down in steps]
    texts, colours = ("−velocity", "−gradient"), (theme.runs[update.run.style], theme.accent)

    labels = [
        Label(text, tip, label_width(text), (8.0, 20.0, 36.0)) for text, tip in zip(texts, tips, strict=True)
    ]
    shafts = np.concatenate([np.linspace(tail.toTuple(), tip.toTuple(), 20) for tip in tips])
    heads = [around(spot, 14) for spot in (tail, frame.at(plane.point(update.after)))]
    boxes = LabelPlacer().place(labels, frame.box.adjusted(4, 4, -4, -4), heads, shafts)
    marks = [
        *(_arrow_mark(theme, tail, tip, colour) for tip, colour in zip(tips, colours, strict=True)),
        *(label_mark(theme, *label) for label in zip(texts, colours, boxes, strict=True)),
    ]
    return [replace(mark, repels_labels=True) for mark in marks]


def _arrow_mark(theme: Theme, tail: QPointF, tip: QPointF, colour: str) -> Mark:
    def paint(painter: QPainter) -> None:
        draw_arrow(painter, tail, tip, colour, 5, rim=theme.card)

    return Mark(("arrow", colour, tail.toTuple(), tip.toTuple()), around(tail, 15) | around(tip, 15), paint)
