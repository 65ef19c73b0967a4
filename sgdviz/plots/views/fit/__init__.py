"""Fit: the data, each run's line, and the records from which its latest update was made."""

from sgdviz.plots.views.fit.view import FitView

__all__ = ["FitView"]
