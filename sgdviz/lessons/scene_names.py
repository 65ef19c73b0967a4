"""A title for a new scene, from how it differs from the one before it or from what it shows."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice
from pathlib import Path

from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.lessons.presses import changed_settings
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.setting_types import ALL
from sgdviz.lessons.view_types import VIEWS
from sgdviz.tables.columns import Columns

_LONGEST = 80
_CLOCKS = {"steps": "equal updates", "budget": "equal records", "time": "equal time"}
_SAMPLINGS = {"shuffle": "shuffled batches", "replace": "batches with replacement"}


def scene_name(scene: Scene, before: Scene | None = None, taken: Collection[str] = ()) -> str:
    """It is none of the names in `taken`."""
    phrases = list(islice(_phrases(scene, before), 2)) if before else []
    name = ", ".join(phrases or islice(_phrases(scene, Scene()), 2)) or "three paths"
    name = (name[0].upper() + name[1:])[:_LONGEST]
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def _phrases(scene: Scene, before: Scene) -> Iterator[str]:
    """The most telling first."""
    changes = changed_settings(before, scene)
    if "table" in changes or "x" in changes or "y" in changes:
        yield _data_name(scene)
        # A table brings its own model and scaling.
        changes = {name: value for name, value in changes.items() if name not in ("model", "scale")}
    for name in ("cost", "pattern", "model"):
        if changes.get(name):
            yield f"the {changes[name]} {'landscape' if name == 'cost' else name.replace('pattern', 'data')}"
    if changes.get("hidden"):
        yield f"a {'-'.join(map(str, scene.hidden))} network"
    yield from _race_phrases(scene, before, changes)
    if scene.side_view and scene.side_view != before.side_view:
        yield f"the {VIEWS[scene.side_view].title} view"
    if "surface" in changes:
        yield "from above" if scene.surface == "flat" else f"the {scene.surface}"
    if "headline" in changes:
        yield f"{'η' if scene.headline == 'lr' else scene.headline} compared"
    if changes.get("bounds") or changes.get("close_up"):
        yield "a closer look"


def _race_phrases(scene: Scene, before: Scene, changes: dict[str, object]) -> Iterator[str]:
    def new(name: str) -> list[object]:
        """The runs' values that the scene before has for none of its runs."""
        old = getattr(before, name) or ((ALL, 1) if name == "batch_size" else ())
        return [each for each in dict.fromkeys(getattr(scene, name) or ()) if each not in old]

    if optimizers := new("optimizer"):
        yield _listed(OPTIMIZERS[str(each)].label for each in optimizers)
    if scene.clock != before.clock:
        yield _CLOCKS[scene.clock]
    elif changes.get("steps"):
        yield f"{scene.steps:,} update{'s' * (scene.steps != 1)}"
    elif changes.get("epochs"):
        yield f"{scene.epochs:g} epoch{'s' * (scene.epochs != 1)}"
    if not optimizers and (rates := new("lr")):
        yield f"learning rate{'s' * (len(rates) > 1)} {_listed(f'{each:.3g}' for each in rates)}"
    if sizes := new("batch_size"):
        yield f"batches of {_listed(str(each) if each == ALL else f'{each:,}' for each in sizes)}"
    if schedules := new("schedule"):
        yield f"{_listed(map(str, schedules))} schedule"
    if samplings := new("sampling"):
        yield _SAMPLINGS.get(str(samplings[0]), "batches in order")
    if "scale" in changes:
        yield "x standardised" if scene.scale or (scene.scale is None and scene.table) else "x unscaled"
    for name, words in (
        ("records", "{:,} records"),
        ("outliers", "with outliers"),
        ("noise", "noise {:g}"),
        ("holdout", "{:.0%} held out"),
        ("change", "a change in mid-run"),
        ("start", "another start"),
        ("seed", "other batches"),
    ):
        if changes.get(name):
            yield words.format(changes[name])


def _data_name(scene: Scene) -> str:
    if isinstance(scene.table, Columns):
        names = scene.table.x_names
        return f"{scene.table.y_name} against {names[0] if len(names) == 1 else f'{len(names)} columns'}"
    return scene.table.name if isinstance(scene.table, Path) else "generated data"


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
