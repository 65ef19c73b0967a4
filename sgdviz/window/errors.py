"""Unexpected errors go to a log, and never close the window."""

import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from sgdviz import __version__
from sgdviz.window.main_window import MainWindow
from sgdviz.window.preferences import data_folder

_LARGEST_LOG = 1_000_000


def report_errors_to(window: MainWindow) -> None:
    log = data_folder() / "sgdviz.log"

    def on_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        report = "".join(traceback.format_exception(kind, error, trace))
        where = "It could not be logged."
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            full = log.exists() and log.stat().st_size > _LARGEST_LOG
            with log.open("w" if full else "a", encoding="utf-8", errors="replace") as file:
                file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} sgdviz {__version__}\n{report}\n")
            where = f"Details are in {log}"
        print(report, file=sys.stderr)
        # Queued, since the error may have come from a paint event or another thread.
        window.errored.emit(f"Something went wrong ({kind.__name__}), and the lesson can go on. {where}")

    sys.excepthook = on_error
    threading.excepthook = lambda raised: on_error(
        raised.exc_type, raised.exc_value or Exception(), raised.exc_traceback
    )
