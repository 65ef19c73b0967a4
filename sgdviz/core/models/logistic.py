"""ŷ = sigmoid(w·x + b), the chance that y is 1, with the log loss."""

from functools import partial

import numpy as np

from sgdviz.core.data import ONE, Floats, Lanes, Maths, Point
from sgdviz.core.means import means
from sgdviz.core.models.model import Defaults, ModelCode
from sgdviz.core.models.weighted_sum import SCRIPT_SLOPES, LossCode, WeightedSum

ROUGH_FIT_RECORDS = 50_000
MAX_NEWTON_STEPS = 200


class Logistic(WeightedSum):
    defaults = Defaults(
        records=1000, noise=1.0, true=(1.5, 1.0), x_range=(-3.0, 3.0), start=(-2.0, -2.0), lr=0.3, steps=200
    )
    classifies = True
    record_seconds = 1.2e-8

    code = ModelCode(
        generated_y="({w!r} * x + {b!r} + rng.logistic(0, {noise!r}, n) > 0).astype(float)",
        cost="np.mean(np.logaddexp(0, (1 - 2 * y) * (w * x + b)))  # the log loss",
        gradient="chance = (1 + np.tanh((w * x + b) / 2)) / 2  # the sigmoid, written not to overflow\n"
        "    error = chance - y" + SCRIPT_SLOPES,
        keras_loss="loss=keras.losses.BinaryCrossentropy(from_logits=True)",
        torch_loss="F.binary_cross_entropy_with_logits(w * xb + b, yb)",
    )
    loss_code = LossCode(
        cost="np.mean(np.logaddexp(0, (1 - 2 * y) * z))  # the log loss",
        error=(
            "chance = (1 + np.tanh(z / 2)) / 2  # the sigmoid, written not to overflow",
            "error = chance - y",
        ),
        keras_loss=code.keras_loss,
        torch_loss="F.binary_cross_entropy_with_logits(model(xb), yb)",
        predicted_class="(z > 0)",
    )

    def output(self, z: Floats) -> Floats:
        return np.exp(-_softplus(-z))

    def loss_of_sum(self, z: Floats, y: Floats) -> Floats:
        return _softplus((1 - 2 * y) * z)

    def error(self, z: Floats, y: Floats) -> Floats:
        chance: Floats = np.reciprocal(ONE + np.exp(-z))
        return chance - y

    def bend(self, z: Floats) -> Floats:
        odds = np.exp(-np.abs(z))
        return np.asarray(odds / (1 + odds) ** 2)

    def gradient(self, theta: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        w, b = theta
        x, y = record
        try:
            error = 1.0 / (1.0 + maths.exp(-w * x - b)) - y
        except OverflowError:  # math raises where NumPy gives inf, and so ŷ = 0
            error = -y
        return error * x, error

    def equation(self, w: str, b: str, x: str, y: str) -> str:
        return f"P({y}) = σ({self.sum_text(w, b, x)})"

    def weight_sizes(self, x_size: float, y_size: float) -> Point:
        return 3 / x_size, 3.0

    def table_start(self, scaled: bool, y_size: float) -> Point:
        return self.defaults.start if scaled else (0.0, 0.0)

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
