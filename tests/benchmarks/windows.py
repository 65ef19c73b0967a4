"""Times the real window from inside its own event loop."""

import gc
import time
from contextlib import contextmanager

from PySide6.QtCore import QAbstractEventDispatcher, QEventLoop, Qt, QTimer
from threadpoolctl import threadpool_limits

from sgdviz.window.app import start_qt
from tests.window.driver import Driver

SIZES = {"1080p": (1920, 1080), "4K": (3840, 2160)}


@contextmanager
def opened(scene=None, screen="1080p"):
    start_qt()
    threadpool_limits(1, "blas")
    app = Driver(scene, size=SIZES[screen])
    # A window manager would shrink a window with a frame to fit the screen.
    app.window.setWindowFlag(Qt.WindowType.FramelessWindowHint)
    app.window.setGeometry(0, 0, *SIZES[screen])
    app.window.show()
    app.window.playback.pause()
    idle(0.3)
    app.rest()
    assert app.window.size().toTuple() == SIZES[screen]
    gc.collect()
    gc.freeze()
    yield app
    app.close()
    gc.unfreeze()


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def run_until(condition):
    """Sleeps between events as the real loop does. Returns how long each turn kept the GUI thread busy."""
    dispatcher, turns = QAbstractEventDispatcher.instance(), []
    while True:
        began = time.perf_counter()
        had_work = dispatcher.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
        if had_work:
            turns.append(time.perf_counter() - began)
        elif condition():
            return turns
        else:
            time.sleep(0.0002)
