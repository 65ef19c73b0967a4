"""The whole program, in a process of its own: its start, its memory, its rest, and `sgdviz table`."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import Figure, duration
from tests.screen import running

ROOT = Path(__file__).parents[2]
# Each says so once its first picture has gone to the screen.
EMPTY = """
import PySide6.QtCore as QtCore, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        QtCore.QTimer.singleShot(0, lambda: print(flush=True))
pg.mkQApp(); plot = Plot(); plot.resize(1920, 1080); plot.show(); pg.exec()
"""
OURS = """
import sys, PySide6.QtCore as QtCore, sgdviz.cli.commands
from sgdviz.stage.landscape.panes import Pane
def first(pane, painter, draw=Pane.draw):
    draw(pane, painter)
    Pane.draw = draw
    QtCore.QTimer.singleShot(0, lambda: print(flush=True))
Pane.draw = first
sgdviz.cli.commands.main(["--size", "1920x1080", *sys.argv[1:]])
"""


@contextmanager
def shown(code, *words):
    with running([sys.executable, "-c", code, *words], cwd=ROOT, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


def launch_seconds(code):
    began = time.perf_counter()
    with shown(code):
        return time.perf_counter() - began


def status(process, name):
    line = next(
        each for each in Path(f"/proc/{process.pid}/status").read_text().splitlines() if each.startswith(name)
    )
    return int(line.split()[1])


def window_figures():
    empty, ours = np.median([[launch_seconds(code) for code in (EMPTY, OURS)] for _ in range(8)][1:], axis=0)
    baseline = f"empty pyqtgraph window: {duration(empty)}"
    yield Figure(
        "Launch to first picture",
        f"{duration(ours)}, {ours / empty:.2f}×",
        baseline,
        "≤ 1.5×",
        bool(ours <= 1.5 * empty),
    )
    if sys.platform != "linux":
        return
    large = ("--records", "1000000", "--steps", "1000000")
    for name, words, limit in (("the default scene", (), 190), ("a million records and steps", large, 600)):
        with shown(OURS, *words) as process:
            time.sleep(14)
            peak, woken = status(process, "VmHWM") * 1024 / 1e6, status(process, "voluntary_ctxt_switches")
            time.sleep(3)
            woken = status(process, "voluntary_ctxt_switches") - woken
        yield Figure(
            f"Peak memory, {name} played to its end", f"{peak:.0f} MB", "", f"< {limit} MB", peak < limit
        )
        yield Figure("Then at rest for 3 s", f"woken {woken} times", "", "0", woken == 0)


def table(*words):
    """Seconds and peak megabytes."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "main.py", "table", *words], cwd=ROOT, stdout=subprocess.DEVNULL
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def table_figures():
    yield Figure("`sgdviz table`, the default scene", duration(min(table()[0] for _ in range(3))))
    sgd = ("--records", "1000000", "--batch-size", "1", "--steps")
    (tenth, small), (whole, large) = table(*sgd, "10000000"), table(*sgd, "100000000")
    yield Figure(
        "`sgdviz table`, 100 epochs of SGD on a million records", duration(whole), "", "< 10 s", whole < 10
    )
    yield Figure(
        "The same beside a tenth of the steps",
        f"{whole / tenth:.1f}× the time, {large:.0f} MB",
        f"{duration(tenth)}, {small:.0f} MB",
        "≤ 11×, in constant memory",
        whole <= 11 * tenth and large <= 1.1 * small,
    )


def figures():
    yield from window_figures()
    if hasattr(os, "wait4"):
        yield from table_figures()
