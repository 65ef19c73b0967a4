"""The settings that a scene leaves to its model and data. None of them assumes numbers of unit size."""

import math

from sgdviz.core.data import Point
from sgdviz.core.optimizers import OPTIMIZERS, Optimizer
from sgdviz.lessons.setting_types import ALL, BatchSize
from sgdviz.race.data_settings import defaults_of
from sgdviz.race.numbers import round_down
from sgdviz.race.problem import Problem

# Each model's own learning rate suits data about this stiff.
_USUAL_STIFFNESS = 5
_USUAL_RING = 0.25


def default_batch_sizes(n: int) -> tuple[BatchSize, ...]:
    return ALL, 50 if n >= 100 else max(2, n // 4), 1


def default_start(problem: Problem) -> Point | None:
    """None for more than two weights, where no scene can name the start."""
    model = problem.objective.model
    if not problem.two_weights:
        return None
    return (
        model.table_start(bool(problem.scaling), problem.y_size) if problem.columns else model.defaults.start
    )


def default_steps(problem: Problem) -> int:
    """Many columns need a small η, and so more steps to arrive."""
    steps = defaults_of(problem.settings).steps
    slowed = problem.stiff and not problem.two_weights and not problem.objective.network.hidden
    return 5 * steps if slowed else steps


def default_lr(problem: Problem, optimizer: str) -> float:
    """A plain step grows with the gradient, so its η follows the curvature. An adaptive one does not."""
    lr, rule = defaults_of(problem.settings).lr, OPTIMIZERS[optimizer]
    if problem.stiff:
        lr = round_down(lr * _USUAL_STIFFNESS / problem.stiffness, 1)
    if problem.objective.network.hidden:
        return _network_lr(problem, lr, rule)
    if not problem.usual_sizes or problem.settings["cost"]:
        # Gradients far below a rule's ε make plain steps of η / ε.
        by_distance = (rule.share_of_distance or 0) * max(problem.weight_size, 1e-8)
        lr = round_down((by_distance or lr * rule.share_of_plain_lr) * (1 + 1e-9), 1)
    return max(lr, 1e-100)


def _network_lr(problem: Problem, plain: float, rule: Optimizer) -> float:
    """The weights grow with y, and each layer then makes the cost steeper in the others."""
    network = problem.objective.network
    if not problem.objective.model.classifies:
        size, depth = max(problem.y_size, 1), len(network.hidden)
        plain = min(plain, 1 / max(network.hidden))
        if network.activation == "relu":
            plain /= max(size ** (2 * depth / (depth + 1)) / 2, 1)
        else:
            # Bounded units cannot run away, and below this rate the last layer would never reach y.
            plain /= min(math.sqrt(size), 30)
    lr = 0.2 * rule.share_of_distance if rule.share_of_distance else plain * rule.share_of_plain_lr
    return max(round_down(lr * (1 + 1e-9), 1), 1e-100)


def default_ring(problem: Problem) -> float:
    """Half the typical error of the best fit, as on the default data: SGD wanders in proportion to it."""
    best = problem.best_fit
    if best is None or problem.usual_sizes or problem.objective.model.classifies or problem.settings["cost"]:
        return _USUAL_RING
    return round_down(max(math.sqrt(best.cost / 2), problem.y_size / 500, 1e-150), 2)
