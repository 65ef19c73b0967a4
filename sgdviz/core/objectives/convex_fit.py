"""The best fit of a model without hidden layers, by Newton's method, within a fixed amount of work.

Conjugate gradients find each step, so the Hessian of thousands of weights is never formed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sgdviz.core.data import Floats
from sgdviz.core.models.softmax import Softmax
from sgdviz.core.models.weighted_sum import WeightedSum

_MOST_INPUTS = 1000
# Estimated, not measured, so that the same data always gets the same answer.
_MOST_SECONDS = 10.0
_MOST_NEWTON_STEPS = 100
_MOST_INNER_STEPS = 200
_MOST_BLOCK_PRODUCTS = 1e9
# The search ends when a step promises less than this share of the first cost.
_SETTLED = 1e-11


class ConvexFit(NamedTuple):
    """No θ, although the classes are not separable, means that the search would take too long."""

    theta: Floats | None = None
    separable: bool = False


def fit_convex(
    head: WeightedSum | Softmax, inputs: Floats, y: Floats, outputs: int, classifies: bool
) -> ConvexFit:
    n, columns = inputs.shape
    pass_seconds = n * (columns * 1e-9 + outputs * (columns * 1e-10 + 5e-9))
    passes_left = _MOST_SECONDS / pass_seconds
    if columns > _MOST_INPUTS or passes_left < (60 if classifies else 10) or n * columns**2 > 1e11:
        return ConvexFit()
    x, mean, mixing = _whitened(inputs)
    weights, z = np.zeros((outputs, len(x))), np.zeros((outputs, n))
    first_cost = cost = float(head.loss_of_sum(z, y).mean())
    for _ in range(_MOST_NEWTON_STEPS):
        gradient = head.error(z, y) @ x.T / n
        step, passes = _newton_step(x, *head.second_derivatives(z), gradient)
        change = step @ x
        if np.vdot(step, gradient) <= _SETTLED * first_cost:
            # Where some class can be split off, the steps gain ever less but stay as long as ever.
            if classifies and np.abs(change - change.mean(axis=0) * (outputs > 1)).max() > 0.3:
                return ConvexFit(separable=True)
            return ConvexFit(_in_own_units(weights - step, mean, mixing))
        for share in 0.5 ** np.arange(40):
            passes += 4
            if (lower := float(head.loss_of_sum(z - share * change, y).mean())) <= cost:
                break
        weights, z, cost = weights - share * step, z - share * change, lower
        # One record on the wrong side would cost more than this.
        if classifies and cost * n < np.log(2) / 2:
            return ConvexFit(separable=True)
        if (passes_left := passes_left - passes) < 0:
            break
    return ConvexFit()


def _whitened(inputs: Floats) -> tuple[Floats, Floats, Floats]:
    """Uncorrelated rows of variance 1, mixing @ (inputs − mean), above a row of ones.

    A column that is constant, or follows from others, adds no row.
    """
    mean = inputs[0] + (inputs - inputs[0]).mean(axis=0)
    centred = inputs - mean
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(inputs))
    deviation[deviation == 0] = 1
    centred /= deviation
    variances, axes = np.linalg.eigh(np.nan_to_num(centred.T @ centred / len(inputs)))
    kept = variances > 1e-13 * variances[-1]
    mixing = (axes[:, kept] / np.sqrt(variances[kept])).T
    x = np.ones((len(mixing) + 1, len(inputs)))
    np.matmul(mixing, centred.T, out=x[:-1])
    return x, mean, mixing / deviation


def _in_own_units(weights: Floats, mean: Floats, mixing: Floats) -> Floats:
    if len(weights) > 1:
        # Softmax ignores what all classes share. Gradient descent from zeros keeps that part at zero.
        weights = weights - weights.mean(axis=0)
    slopes = weights[:, :-1] @ mixing
    return np.append(slopes, weights[:, -1] - slopes @ mean)


def _newton_step(x: Floats, own: Floats, shared: Floats, gradient: Floats) -> tuple[Floats, int]:
    """Solves Hessian × step = gradient nearly, and says how many passes over the data that took."""
    roughly_solve = _solver_for_each_output(x, own - shared * shared)
    step, rest = np.zeros_like(gradient), gradient
    direction = roughly_solve(rest)
    first_size = size = np.vdot(rest, direction)
    passes = 0
    while passes < _MOST_INNER_STEPS and size > 1e-4 * first_size:
        passes += 1
        change = direction @ x
        bent = (own * change - shared * (shared * change).sum(axis=0)) @ x.T / x.shape[1]
        if not (curvature := np.vdot(direction, bent)) > 0:
            break
        step, rest = step + size / curvature * direction, rest - size / curvature * bent
        guess, size_before = roughly_solve(rest), size
        size = np.vdot(rest, guess)
        direction = guess + size / size_before * direction
    return step, passes


def _solver_for_each_output(x: Floats, bends: Floats) -> Callable[[Floats], Floats]:
    """Inverts the Hessian as if the outputs had nothing to do with each other, on a sample of large data."""
    stride = 1 + int(x.size * len(x) * len(bends) / _MOST_BLOCK_PRODUCTS)
    few = np.ascontiguousarray(x[:, ::stride])
    blocks = np.array([(few * bend[::stride]) @ few.T for bend in bends]) / few.shape[1]
    # A sample may miss the few records that bend the cost in some direction.
    floor = 1e-14 + (stride > 1) * 0.01 * bends.mean(axis=1)
    inverses = np.linalg.inv(blocks + floor[:, None, None] * np.eye(len(x)))

    def solve(gradient: Floats) -> Floats:
        return np.asarray((inverses @ gradient[..., None])[..., 0])

    return solve
