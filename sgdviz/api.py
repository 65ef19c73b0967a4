"""`train` and `batch_gradients`: the training by itself, from Python."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sgdviz.core.data import MAX_CLASSES, MAX_RECORDS, Floats, Ints, Weights
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.noise import draw_gradients
from sgdviz.core.objectives import make_objective
from sgdviz.core.objectives.objective import Objective
from sgdviz.core.optimizers import optimizers_meant
from sgdviz.core.segments import Segments
from sgdviz.core.training import train_chunks
from sgdviz.lessons.changes import Changes
from sgdviz.lessons.scene import MAX_STREAMED_STEPS, SETTINGS
from sgdviz.lessons.setting_types import ALL, Real, Reals, SettingType, Whole, WholeOrAll

_MOST_RESULT_BYTES = 4 * 10**9
_ANY_NUMBER = Real(-sys.float_info.max, sys.float_info.max)
_DECAY = Real(0, 1 - 2**-53)
# Python's arguments may go further than a scene's settings, which have to be drawn.
_WIDER_TYPES: dict[str, SettingType] = {
    "batch_size": WholeOrAll(Whole(1, sys.maxsize)),
    "lr": Real(5e-324, sys.float_info.max),
    "steps": Whole(0, MAX_STREAMED_STEPS),
    "draws": Whole(1, MAX_STREAMED_STEPS),
    "momentum": _DECAY,
    "alpha": _DECAY,
    "betas": Reals(("B1", "B2"), _DECAY),
}


@dataclass(frozen=True, eq=False)
class Run:
    """One run's result. Row k of each array belongs to update k, and row 0 to the start."""

    path: Floats
    """The weights θ, of shape (updates + 1, weights). For a line they are (w₁ … w_d, b).

    A network's are in PyTorch's order: for each layer its weights, as (outputs, inputs), then its biases.
    """
    diverged_at: int | None
    """None, or the update at which the run blew up. The path ends just before it."""
    _objective: Objective = field(repr=False)
    _segments: Segments = field(repr=False)
    name: str = ""
    """In a race from `compare`: what the scoreboard calls it."""

    @cached_property
    def records_read(self) -> Ints:
        """How many records the updates have read so far."""
        read: Ints = self._segments.records_after(np.arange(len(self.path)))
        return read

    @cached_property
    def cost(self) -> Floats:
        """The mean loss over all records, whatever the batch."""
        return np.asarray(self._objective.cost(self.path))


def train(
    x: ArrayLike,
    y: ArrayLike,
    batch_size: int | str = 50,
    steps: int = 100,
    lr: float = 0.1,
    seed: Any = 0,
    start: Weights | None = None,
    model: str = "line",
    optimizer: str | None = None,
    sampling: str = "shuffle",
    schedule: str = "constant",
    momentum: float | None = None,
    betas: Sequence[float] | None = None,
    alpha: float | None = None,
    changes: Sequence[Mapping[str, Any]] = (),
    hidden: Sequence[int] = (),
    activation: str = "tanh",
) -> Run:
    """Train a model by gradient descent, mini-batch SGD or SGD, and return its whole path.

    x           The inputs, of shape (n,) or (n, d). They are used as given, not scaled.
    y           The n targets; for "logistic", 2 to 20 labels, which are numbered in sorted order.
    batch_size  Records for each update: "all" is gradient descent, and 1 is SGD.
    steps, lr   The number of updates, and the learning rate.
    seed        For the random batches: anything that `numpy.random.default_rng` takes.
    start       The first weights. By default (-1, -1) for two weights, zeros for more, and
                Glorot uniform weights with zero biases for a network.
    model       "line", "line-mse", "logistic" or, for one input, "wave".
    optimizer   "sgd", "momentum", "nesterov", "adagrad", "rmsprop" or "adam". By default "sgd", or
                "momentum" if `momentum` is given. `momentum`, `betas` and `alpha` are as in torch.optim.
    sampling    "shuffle", "replace" or "in-order".
    schedule    "constant", "step", "inverse" or "cosine".
    changes     New settings in mid-run, such as [{"after": 200, "lr": 0.02, "batch_size": 10}].
    hidden      The sizes of up to three hidden layers in front of the model, such as (16, 16).
    activation  Of the hidden layers: "tanh" or "relu".

    Bad arguments raise ValueError.

    >>> run = train([0, 1, 2, 3], [1, 3, 5, 7], batch_size="all", steps=500)
    >>> run.path[-1].round(3).tolist(), int(run.records_read[-1])
    ([2.0, 1.0], 2000)
    """
    objective = _objective(model, x, y, hidden, activation)
    given = {"momentum": momentum, "betas": betas, "alpha": alpha}
    constants = {name: _checked(name, value) for name, value in given.items() if value is not None}
    (optimizer,) = optimizers_meant(
        [] if optimizer is None else [_checked("optimizer", optimizer)], constants
    )
    method = Method(
        _batch_size(batch_size, objective.n),
        _checked("lr", lr),
        optimizer,
        sampling=_checked("sampling", sampling),
        schedule=_checked("schedule", schedule),
        **constants,
    )
    checked_changes = _checked("changes", changes, Changes())
    if any(each.run for each in checked_changes):
        raise ValueError("changes cannot name a run here, since there is only one")
    on_data = [each.on_data(objective.n) for each in checked_changes]
    segments = Segments.of(objective.n, method, _checked("steps", steps), on_data)
    start = (-1.0, -1.0) if start is None and objective.size == 2 else _weights("start", start, objective)
    return collect_run(objective, segments, start, _generator(seed))


