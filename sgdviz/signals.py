"""Ending cleanly when the system asks: on Ctrl+C, `kill`, or the closing of the terminal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ENDING_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)


def on_ending_signal(act: Callable[[], object]) -> None:
    """Calls `act` on the first request to end. Later ones are dropped, so that clearing up can finish."""
    asked = False

    def handle(*_: object) -> None:
        nonlocal asked
        if not asked:
            asked = True
            act()

    for number in ENDING_SIGNALS:
        # Under nohup, the terminal may close without ending the program.
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handle)


@contextmanager
def signals_held() -> Iterator[None]:
    """Ctrl+C waits for the end of the block. Raised in a method that Qt has called, it can crash Python."""
    held: list[int] = []
    numbers = ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in numbers
        if callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
