"""The races of a whole lesson, trained one after another as a handout needs them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise

from sgdviz.export.work import ExportError, Work, between, check_duration, ghost_plan, record
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.presses import Press, presses_of
from sgdviz.lessons.scene import Scene
from sgdviz.race.limits import IN_TABLE
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import Plan, make_plan
from sgdviz.race.problem import Problem
from sgdviz.race.race import Race

MOST_PRESSES = 300


@dataclass(frozen=True)
class Picture:
    """A press that gets a picture or a film."""

    number: int
    """Of its scene, from 1."""
    press: Press
    drawing_seconds: float
    """A guess, for the progress."""


class LessonRaces:
    """Holds one problem and one race at a time, so that a long lesson needs no more memory than a scene."""

    def __init__(self) -> None:
        self._problem: Problem | None = None
        self._race: Race | None = None
        self._ghost: Race | None = None
        self.notices: list[str] = []

    def schedule(self, pictures: Sequence[Picture]) -> Work[list[tuple[float, float]]]:
        """Finds bad scenes before anything is drawn. Returns each picture's span of the progress."""
        ends, trained = [0.0], None
        for picture in pictures:
            with naming_scene(picture.number):
                plans = yield from between(0, 0, self._plans(picture.press.scene))
            training = [plan.training for plan in plans if plan]
            seconds = 0 if training == trained else sum(plan.estimate_seconds() for plan in plans if plan)
            ends.append(ends[-1] + seconds + picture.drawing_seconds)
            trained = training
            check_duration(ends[-1])
            yield 0.0
        return [(low / ends[-1], high / ends[-1]) for low, high in pairwise(ends)]

    def race_of(self, picture: Picture) -> Work[tuple[Race, Race | None]]:
        """Its race, and that of its ghosts."""
        plan, ghost = yield from between(0, 0, self._plans(picture.press.scene))
        assert plan is not None
        if picture.press.scene.ghosts and not ghost:
            self.notices.append(f"Scene {picture.number}'s ghosts are left out, since they have other axes.")
        self._race = yield from _recorded(plan, self._race)
        self._ghost = (yield from between(1, 1, _recorded(ghost, self._ghost))) if ghost else None
        return self._race, self._ghost

    def _plans(self, scene: Scene) -> Work[tuple[Plan, Plan | None]]:
        if self._problem is None or not self._problem.serves(scene):
            self._problem = yield from load_problem(scene)
        plan = make_plan(scene, self._problem, IN_TABLE)
        return plan, (yield from ghost_plan(plan))


def _recorded(plan: Plan, before: Race | None) -> Work[Race]:
    if before and before.plan.training == plan.training:
        return replace(before, plan=plan)
    return (yield from record(plan))


def presses_by_scene(lesson: Lesson) -> list[list[Press]]:
    result = []
    for number, scene in enumerate(lesson.scenes, start=1):
        with naming_scene(number):
            result.append(presses_of(scene))
    if (count := sum(map(len, result))) > MOST_PRESSES:
        raise ExportError(f"the lesson has {count:,} presses, and a handout's limit is {MOST_PRESSES}")
    return result


@contextmanager
def naming_scene(number: int) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ExportError(f"scene {number}: {error}") from error
