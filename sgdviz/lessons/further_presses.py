"""The presses that a scene adds to its question, race and takeaway, as the scene holds them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from sgdviz.lessons.setting_types import Choice, SettingType, Text, as_written

Act = Literal["ask", "play", "step", "rest"]
"""To stand at the start with the paths hidden, to play the race, to make one update a press, or to stand
where the race stops."""
When = Literal["before-question", "as-race", "before-takeaway", "as-takeaway", "after-takeaway"]

MOST_PRESSES = 50
OWN_KEYS: dict[str, SettingType] = {
    "text": Text(500),
    "act": Choice(get_args(Act)),
    "when": Choice(get_args(When)),
}


@dataclass(frozen=True)
class FurtherPress:
    """One `[[scene.press]]`. None keeps the text before it, or leaves the act to `when`."""

    settings: tuple[tuple[str, Any], ...] = ()
    """Names and checked values."""
    text: str | None = None
    act: Act | None = None
    when: When = "before-takeaway"

    def as_written(self) -> dict[str, Any]:
        when = None if self.when == FurtherPress.when else self.when
        own = {"when": when, "act": self.act, "text": self.text}
        settings = {name.replace("_", "-"): as_written(value) for name, value in self.settings}
        return {key: value for key, value in own.items() if value is not None} | settings


@dataclass(frozen=True)
class FurtherPresses:
    """A list of presses, each a FurtherPress or a dict."""

    check_setting: Callable[[str, object], object]

    def check(self, value: object) -> tuple[FurtherPress, ...]:
        if not isinstance(value, list | tuple) or not all(
            isinstance(each, dict | FurtherPress) for each in value
        ):
            raise ValueError("must be settings and a text below a [[scene.press]] line")
        if len(value) > MOST_PRESSES:
            raise ValueError(f"has {len(value):,} entries; the limit is {MOST_PRESSES}")
        presses = []
        for number, each in enumerate(value, start=1):
            try:
                presses.append(self._checked(each) if isinstance(each, dict) else each)
            except ValueError as error:
                raise ValueError(f"{number}: {error}") from None
        return tuple(presses)

    def _checked(self, entry: dict[str, Any]) -> FurtherPress:
        own: dict[str, Any] = {}
        settings = {}
        for key, value in entry.items():
            if key not in OWN_KEYS:
                name = str(key).replace("-", "_")
                settings[name] = self.check_setting(name, value)
                continue
            try:
                own[key] = OWN_KEYS[key].check(value)
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        return FurtherPress(tuple(sorted(settings.items())), **own)
