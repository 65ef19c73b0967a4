"""Many runs: one run may be lucky, so count how many of 200 end close."""

from sgdviz.lessons.view_types import ViewOption, ViewType


def _load_widget() -> type:
    from sgdviz.views.many.view import ManyView

    return ManyView


VIEW = ViewType(
    "many",
    "Many runs",
    _load_widget,
    (ViewOption("ring"), ViewOption("chart", "c&hart against batch size", "M"), ViewOption("side_by_side")),
)
