"""Cost: how low each run has got for what it has spent."""

from sgdviz.lessons.view_types import ViewOption, ViewType


def _load_widget() -> type:
    from sgdviz.views.cost.view import CostView

    return CostView


VIEW = ViewType("cost", "Cost", _load_widget, (ViewOption("excess", "e&xcess over the best", "X"),))
