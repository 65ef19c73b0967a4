"""A small network against scikit-learn's MLPClassifier, and the larger cases."""

import sys
import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

import sgdviz
from sgdviz.core.generate import generate_pattern
from sgdviz.core.objectives import make_objective
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.lessons.view_types import VIEWS
from tests.benchmarks.bench_play import FRAME, frames
from tests.benchmarks.bench_program import shown, status
from tests.benchmarks.timing import Figure, best_seconds, duration, speed_up, within
from tests.benchmarks.windows import opened, run_until

HIDDEN = (16, 16)
SPIRAL = built_in_lesson("networks").scenes[0]
LARGEST = "--pattern spiral --records 200 --hidden 100 98 --batch-size 20 5 1 --steps 100000 --view cost"
# Says so once the race and all its figures are there.
COMPLETE = """
import sys, PySide6.QtCore as QtCore, sgdviz.cli.commands
from sgdviz.window.main_window import MainWindow
def show(window, show=MainWindow.show):
    show(window)
    timer = QtCore.QTimer(window, interval=500)
    timer.timeout.connect(lambda: window.worker.idle and window.session.race.complete and print(flush=True))
    timer.start()
MainWindow.show = show
sgdviz.cli.commands.main(["--size", "1920x1080", *sys.argv[1:]])
"""


def figures() -> Iterator[Figure]:
    x, y = generate_pattern("spiral", records=1000, seed=42)
    for size, epochs, at_least in ((1, 1, 8), (50, 50, 5), (1000, 200, 2)):
        steps = epochs * 1000 // size
        ours = partial(sgdviz.train, x, y, size, steps, model="logistic", hidden=HIDDEN)
        # In turns, so that a busy moment hurts both.
        turns = [
            [best_seconds(work, 1) for work in (ours, partial(mlp, x, y, size, epochs))] for _ in range(7)
        ]
        mine, theirs = (np.min(turns, axis=0) / steps).tolist()
        what = f"An update of a 2-16-16-1 network at batch {size:,}, path kept"
        yield speed_up(what, mine, "scikit-learn's MLPClassifier", theirs, at_least)

    spiral = make_objective("logistic", x, y, HIDDEN)
    grid = spiral.default_start() + np.random.default_rng(0).normal(0, 0.3, (41, 41, spiral.size))
    yield within("That network's cost at 41 × 41 points", best_seconds(partial(spiral.cost, grid)), 0.5)

    rng = np.random.default_rng(0)
    wide = rng.normal(size=(10_000, 100))
    labels = (wide @ rng.normal(0, 0.2, (100, 20)) + rng.gumbel(size=(10_000, 20))).argmax(axis=1)
    seconds = best_seconds(lambda: make_objective("logistic", wide, labels).best_fit)
    yield Figure("The best fit for 10,000 records, 100 columns and 20 classes", duration(seconds))
    yield from in_the_window()


def in_the_window() -> Iterator[Figure]:
    with opened() as app:
        began = time.perf_counter()
        app.window.session.open(SPIRAL)
        run_until(lambda: app.stage.moment.plan.scene.pattern)
        yield within("The spiral scene's first picture", time.perf_counter() - began, 0.5)
        run_until(lambda: app.window.worker.idle)
        yield within("The spiral scene, complete", time.perf_counter() - began, 3)
        times = {}
        for view in ("none", *VIEWS):
            app.window.session.change(SPIRAL.changed(view=view))
            times[view] = np.percentile(frames(app), 99)
        worst = max(times, key=times.get)
        yield within(f"Its play at 1080p, 99% of frames in the worst view ({worst})", times[worst], FRAME)
    if sys.platform == "linux":
        with shown(COMPLETE, *LARGEST.split(), "--optimizer", "adam") as process:
            peak = status(process, "VmHWM") * 1024 / 1e6
        what = "Peak memory of the window, 10,297 weights and three runs of 100,000 updates"
        yield Figure(what, f"{peak:.0f} MB", target="< 1 GB", met=peak < 1000)


def mlp(x, y, size, epochs):
    plain_sgd = {"solver": "sgd", "momentum": 0, "alpha": 0, "learning_rate_init": 0.1}
    network = MLPClassifier(
        HIDDEN, "tanh", batch_size=size, max_iter=epochs, n_iter_no_change=epochs, **plain_sgd
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(x, y)
