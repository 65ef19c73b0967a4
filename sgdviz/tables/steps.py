"""What the slow steps share: their pace, and the way they refuse a table."""

import time
from collections.abc import Generator
from typing import TypeVar

from sgdviz.tables.columns import TableError

Result = TypeVar("Result")
Steps = Generator[float, None, Result]

SECONDS_BETWEEN_YIELDS = 0.015


class Refusal(Exception):
    """A cause that still lacks the file's name."""


def paced(name: str, steps: Steps[Result]) -> Steps[Result]:
    """Passes on progress at a pace that suits a shared worker, and puts the file's name on refusals."""
    due = 0.0
    try:
        while True:
            progress = next(steps)
            if time.perf_counter() >= due:
                yield progress
                due = time.perf_counter() + SECONDS_BETWEEN_YIELDS
    except StopIteration as finished:
        result: Result = finished.value
        return result
    except Refusal as refusal:
        raise TableError.about(name, str(refusal)) from None
