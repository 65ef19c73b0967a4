"""Which part of the plane to show."""

import math
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Point
from sgdviz.race.problem import Problem
from sgdviz.race.race import Race

_MOST_POINTS = 500
_UNEQUAL_BEYOND = 8


@dataclass(frozen=True)
class Region:
    w_low: float
    w_high: float
    b_low: float
    b_high: float

    @classmethod
    def around(cls, points: Floats) -> "Region":
        (w_low, b_low), (w_high, b_high) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return cls(w_low, w_high, b_low, b_high)

    @property
    def centre(self) -> Point:
        return (self.w_low + self.w_high) / 2, (self.b_low + self.b_high) / 2

    def holds(self, point: Point) -> bool:
        return self.w_low <= point[0] <= self.w_high and self.b_low <= point[1] <= self.b_high

    def covers(self, other: "Region") -> bool:
        return self.holds((other.w_low, other.b_low)) and self.holds((other.w_high, other.b_high))

    def filling(self, width: float, height: float, stretch: float) -> "Region":
        """The least region around this that fills a plot. Its w axis has `stretch` times the scale of b."""
        w, b = self.centre
        per_pixel = max(
            (self.w_high - self.w_low) * stretch / width,
            (self.b_high - self.b_low) / height,
            max(abs(w) * stretch, abs(b), 1e-30) * 1e-12,
        )
        across, up = per_pixel * width / stretch / 2, per_pixel * height / 2
        return Region(w - across, w + across, b - up, b + up)


def axis_stretch(problem: Problem) -> float:
    """1 for axes of equal scale. With x far from unit size the valley would be a hairline on those."""
    if not problem.two_weights:
        return 1.0
    w_size, b_size = problem.objective.model.weight_sizes(problem.x_size, problem.y_size)
    size = b_size / w_size
    return 1.0 if 1 / _UNEQUAL_BEYOND <= size <= _UNEQUAL_BEYOND else size


def whole_race(race: Race) -> Region:
    """The start, room around the best fit, and the paths, short of chasing one that runs away."""
    plan = race.plan
    if plan.scene.bounds:
        return Region(*plan.scene.bounds)
    if (usual := plan.problem.objective.model.defaults.bounds) and Region(*usual).holds(race.start):
        return Region(*usual)
    if not plan.problem.two_weights:
        points = np.array([*healthy_points(race, 0), race.plane.best or race.start])
        margin = 0.2 * float(np.ptp(points, axis=0).max()) or 1.0
        return Region.around(np.concatenate([points - margin, points + margin]))
    units = np.array([axis_stretch(plan.problem), 1])
    start, paths = np.array(race.start) * units, healthy_points(race, 0) * units
    best = plan.problem.best_fit
    if race.plane.best:
        goal = np.array(race.plane.best) * units
    else:
        goal = paths[np.argmax(np.hypot(*(paths - start).T))]
    # A start on the best fit itself still needs a view, and SGD's wandering is then what there is to see.
    reach = max(math.dist(start, goal), math.sqrt(abs(best.cost)) if best else 1.0) or 1.0
    paths = paths[np.hypot(*(paths - goal).T) <= 1.5 * reach]
    corners = [paths - 0.1 * reach, paths + 0.1 * reach, [goal - 0.42 * reach, goal + 0.42 * reach]]
    if plan.scene.point:
        pinned = np.array(plan.scene.point) * units
        corners.append([pinned - 0.1 * reach, pinned + 0.1 * reach])
    if plan.stops_at == 0:
        # A scene that stays at its start is about what is drawn around that point.
        corners.append([start - 0.45 * reach, start + 0.45 * reach])
    return Region.around(np.concatenate(corners) / units)


def valley_bottom(race: Race) -> Region | None:
    """The best fit, and the later part of each path that settles near it. None if no path does."""
    plan = race.plan
    if (best := plan.problem.best_fit) is None or race.plane.best is None:
        return None
    units = np.array([axis_stretch(plan.problem), 1])
    goal = np.array(race.plane.best) * units
    reach = max(math.dist(np.array(race.start) * units, goal), math.sqrt(abs(best.cost))) or 1.0
    tails = healthy_points(race, 0.25)[1:] * units
    tails = tails[np.hypot(*(tails - goal).T) <= 0.13 * reach]
    if not len(tails):
        return None
    tails = np.vstack([tails, goal])
    margin = max(0.12 * float(np.ptp(tails, axis=0).max()), 0.004 * reach)
    return Region.around(np.concatenate([tails - margin, tails + margin]) / units)


def healthy_points(race: Race, skip: float) -> Floats:
    """The start, then a sample of every visible path that does not diverge, less its first share."""
    points = [np.array([race.start])]
    for index, (run, track) in enumerate(zip(race.plan.runs, race.tracks, strict=True)):
        if run.visible and track.diverged_at is None:
            path = race.path(index)[track.row_of(int(skip * track.updates)) :]
            points += [path[: 0 if skip else _MOST_POINTS], path[:: len(path) // _MOST_POINTS + 1]]
    return np.concatenate(points)
