"""Carries the surface smoothly from one pose to the next."""

import time
from dataclasses import astuple, replace

from sgdviz.stage.landscape.surface.projection import Pose

SECONDS = 1.1


class PoseMotion:
    """It goes by the wall clock, so a slow screen skips frames."""

    def __init__(self) -> None:
        self.pose = Pose()
        self._goal: Pose | None = None
        self._origin = Pose()
        self._began = 0.0

    @property
    def moving(self) -> bool:
        return self._goal is not None and self.pose != self._goal

    def jump(self, goal: Pose) -> None:
        self.pose = self._goal = goal

    def advance(self, goal: Pose) -> None:
        """The very first goal is reached at once."""
        if self._goal is None:
            self.jump(goal)
        if goal != self._goal:
            turn = goal.turn + (self.pose.turn - goal.turn + 180) % 360 - 180
            sign = self.pose.sign if self.pose.lift else goal.sign
            self._origin = replace(self.pose, turn=turn, sign=sign)
            self._goal, self._began = goal, time.perf_counter()
        share = (time.perf_counter() - self._began) / SECONDS
        if share >= 1 or not self.moving:
            self.pose = goal
        else:
            eased = share * share * (3 - 2 * share)
            ends = zip(astuple(self._origin), astuple(goal), strict=True)
            self.pose = Pose(*(first + (last - first) * eased for first, last in ends))
