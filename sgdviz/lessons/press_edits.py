"""Changes to a scene's further presses. `entry` is always an index into the scene's `press`."""

from dataclasses import replace
from typing import Any, get_args

from sgdviz.lessons.further_presses import FurtherPress, When
from sgdviz.lessons.presses import Press, presses_of
from sgdviz.lessons.scene import LENGTHS, NO_VIEW, SETTINGS, Scene

_PLACES: tuple[When, ...] = get_args(When)


def index_of(scene: Scene, entry: int) -> int:
    """Where the further press comes among all the scene's presses."""
    return next(index for index, press in enumerate(presses_of(scene)) if press.entry == entry)


def with_press_added(scene: Scene, after: Press | None) -> tuple[Scene, int]:
    """An empty press follows this one, or else comes just before the takeaway. Returns its entry too."""
    entry, when = len(scene.press), FurtherPress.when
    if after and after.entry is not None:
        entry, when = after.entry + 1, scene.press[after.entry].when
    elif after and after.concludes and after.text == scene.takeaway:
        entry, when = 0, "after-takeaway"
    return _inserted(scene, entry, FurtherPress(when=when)), entry


def without_press(scene: Scene, entry: int) -> Scene:
    return scene.changed(press=scene.press[:entry] + scene.press[entry + 1 :])


def with_press_changed(scene: Scene, entry: int, **own: Any) -> Scene:
    """With another text, act or place."""
    press = replace(scene.press[entry], **own)
    # Through the file's form, which checks each value.
    return _inserted(without_press(scene, entry), entry, press.as_written())


def with_press_settings(scene: Scene, entry: int, changes: dict[str, Any], shown: Scene) -> Scene:
    """A press cannot leave a setting to its default, so `shown` gives the value where `changes` has None."""
    settings = dict(scene.press[entry].settings)
    for name in (*changes, *(LENGTHS if changes.keys() & LENGTHS else ())):
        value = getattr(shown, name) if changes.get(name) is None else changes[name]
        settings[name] = NO_VIEW if name == "view" and value is None else value
        if not SETTINGS[name].for_presses:
            raise ValueError(f"A press cannot change the {SETTINGS[name].key}. Add a scene for that.")
    kept = tuple((name, value) for name, value in settings.items() if value is not None)
    return with_press_changed(scene, entry, settings=kept)


def with_press_moved(scene: Scene, entry: int, by: int) -> tuple[Scene, int]:
    """One place up (-1) or down (1): past a further press, or past the race or the takeaway."""
    press, rest = scene.press[entry], without_press(scene, entry)
    beyond = range(entry + by, len(scene.press) if by > 0 else -1, by)
    if (other := next((each for each in beyond if scene.press[each].when == press.when), None)) is not None:
        return _inserted(rest, other, press), other
    later = _PLACES[_PLACES.index(press.when) :: by][1:]
    if (when := next((each for each in later if not each.startswith("as-")), None)) is None:
        return scene, entry
    entry = 0 if by > 0 else len(rest.press)
    return _inserted(rest, entry, replace(press, when=when)), entry


def _inserted(scene: Scene, entry: int, press: FurtherPress | dict[str, Any]) -> Scene:
    return scene.changed(press=(*scene.press[:entry], press, *scene.press[entry:]))
