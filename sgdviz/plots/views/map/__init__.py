from sgdviz.plots.views.map.view import MapView

__all__ = ["MapView"]
