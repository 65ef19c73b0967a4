"""What each press of a clicker shows of a scene. The window and the exports both follow this list."""

from dataclasses import dataclass, replace
from typing import Any

from sgdviz.lessons.further_presses import Act, When
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError, later_seed
from sgdviz.lessons.view_types import VIEWS

_SURFACES = {
    "flat": "flattens the landscape",
    "valley": "shows the valley",
    "mountain": "shows the mountain",
}


@dataclass(frozen=True)
class Press:
    """One state of the stage while presenting."""

    scene: Scene
    """With all the settings that hold at this press."""
    text: str
    act: Act
    concludes: bool = False
    """The text states a result, as a takeaway does, and so may be false under other settings."""
    description: str = ""
    """What the press does, such as "runs the race" or "opens Cost"."""
    is_race: bool = False
    """It stands for the scene's own race, where a scene that is not being presented stands too."""
    entry: int | None = None
    """Which of the scene's further presses it is, if it is one."""


def presses_of(scene: Scene) -> list[Press]:
    """From the state in which the scene opens to its last. Raises SettingError if a press does not fit."""
    racing: Act = "step" if scene.stepwise else "play"
    question = Press(scene, scene.question, "ask", description="asks the question")
    presses = [*_further(scene, "before-question", question), question]
    races = _further(scene, "as-race", question, racing) or [_following(question, scene, racing)]
    presses += [*races[:-1], race := replace(races[-1], is_race=True)]
    for replay in range(1, scene.replays + 1):
        replayed = race.scene.changed(seed=later_seed(race.scene.seed, replay))
        presses.append(_following(presses[-1], replayed, "play"))
    # What follows the replays returns to the seed for which the takeaway was written.
    if scene.then_view:
        presses.append(race := _following(race, race.scene.changed(view=scene.then_view), "rest"))
    middle = _further(scene, "before-takeaway", race)
    presses += middle
    last = middle[-1] if middle else race
    takeaway = Press(last.scene, scene.takeaway, "rest", True, "shows the takeaway")
    ends = _further(scene, "as-takeaway", takeaway) or [takeaway] * bool(scene.takeaway)
    return presses + ends + _further(scene, "after-takeaway", ends[-1] if ends else last)


def presses_fit(scene: Scene) -> bool:
    """They may not once the scene has another number of runs."""
    try:
        presses_of(scene)
    except SettingError:
        return False
    return True


def changed_settings(before: Scene, after: Scene) -> dict[str, Any]:
    return {name: getattr(after, name) for name in SETTINGS if getattr(after, name) != getattr(before, name)}


def _further(scene: Scene, when: When, before: Press, usual_act: Act = "rest") -> list[Press]:
    """The scene's presses for this place. Each builds on the one before it."""
    presses = []
    for number, entry in enumerate(scene.press, start=1):
        if entry.when == when:
            try:
                shown = before.scene.changed(**dict(entry.settings))
            except SettingError as error:
                raise SettingError("press", f"{number}: {error}") from None
            before = _following(before, shown, entry.act or usual_act, entry.text)
            presses.append(replace(before, entry=number - 1))
    return presses


def _following(before: Press, scene: Scene, act: Act, text: str | None = None) -> Press:
    description = _description(before.scene, scene, act)
    if text is None:
        return Press(scene, before.text, act, before.concludes, description)
    return Press(scene, text, act, act == "rest", description)


def _description(before: Scene, scene: Scene, act: Act) -> str:
    changes = changed_settings(before, scene)
    if act == "step":
        return "makes one update"
    if act == "play":
        return "runs the race with new batches" if "seed" in changes else "runs the race"
    if scene.side_view and scene.side_view != before.side_view:
        return f"opens {VIEWS[scene.side_view].title}"
    if "surface" in changes:
        return _SURFACES[scene.surface]
    if act == "ask":
        return "asks a question"
    if "headline" in changes:
        return f"makes {scene.headline} the large number"
    if "selected" in changes:
        return f"turns to run {scene.selected}"
    keys = [SETTINGS[name].key for name, value in changes.items() if value is not None]
    return f"changes {', '.join(keys)}" if keys else "shows the next text"
