"""The settings of a scene that decide its data and its model."""

from dataclasses import replace
from typing import Any

from sgdviz.core.generate import PATTERNS
from sgdviz.core.models import MODELS
from sgdviz.core.models.model import Defaults, Model
from sgdviz.core.models.typed import typed_model
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError
from sgdviz.tables.columns import Columns

DATA_SETTINGS = (
    *("model", "scale", "hidden", "activation", "cost", "holdout"),
    *(name for name, setting in SETTINGS.items() if setting.group in ("generated data", "table")),
)
_NETWORK_STEPS = 2_000


def model_of(settings: dict[str, Any]) -> Model:
    if not settings["cost"]:
        return MODELS[settings["model"]]
    try:
        return typed_model(settings["cost"])
    except ValueError as error:
        raise SettingError("cost", str(error)) from None


def defaults_of(settings: dict[str, Any]) -> Defaults:
    defaults = model_of(settings).defaults
    if settings["pattern"]:
        defaults = replace(defaults, records=1000, noise=PATTERNS[settings["pattern"]].noise)
    return replace(defaults, lr=0.1, steps=_NETWORK_STEPS) if settings["hidden"] else defaults


def data_settings(scene: Scene, columns: Columns | None) -> dict[str, Any]:
    """With every default filled in. Those that do not apply stay None."""
    settings = {name: getattr(scene, name) for name in DATA_SETTINGS} | {"table": columns}
    if not scene.cost:
        usual = columns.suggested_model if columns else "logistic" if scene.pattern else "line"
        settings["model"] = scene.model or usual
    if scene.scale is None:
        settings["scale"] = columns is not None
    if columns is None:
        defaults = defaults_of(settings)
        for name in ("records", "noise", *(() if scene.pattern or scene.cost else ("true", "x_range"))):
            settings[name] = getattr(defaults, name) if settings[name] is None else settings[name]
    return settings
