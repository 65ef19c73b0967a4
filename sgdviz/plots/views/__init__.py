"""The side views. Each is imported when it is first opened."""

from importlib import import_module

from sgdviz.plots.views.view import SideView


def view_class(name: str) -> type[SideView]:
    """A view's name in scenes is also its module's name."""
    found: type[SideView] = getattr(import_module(f"{__name__}.{name}"), f"{name.capitalize()}View")
    return found
