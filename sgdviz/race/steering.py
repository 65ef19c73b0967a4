"""Changing a run from the playhead on, while its past stays as it was."""

from dataclasses import replace
from typing import Any

from sgdviz.lessons.changes import RunChange
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.setting_types import ALL
from sgdviz.race import edits
from sgdviz.race.plan import Plan


def value_from(plan: Plan, run: int, position: float, name: str) -> Any:
    """The `lr` or `batch_size` that is set for the run's next update, even if the race has ended."""
    return _value_after(plan, run, _updates_made(plan, run, position), name)


def runs_moved(plan: Plan, position: float, name: str) -> list[int]:
    """The learning rate moves for all runs while they share it. Otherwise only the selected run changes."""
    runs = list(range(len(plan.runs)))
    shared = name == "lr" and len({value_from(plan, run, position, name) for run in runs}) == 1
    return runs if shared else [plan.selected]


def with_change(plan: Plan, position: float, name: str, value: Any) -> Scene:
    """The new value holds to the end, so it takes the place of later changes to the same setting."""
    afters = {run + 1: _updates_made(plan, run, position) for run in runs_moved(plan, position, name)}
    changes = [
        replace(each, **{name: None}) if each.run in afters and each.after >= afters[each.run] else each  # type: ignore[arg-type]
        for each in _one_for_each_run(plan.scene)
    ]
    for number, after in afters.items():
        if value != _value_after(plan, number - 1, after - 1, name):
            setting: Any = {name: ALL if name == "batch_size" and value == plan.problem.n else value}
            changes.append(RunChange(after, run=number, **setting))
    return edits.within_limit(plan.scene.changed(change=_shortest(changes, len(plan.runs))), plan.problem)


def without_last_change(plan: Plan, position: float) -> Scene:
    """Removes the last changes at or before the playhead or, if there is none, the first ones after it."""
    changes = _one_for_each_run(plan.scene)
    places = [_place(plan, each) for each in changes]
    if not places:
        return plan.scene
    chosen = max((place for place in places if place <= position), default=min(places))
    kept = [each for each, place in zip(changes, places, strict=True) if place != chosen]
    return edits.within_limit(plan.scene.changed(change=_shortest(kept, len(plan.runs))), plan.problem)


def _place(plan: Plan, change: RunChange) -> float:
    return float(plan.clock.position_after(plan.runs[(change.run or 1) - 1].segments, change.after))


def _updates_made(plan: Plan, run: int, position: float) -> int:
    return plan.clock.updates_by(plan.runs[run].segments, position)


def _value_after(plan: Plan, run: int, updates: int, name: str) -> Any:
    value = plan.scene.each_run(name)[run]
    for change in sorted(plan.scene.change, key=lambda change: change.after):
        if change.after <= updates and change.run in (None, run + 1):
            value = getattr(change, name) or value
    if name == "batch_size":
        return plan.problem.n if value == ALL else min(value, plan.problem.n)
    return value


def _one_for_each_run(scene: Scene) -> list[RunChange]:
    everyone = range(1, scene.run_count + 1)
    return [replace(each, run=run) for each in scene.change for run in ([each.run] if each.run else everyone)]


def _shortest(changes: list[RunChange], runs: int) -> list[RunChange]:
    """One entry for each run and update, and one for all runs where they change alike."""
    merged: dict[tuple[int, int], RunChange] = {}
    for each in changes:
        old = merged.get(key := (each.after, each.run or 0), each)
        merged[key] = replace(each, lr=each.lr or old.lr, batch_size=each.batch_size or old.batch_size)
    alike: dict[RunChange, list[RunChange]] = {}
    for _, each in sorted(merged.items()):
        if each.lr or each.batch_size:
            alike.setdefault(replace(each, run=None), []).append(each)
    return [each for common, group in alike.items() for each in ([common] if len(group) == runs else group)]
