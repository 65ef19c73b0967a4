"""Works formulas out, one operation after another."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sgdviz.core.data import Floats, Lanes
from sgdviz.core.formulas.tree import OPERATIONS, B, Node, W, parts_first

# A function, and the places of its arguments among the values so far. The second may be None.
_Step = tuple[Callable[..., Any], int, int | None]


class Calculator:
    """Several formulas at once, with what they share done once. Where one is undefined it is NaN."""

    def __init__(self, *formulas: Node) -> None:
        nodes = parts_first(formulas)
        numbers = [node for node in nodes if node.value is not None]
        operations = [node for node in nodes if node.parts]
        place = {node: at for at, node in enumerate([W, B, *numbers, *operations])}
        self.steps = len(operations)
        self._numbers = [node.value for node in numbers]
        self._results = [place[formula] for formula in formulas]
        self._float_steps: list[_Step] = []
        self._array_steps: list[_Step] = []
        for node in operations:
            arguments = place[node.parts[0]], place[node.parts[1]] if len(node.parts) > 1 else None
            self._float_steps.append((OPERATIONS[node.name].on_floats, *arguments))
            self._array_steps.append((OPERATIONS[node.name].on_arrays, *arguments))

    def on_floats(self, w: float, b: float) -> list[float]:
        try:
            return self._run(self._float_steps, w, b)
        except (ArithmeticError, ValueError):  # Python raises where NumPy gives infinity or NaN.
            return list(map(float, self.on_arrays(w, b)))

    def on_arrays(self, w: Lanes, b: Lanes) -> list[Floats]:
        """Each result has the shape of w and b broadcast together."""
        with np.errstate(all="ignore"):
            results = self._run(self._array_steps, w, b)
        shape = np.broadcast(w, b).shape
        return [each if getattr(each, "shape", None) == shape else np.full(shape, each) for each in results]

    def _run(self, steps: list[_Step], w: Lanes, b: Lanes) -> list[Any]:
        values = [w, b, *self._numbers]
        for function, first, second in steps:
            values.append(
                function(values[first]) if second is None else function(values[first], values[second])
            )
        return [values[at] for at in self._results]
