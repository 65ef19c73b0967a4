"""A scene made definite for its data: every default filled in, and each run's method and length known."""

from bisect import bisect_left
from dataclasses import dataclass, fields, replace

from sgdviz.core.method import Method
from sgdviz.core.segments import Change, Segments
from sgdviz.core.stability import stability_limit
from sgdviz.core.training import estimate_seconds
from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.lessons.setting_types import ALL
from sgdviz.race.clock import Clock
from sgdviz.race.defaults import default_batch_sizes, default_lr, default_ring, default_start, default_steps
from sgdviz.race.limits import IN_WINDOW, WorkLimit
from sgdviz.race.names import MINI_BATCH, families, names, styles
from sgdviz.race.numbers import round_down, short
from sgdviz.race.problem import Problem
from sgdviz.race.timeline import Timeline

_ROUND_LENGTHS: list[int] = sorted(
    {*range(1, 10), *(lead * 10**power for power in range(14) for lead in range(10, 101))}
)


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
        theirs = Clock.of(scene, n), scene.start or self.start, scene.seed, *segments_of(scene, n)
        return theirs != self.training[1:] or scene.ring != self.scene.ring

    def takeaway_holds(self, written_for: Scene) -> bool:
        """A takeaway other than that scene's own is trusted with any settings, but not before its time."""
        trusted = self.scene.takeaway != written_for.takeaway or not self.departs_from(written_for)
        return trusted and self.stops_at >= self.clock.stop_at(written_for.at)

    def estimate_seconds(self) -> float:
        return sum(estimate_seconds(self.problem.objective, run.segments) for run in self.runs)


def make_plan(scene: Scene, problem: Problem, limit: WorkLimit = IN_WINDOW) -> Plan:
    scene, n = fill_defaults(scene, problem), problem.n
    clock, methods, laid_out = Clock.of(scene, n), methods_of(scene, n), segments_of(scene, n)
    if not limit.allows(problem, laid_out):
        name, largest = "epochs" if scene.epochs else clock.name, longest_clock(scene, problem, limit)
        advice = f"the most that would run is {short(round_down(largest / (n if scene.epochs else 1), 3))}"
        raise SettingError(name, f"{limit.refusal(problem, laid_out)}; {advice}")
    runs = tuple(
        RunPlan(name, style, segments, stability_limit(problem.objective, method), visible)
        for name, style, method, segments, visible in zip(
            names(methods, laid_out, n),
            styles(methods, n),
            methods,
            laid_out,
            scene.each_run("visible"),
            strict=True,
        )
    )
    start = scene.start or tuple(problem.objective.default_start().tolist())
    if len(start) != problem.objective.size:
        raise SettingError(
            "start", f"can be set only for two weights, and this model has {problem.objective.size:,}"
        )
    assert scene.selected is not None
    return Plan(scene, problem, clock, start, runs, scene.selected - 1)


def longest_clock(scene: Scene, problem: Problem, limit: WorkLimit = IN_WINDOW) -> float:
    """The greatest length of the scene's clock, to two digits, that stays within the limit."""
    clock, methods = Clock.of(scene, problem.n), methods_of(scene, problem.n)

    def too_long(length: int) -> bool:
        longer = replace(clock, length=length)
        runs = [longer.lay_out(each, changes_of(scene, run, problem.n)) for run, each in enumerate(methods)]
        return not limit.allows(problem, runs)

    return _ROUND_LENGTHS[max(bisect_left(_ROUND_LENGTHS, True, key=too_long) - 1, 0)]


def fill_defaults(scene: Scene, problem: Problem) -> Scene:
    n = problem.n
    defaults: dict[str, object] = {
        "batch_size": default_batch_sizes(n),
        "lr": [default_lr(problem, optimizer) for optimizer in scene.optimizer],
        "ring": default_ring(problem),
        "start": default_start(problem),
    }
    if scene.clock == "steps":
        defaults["steps"] = default_steps(problem)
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


def changes_of(scene: Scene, run: int, n: int) -> tuple[Change, ...]:
    return tuple(each.on_data(n) for each in scene.change if each.run in (None, run + 1))


def segments_of(scene: Scene, n: int) -> list[Segments]:
    clock = Clock.of(scene, n)
    return [
        clock.lay_out(method, changes_of(scene, run, n)) for run, method in enumerate(methods_of(scene, n))
    ]
