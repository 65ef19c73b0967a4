"""Ways to run slow work, which is written as generators that yield their progress and return their result."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any, TypeVar

T = TypeVar("T")
Step = TypeVar("Step")


def map_progress(
    work: Generator[Any, None, T],
    convert: Callable[[Any], Step],
    around_step: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Generator[Step, None, T]:
    """The same work, with its progress converted. Each of its steps runs inside `around_step()`."""
    with closing(work):
        while True:
            try:
                with around_step():
                    progress = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            yield convert(progress)


def finish(work: Generator[Any, None, T]) -> T:
    """Runs the work to its end, and returns its result."""
    result: T = deque(then_result(work), maxlen=1).pop()
    return result


def quietly(work: Generator[Any, None, T]) -> Generator[None, None, T]:
    """The same work, yielding None in place of its progress."""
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
