"""Map: which pairs of learning rate and batch size work."""

from sgdviz.lessons.view_types import ViewOption, ViewType


def _load_widget() -> type:
    from sgdviz.views.map.view import MapView

    return MapView


VIEW = ViewType("map", "Map", _load_widget, (ViewOption("knee", "how large a &batch?", "Shift+M"),))
