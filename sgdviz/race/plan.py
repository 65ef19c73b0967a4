"""A scene made definite for its data: every default filled in, and each run's method and length known."""

from dataclasses import dataclass, fields

from sgdviz.core.method import Method
from sgdviz.core.segments import Segments
from sgdviz.core.stability import stability_limit
from sgdviz.core.training import estimate_seconds
from sgdviz.lessons.scene import MAX_RECORDED_STEPS, Scene, SettingError
from sgdviz.lessons.setting_types import ALL
from sgdviz.race.clock import Clock
from sgdviz.race.defaults import default_batch_sizes, default_lr, default_ring, default_start
from sgdviz.race.names import MINI_BATCH, families, names, styles
from sgdviz.race.problem import Problem
from sgdviz.race.timeline import Timeline


@dataclass(frozen=True)
class RunPlan:
    name: str
    style: int
    """An index into the runs' colours and markers."""
    segments: Segments
    stability_limit: float | None
    """Of full-batch training with this run's rule."""
    visible: bool

    @property
    def method(self) -> Method:
        """As the run begins. Its batch size is at most n."""
        return self.segments.parts[0].method

    @property
    def updates(self) -> int:
        return self.segments.updates


@dataclass(frozen=True)
class Plan:
    """A race before it is run."""

    scene: Scene
    problem: Problem
    clock: Clock
    start: tuple[float, ...]
    runs: tuple[RunPlan, ...]
    selected: int
    """An index into `runs`."""

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.clock.length, max(run.updates for run in self.runs))

    @property
    def training(self) -> tuple[object, ...]:
        """All that the paths depend on: plans that agree in it differ only in how they are shown."""
        return self.problem, self.clock, self.start, self.scene.seed, *(run.segments for run in self.runs)

    def training_of(self, run: int) -> tuple[object, ...]:
        """All that one run's path depends on."""
        return self.problem, self.start, self.scene.seed, self.runs[run].segments

    @property
    def ring(self) -> float:
        assert self.scene.ring is not None
        return self.scene.ring

    @property
    def stops_at(self) -> float:
        """Where playing stops by itself, and where an exported picture stands."""
        return self.clock.stop_at(self.scene.at)

    def departs_from(self, scene: Scene) -> bool:
        """Whether what is true of that scene's race may be false of this one."""
        if not self.problem.serves(scene):
            return True
        scene, n = fill_defaults(scene, self.problem), self.problem.n
        clock = Clock.of(scene, n)
        theirs = clock, scene.start, scene.seed, *map(clock.lay_out, methods_of(scene, n))
        return theirs != self.training[1:] or scene.ring != self.scene.ring

    def takeaway_holds(self, written_for: Scene) -> bool:
        """A takeaway other than that scene's own is trusted with any settings, but not before its time."""
        trusted = self.scene.takeaway != written_for.takeaway or not self.departs_from(written_for)
        return trusted and self.stops_at >= self.clock.stop_at(written_for.at)

    def estimate_seconds(self) -> float:
        return sum(estimate_seconds(self.problem.objective, run.segments) for run in self.runs)


def make_plan(scene: Scene, problem: Problem, most_steps: int = MAX_RECORDED_STEPS) -> Plan:
    scene = fill_defaults(scene, problem)
    clock = Clock.of(scene, problem.n)
    methods = methods_of(scene, problem.n)
    runs = tuple(
        RunPlan(
            name,
            style,
            clock.lay_out(method),
            stability_limit(problem.objective, method),
            visible,
        )
        for name, style, method, visible in zip(
            names(methods, problem.n),
            styles(methods, problem.n),
            methods,
            scene.each_run("visible"),
            strict=True,
        )
    )
    longest = max(runs, key=lambda run: run.updates)
    if longest.updates > most_steps:
        raise SettingError(
            clock.name, f"asks for too many updates of {longest.name}; the limit is {most_steps:,}"
        )
    assert scene.start is not None
    assert scene.selected is not None
    return Plan(scene, problem, clock, scene.start, runs, scene.selected - 1)


def fill_defaults(scene: Scene, problem: Problem) -> Scene:
    model = problem.objective.model
    n = problem.n
    defaults = {
        "batch_size": default_batch_sizes(n),
        "lr": [default_lr(problem, optimizer) for optimizer in scene.optimizer],
        "ring": default_ring(problem),
        "start": default_start(problem),
        scene.clock: model.defaults.steps,
    }
    missing = {
        name: value for name, value in (defaults | problem.settings).items() if getattr(scene, name) is None
    }
    if any(value is not None for value in missing.values()) or scene.table is not problem.columns:
        scene = scene.changed(**missing | {"table": problem.columns})
    if scene.selected is None:
        found = families(methods_of(scene, n), n)
        scene = scene.changed(selected=found.index(MINI_BATCH) + 1 if MINI_BATCH in found else 1)
    return scene


def methods_of(scene: Scene, n: int) -> list[Method]:
    """For a scene whose defaults are filled in."""
    values = {each.name: scene.each_run(each.name) for each in fields(Method)}
    values["batch_size"] = tuple(n if size == ALL else min(size, n) for size in values["batch_size"])
    return [Method(*run) for run in zip(*values.values(), strict=True)]
