"""Noise: every batch size is right on average, and its spread falls as 1/√B."""

from sgdviz.lessons.view_types import ViewOption, ViewType


def _load_widget() -> type:
    from sgdviz.views.noise.view import NoiseView

    return NoiseView


VIEW = ViewType("noise", "Noise", _load_widget, (ViewOption("side_by_side"),))
