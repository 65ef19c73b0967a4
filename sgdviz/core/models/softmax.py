"""The logistic model for three classes or more: a sum for each class, softmax, and the cross-entropy."""

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.core.models.weighted_sum import LossCode


class Softmax:
    """z has a row for each class and a column for each record, and y holds the classes' numbers from 0."""

    loss_code = LossCode(
        cost="np.mean(np.logaddexp.reduce(z, axis=1) - z[np.arange(len(y)), y])  # the cross-entropy",
        error=(
            "chances = np.exp(z - np.logaddexp.reduce(z, axis=1, keepdims=True))  # the softmax",
            "error = chances - np.eye(z.shape[1])[y]  # less 1 for the true class",
        ),
        keras_loss="loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True)",
        torch_loss="F.cross_entropy(model(xb), yb)",
        predicted_class="z.argmax(axis=1)",
    )

    def __init__(self, classes: int) -> None:
        self._numbers = np.arange(float(classes))[:, None]

    def output(self, z: Floats) -> Floats:
        chances: Floats = np.exp(z - z.max(axis=-2, keepdims=True))
        chances /= chances.sum(axis=-2, keepdims=True)
        return chances

    def loss_of_sum(self, z: Floats, y: Floats) -> Floats:
        z = z - z.max(axis=-2, keepdims=True)
        loss = np.log(np.exp(z).sum(axis=-2)) - z[..., y.astype(np.intp), np.arange(len(y))]
        return np.asarray(loss[..., None, :])

    def error(self, z: Floats, y: Floats) -> Floats:
        return np.asarray(self.output(z) - (self._numbers == y))

    def second_derivatives(self, z: Floats) -> tuple[Floats, Floats]:
        chances = self.output(z)
        return chances, chances
