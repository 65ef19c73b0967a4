"""Gradient descent, mini-batch SGD and SGD on two weights. Importing this package loads no Qt."""

from sgdviz import views as views  # Enters the built-in views, which scenes name.
from sgdviz.core.noise import batch_gradients
from sgdviz.core.run import train

__version__ = "0.1.0"
__all__ = ["__version__", "batch_gradients", "train"]
