"""Cost: how low each run has got for what it has spent."""

from sgdviz.plots.views.cost.view import CostView

__all__ = ["CostView"]
