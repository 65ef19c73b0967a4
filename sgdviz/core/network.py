"""Fully connected layers whose weights are one flat θ, in the order of PyTorch's `parameters_to_vector`.

A signal has a row for each unit and a column for each record.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sgdviz.core.data import ONE, ZERO, Floats

MAX_HIDDEN_LAYERS = 3
MAX_WEIGHTS = 100_000

# The weights, of shape (outputs, inputs), and the biases, of shape (outputs, 1).
Layer = tuple[Floats, Floats]


@dataclass(frozen=True)
class Activation:
    """Both functions overwrite their argument."""

    apply: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]
    """The derivative, from the activation's own output."""
    seconds: float
    """Roughly what both take for one number."""


ACTIVATIONS = {
    "tanh": Activation(lambda z: np.tanh(z, z), lambda h: np.subtract(ONE, np.square(h, h), h), 8e-9),
    "relu": Activation(lambda z: np.maximum(z, ZERO, out=z), lambda h: np.sign(h, h), 4e-9),
}


@dataclass(frozen=True)
class Network:
    """With no hidden layer it is a plain weighted sum."""

    inputs: int
    hidden: tuple[int, ...] = ()
    outputs: int = 1
    activation: str = "tanh"

    @cached_property
    def shapes(self) -> tuple[tuple[int, int], ...]:
        """Each layer's (outputs, inputs)."""
        return tuple((after, before) for before, after in pairwise((self.inputs, *self.hidden, self.outputs)))

    @cached_property
    def size(self) -> int:
        return sum(outputs * (inputs + 1) for outputs, inputs in self.shapes)

    def check_size(self) -> None:
        """Raises ValueError, naming the largest network of this kind that would do."""
        if len(self.hidden) > MAX_HIDDEN_LAYERS:
            raise ValueError(f"hidden takes at most {MAX_HIDDEN_LAYERS} layers, not {len(self.hidden)}")
        if self.size <= MAX_WEIGHTS:
            return
        excess = f"{self.size:,} weights, and the limit is {MAX_WEIGHTS:,}"
        for widest in range(min(max(self.hidden, default=0), MAX_WEIGHTS), 0, -1):
            hidden = tuple(min(units, widest) for units in self.hidden)
            if Network(self.inputs, hidden, self.outputs).size <= MAX_WEIGHTS:
                largest = " ".join(map(str, hidden))
                raise ValueError(f"hidden gives {excess}; the largest that would run is {largest}")
        first_units = self.shapes[0][0]
        most = max(self.inputs + (MAX_WEIGHTS - self.size) // first_units, 0)
        raise ValueError(f"x gives {excess}; at most {most:,} columns would run")

    def layers(self, theta: Floats) -> list[Layer]:
        """Views into θ. Leading axes, for several θ, are kept."""
        layers, begin, leading = [], 0, theta.shape[:-1]
        for outputs, inputs in self.shapes:
            middle = begin + outputs * inputs
            weights = theta[..., begin:middle].reshape(*leading, outputs, inputs)
            begin = middle + outputs
            layers.append((weights, theta[..., middle:begin, None]))
        return layers

    def glorot_start(self) -> Floats:
        """Uniform weights and zero biases, as in Keras."""
        rng, theta = np.random.default_rng(0), np.zeros(self.size)
        for weights, _ in self.layers(theta):
            limit = np.sqrt(6 / sum(weights.shape))
            weights[:] = rng.uniform(-limit, limit, weights.shape)
        return theta

    def forward(self, layers: list[Layer], x: Floats) -> list[Floats]:
        """The signal that enters each layer, and then the last layer's sums. x has a row for each record."""
        activate = ACTIVATIONS[self.activation].apply
        # `dot` is the cheaper call, but only `matmul` takes several θ.
        product = np.ndarray.dot if layers[0][0].ndim == 2 else np.matmul
        signals = [signal := x.T]
        for weights, biases in layers[:-1]:
            signal = product(weights, signal)
            signal += biases
            signals.append(activate(signal))
        weights, biases = layers[-1]
        # Not in place, which NumPy is slow at for a single number.
        signals.append(product(weights, signal) + biases)
        return signals

    def backward(
        self, layers: list[Layer], signals: list[Floats], error: Floats, ones: Floats, into: list[Layer]
    ) -> None:
        """Writes the gradient, summed over the records, from the loss's derivative by the last sums.

        It uses up the signals. `ones` is a column with a 1 for each record.
        """
        slope = ACTIVATIONS[self.activation].slope
        for at in range(len(layers) - 1, -1, -1):
            signal, (by_weights, by_biases) = signals[at], into[at]
            error.dot(signal.T, by_weights)
            error.dot(ones, by_biases)
            if at:
                error = layers[at][0].T.dot(error)
                error *= slope(signal)
