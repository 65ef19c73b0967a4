"""The folder build from outside: its size, its first picture, and `table`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np
from PIL import ImageGrab

from resources.packaging.build import ARCHIVE_STEM, DIST, MOST_MEGABYTES, freeze
from resources.packaging.contents import EXCLUDED_MODULES, ROOT
from tests.benchmarks.timing import Figure, best_seconds, duration
from tests.screen import AVAILABLE, running, virtual_screen

PROGRAM = DIST / "sgdviz" / "sgdviz"
# In the landscape's colour, so that one rule finds the first picture of both windows.
EMPTY_WINDOW = """
import PySide6.QtCore
import pyqtgraph

application = pyqtgraph.mkQApp()
plot = pyqtgraph.PlotWidget(background="#c6d8f4")
plot.resize(1088, 612)
plot.show()
application.exec()
"""


def frozen_empty_window(folder: Path) -> Path:
    script = folder / "empty.py"
    script.write_text(EMPTY_WINDOW)
    excluded = [f"--exclude-module={name}" for name in EXCLUDED_MODULES]
    hidden = [f"--hidden-import=PySide6.{name}" for name in ("QtOpenGL", "QtOpenGLWidgets")]
    freeze([str(script), f"--specpath={folder}", *excluded, *hidden], folder, folder / "work")
    return folder / "empty" / "empty"


def blue_share(display: str) -> float:
    pixels = np.asarray(ImageGrab.grab(xdisplay=display).resize((64, 36), 0), int)
    return ((pixels[..., 2] > 235) & (pixels[..., 2] - pixels[..., 0] > 10)).mean()


def seconds_to_first_picture(program: Path, display: str) -> float:
    """Until the landscape's pale blue covers a tenth of the screen."""
    while blue_share(display) > 0.01:
        time.sleep(0.05)
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        with running([program], env={"DISPLAY": display, "HOME": home, "LANG": "C.UTF-8"}) as window:
            while blue_share(display) < 0.1:
                assert window.poll() is None, f"{program} ended without a picture"
                assert time.perf_counter() - began < 60, f"{program} shows no picture"
                time.sleep(0.01)
            return time.perf_counter() - began


def first_picture() -> Figure:
    with tempfile.TemporaryDirectory() as folder, virtual_screen(1280, 720) as environment:
        programs = PROGRAM, frozen_empty_window(Path(folder))
        # In turns, so that a busy moment costs both alike.
        rounds = [
            [seconds_to_first_picture(each, environment["DISPLAY"]) for each in programs] for _ in range(7)
        ]
    ours, empty = map(median, zip(*rounds, strict=True))
    return Figure(
        "Executable, launch to first picture",
        f"{duration(ours)}, {ours / empty:.2f}×",
        f"frozen empty pyqtgraph window: {duration(empty)}",
        "≤ 2×",
        ours <= 2 * empty,
    )


def table(*settings: str) -> Figure:
    frozen, source = (
        best_seconds(
            lambda start=start: subprocess.run([*start, "table", *settings], check=True, capture_output=True)
        )
        for start in ([PROGRAM], [sys.executable, ROOT / "main.py"])
    )
    what = " ".join(["table", *settings])
    return Figure(f"Executable, `{what}`", duration(frozen), f"from source: {duration(source)}")


def figures() -> Iterator[Figure]:
    archive = DIST / f"{ARCHIVE_STEM}.tar.xz"
    if not (AVAILABLE and PROGRAM.exists() and archive.exists()):
        yield Figure("Executable", "not measured: it needs Linux, and `python dev.py build` first")
        return
    size = archive.stat().st_size
    limit = f"≤ {MOST_MEGABYTES} MB"
    yield Figure(
        "Executable, archive", f"{size / 1e6:.1f} MB", target=limit, met=size <= MOST_MEGABYTES * 1e6
    )
    yield first_picture()
    yield table()
    yield table("--records", "1000000", "--budget", "1000000")
