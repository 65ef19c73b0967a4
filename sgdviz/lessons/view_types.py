"""What a side view declares about itself. Its tab, its menu entries and its keys all follow from this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ViewOption:
    """A setting of the scene that belongs to one view. Its control stands beside that view's tab."""

    setting: str
    menu_text: str = ""
    key: str = ""


@dataclass(frozen=True)
class ViewType:
    name: str
    """Its spelling in scenes and on the command line."""
    title: str
    load_widget: Callable[[], Any]
    """Returns the view's `SideView` class. It is called on first use, so that declaring needs no Qt."""
    options: tuple[ViewOption, ...] = ()


VIEWS: dict[str, ViewType] = {}
"""By name, in the order of their tabs. Importing `sgdviz` enters the built-in ones."""


def add_view(view: ViewType) -> None:
    VIEWS[view.name] = view
