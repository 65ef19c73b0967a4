"""Checks on the arguments of the public functions. Each failure is a ValueError that names the argument."""

import math
from collections.abc import Collection
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core.data import MAX_RECORDS, Floats, Point
from sgdviz.core.models import MODELS
from sgdviz.core.objective import Objective

MAX_ROWS = 100_000_000


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def whole(name: str, value: object, least: int, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {int(value):,}")
    return int(value)


def number(name: str, value: object) -> float:
    with suppress(OverflowError):
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            return float(value)
    raise ValueError(f"{name} must be a finite number, not {value!r}")


def positive(name: str, value: object) -> float:
    if (checked := number(name, value)) <= 0:
        raise ValueError(f"{name} must be above 0, not {value!r}")
    return checked


def fraction(name: str, value: object) -> float:
    if not 0 <= (checked := number(name, value)) < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, not {value!r}")
    return checked


def pair(name: str, value: Any) -> Point:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be two numbers, not {value!r}") from None
    return number(name, first), number(name, second)


def generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            f"seed must be something that numpy.random.default_rng takes, not {seed!r}"
        ) from None


def _column(name: str, values: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        # A copy, since a run's cost is computed later and the caller may have changed the array by then.
        column = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must hold real numbers") from None
    if column.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {column.shape}")
    if not 1 <= len(column) <= MAX_RECORDS:
        raise ValueError(f"{name} must hold 1 to {MAX_RECORDS:,} records, not {len(column):,}")
    if not np.isfinite(column).all():
        raise ValueError(f"{name} must be finite, and {name}[{np.isfinite(column).argmin()}] is not")
    return column


def objective(model: str, x: ArrayLike, y: ArrayLike) -> Objective:
    checked = Objective(choice("model", model, MODELS), _column("x", x), _column("y", y))
    if len(checked.y) != checked.n:
        raise ValueError(f"x and y must be equally long, not {checked.n:,} and {len(checked.y):,}")
    if checked.model.classifies and not ((checked.y == 0) | (checked.y == 1)).all():
        raise ValueError(f"y must be 0 or 1 for the {model} model")
    return checked
