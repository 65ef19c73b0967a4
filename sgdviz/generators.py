"""Ways to run slow work, which is written as generators that yield their progress and return their result."""

import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any, TypeVar

T = TypeVar("T")
Step = TypeVar("Step")


def finish(work: Generator[Any, None, T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result


def map_progress(work: Generator[Any, None, T], tell: Callable[[Any], Step]) -> Generator[Step, None, T]:
    """Pauses where the work does, but yields what `tell` makes of its progress."""
    with closing(work):
        while True:
            try:
                progress = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            yield tell(progress)


def quietly(work: Generator[Any, None, T]) -> Generator[None, None, T]:
    return map_progress(work, lambda _: None)


def in_thread(call: Callable[[], T]) -> Generator[float, None, T]:
    """For one long call that cannot yield, such as a fit to millions of records.

    It runs on a thread of its own, so that a job can be replaced, or the program end, without waiting for it.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="in_thread", daemon=True).start()
    while not wait([outcome], timeout=0.005).done:
        yield 1.0
    return outcome.result()


def then_result(work: Generator[Step, None, T]) -> Iterator[Step | T]:
    """A job that yields what the work yields and, last, its result."""
    result = yield from work
    yield result
