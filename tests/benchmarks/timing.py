"""What every benchmark shares: a stopwatch and one row of the report."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of a few tries, since other processes can only ever slow one down."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def speed_up(what: str, ours: float, baseline_name: str, baseline: float, at_least: float) -> Figure:
    return Figure(
        what,
        f"{duration(ours)}, {baseline / ours:,.1f}×",
        f"{baseline_name}: {duration(baseline)}",
        f"≥ {at_least:g}×",
        baseline / ours >= at_least,
    )


def within(what: str, ours: float, limit: float) -> Figure:
    return Figure(what, duration(ours), target=f"≤ {duration(limit)}", met=ours <= limit)
