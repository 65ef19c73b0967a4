"""Progress on a terminal."""

import sys
import time
from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

from sgdviz.generators import finish, map_progress

T = TypeVar("T")

_WIDTH = 30
_QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


def with_progress(work: Generator[float, None, T], label: str, as_numbers: bool = False) -> T:
    """Run the work. If it lasts, a terminal gets a bar; `as_numbers` prints its shares for a program."""
    due = time.monotonic() + (0 if as_numbers else _QUIET_SECONDS)
    bar = ""

    def show(share: float) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        due = time.monotonic() + _REFRESH_SECONDS
        if as_numbers:
            print(f"{share:.3f}", flush=True)
        elif sys.stderr.isatty():
            bar = f"{label} [{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}"
            print(f"\r{bar}", end="", file=sys.stderr, flush=True)

    try:
        with closing(work):
            return finish(map_progress(work, show))
    finally:
        if bar:
            print(f"\r{' ' * (len(bar) + 2)}\r", end="", file=sys.stderr, flush=True)
