"""Checks on the keys of one section of a lesson file."""

from collections.abc import Collection
from typing import Any

from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.scene import SETTINGS
from sgdviz.lessons.setting_types import SettingType, Text
from sgdviz.tables.columns import quoted

SETTINGS_BY_KEY = {setting.key: setting for setting in SETTINGS.values()}
ANY_TEXT = Text(1_000_000)
_OTHER_NAMES = {"learning-rate": "lr", "eta": "lr", "batch": "batch-size", "updates": "steps"}


def check_keys(entry: dict[str, Any], known: Collection[str]) -> None:
    for key in entry:
        if key not in known:
            from difflib import get_close_matches

            word = key[:80].lower().replace("_", "-")
            nearest = get_close_matches(_OTHER_NAMES.get(word, word), known, n=1)
            if nearest:
                advice = f'; did you mean "{nearest[0]}"?'
            else:
                advice = "; settings go below a [[scene]] line" if key in SETTINGS_BY_KEY else ""
            raise LessonError(f"unknown key {quoted(key)}{advice}")


def checked_value(entry: dict[str, Any], key: str, kind: SettingType, default: object = None) -> Any:
    try:
        return kind.check(entry.get(key, default))
    except ValueError as error:
        raise LessonError(f"{key} {error}") from None
