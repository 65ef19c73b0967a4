"""Runs are named by what differs between them, and keep the styles of their family."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from sgdviz.core.method import Method
from sgdviz.core.optimizers import CONSTANTS, OPTIMIZERS
from sgdviz.core.segments import Segments
from sgdviz.lessons.scene import MAX_RUNS
from sgdviz.race.numbers import short

FAMILIES = ("Gradient descent", "Mini-batch SGD", "SGD")
FULL_BATCH, MINI_BATCH, SINGLE_RECORD = range(3)


def families(methods: Sequence[Method], n: int) -> list[int]:
    found = [
        FULL_BATCH if method.batch_size >= n else SINGLE_RECORD if method.batch_size == 1 else MINI_BATCH
        for method in methods
    ]
    # The middle one of the classic three stays itself when its slider reaches either end.
    if found[::2] == [FULL_BATCH, SINGLE_RECORD] and len(found) == 3:
        found[1] = MINI_BATCH
    return found


def styles(methods: Sequence[Method], n: int) -> list[int]:
    """Each run's index into the colours and markers. The first of a family has the family's own."""
    found = families(methods, n)
    spare = [
        *range(len(FAMILIES), MAX_RUNS),
        *(style for style in range(len(FAMILIES)) if style not in found),
    ]
    return [spare.pop(0) if family in found[:run] else family for run, family in enumerate(found)]


def names(methods: Sequence[Method], runs: Sequence[Segments], n: int) -> list[str]:
    found = families(methods, n)
    rules_differ = len({method.optimizer for method in methods}) > 1
    result = [
        OPTIMIZERS[method.optimizer].label if rules_differ and method.optimizer != "sgd" else FAMILIES[family]
        for method, family in zip(methods, found, strict=True)
    ]
    for describe in _DIFFERENCES:
        for twins in _twins(result):
            words = [describe(methods[run]) for run in twins]
            if len(set(words)) > 1:
                for run, word in zip(twins, words, strict=True):
                    result[run] = _qualified(result[run], word)
    for twins in _twins(result):
        words = [next((text for _, text in changes_in_words(runs[run])), "") for run in twins]
        for run, word in zip(twins, words, strict=True):
            if word and len(set(words)) > 1:
                result[run] = _qualified(result[run], f"then {word}")
    for twins in _twins(result):
        for copy, run in enumerate(twins[1:], start=2):
            result[run] += f" ({copy})"
    return result


def changes_in_words(run: Segments) -> list[tuple[int, str]]:
    """After which update each change comes, and what it sets."""
    found = []
    for old, new in pairwise(run):
        size, lr = new.method.batch_size, new.method.lr
        words = [f"η {short(lr)}"] * (lr != old.method.lr) + [f"batch {size:,}"] * (
            size != old.method.batch_size
        )
        if words:
            found.append((new.after, ", ".join(words)))
    return found


def _qualified(name: str, difference: str) -> str:
    if name == FAMILIES[MINI_BATCH] and difference.startswith("batch"):
        return difference.capitalize()
    short = {FAMILIES[FULL_BATCH]: "GD", FAMILIES[MINI_BATCH]: "Mini-batch"}
    return f"{short.get(name, name)}, {difference}"


def _twins(found: list[str]) -> list[list[int]]:
    groups = ([run for run, other in enumerate(found) if other == name] for name in dict.fromkeys(found))
    return [group for group in groups if len(group) > 1]


def _constants(method: Method) -> str:
    values = {name: np.ravel(getattr(method, name)) for name in OPTIMIZERS[method.optimizer].constants}
    return " ".join(f"{CONSTANTS[name]} {'/'.join(f'{each:g}' for each in values[name])}" for name in values)


_DIFFERENCES: tuple[Callable[[Method], str], ...] = (
    lambda method: f"batch {method.batch_size:,}",
    lambda method: f"η {method.lr:g}",
    _constants,
    lambda method: {"shuffle": "shuffled", "replace": "replaced"}.get(method.sampling, "in order"),
    lambda method: method.schedule,
)
