"""ŷ = w·x + b, with the squared error."""

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.models.model import Defaults, ModelCode
from sgdviz.core.models.quadratic import LineCost, Quadratic
from sgdviz.core.models.weighted_sum import SCRIPT_SLOPES, LossCode, WeightedSum


class Line(WeightedSum):
    """The loss is `factor` × ½(ŷ − y)²: 1 as in most textbooks, 2 as in Keras and PyTorch."""

    defaults = Defaults(
        records=1000, noise=0.5, true=(3.0, 2.0), x_range=(0.0, 2.0), start=(-1.0, -1.0), lr=0.1, steps=100
    )
    record_seconds = 4e-9

    def __init__(self, name: str, factor: float) -> None:
        super().__init__(name)
        self.factor = factor
        self.quadratic = self.summary = Quadratic(factor)
        half = factor == 1
        self.code = ModelCode(
            generated_y="{w!r} * x + {b!r} + rng.normal(0, {noise!r}, n)",
            cost="np.mean((w * x + b - y) ** 2)" + " / 2" * half,
            gradient=("error = w * x + b - y" if half else "error = 2 * (w * x + b - y)") + SCRIPT_SLOPES,
            keras_loss='loss="mse"' + ", loss_weights=0.5" * half,
            keras_remark='# "mse" has no ½, and our cost has.' * half,
            torch_loss="0.5 * " * half + "F.mse_loss(w * xb + b, yb)" + "  # mse_loss has no ½" * half,
        )
        self.loss_code = LossCode(
            cost="np.mean((z - y) ** 2)" + " / 2" * half,
            error=("error = z - y" if half else "error = 2 * (z - y)",),
            keras_loss=self.code.keras_loss,
            keras_remark=self.code.keras_remark,
            torch_loss="0.5 * " * half + "F.mse_loss(model(xb), yb)" + "  # mse_loss has no ½" * half,
        )

    def output(self, z: Floats) -> Floats:
        return z

    def loss_of_sum(self, z: Floats, y: Floats) -> Floats:
        return self.factor / 2 * (z - y) ** 2

    def error(self, z: Floats, y: Floats) -> Floats:
        return z - y if self.factor == 1 else self.factor * (z - y)

    def bend(self, z: Floats) -> Floats:
        return np.full_like(z, self.factor)

    def gradient(self, theta: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        w, b = theta
        x, y = record
        error = w * x + b - y
        if self.factor != 1:
            error = self.factor * error
        return error * x, error

    def fit(self, x: Floats, y: Floats) -> Point:
        best = LineCost.of(x, y)
        return best.w, best.b

    def weight_sizes(self, x_size: float, y_size: float) -> Point:
        return y_size / x_size, y_size

    def table_start(self, scaled: bool, y_size: float) -> Point:
        return 0.0, 0.0

    def equation(self, w: str, b: str, x: str, y: str) -> str:
        return f"{y} = {self.sum_text(w, b, x)}"
