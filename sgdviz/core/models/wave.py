"""ŷ = b·sin(w·x), with half the squared error: a cost with many local minima."""

from functools import partial

import numpy as np

from sgdviz.core.data import Floats, Lanes, Maths, Point
from sgdviz.core.means import means, slices
from sgdviz.core.models.model import Defaults, Model, ModelCode

MAX_FREQUENCIES = 65_536
# Valleys polished × records: every likely valley of small data, the deepest few of large data.
POLISH_BUDGET = 500_000
# The root mean square of y in the data that the defaults suit.
USUAL_Y_SIZE = 1.5


class Wave(Model):
    defaults = Defaults(
        records=200, noise=0.5, true=(2.0, 2.0), x_range=(-3.0, 3.0), start=(3.5, -1.5), lr=0.2, steps=500
    )
    w_label = "frequency w"
    b_label = "amplitude b"
    centres = False
    convex = False
    record_seconds = 4e-8
    code = ModelCode(
        generated_y="{b!r} * np.sin({w!r} * x) + rng.normal(0, {noise!r}, n)",
        cost="np.mean((b * np.sin(w * x) - y) ** 2) / 2",
        gradient="error = b * np.sin(w * x) - y\n"
        "    return np.array([np.mean(error * b * x * np.cos(w * x)), np.mean(error * np.sin(w * x))])",
        keras_loss='loss="mse", loss_weights=0.5',
        keras_remark='# "mse" has no ½, and our cost has.',
        keras_layers=(
            "keras.layers.Dense(1, use_bias=False, activation=keras.ops.sin)",
            "keras.layers.Dense(1, use_bias=False)",
        ),
        keras_weights="np.array([[{w!r}]]), np.array([[{b!r}]])",
        torch_loss="0.5 * F.mse_loss(b * torch.sin(w * xb), yb)  # mse_loss has no ½",
    )

    def equation(self, w: str, b: str, x: str, y: str) -> str:
        return f"{y} = {b}·sin({w}·{x})"

    def weight_sizes(self, x_size: float, y_size: float) -> Point:
        return 3 / x_size, 2 * y_size

    def table_start(self, scaled: bool, y_size: float) -> Point:
        """Not the origin, which is a saddle."""
        return self.defaults.start[0], -float(f"{y_size:.2g}")

    def steepness(self, y_size: float) -> float:
        return max(y_size / USUAL_Y_SIZE, 1.0)

    def same_fits(self, w: float, b: float) -> list[Point]:
        return [(w, b), (-w, -b)]

    def predict(self, w: Lanes, b: Lanes, x: Floats) -> Floats:
        return np.asarray(b * np.sin(w * x))

    def loss(self, w: Lanes, b: Lanes, x: Floats, y: Floats) -> Floats:
        return 0.5 * (self.predict(w, b, x) - y) ** 2

    def gradient(self, theta: Lanes, record: tuple[Lanes, ...], maths: Maths) -> tuple[Lanes, Lanes]:
        w, b = theta
        x, y = record
        angle = w * x
        sine = maths.sin(angle)
        error = b * sine - y
        return error * b * x * maths.cos(angle), error * sine

    def curvature(self, w: float, b: float, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        sine, slope = np.sin(w * x), x * np.cos(w * x)
        error = b * sine - y
        return (b * slope) ** 2 - error * b * x * x * sine, slope * (b * sine + error), sine * sine

    def total_loss(self, w: Floats, b: Floats, x: Floats, y: Floats) -> Floats:
        """At one frequency the loss is a parabola in b, so a whole row of a contour shares its sines."""
        sine = np.sin(w[..., None] * x)
        power = (sine * sine).sum(axis=-1)
        best_b = (sine * y).sum(axis=-1) / np.where(power > 0, power, 1)
        least = ((best_b[..., None] * sine - y) ** 2).sum(axis=-1)
        return np.asarray(0.5 * (least + power * (b - best_b) ** 2))

    def fit(self, x: Floats, y: Floats) -> Point:
        """The deepest valley with w > 0, among the frequencies that the spacing of x can tell apart."""
        reach = float(max(-x.min(), x.max()))
        if reach == 0:
            return 1.0, 0.0
        spacing = np.pi / (4 * reach)
        fits = [_polish(w, spacing, x, y) for w in _valleys(x, y, reach) * spacing]
        # Evenly spaced x cannot tell a frequency from its aliases: of equal fits, take the slowest.
        most = max(explained for _, _, explained in fits)
        w, b, _ = min((fit for fit in fits if fit[2] >= most * (1 - 1e-12)), default=fits[0])
        return w, b


def _valleys(x: Floats, y: Floats, reach: float) -> Floats:
    """The likeliest frequencies, in units of π / (4·reach), which gives a valley four or more samples.

    With its best b, a frequency explains (Σ y·sin wx)² / Σ sin² wx of Σ y². Once x is rounded to a fine
    grid, Fourier transforms give both sums at every frequency.
    """
    distinct = len(np.unique(x[:: len(x) // MAX_FREQUENCIES + 1]))
    wanted = np.clip(4 * distinct * reach / (np.ptp(x) or reach), 32, MAX_FREQUENCIES)
    count = 1 << int(np.ceil(np.log2(wanted)))
    cells = 16 * count
    sums, records = np.zeros(cells), np.zeros(cells)
    for part in slices(len(x), 1 << 20):
        cell = np.rint(x[part] / reach * (cells / 8)).astype(np.int64) % cells
        sums += np.bincount(cell, y[part], cells)
        records += np.bincount(cell, minlength=cells)
    power = (len(x) - np.fft.rfft(records).real[: 2 * count + 4 : 2]) / 2
    height = np.abs(np.fft.rfft(sums).imag[: count + 2]) / np.sqrt(np.maximum(power, 0.01 * len(x)))

    before, here, after = height[:-2], height[1:-1], height[2:]
    peaks = np.flatnonzero((here >= before) & (here > after))
    if not len(peaks):
        return np.ones(1)
    # The top of the parabola through each peak and its two neighbours.
    lean = (after - before)[peaks] / 2
    offset = lean / (2 * here - before - after)[peaks]
    tops = here[peaks] + lean * offset / 2
    order = np.argsort(-tops)[: np.clip(POLISH_BUDGET // len(x), 1, 200)]
    return np.asarray((peaks + 1 + offset)[order[tops[order] >= 0.9 * tops.max()]])


def _polish_terms(w: float, x: Floats, y: Floats) -> tuple[Floats, ...]:
    sine, slope = np.sin(w * x), x * np.cos(w * x)
    bend = x * x * sine
    return sine * sine, sine * y, sine * slope, slope * y, slope * slope - bend * sine, bend * y


def _polish(w: float, spacing: float, x: Floats, y: Floats) -> tuple[float, float, float]:
    """The bottom of the valley near w, and how much of the mean of y² it explains.

    Newton's method on w alone, with b always at its best; bisection where a step would leave the valley.
    """
    # As w nears 0 the wave becomes a straight line and b grows without bound, so stop short of that.
    low, high = max(w - 1.5 * spacing, spacing / 16), w + spacing
    following = w
    for _ in range(60):
        w = following
        power, match, cross, pull, bend, bend_y = means(partial(_polish_terms, w), x, y)
        b = match / power if power else 0.0
        slope = b * (b * cross - pull)
        curvature = b * (b * bend + bend_y) - (2 * b * cross - pull) ** 2 / power
        low, high = (low, w) if slope > 0 else (w, high)
        following = w - slope / curvature
        if not (curvature > 0 and low <= following <= high):
            following = (low + high) / 2
        if abs(following - w) <= 1e-11 * spacing:
            break
    return float(w), float(b), float(b * match)
