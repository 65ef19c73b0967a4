"""Fit: the data, what each run makes of it, and the records from which its latest update was made."""

from sgdviz.lessons.view_types import ViewOption, ViewType


def _load_widget() -> type:
    from sgdviz.views.fit.view import FitView

    return FitView


VIEW = ViewType("fit", "Fit", _load_widget, (ViewOption("worked"),))
