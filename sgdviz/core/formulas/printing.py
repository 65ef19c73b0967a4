"""Writes a tree out, as Python or for people. Nothing of the typed text itself gets through."""

import math

from sgdviz.core.formulas.tree import Node, parts_first

_SUM, _PRODUCT, _SIGN, _POWER, _VALUE = range(5)
# How tightly an operator binds, and how tightly its left and right sides must bind to need no brackets.
_OPERATORS = {
    "+": (_SUM, _SUM, _PRODUCT),
    "-": (_SUM, _SUM, _PRODUCT),
    "*": (_PRODUCT, _PRODUCT, _SIGN),
    "/": (_PRODUCT, _PRODUCT, _SIGN),
    "^": (_POWER, _VALUE, _SIGN),
}
_NAMED = {math.pi: "pi", math.e: "e"}


def as_python(formula: Node, module: str, as_tensor: str = "{}") -> str:
    """`module` is a prefix such as "np.". `as_tensor` wraps a number where a function takes no plain one."""
    written: dict[Node, tuple[str, int]] = {}

    def side(node: Node, least: int) -> str:
        text, binding = written[node]
        return text if binding >= least else f"({text})"

    for node in parts_first([formula]):
        if node.value is not None:
            written[node] = _number(node.value, module), _SIGN if math.copysign(1, node.value) < 0 else _VALUE
        elif not node.parts:
            written[node] = node.name, _VALUE
        elif node.name == "negative":
            written[node] = f"-{side(node.parts[0], _POWER)}", _SIGN
        elif node.name in _OPERATORS:
            (binding, *least), sign = _OPERATORS[node.name], node.name.replace("^", "**")
            written[node] = f" {sign} ".join(map(side, node.parts, least)), binding
        else:
            parts = (
                written[part][0] if part.value is None else as_tensor.format(part.value)
                for part in node.parts
            )
            written[node] = f"{module}{node.name}({', '.join(parts)})", _VALUE
    return written[formula][0]


def as_text(formula: Node) -> str:
    """For the screen. The parser reads it back."""
    text = as_python(formula, "").replace(" ** ", "^").replace(" * ", "·").replace(" / ", "/")
    for name in ("minimum", "maximum"):
        text = text.replace(name, name[:3])
    return text.replace("-", "−")


def _number(value: float, module: str) -> str:
    if not math.isfinite(value):
        return f'float("{value}")'
    if not module and value in _NAMED:
        return _NAMED[value]
    return repr(value).removesuffix(".0") if abs(value) < 1e9 else repr(value)
