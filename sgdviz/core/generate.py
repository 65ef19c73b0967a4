"""Made-up data for each model, and patterns of two classes for networks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sgdviz.core.data import Floats, Ints, Point
from sgdviz.core.models import MODELS


def generate(
    model: str,
    *,
    records: int,
    seed: int,
    noise: float,
    true: Point,
    x_range: Point,
    outliers: int,
    sort: bool,
) -> tuple[Floats, Floats]:
    """x uniform on `x_range`, and y from the model with the `true` weights.

    `noise` is the deviation of a normal error. For labels it is a temperature: y is 1 with chance
    sigmoid((w·x + b) / noise), so 1 draws from the model itself and 0 gives separable classes.
    """
    definition = MODELS[model]
    rng = np.random.default_rng(seed)
    x = rng.uniform(*x_range, records)
    if definition.classifies:
        w, b = true
        y = (w * x + b + rng.logistic(0, noise, records) > 0).astype(np.float64)
    else:
        y = definition.predict(*true, x) + rng.normal(0, noise, records)
    if outliers:
        thrown = _outliers(rng, records, outliers)
        if definition.classifies:
            y[thrown] = 1 - y[thrown]
        else:
            throw = rng.uniform(-1, 1, len(thrown))
            y[thrown] += (np.ptp(y) or 1.0) * (throw + np.copysign(1.5, throw))
    return _in_order_of(x, x, y) if sort else (x, y)


def generate_tilts(records: int, seed: int, noise: float) -> tuple[Floats, Floats]:
    """The records of a typed landscape: normal tilts along w and along b, each less their mean."""
    tilts = np.random.default_rng(seed).normal(0, noise, (2, records))
    x, y = tilts - tilts.mean(axis=1, keepdims=True)
    return x, y


@dataclass(frozen=True)
class Pattern:
    noise: float
    """Its usual deviation."""
    curve: Callable[[Floats, Floats], tuple[Floats, Floats]]
    """The two inputs of a record of class y, a share u of the way along that class's curve."""


def _spiral(u: Floats, y: Floats) -> tuple[Floats, Floats]:
    radius, angle = 2 * np.sqrt(u), 2.5 * np.pi * np.sqrt(u) + np.pi * y
    return radius * np.cos(angle), radius * np.sin(angle)


def _moons(u: Floats, y: Floats) -> tuple[Floats, Floats]:
    return (1 - 2 * y) * (np.cos(np.pi * u) - 0.5), (1 - 2 * y) * (np.sin(np.pi * u) - 0.25)


PATTERNS = {"spiral": Pattern(0.1, _spiral), "moons": Pattern(0.2, _moons)}


def generate_pattern(
    name: str, *, records: int, seed: int, noise: float | None = None, outliers: int = 0, sort: bool = False
) -> tuple[Floats, Floats]:
    """Inputs of shape (records, 2), and classes that alternate between 0 and 1."""
    pattern, rng = PATTERNS[name], np.random.default_rng(seed)
    y = (np.arange(records) % 2).astype(np.float64)
    x = np.column_stack(pattern.curve(rng.uniform(0, 1, records), y))
    x += rng.normal(0, pattern.noise if noise is None else noise, (records, 2))
    if outliers:
        thrown = _outliers(rng, records, outliers)
        y[thrown] = 1 - y[thrown]
    return _in_order_of(x[:, 0], x, y) if sort else (x, y)


def _outliers(rng: np.random.Generator, records: int, count: int) -> Ints:
    """The head of a permutation, so that one more outlier leaves the earlier ones where they are."""
    return rng.permutation(records)[:count]


def _in_order_of(key: Floats, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(key)
    return x[order], y[order]
