"""The side views, one folder each: its declaration, its `figures` (no Qt) and its `view` (the widget)."""

from sgdviz.lessons.view_types import add_view
from sgdviz.views import cost, fit, many, map, noise

for _folder in (fit, cost, noise, many, map):
    add_view(_folder.VIEW)
