"""Tables for models of many weights, and a plain forward pass in the file's own units."""

from itertools import islice, pairwise

import numpy as np

from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from tests.core import plain

SPIRAL = Scene(model="logistic", pattern="spiral", hidden=(16, 16), steps=400, lr=0.3)


def table_scene(inputs, classes, records=240, **settings):
    """Far from zero and of unlike sizes, so that standardised values cannot pass for the file's."""
    rng = np.random.default_rng(1)
    y = np.arange(records) % classes if classes else rng.uniform(0, 3, records)
    angles = y[:, None] * (5 / (classes or 3)) + 1.5 * np.arange(inputs)
    centres = y[:, None] / (classes or 1) * 4 if inputs == 1 else 2 * np.cos(angles)
    x = (centres + rng.normal(0, 0.5, (records, inputs))) * 10.0 ** np.arange(1, inputs + 1) + 500
    names = tuple(f"kind {number:02}" for number in range(classes)) or None
    table = Columns(x, y, tuple("abcdef"[:inputs]), "label", classes=names)
    usual = {"model": "logistic" if classes else "line", "steps": 60, "lr": 0.3 if classes else 0.05}
    return Scene(table=table, **usual | settings)


def split(scene):
    """x and y of the records that are trained on, and of those held out."""
    table = scene.table
    order = np.random.default_rng(scene.data_seed or 42).permutation(len(table.y))
    held = np.isin(np.arange(len(order)), order[: round((scene.holdout or 0) * len(order))])
    return (table.inputs[~held], table.y[~held]), (table.inputs[held], table.y[held])


def sums(scene, theta, x):
    """The last layer's, with a row for each row of x."""
    classes = len(scene.table.classes or ()) if scene.table else 2
    if scene.table:
        known = split(scene)[0][0]
        x = (x - known.mean(axis=0)) / known.std(axis=0)
    rest = list(theta)
    for layer, (before, after) in enumerate(
        pairwise((x.shape[1], *scene.hidden, classes if classes > 2 else 1))
    ):
        weights, rest = np.reshape(rest[: before * after], (after, before)), rest[before * after :]
        x, rest = (np.tanh(x) if layer else x) @ weights.T + rest[:after], rest[after:]
    assert not rest
    return x


def classes_of(scene, theta, x):
    z = sums(scene, theta, x)
    return z.argmax(axis=1) if z.shape[1] > 1 else (z[:, 0] > 0).astype(int)


def batch_of(n, size, update):
    return list(islice(plain.batches(n, size, "shuffle", np.random.default_rng(0)), update))[-1]
