"""The changes that controls make. Each takes a scene whose defaults are filled in, and returns another."""

import re
from dataclasses import replace
from typing import Any

from sgdviz.lessons.scene import MAX_RUNS, RUN_SETTINGS, Scene, later_seed
from sgdviz.lessons.setting_types import ALL, number_or_word
from sgdviz.race.defaults import default_batch_sizes, default_lr, default_ring
from sgdviz.race.limits import IN_WINDOW
from sgdviz.race.plan import Plan, fill_defaults, longest_clock, segments_of
from sgdviz.race.problem import Problem

_FIRST_TIME = 200
_SUITED_TO_THE_DATA = ("lr", "start", "bounds", "ring")


def selected_run(scene: Scene) -> int:
    return (scene.selected or 1) - 1


def with_run_value(scene: Scene, run: int, name: str, value: object) -> Scene:
    values = list(scene.each_run(name))
    values[run] = value
    # Batch sizes stay one for each run, since they say how many runs there are.
    return scene.changed(**{"batch_size": scene.each_run("batch_size"), name: values})


def with_batch_size(scene: Scene, size: object, problem: Problem) -> Scene:
    changed = with_run_value(scene, selected_run(scene), "batch_size", ALL if size == problem.n else size)
    return within_limit(changed, problem)


def with_lr(scene: Scene, lr: object) -> Scene:
    """Moves all runs while they share their learning rate, and otherwise the selected one."""
    if len(set(scene.each_run("lr"))) == 1:
        return scene.changed(batch_size=scene.each_run("batch_size"), lr=lr)
    return with_run_value(scene, selected_run(scene), "lr", lr)


def with_optimizer(plan: Plan, optimizer: str) -> Scene:
    """For the selected run. An η that was the default becomes the new optimizer's."""
    method = plan.runs[plan.selected].method
    scene = with_run_value(plan.scene, plan.selected, "optimizer", optimizer)
    old, new = (default_lr(plan.problem, each) for each in (method.optimizer, optimizer))
    return with_run_value(scene, plan.selected, "lr", new) if method.lr == old != new else scene


def with_clock(scene: Scene, clock: str, problem: Problem) -> Scene:
    """Equal records begins at one epoch."""
    if clock == scene.clock:
        return scene
    name, first = {"steps": ("steps", None), "budget": ("epochs", 1), "time": ("time", _FIRST_TIME)}[clock]
    return within_limit(fill_defaults(scene.changed(at=None, **{name: first}), problem), problem)


def with_length(scene: Scene, typed: object) -> Scene:
    """On equal records the length is in epochs, unless it says "records"."""
    if scene.clock != "budget":
        return scene.changed(**{scene.clock: typed})
    number, unit = re.fullmatch(r"(?s)(.*?) *(records?|epochs?|)", str(typed)).groups()  # type: ignore[union-attr]
    return scene.changed(**{"budget" if unit.startswith("r") else "epochs": number_or_word(number)})


def within_limit(scene: Scene, problem: Problem) -> Scene:
    """A race that has become too much work is shortened, so that a dragged slider is never refused."""
    if IN_WINDOW.allows(problem, segments_of(scene, problem.n)):
        return scene
    return scene.changed(**{scene.clock: longest_clock(scene, problem)})


def with_new_batches(scene: Scene) -> Scene:
    return scene.changed(seed=later_seed(scene.seed, 1))


def with_next_run_selected(scene: Scene) -> Scene:
    return scene.changed(selected=(selected_run(scene) + 1) % scene.run_count + 1)


def with_run_toggled(scene: Scene) -> Scene:
    run = selected_run(scene)
    return with_run_value(scene, run, "visible", not scene.each_run("visible")[run])


def with_run_added(scene: Scene) -> Scene:
    """A copy of the selected run, which becomes the selected one."""
    if scene.run_count == MAX_RUNS:
        return scene
    return _with_runs(scene, [*range(scene.run_count), selected_run(scene)], scene.run_count, shown=True)


def with_run_removed(scene: Scene) -> Scene:
    kept = [run for run in range(scene.run_count) if run != selected_run(scene)]
    return _with_runs(scene, kept, min(selected_run(scene), len(kept) - 1)) if kept else scene


def _with_runs(scene: Scene, runs: list[int], selected: int, shown: bool = False) -> Scene:
    values = {setting.name: [scene.each_run(setting.name)[run] for run in runs] for setting in RUN_SETTINGS}
    values["visible"][selected] |= shown
    changes = [each for each in scene.change if each.run is None]
    for new, old in enumerate(runs, start=1):
        changes += [replace(each, run=new) for each in scene.change if each.run == old + 1]
    return scene.changed(selected=selected + 1, change=changes, **values)


def with_data_setting(scene: Scene, old: Problem, name: str, value: object) -> Scene:
    """What only suited the old data, model or units is left to the new ones."""
    lrs = tuple(default_lr(old, optimizer) for optimizer in scene.optimizer)
    usual = {"batch_size": default_batch_sizes(old.n), "lr": lrs, "ring": default_ring(old)}
    reset: dict[str, Any] = {each: None for each, default in usual.items() if getattr(scene, each) == default}
    if name in ("model", "scale", "hidden", "pattern", "cost"):
        reset |= {"batch_size": scene.batch_size and scene.each_run("batch_size")} | dict.fromkeys(
            _SUITED_TO_THE_DATA
        )
    if name in ("hidden", "pattern", "cost"):
        reset |= {"change": ()} | ({"steps": None} if scene.clock == "steps" else {})
    if name in ("pattern", "cost"):
        reset |= dict.fromkeys(("model", "scale", "table", "pattern", "cost", "point"))
    if name == "cost":
        reset |= {"hidden": (), "holdout": 0.0, "sorted": False}
    if name == "model":
        reset |= {"cost": None}
    if name in ("pattern", "cost") or (name == "model" and scene.table is None):
        reset |= dict.fromkeys(("records", "noise", "true", "x_range", "at")) | {"outliers": 0}
        reset |= {"steps": None} if scene.clock == "steps" else {}
    return scene.changed(**reset | {name: value})
