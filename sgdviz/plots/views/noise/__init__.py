from sgdviz.plots.views.noise.view import NoiseView

__all__ = ["NoiseView"]
