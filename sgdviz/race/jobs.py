"""Slow work is handed over as generators, which the window runs on its worker and exports run in place."""

from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar

T = TypeVar("T")
Request = TypeVar("Request")


class Jobs(Protocol):
    def submit(self, kind: str, job: Iterator[T | None], deliver: Callable[[T], None]) -> None:
        """Replace the job of this kind. All it yields but None is delivered on the caller's thread.

        A job should yield every 20 ms or so, since jobs take turns and can only be replaced in between.
        """

    def cancel(self, kind: str) -> None:
        """Drop the job of this kind, and whatever it has yielded that is not yet delivered."""


class InlineJobs:
    """Runs each job to its end at once."""

    def submit(self, kind: str, job: Iterator[T | None], deliver: Callable[[T], None]) -> None:
        for result in job:
            if result is not None:
                deliver(result)

    def cancel(self, kind: str) -> None:
        """Nothing is ever pending."""


class LatestJob(Generic[Request, T]):
    """Keeps an answer up to date with a request that may change faster than answers can be made.

    Replacing the job at each frame would starve it, so it gives way to the newest request only once it has
    delivered something. A long job should therefore deliver early.
    """

    def __init__(
        self,
        jobs: Jobs,
        kind: str,
        work: Callable[[Request], Iterator[T | None]],
        deliver: Callable[[Request, T], None],
    ) -> None:
        self._jobs = jobs
        self._kind = kind
        self._work = work
        self._deliver = deliver
        self._wanted: Request | None = None
        self._busy = False

    def ask(self, request: Request) -> None:
        if request != self._wanted:
            self._wanted = request
            if not self._busy:
                self._begin(request)

    def cancel(self) -> None:
        self._jobs.cancel(self._kind)
        self._wanted = None
        self._busy = False

    def _begin(self, request: Request) -> None:
        self._busy = True
        answers = (None if answer is None else (request, answer) for answer in self._work(request))
        self._jobs.submit(self._kind, answers, self._on_answer)

    def _on_answer(self, answered: tuple[Request, T]) -> None:
        self._busy = False
        if self._wanted is not None and self._wanted != answered[0]:
            self._begin(self._wanted)
        self._deliver(*answered)


class LatestCall(LatestJob[Request, T]):
    """For work that is quick enough to be done in one call."""

    def __init__(
        self, jobs: Jobs, kind: str, work: Callable[[Request], T], deliver: Callable[[Request, T], None]
    ) -> None:
        super().__init__(jobs, kind, lambda request: map(work, [request]), deliver)
