"""ŷ = sigmoid(w·x + b), the chance that y is 1, with the log loss."""

from functools import partial

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.means import means
from sgdviz.core.models.model import Defaults, Model

ROUGH_FIT_RECORDS = 50_000
MAX_NEWTON_STEPS = 200


class Logistic(Model):
    defaults = Defaults(
        records=1000, noise=1.0, true=(1.5, 1.0), x_range=(-3.0, 3.0), start=(-2.0, -2.0), lr=0.3, steps=200
    )
    classifies = True
    record_seconds = 1.2e-8

    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        return np.exp(-_softplus(-(w * x + b)))

    def loss(self, w: Lanes, b: Lanes, x: Floats, y: Floats) -> Floats:
        sign = 1 - 2 * y
        return _softplus(w * (sign * x) + b * sign)

    def gradient(self, w: Lanes, b: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        x, y = record
        try:
            error = 1.0 / (1.0 + maths.exp(-w * x - b)) - y
        except OverflowError:  # math raises where NumPy gives inf, and so ŷ = 0
            error = -y
        return error * x, error

    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        odds = np.exp(-np.abs(w * x + b))
        weight = odds / (1 + odds) ** 2
        return weight * x * x, weight * x, weight

    def fit(self, x: Floats, y: Floats) -> Point | None:
        ones = y == 1
        if ones.all() or not ones.any():
            return None
        low_0, high_0, low_1, high_1 = ends = [*_ends(x[~ones]), *_ends(x[ones])]
        share = float(ones.mean())
        guess = 0.0, float(np.log(share / (1 - share)))
        if min(ends) == max(ends):
            return guess
        if high_0 <= low_1 or high_1 <= low_0:
            return None
        if stride := len(x) // (2 * ROUGH_FIT_RECORDS) * 2:
            # With each class's ends among them, the few records overlap as the many do.
            guess = _newton(guess, np.append(x[::stride], ends), np.append(y[::stride], [0, 0, 1, 1]))
        return _newton(guess, x, y)


def _ends(x: Floats) -> Point:
    return float(x.min()), float(x.max())


def _softplus(z: Floats) -> Floats:
    """log(1 + eᶻ), without overflow."""
    return np.asarray(np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))))


def _newton_terms(w: float, level: float, centre: float, x: Floats, y: Floats) -> tuple[Floats, ...]:
    """Loss, gradient and curvature for z = w·(x − centre) + level, exact also where ŷ is nearly 0 or 1."""
    x, sign = x - centre, 1 - 2 * y
    wrongness = sign * (w * x + level)
    loss = _softplus(wrongness)
    wrong = np.exp(wrongness - loss)
    error, weight = sign * wrong, wrong * np.exp(-loss)
    return loss, error * x, error, weight * x * x, weight * x, weight


def _newton(guess: Point, x: Floats, y: Floats) -> Point:
    """Newton's method, halving any step that raises the cost.

    x is measured from the centre of the curvature, or far off-centre data would cancel every digit.
    """
    centre = float(np.median(x[:: len(x) // 1000 + 1]))
    w, level = guess[0], guess[1] + guess[0] * centre
    lowest, step_w, step_level = np.inf, 0.0, 0.0
    for _ in range(MAX_NEWTON_STEPS):
        terms = partial(_newton_terms, w + step_w, level + step_level, centre)
        cost, by_w, by_level, xx, x1, weight = means(terms, x, y)
        if not (cost <= lowest * (1 + 1e-12) and xx * weight > x1 * x1):
            step_w, step_level = step_w / 2, step_level / 2
            continue
        lowest, w, level = cost, w + step_w, level + step_level
        shift = (centre + x1 / weight) - centre
        centre, level, by_w = centre + shift, level + w * shift, by_w - shift * by_level
        step_w, step_level = -by_w / (xx - shift * x1), -by_level / weight
        if -(by_w * step_w + by_level * step_level) < 1e-24 * cost:
            break
    return float(w), float(level - w * centre)
