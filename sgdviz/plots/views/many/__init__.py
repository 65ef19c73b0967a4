from sgdviz.plots.views.many.view import ManyView

__all__ = ["ManyView"]
