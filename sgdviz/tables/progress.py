"""How the slow steps report their progress and their errors."""

import time
from collections.abc import Generator
from typing import TypeVar

from sgdviz.tables.columns import TableError

Result = TypeVar("Result")
Steps = Generator[float, None, Result]

SECONDS_BETWEEN_YIELDS = 0.015


class UnreadableTable(Exception):
    """Why a table is refused. `reporting_progress` adds the file's name and raises a TableError."""


def reporting_progress(name: str, steps: Steps[Result]) -> Steps[Result]:
    """Yields the progress of the steps at intervals, and puts the file's name on their errors."""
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
    except UnreadableTable as refusal:
        raise TableError.about(name, str(refusal)) from None
