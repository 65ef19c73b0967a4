"""Keeps an exception from leaving a method that Qt calls.

PySide leaves such an exception pending. It then surfaces in unrelated calls, or crashes the process.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

P = ParamSpec("P")


def guarded(method: Callable[P, None]) -> Callable[P, None]:
    @wraps(method)
    def reporting(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            method(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)

    return reporting
