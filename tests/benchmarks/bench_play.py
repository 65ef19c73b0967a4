"""Frames of the whole window during play: from the timer's tick until the picture has gone to the screen."""

import time

import numpy as np
from PySide6.QtWidgets import QApplication

from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS
from tests.benchmarks.timing import Figure, duration
from tests.benchmarks.windows import SIZES, opened, run_until

FRAME = 1 / 60
SCENES = {
    "100 steps": Scene(),
    "1,000,000 steps": Scene(records=999_983, batch_size=("all", 37, 1), steps=1_000_000),
    "six logistic runs, 3,001 steps": Scene(
        model="logistic",
        records=4_999,
        steps=3_001,
        batch_size=("all", 4_998, 333, 32, 7, 1),
        optimizer=("sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"),
        sampling=("shuffle", "shuffle", "replace", "in-order", "shuffle", "replace"),
        lr=0.05,
    ),
}


def frames(app, speed=2.0):
    """Only frames in which something moved: the others cost next to nothing and would flatter the figure."""
    playback, times, shown = app.window.playback, [], None
    playback.seek(0)
    playback.set_speed(speed)
    run_until(lambda: app.stage.landscape.settled)
    playback.play()
    while playback.playing:
        began = time.perf_counter()
        QApplication.processEvents()
        if app.stage.moment is shown:
            time.sleep(0.0002)
            continue
        QApplication.sendPostedEvents()
        times.append(time.perf_counter() - began)
        shown = app.stage.moment
    return np.array(times[1:])


def figures():
    for screen in SIZES:
        for name, scene in SCENES.items():
            with opened(scene, screen) as app:
                times = {}
                for view in VIEWS:
                    # Play begins at once, while the worker is still busy with the view's figures.
                    app.window.workspace.tabs.open(view)
                    times[view] = frames(app)
            worst = max(times, key=lambda view: np.percentile(times[view], 99))
            slow = np.percentile(times[worst], 99)
            medians = " / ".join(f"{np.median(times[view]) * 1000:.1f}" for view in VIEWS)
            yield Figure(
                f"Play at {screen}, {name}",
                f"99% within {duration(slow)} in the worst view ({worst}); medians {medians} ms",
                target="≤ 16.7 ms",
                met=bool(slow <= FRAME),
            )