def collect_run(objective: Objective, segments: Segments, start: Weights, seed: Any, name: str = "") -> Run:
    _check_room("steps", segments.updates, objective, spare_rows=1)
    path = np.empty((segments.updates + 1, objective.size))
    path[0] = start
    for chunk in train_chunks(objective, segments, start, seed):
        path[chunk.first : chunk.first + len(chunk.points)] = chunk.points
        if chunk.diverged_at is not None:
            return Run(path[: chunk.diverged_at].copy(), chunk.diverged_at, objective, segments, name)
    return Run(path, None, objective, segments, name)


def batch_gradients(
    x: ArrayLike,
    y: ArrayLike,
    at: Weights | None = None,
    batch_size: int | str = 10,
    draws: int = 2000,
    seed: Any = 0,
    model: str = "line",
    sampling: str = "replace",
    hidden: Sequence[int] = (),
    activation: str = "tanh",
) -> Floats:
    """Draw many batches at one point, and return each one's mean gradient: of shape (draws, weights).

    at        The weights at which the gradients are taken. By default zeros, or a network's usual start.
    sampling  "replace" draws each batch with replacement, "shuffle" draws each afresh without, and
              "in-order" takes consecutive batches, epoch after epoch.

    The other arguments are those of `train`. Bad arguments raise ValueError.

    >>> batch_gradients([0, 1, 2, 3], [1, 3, 5, 7], batch_size=2, draws=2, sampling="in-order").tolist()
    [[-1.5, -2.0], [-15.5, -6.0]]
    """
    objective = _objective(model, x, y, hidden, activation)
    size = _batch_size(batch_size, objective.n)
    if _checked("sampling", sampling) == "replace":
        _checked("batch_size", size, Whole(1, MAX_RECORDS))
    at, draws = _weights("at", at, objective), _checked("draws", draws)
    _check_room("draws", draws, objective)
    return draw_gradients(objective, at, size, draws, _generator(seed), sampling)


def _check_room(name: str, rows: int, objective: Objective, spare_rows: int = 0) -> None:
    most = _MOST_RESULT_BYTES // (8 * objective.size) - spare_rows
    if rows > most:
        raise ValueError(
            f"{name} must be at most {most:,} with {objective.size:,} weights, not {rows:,}, "
            f"for the result to fit in {_MOST_RESULT_BYTES // 10**9} GB"
        )


def _checked(name: str, value: object, kind: SettingType | None = None) -> Any:
    try:
        return (kind or _WIDER_TYPES.get(name) or SETTINGS[name].kind).check(value)
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None


def _batch_size(value: object, n: int) -> int:
    size = _checked("batch_size", value)
    return n if size == ALL else int(size)


def _weights(name: str, value: object, objective: Objective) -> Weights:
    if value is None:
        return objective.default_start()
    weights: tuple[float, ...] = _checked(name, value, Reals(("",) * objective.size, _ANY_NUMBER))
    return weights


def _generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            f"seed must be something that numpy.random.default_rng takes, not {seed!r}"
        ) from None


def _array(name: str, values: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        # A copy, since a run's cost is computed later and the caller may have changed the array by then.
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must hold real numbers") from None
    if array.ndim not in (1, 2) or not array.size or len(array) > MAX_RECORDS:
        raise ValueError(
            f"{name} must have a row for each of 1 to {MAX_RECORDS:,} records, not {array.shape}"
        )
    if not np.isfinite(array).all():
        raise ValueError(
            f"{name} must be finite, and {name}[{np.argwhere(~np.isfinite(array))[0, 0]}] is not"
        )
    return array


def _class_numbers(y: ArrayLike) -> Floats:
    """Each label's place in sorted order. A y of only 0 or only 1 stays as it is."""
    try:
        labels = _array("y", y)
        if np.isin(labels, (0, 1)).all():
            return labels
    except ValueError:
        labels = np.array(y, dtype=object)
        is_text = [isinstance(label, str) for label in labels.flat]
        if not labels.ndim or not any(is_text):
            raise
        if not all(is_text):
            raise ValueError(
                f"y must be all text or all numbers, and y[{is_text.index(False)}] is not text"
            ) from None
    names, numbers = np.unique(labels, return_inverse=True)
    if not 2 <= len(names) <= MAX_CLASSES:
        raise ValueError(f"y must have 2 to {MAX_CLASSES} different labels, not {len(names):,}")
    return _array("y", numbers.reshape(labels.shape))


def _objective(model: str, x: ArrayLike, y: ArrayLike, hidden: object, activation: str) -> Objective:
    definition = MODELS[_checked("model", model)]
    layers = _checked("hidden", hidden.tolist() if isinstance(hidden, np.ndarray) else hidden)
    inputs, targets = _array("x", x), _class_numbers(y) if definition.classifies else _array("y", y)
    if targets.size != len(targets):
        raise ValueError(f"y must be one column, not of shape {targets.shape}")
    if len(inputs) != len(targets):
        raise ValueError(f"x and y must be equally long, not {len(inputs):,} and {len(targets):,}")
    return make_objective(definition, inputs, targets.ravel(), layers, _checked("activation", activation))
