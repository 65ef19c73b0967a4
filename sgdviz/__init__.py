"""Gradient descent, mini-batch SGD and SGD, side by side. Importing this package loads no Qt."""

from sgdviz import views as views  # Enters the built-in views, which scenes name.
from sgdviz.api import batch_gradients, train
from sgdviz.comparison import compare

__version__ = "0.1.0"
__all__ = ["__version__", "batch_gradients", "compare", "train"]
