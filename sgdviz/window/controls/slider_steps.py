"""The round values that the log sliders land on."""

import math
from bisect import bisect_left
from functools import lru_cache

COUNTS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
RATES = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9)
_SMALL_BATCHES = (
    1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128, 160, 200, 256,
    320, 400, 500, 640, 800,
)  # fmt: skip


def round_values(low: float, high: float, leads: tuple[float, ...]) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{lead}e{power}") for power in powers for lead in leads)
    return [value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9)]


@lru_cache(maxsize=8)
def counts(high: float) -> list[float]:
    return [value for value in round_values(1, max(high, 1), COUNTS) if value.is_integer()]


@lru_cache(maxsize=8)
def epochs(n: int, high: float) -> list[float]:
    return round_values(1 / n, high, COUNTS) or [high]


@lru_cache(maxsize=8)
def batch_sizes(n: int) -> list[float]:
    sizes = [*_SMALL_BATCHES, *round_values(1_000, max(n, 1_000), COUNTS)]
    return [*(size for size in sizes if size < n), n]


@lru_cache(maxsize=8)
def learning_rates(usual: float) -> list[float]:
    return round_values(max(usual / 100, 1e-100), usual * 30, RATES)


def step_of(value: float, steps: list[float]) -> float:
    """Where a value lies among the steps, in fractions of a step."""
    above = bisect_left(steps, value)
    if above in (0, len(steps)):
        return min(above, len(steps) - 1)
    return above - math.log(steps[above] / value) / math.log(steps[above] / steps[above - 1])
