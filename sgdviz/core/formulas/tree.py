"""A formula as a tree of operations, and its exact derivatives."""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Node:
    """An operation on its `parts`. With none it is "w", "b", or a "number" with a `value`.

    Derivatives share their nodes with the formula, so their size stays in proportion to it.
    """

    name: str
    parts: tuple["Node", ...] = ()
    value: float | None = None


def number(value: float) -> Node:
    return Node("number", value=float(value))


W, B, ZERO, ONE = Node("w"), Node("b"), number(0), number(1)


def apply(name: str, *parts: Node) -> Node:
    """An operation on numbers alone is worked out at once, in floats, so it cannot take long."""
    if any(part.value is None for part in parts):
        return Node(name, parts)
    with np.errstate(all="ignore"):
        return number(OPERATIONS[name].on_arrays(*(np.float64(part.value) for part in parts)))


def _plus(u: Node, v: Node) -> Node:
    if v.name == "negative":
        return apply("-", u, *v.parts) if u.value != 0 else v
    return v if u.value == 0 else u if v.value == 0 else apply("+", u, v)


def _negative(u: Node) -> Node:
    return u.parts[0] if u.name == "negative" else apply("negative", u)


def _times(u: Node, v: Node) -> Node:
    if v.value is not None:
        u, v = v, u
    if u.value is not None and v.name == "*" and v.parts[0].value is not None:
        u, v = apply("*", u, v.parts[0]), v.parts[1]
    return (
        ZERO if u.value == 0 else v if u.value == 1 else _negative(v) if u.value == -1 else apply("*", u, v)
    )


def _power(u: Node, v: Node) -> Node:
    return ONE if v.value == 0 else u if v.value == 1 else apply("^", u, v)


def _square(u: Node) -> Node:
    return apply("^", u, number(2))


def _inverse(u: Node) -> Node:
    return apply("/", ONE, u)


def _arcsine_slope(u: Node) -> Node:
    return _inverse(apply("sqrt", apply("-", ONE, _square(u))))


def _share_of_larger(u: Node, v: Node) -> Node:
    """1 where u is larger, 0 where v is, and as in PyTorch ½ where they are equal."""
    return _times(number(0.5), _plus(ONE, apply("sign", apply("-", u, v))))


@dataclass(frozen=True)
class Operation:
    on_floats: Callable[..., float]
    on_arrays: Callable[..., Any]
    slopes: Callable[..., list[Node]]
    """From the result f and the parts: the derivative by each part."""
    arity: int = 1


def _of_one(name: str, slope: Callable[[Node, Node], Node]) -> Operation:
    return Operation(getattr(math, name), getattr(np, name), lambda f, u: [slope(f, u)])


# Under the names that NumPy and PyTorch share.
FUNCTIONS = {
    "sqrt": _of_one("sqrt", lambda f, u: apply("/", number(0.5), f)),
    "exp": _of_one("exp", lambda f, u: f),
    "log": _of_one("log", lambda f, u: _inverse(u)),
    "log2": _of_one("log2", lambda f, u: apply("/", number(1 / math.log(2)), u)),
    "log10": _of_one("log10", lambda f, u: apply("/", number(1 / math.log(10)), u)),
    "sin": _of_one("sin", lambda f, u: apply("cos", u)),
    "cos": _of_one("cos", lambda f, u: _negative(apply("sin", u))),
    "tan": _of_one("tan", lambda f, u: _plus(ONE, _square(f))),
    "arcsin": Operation(math.asin, np.arcsin, lambda f, u: [_arcsine_slope(u)]),
    "arccos": Operation(math.acos, np.arccos, lambda f, u: [_negative(_arcsine_slope(u))]),
    "arctan": Operation(math.atan, np.arctan, lambda f, u: [_inverse(_plus(ONE, _square(u)))]),
    "sinh": _of_one("sinh", lambda f, u: apply("cosh", u)),
    "cosh": _of_one("cosh", lambda f, u: apply("sinh", u)),
    "tanh": _of_one("tanh", lambda f, u: apply("-", ONE, _square(f))),
    "abs": Operation(abs, np.abs, lambda f, u: [apply("sign", u)]),
    "sign": Operation(lambda u: u and u / abs(u), np.sign, lambda f, u: [ZERO]),
    # Python's own min and max may drop a NaN.
    "minimum": Operation(
        lambda u, v: u if u < v or u != u else v,
        np.minimum,
        lambda f, u, v: [_share_of_larger(v, u), _share_of_larger(u, v)],
        2,
    ),
    "maximum": Operation(
        lambda u, v: u if u > v or u != u else v,
        np.maximum,
        lambda f, u, v: [_share_of_larger(u, v), _share_of_larger(v, u)],
        2,
    ),
}
OPERATIONS = FUNCTIONS | {
    "negative": Operation(operator.neg, np.negative, lambda f, u: [number(-1)]),
    "+": Operation(operator.add, np.add, lambda f, u, v: [ONE, ONE], 2),
    "-": Operation(operator.sub, np.subtract, lambda f, u, v: [ONE, number(-1)], 2),
    "*": Operation(operator.mul, np.multiply, lambda f, u, v: [v, u], 2),
    "/": Operation(
        operator.truediv, np.divide, lambda f, u, v: [_inverse(v), _negative(apply("/", f, v))], 2
    ),
    "^": Operation(
        math.pow,
        np.power,
        lambda f, u, v: [_times(v, _power(u, apply("-", v, ONE))), _times(f, apply("log", u))],
        2,
    ),
}


def parts_first(roots: Iterable[Node]) -> list[Node]:
    """Every node once, after its parts. Without recursion, since a second derivative can be deep."""
    done: dict[Node, None] = {}
    waiting = list(roots)
    while waiting:
        if missing := [part for part in waiting[-1].parts if part not in done]:
            waiting += missing
        else:
            done[waiting.pop()] = None
    return list(done)


def derivative(formula: Node, weight: Node) -> Node:
    """By the chain rule."""
    found: dict[Node, Node] = {}
    for node in parts_first([formula]):
        total = ONE if node is weight else ZERO
        if any(found[part].value != 0 for part in node.parts):
            for part, slope in zip(node.parts, OPERATIONS[node.name].slopes(node, *node.parts), strict=True):
                if found[part].value != 0:
                    total = _plus(total, _times(slope, found[part]))
        found[node] = total
    return found[formula]
