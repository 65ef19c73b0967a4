"""Keeps the surface's relief, pose and picture up to date with the scene."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from sgdviz.core.data import Point
from sgdviz.drawing.frame import Frame
from sgdviz.drawing.theme import Theme
from sgdviz.race import captions
from sgdviz.race.contours import Contours, coarse_then_sharp
from sgdviz.race.jobs import Jobs
from sgdviz.race.moment import Moment
from sgdviz.race.region import Region
from sgdviz.stage.landscape.surface.frame import SurfaceFrame
from sgdviz.stage.landscape.surface.motion import PoseMotion
from sgdviz.stage.landscape.surface.picture import SurfacePicture
from sgdviz.stage.landscape.surface.projection import Pose, Projection
from sgdviz.stage.landscape.surface.relief import Relief, survey_relief
from sgdviz.stage.landscape.surface.viewpoint import good_orbit

_JOB = "relief of the landscape"
_STEEPEST_TILT = 85.0
_DEGREES_PER_UNIT = 0.25
_MARGINS = 74, 34, -36, -52
"""Around the block, for the note and the axes."""


class Surface:
    def __init__(self, jobs: Jobs, sharpened: Callable[[], None]) -> None:
        self._jobs, self._sharpened = jobs, sharpened
        self._motion = PoseMotion()
        self._surveyed: object = None
        self._first_relief: Relief | None = None
        self._relief: Relief | None = None
        self._chosen: tuple[object, Point] | None = None
        self._pictured: object = None
        self._goal = Pose()
        self.picture: SurfacePicture | None = None
        """None while the landscape is flat."""

    @property
    def moving(self) -> bool:
        return self._motion.moving

    @property
    def orbit(self) -> Point | None:
        """The turn and tilt that it has, or is on its way to."""
        return (self._goal.turn, self._goal.tilt) if self._goal.lift else None

    def arrive(self) -> None:
        self._motion.jump(self._goal)

    def orbit_after(self, drag: QPointF) -> Point:
        """The near side of the block follows the pointer."""
        pose = self._motion.pose
        turn, tilt = pose.turn - _DEGREES_PER_UNIT * drag.x(), pose.tilt - _DEGREES_PER_UNIT * drag.y()
        orbit = round((turn + 180) % 360 - 180, 2), round(_allowed(tilt), 2)
        self._goal = replace(self._goal, turn=orbit[0], tilt=orbit[1])
        self.arrive()
        return orbit

    def follow(self, moment: Moment, flat: Frame, dragged_orbit: Point | None) -> None:
        """Move on towards the pose that the scene asks for."""
        scene = moment.plan.scene
        if scene.surface == "flat":
            self._goal = Pose(sign=self._goal.sign)
        else:
            self._survey(moment, flat)
            sign = 1.0 if scene.surface == "valley" else -1.0
            turn, tilt = dragged_orbit or scene.orbit or self._good_orbit(moment, flat, sign)
            self._goal = Pose(1.0, sign, turn, _allowed(tilt))
        self._motion.advance(self._goal)
        if self._motion.pose.lift:
            self._survey(moment, flat)
        elif not self.moving and self._surveyed:
            self._jobs.cancel(_JOB)
            self._surveyed = self._chosen = self._pictured = None

    def draw_up(
        self, moment: Moment, flat: Frame, area: QRectF, contours: Contours, theme: Theme, pixel: float
    ) -> None:
        """Make the picture of the present pose, unless it is the one that there is."""
        pose = self._motion.pose
        if not pose.lift or self._relief is None:
            self.picture = self._pictured = None
        elif self._pictured != (pictured := (self._relief, pose, flat, area, contours, theme, pixel)):
            self._pictured = pictured
            first, last = flat.box, area.adjusted(*_MARGINS)
            room = QRectF(
                first.topLeft() + (last.topLeft() - first.topLeft()) * pose.lift,
                first.bottomRight() + (last.bottomRight() - first.bottomRight()) * pose.lift,
            )
            frame = SurfaceFrame(area, flat.x, flat.y, Projection(self._relief, pose, flat.box.size(), room))
            titles = captions.axis_titles(moment.plan.problem)
            self.picture = SurfacePicture(frame, contours, theme, titles, pixel)

    def _survey(self, moment: Moment, flat: Frame) -> None:
        plane, region = moment.race.plane, Region(flat.x.low, flat.x.high, flat.y.low, flat.y.high)
        if self._surveyed != (plane, region):
            self._surveyed, self._first_relief = (plane, region), None
            survey = partial(survey_relief, plane, region)
            coarse_then_sharp(plane, survey, self._jobs, _JOB, self._on_relief)

    def _on_relief(self, relief: Relief) -> None:
        self._relief = relief
        if self._first_relief is None:
            self._first_relief = relief
        else:
            self._sharpened()

    def _good_orbit(self, moment: Moment, flat: Frame, sign: float) -> Point:
        """It stays while a control is held, and while the view is zoomed or resized."""
        race = moment.race
        subject = race.plane, race.start, moment.plan.scene.bounds, sign
        if self._chosen is None or (self._chosen[0] != subject and not moment.dragging):
            assert self._first_relief is not None
            start, best = flat.shares(np.array(race.start)), race.plane.best
            goal = flat.shares(np.array(best)) if best else None
            self._chosen = subject, good_orbit(self._first_relief, flat.box.size(), sign, start, goal)
        return self._chosen[1]


def _allowed(tilt: float) -> float:
    return min(max(tilt, 0.0), _STEEPEST_TILT)
