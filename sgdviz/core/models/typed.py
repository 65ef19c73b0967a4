"""A landscape typed as a formula f(w, b). A record (x, y) tilts it: its loss is f(w, b) + x·w + y·b."""

import math
from functools import cached_property, lru_cache, partial

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.formulas.calculator import Calculator
from sgdviz.core.formulas.minima import lowest_minima, search_grid
from sgdviz.core.formulas.parser import FormulaError, parse
from sgdviz.core.formulas.printing import as_python, as_text
from sgdviz.core.formulas.tree import B, Node, W, derivative
from sgdviz.core.means import slices
from sgdviz.core.models.model import Defaults, Model, ModelCode
from sgdviz.core.models.typed_defaults import PRESETS, defaults_for

_POINTS_AT_ONCE = 4096
_LEVEL = 0.0, 0.0

_KERAS_LAYER = """class Landscape(keras.layers.Layer):
    def build(self, shape):
        self.w, self.b = self.add_weight(shape=()), self.add_weight(shape=())

    def call(self, x):  # A record's loss is the first output plus y times the second.
        w, b = self.w + 0 * x, self.b + 0 * x
        return keras.ops.concatenate([{formula} + x * w, b], axis=1)
"""


class Typed(Model):
    """The tilts of all records cancel, so the cost is the formula itself. Nothing is predicted."""

    w_label, b_label = "w", "b"
    centres = convex = predicts = defined_everywhere = False

    def __init__(self, formula: Node) -> None:
        super().__init__("typed")
        self.text = as_text(formula)
        self.summary = self
        self._formula = formula
        self._slopes = by_w, by_b = derivative(formula, W), derivative(formula, B)
        self._height = Calculator(formula)
        self._first_order = Calculator(formula, by_w, by_b)
        self._second_order = Calculator(
            by_w, by_b, derivative(by_w, W), derivative(by_w, B), derivative(by_b, B)
        )
        self.record_seconds = 3e-9 * (self._first_order.steps + 2)
        self.operations = self._first_order.steps

    @cached_property
    def defaults(self) -> Defaults:  # type: ignore[override]
        for preset in PRESETS.values():
            if as_text(parse(preset.formula)) == self.text:
                return preset.defaults
        return defaults_for(self._cost_at, self._slopes_at, self.minima)

    @cached_property
    def code(self) -> ModelCode:  # type: ignore[override]
        by_w, by_b = (as_python(slope, "np.") for slope in self._slopes)
        tilts = "rng.normal(0, {{noise!r}}, n)\n{0} -= {0}.mean()  # the tilts cancel"
        return ModelCode(
            generated_x=tilts.format("x"),
            generated_y=tilts.format("y"),
            cost=as_python(self._formula, "np."),
            gradient=f"by_w = {by_w}\n    by_b = {by_b}\n"
            "    if len(x) == n:  # the tilts cancel, and their rounding must not push a run off a ridge\n"
            "        return np.array([by_w, by_b], dtype=float)\n"
            "    return np.array([by_w + np.mean(x), by_b + np.mean(y)])",
            keras_loss="loss=lambda y, out: out[:, 0] + keras.ops.ravel(y) * out[:, 1]",
            torch_loss=as_python(self._formula, "torch.", "torch.tensor({})") + " + (xb * w + yb * b).mean()",
            keras_setup=_KERAS_LAYER.format(formula=as_python(self._formula, "keras.ops.")),
            keras_layers=("Landscape()",),
            keras_weights="np.array({w!r}), np.array({b!r})",
        )

    @cached_property
    def minima(self) -> list[Point]:
        """The equally low ones, nearest to the origin first."""
        return lowest_minima(self._cost_at, self._slopes_at)

    def height(self, w: Lanes, b: Lanes, tilt: Point = _LEVEL) -> Floats:
        """The formula, infinite where it has no finite value. w and b broadcast together."""
        ws, bs = (np.asarray(each, dtype=np.float64) for each in np.broadcast_arrays(w, b))
        heights = np.empty(ws.size)
        for part in slices(ws.size, _POINTS_AT_ONCE):
            heights[part] = self.loss(ws.flat[part], bs.flat[part], *tilt)
        heights[~np.isfinite(heights)] = np.inf
        return heights.reshape(ws.shape)

    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        return np.full(np.broadcast(w, b, x).shape, np.nan)

    def loss(self, w: Lanes, b: Lanes, x: Lanes, y: Lanes) -> Floats:
        with np.errstate(all="ignore"):
            return np.asarray(self._height.on_arrays(w, b)[0] + (x * w + y * b))

    @staticmethod
    def moments(x: Floats, y: Floats) -> tuple[Floats, ...]:
        """A batch matters only through its mean tilt."""
        return x, y

    def gradient(self, theta: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        calculate = self._first_order.on_floats if maths is math else self._first_order.on_arrays
        height, by_w, by_b = calculate(*theta)
        # NaN where the cost is undefined, although a slope such as that of log(w) may exist there.
        undefined = 0 * height
        return by_w + undefined + record[0], by_b + undefined + record[1]

    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        ww, wb, bb = (np.full(np.shape(x), each) for each in self._second_order.on_arrays(w, b)[2:])
        return ww, wb, bb

    def fit(self, x: Floats, y: Floats) -> Point | None:
        """Of equally low minima, the one nearest to the usual start."""
        if (tilt := mean_tilt(x, y)) == _LEVEL:
            minima = self.minima
        else:
            minima = lowest_minima(partial(self._cost_at, tilt=tilt), partial(self._slopes_at, tilt=tilt))
        return min(minima, key=partial(math.dist, self.defaults.start), default=None)

    def same_fits(self, w: float, b: float) -> list[Point]:
        others = [each for each in self.minima if math.dist(each, (w, b)) > 1e-6]
        return [(w, b), *others] if len(others) < len(self.minima) else [(w, b)]

    def equation(self, w: str, b: str, x: str, y: str) -> str:
        return f"w = {w}, b = {b}"

    def weight_sizes(self, x_size: float, y_size: float) -> Point:
        size = max(abs(weight) for weight in (*self.defaults.start, *self.defaults.true))
        return size, size

    def _cost_at(self, points: Floats, tilt: Point = _LEVEL) -> Floats:
        return self.height(points[..., 0], points[..., 1], tilt)

    def _slopes_at(self, points: Floats, tilt: Point = _LEVEL) -> tuple[Floats, Floats]:
        by_w, by_b, ww, wb, bb = self._second_order.on_arrays(points[..., 0], points[..., 1])
        hessians = np.stack([ww, wb, wb, bb], axis=-1).reshape(*points.shape, 2)
        return np.stack([by_w, by_b], axis=-1) + tilt, hessians

    @property
    def defined_somewhere(self) -> bool:
        return len(search_grid(self._cost_at)) > 0


def mean_tilt(x: Floats, y: Floats) -> Point:
    """Exactly zero for tilts that cancel but for rounding."""
    w, b = (float(each.mean()) for each in (x, y))
    size = max(x.max(), y.max())
    return _LEVEL if max(abs(w), abs(b)) <= 1e-12 * size else (w, b)


@lru_cache(maxsize=32)
def typed_model(formula: str) -> Typed:
    """`formula` may also be the name of a preset. Raises FormulaError, a ValueError, naming the place."""
    names = {name.lower(): preset.formula for name, preset in PRESETS.items()}
    model = Typed(parse(names.get(formula.strip().lower(), formula)))
    if not model.defined_somewhere:
        raise FormulaError("has no finite value at any w and b that were tried, up to 4,000 in size")
    return model
