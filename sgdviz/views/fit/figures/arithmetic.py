"""One update with its numbers, written so that a student can check it by hand."""

import math
from dataclasses import dataclass

from sgdviz.core.data import Ints, Point
from sgdviz.core.method import Method
from sgdviz.core.optimizers import velocity
from sgdviz.core.schedules import learning_rate
from sgdviz.race.numbers import short, tidy
from sgdviz.race.plan import RunPlan
from sgdviz.race.problem import Problem
from sgdviz.race.race import Track

# For each optimizer, what η multiplies, and how that comes from the gradient g.
_RULES = {
    "sgd": ("gradient", ""),
    "momentum": ("velocity v", "v ← {mu}·v + g"),
    "nesterov": ("(g + {mu}·v)", "v ← {mu}·v + g"),
    "adagrad": ("g / √s", "s ← s + g²"),
    "rmsprop": ("g / √s", "s ← {alpha}·s + {rest}·g²"),
    "adam": ("m / √s", "m, s average g, g²"),
}
_FEWEST_DIGITS, _MOST_DIGITS = 5, 7
_MOST_DECIMALS = 7
# A step this much smaller than its weight is mostly rounding, and tells nothing of its direction.
_LOST = 1e-11


@dataclass(frozen=True)
class Update:
    """after = before − rate × direction, in the coordinates that are trained in."""

    run: RunPlan
    before: Point
    after: Point
    rate: float
    gradient: Point
    direction: Point | None
    """None where the step was too small for the path to show it."""

    @property
    def velocity(self) -> Point | None:
        return self.direction and velocity(self.run.method, self.direction, self.gradient)


def update_of(problem: Problem, run: RunPlan, track: Track, number: int, batch: Ints | None) -> Update:
    before, after = track.point(number - 1), track.point(number)
    rate = learning_rate(run.method, number - 1, run.updates)
    gradient = problem.objective.gradient(*before, batch)
    direction: Point | None = gradient
    if run.method.optimizer != "sgd":
        # What the optimizer remembered is not recorded, but the step that it made is.
        direction = None
        if math.dist(before, after) > _LOST * math.hypot(*before):
            direction = (before[0] - after[0]) / rate, (before[1] - after[1]) / rate
    return Update(run, before, after, rate, gradient, direction)


def note_count(method: Method, in_full: bool) -> int:
    """The most lines that `notes` gives."""
    rule = _RULES[method.optimizer][1]
    return bool(rule) + (in_full and rule.startswith("v"))


def notes(update: Update, in_full: bool) -> list[str]:
    """How the gradient became the direction. In full, a velocity comes with its own sum."""
    method = update.run.method
    rule = _worded(method)[1]
    if not rule:
        return []
    gradient, new = update.gradient, update.velocity
    if not in_full or new is None or not method.momentum:
        return [f"g = {_pair(gradient, gradient)};  {rule}"]
    old = (new[0] - gradient[0]) / method.momentum, (new[1] - gradient[1]) / method.momentum
    return [
        f"gradient g = {_pair(gradient, new)}",
        f"v ← {short(method.momentum)} × {_pair(old, new)} + g = {_pair(new, new)}",
    ]


def sums(update: Update) -> list[list[str]]:
    """A row of headings, then the sums for w and for b, each cut into the same columns."""
    rows = [["", "old", "−", "η", "×", _worded(update.run.method)[0], "=", "new"]]
    places = [_decimals(old, new) for old, new in zip(update.before, update.after, strict=True)]
    if max(places) - min(places) <= 2:
        places = [max(places)] * 2
    for weight, name in enumerate("wb"):
        decimals, factor = places[weight], "≈ 0"
        if update.direction is not None:
            value = update.direction[weight]
            needed = decimals + _power(update.rate) + 1
            factor = _written(value, max(needed, min(_FEWEST_DIGITS - 1 - _power(value), decimals)))
            factor = f"({factor})" if factor.startswith("−") else factor
        old, new = (_written(point[weight], decimals) for point in (update.before, update.after))
        rows.append([f"{name} ←", old, "−", short(update.rate, _FEWEST_DIGITS), "×", factor, "=", new])
    return rows


def _worded(method: Method) -> list[str]:
    constants = {"mu": method.momentum, "alpha": method.alpha, "rest": 1 - method.alpha}
    words = {name: short(value) for name, value in constants.items()}
    return [text.format(**words) for text in _RULES[method.optimizer]]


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
    value = round(value, decimals) + 0.0
    if decimals <= _MOST_DECIMALS and abs(value) < 1e7:
        return tidy(f"{value:.{max(decimals, 0)}f}")
    digits = min(max(decimals + _power(value), 0), _FEWEST_DIGITS)
    return tidy(f"{value:.{digits}e}") if value else "0"


def _pair(values: Point, beside: Point) -> str:
    size = max(abs(value) for value in (*values, *beside))
    decimals = 4 if 0.01 <= size < 10 else 3 - _power(size)
    return "({}, {})".format(*(_written(value, decimals) for value in values))
