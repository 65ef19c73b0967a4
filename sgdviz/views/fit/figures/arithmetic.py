"""One update with its numbers, written so that a student can check it by hand."""

import math

from sgdviz.core.data import Floats
from sgdviz.core.method import Method
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.race.numbers import short, tidy
from sgdviz.race.worked_update import WorkedUpdate

_FEWEST_DIGITS, _MOST_DIGITS = 5, 7
_MOST_DECIMALS = 7


def note_count(method: Method, in_full: bool) -> int:
    """The most lines that `notes` gives."""
    optimizer = OPTIMIZERS[method.optimizer]
    return bool(optimizer.remembering) + (in_full and "v" in optimizer.memory)


def notes(update: WorkedUpdate, in_full: bool) -> list[str]:
    """How the gradient became the direction. In full, a velocity comes with its own sum."""
    method = update.run.method
    rule = tidy(OPTIMIZERS[method.optimizer].remembering.format(m=method))
    if not rule:
        return []
    gradient, old, new = update.gradient, update.old_velocity, update.velocity
    if not in_full or old is None or new is None or not method.momentum:
        return [f"g = {_pair(gradient, gradient)};  {rule}"]
    return [
        f"gradient g = {_pair(gradient, new)}",
        f"v ← {short(method.momentum)} × {_pair(old, new)} + g = {_pair(new, new)}",
    ]


def sums(update: WorkedUpdate) -> list[list[str]]:
    """A row of headings, then the sums for w and for b, each cut into the same columns."""
    method = update.run.method
    rows = [["", "old", "−", "η", "×", OPTIMIZERS[method.optimizer].direction.format(m=method), "=", "new"]]
    places = [_decimals(old, new) for old, new in zip(update.before, update.after, strict=True)]
    if max(places) - min(places) <= 2:
        places = [max(places)] * 2
    for weight, name in enumerate("wb"):
        decimals, value = places[weight], update.direction[weight]
        needed = decimals + _power(update.rate) + 1
        factor = _written(value, max(needed, min(_FEWEST_DIGITS - 1 - _power(value), decimals)))
        factor = f"({factor})" if factor.startswith("−") else factor
        old, new = (_written(point[weight], decimals) for point in (update.before, update.after))
        rows.append([f"{name} ←", old, "−", short(update.rate, _FEWEST_DIGITS), "×", factor, "=", new])
    return rows


def _power(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


def _decimals(old: float, new: float) -> int:
    """Enough that two digits of the step show, within what fits on a line."""
    size = max(abs(old), abs(new))
    fewest = _FEWEST_DIGITS - 1 - _power(size if size < 0.01 else max(size, 1))
    return min(max(fewest, 1 - _power(new - old)), fewest + _MOST_DIGITS - _FEWEST_DIGITS)


def _written(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return "too large"
    value = round(float(value), decimals) + 0.0
    if decimals <= _MOST_DECIMALS and abs(value) < 1e7:
        return tidy(f"{value:.{max(decimals, 0)}f}")
    digits = min(max(decimals + _power(value), 0), _FEWEST_DIGITS)
    return tidy(f"{value:.{digits}e}") if value else "0"


def _pair(values: Floats, beside: Floats) -> str:
    size = max(abs(value) for value in (*values, *beside))
    decimals = 4 if 0.01 <= size < 10 else 3 - _power(size)
    return "({}, {})".format(*(_written(value, decimals) for value in values))
