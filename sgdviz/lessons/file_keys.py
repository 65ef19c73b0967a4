"""Checks on the keys of one section of a lesson file."""

import tomllib
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.scene import SETTINGS
from sgdviz.lessons.setting_types import ALL, SettingType, Text
from sgdviz.tables.columns import quoted

SETTINGS_BY_KEY = {setting.key: setting for setting in SETTINGS.values()}
ANY_TEXT = Text(1_000_000)
_OTHER_NAMES = {"learning-rate": "lr", "eta": "lr", "batch": "batch-size", "updates": "steps"}

# Fixed for ever: a version of sgdviz that reads only format 1 knows these keys and no others.
_FORMAT_1_KEYS = {
    "scene": {
        "title", "question", "takeaway", "batch-size", "lr", "optimizer", "momentum", "betas", "alpha",
        "sampling", "schedule", "visible", "seed", "start", "steps", "budget", "time", "overhead",
        "parallel", "model", "scale", "records", "data-seed", "noise", "true", "x-range", "outliers",
        "sorted", "table", "x", "y", "sheet", "view", "enlarged", "selected", "close-up", "bounds",
        "excess", "ring", "chart", "at", "stepwise", "replays", "then-view",
    },
    "table": {"name", "x", "y", "classes", "skipped", "rows"},
}  # fmt: skip
_FORMAT_1_VIEWS = ("fit", "cost", "noise", "many", "map")
_FORMAT_1_CHOICES = {
    "view": _FORMAT_1_VIEWS,
    "then-view": _FORMAT_1_VIEWS,
    "model": ("line", "line-mse", "logistic", "wave"),
    "optimizer": ("sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"),
    "sampling": ("shuffle", "replace", "in-order"),
    "schedule": ("constant", "step", "inverse", "cosine"),
}


def format_needed(document: dict[str, Any]) -> int:
    """The oldest format that has all the keys and values of the document's scenes and tables."""
    old = all(set(entry) <= keys for name, keys in _FORMAT_1_KEYS.items() for entry in document.get(name, []))
    return 1 if old and all(map(_has_old_values, document.get("scene", []))) else 2


def _has_old_values(scene: dict[str, Any]) -> bool:
    if isinstance(scene.get("x"), list) or scene.get("x") == ALL:
        return False
    chosen = {key: scene.get(key, []) for key in _FORMAT_1_CHOICES}
    return all(
        set(value if isinstance(value, list) else [value]) <= set(_FORMAT_1_CHOICES[key])
        for key, value in chosen.items()
    )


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
        raise LessonError(f"{key} {error}{advice_on_quotes(entry.get(key), kind.check)}") from None


def advice_on_quotes(value: object, check: Callable[[object], object]) -> str:
    """For a refused value: the end of its message, if it would be right without its quotes."""
    with suppress(ValueError, RecursionError):
        if (bare := _unquoted(value)) != value:
            check(bare)
            return "; remove the quotes"
    return ""


def _unquoted(value: object) -> object:
    if isinstance(value, list):
        return [_unquoted(each) for each in value]
    if isinstance(value, str) and len(value) <= 200:
        with suppress(ValueError):
            return tomllib.loads(f"value = {value}")["value"]
    return value
