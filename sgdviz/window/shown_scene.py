"""Carries what is on screen over into a scene of the lesson."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from sgdviz.lessons.presses import changed_settings
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.lessons.table_source import READING_SETTINGS
from sgdviz.race.data_settings import DATA_SETTINGS
from sgdviz.race.plan import make_plan
from sgdviz.race.problem import Problem

TEACHING = [name for name, setting in SETTINGS.items() if setting.group == "teaching"]


def with_teaching_of(scene: Scene, other: Scene) -> Scene:
    """The other scene, with this one's texts and presses."""
    return other.changed(**{name: getattr(scene, name) for name in TEACHING})


def without_words(scene: Scene) -> Scene:
    """Without its texts and further presses. `stepwise` stays, since it opens a view."""
    return with_teaching_of(Scene(stepwise=scene.stepwise), scene)


def differences(saved: Scene, shown: Scene) -> dict[str, Any]:
    """The settings that would make `saved` show the same, apart from texts and presses."""

    def same_for_each_run(name: str) -> bool:
        given = SETTINGS[name].group == "runs" and getattr(saved, name) and getattr(shown, name)
        return bool(given) and saved.each_run(name) == shown.each_run(name)

    changes = {name: value for name, value in changed_settings(saved, shown).items() if name not in TEACHING}
    # A press writes "no view" out, where the stage leaves it unsaid.
    if saved.side_view == shown.side_view is None:
        changes.pop("view", None)
    return {} if all(map(same_for_each_run, changes)) else changes


def with_shown_settings(scene: Scene, shown: Scene, problem: Problem) -> Scene:
    """`shown` has every default filled in. What `scene` leaves to a default stays so, if it can."""
    shown = result = with_teaching_of(scene, shown)
    if reads_shown_table(scene, shown, problem):
        result = result.changed(table=scene.table)
    for name in SETTINGS:
        if getattr(scene, name) is None and getattr(result, name) is not None and name != "table":
            with suppress(ValueError):
                shorter = result.changed(**{name: None})
                if problem.serves(shorter) and make_plan(shorter, problem).scene == shown:
                    result = shorter
    return result


def reads_shown_table(scene: Scene, shown: Scene, problem: Problem) -> bool:
    """Whether the scene refers to the file that is on screen, and to the same columns of it."""
    others = {
        name: getattr(shown, name) for name in DATA_SETTINGS if name not in ("table", *READING_SETTINGS)
    }
    return isinstance(scene.table, Path) and problem.serves(scene.changed(**others))
