"""Decides what the landscape and its close-up show, and keeps both still while a control is held."""

from contextlib import suppress
from dataclasses import astuple, replace

import numpy as np
from PySide6.QtCore import QRectF

from sgdviz.core.data import Floats, Point
from sgdviz.drawing.axes import BOTTOM_MARGIN, left_margin
from sgdviz.drawing.frame import Frame
from sgdviz.lessons.scene import SETTINGS, SettingError
from sgdviz.race.moment import Moment
from sgdviz.race.region import Region, axis_stretch, healthy_points, valley_bottom, whole_race
from sgdviz.stage.landscape.close_up import clearest_box, steady_region
from sgdviz.stage.landscape.panes import frame_of, region_of
from sgdviz.stage.landscape.surface.frame import SurfaceFrame, ground_shares

_LEAST_MAGNIFICATION = 1.8
_CELLS = 512


class Camera:
    def __init__(self) -> None:
        self.main: Frame | None = None
        self.close_up: Frame | None = None
        self.paths: Floats = np.empty((0, 2))
        """Points along the whole of the paths, in design units, for labels and the close-up to avoid."""
        self.orbit: Point | None = None
        """The surface's turn and tilt, once it has been dragged."""
        self._scene_orbit: object = None
        self._zoomed = False
        self._region: Region | None = None
        self._valley: Region | None = None
        self._vital: list[Point] = []
        self._subject: object = None
        self._state: object = None
        self._fitted_to: object = None
        self._laid_out: object = None
        self._fitted_early = False

    @property
    def steered(self) -> bool:
        return self._zoomed or self.orbit is not None

    @property
    def steered_bounds(self) -> tuple[float, ...] | None:
        return astuple(self._region) if self._zoomed and self._region else None

    def steer(self, region: Region) -> None:
        """Zooming and panning stop where a scene could no longer hold the view as its bounds."""
        self._state = None
        with suppress(SettingError):
            SETTINGS["bounds"].check(astuple(region))
            self._region, self._zoomed = region, True

    def refit(self) -> None:
        self.orbit = None
        self._forget_region()

    def _forget_region(self) -> None:
        self._region, self._valley, self._zoomed = None, None, False

    def update(self, moment: Moment, area: QRectF) -> bool:
        """Whether anything may have changed."""
        race, plan = moment.race, moment.plan
        if self._subject != (subject := (race.plane, plan.scene.bounds)):
            self._subject = subject
            self._forget_region()
        if self._scene_orbit != (scene_orbit := (plan.scene.orbit, plan.scene.surface == "flat")):
            self._scene_orbit, self.orbit = scene_orbit, None
        if self._state == (race, race.complete, race.computed > 0, moment.dragging, area, self._region):
            return False
        # In play the layout holds still, though more of the race is computed. It catches up at the next rest.
        if moment.playing and self._laid_out == (race, area, self._region):
            return False
        if (
            moment.dragging
            and self.main
            and self._fitted_to == (area, self._region)
            and not self._buries(race.start)
        ):
            self._state = None
            return False
        lost = self.main is not None and not all(
            map(self.main.holds, (race.start, plan.scene.point or race.start))
        )
        if self._region is None or (lost and not self._zoomed and not moment.dragging):
            self._region, self._fitted_early = whole_race(race), not race.complete
        elif self._fitted_early and race.complete:
            self._fitted_early = False
            if not (self._zoomed or moment.dragging or self._shows(whole := whole_race(race))):
                self._region = whole
        self._state = race, race.complete, race.computed > 0, moment.dragging, area, self._region

        self._fitted_to = area, self._region
        # Until every run has begun, there is too little to lay out by.
        self._laid_out = race.computed and (race, area, self._region)
        stretch = axis_stretch(plan.problem)
        self.main = self._main_frame(area, self._region, stretch)
        self.paths = _filled_in(self.main.place(healthy_points(race, 0)))
        if race.computed and not (moment.dragging and self._valley):
            valley = valley_bottom(race)
            self._valley = valley and steady_region(valley, self._valley)
        if self._valley is None or not plan.scene.close_up:
            self.close_up = None
            return True
        self._vital = [race.start, self._valley.centre]
        vital = self.main.place(np.array(self._vital))
        box = clearest_box(self.main, self.paths, vital, self.close_up.box if self.close_up else None)
        frame = frame_of(box, self._valley.filling(box.width(), box.height(), stretch))
        self.close_up = frame if _scale(frame) >= _LEAST_MAGNIFICATION * _scale(self.main) else None
        return True

    def laid_out_on(self, frame: Frame, shown: Frame | None, moving: bool) -> tuple[Floats, Frame | None]:
        """`paths` and `close_up` for this frame. Over a moving surface the close-up stays as it is shown."""
        if not isinstance(frame, SurfaceFrame) or self.main is None:
            return self.paths, self.close_up
        paths = frame.projection.spots(ground_shares(self.main.box, self.paths).clip(0, 1))
        if self.close_up is None or moving:
            return paths, self.close_up and shown
        vital = np.array([frame.nearest(point).toTuple() for point in self._vital])
        box = clearest_box(self.main, paths, vital, shown.box if shown else None)
        return paths, replace(self.close_up, box=box)

    def _shows(self, region: Region) -> bool:
        return self.main is not None and region_of(self.main).covers(region)

    def _buries(self, point: Point) -> bool:
        return bool(self.main and self.close_up and self.close_up.box.contains(self.main.at(point)))

    def _main_frame(self, area: QRectF, region: Region, stretch: float) -> Frame:
        box = area.adjusted(0, 0, 0, -BOTTOM_MARGIN)
        shown = frame_of(box, region.filling(box.width(), box.height(), stretch))
        # In coarse steps, so that the plot does not shift under the pointer at every change of its ticks.
        box.setLeft(area.left() + 24 * np.ceil((left_margin(shown.y, box.height()) + 2) / 24))
        box.setWidth(max(box.width(), 10))
        return frame_of(box, region.filling(box.width(), box.height(), stretch))


def _scale(frame: Frame) -> float:
    return frame.box.width() / (frame.x.high - frame.x.low)


def _filled_in(points: Floats) -> Floats:
    """Roughly one point for each small square that the paths cross, long steps included."""
    steps = np.diff(points, axis=0)
    between = [points[:-1] + share * steps for share in (0.25, 0.5, 0.75)]
    # Points far off the plot matter to nothing on it.
    cells = (
        np.round(np.clip(np.concatenate([points, *between]), -64, 8 * _CELLS - 72) / 8).astype(np.int64) + 8
    )
    crossed = np.zeros((_CELLS, _CELLS), dtype=bool)
    crossed[cells[:, 0], cells[:, 1]] = True
    return np.column_stack([8.0 * cell - 64 for cell in np.divmod(np.flatnonzero(crossed), _CELLS)])
