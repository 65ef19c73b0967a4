"""One frame of the landscape at 1920×1080, beside Matplotlib with blitting on the same screen."""

import time

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure as Chart
from PySide6.QtWidgets import QApplication

from sgdviz.drawing.theme import Look
from sgdviz.lessons.scene import Scene
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.race.timeline import RACE_SECONDS
from sgdviz.stage.landscape.view import Landscape
from sgdviz.window.app import start_qt
from tests.benchmarks.timing import Figure, duration, speed_up
from tests.benchmarks.windows import idle, run_until
from tests.race.races import run_race

FRAMES = 40


def last_frames(race):
    """The updates that the last frames of a race at 1× show."""
    shares = 1 - np.arange(FRAMES, -1, -1) / (60 * RACE_SECONDS)
    return [int(race.plan.timeline.position(share)) for share in shares]


def median_frame(widget, draw, updates):
    times = []
    for update in updates:
        began = time.perf_counter()
        draw(update)
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
        idle(0.01)
    widget.close()
    return float(np.median(times))


def ours(race):
    landscape = Landscape(Look.fitting("light", 1920, 1080), InlineJobs(), None)
    landscape.resize(1920, 1080)
    landscape.show()
    idle(0.3)
    first, *updates = last_frames(race)
    landscape.display(Moment(race, first, playing=True))
    run_until(lambda: landscape.settled)
    return median_frame(
        landscape, lambda update: landscape.display(Moment(race, update, playing=True)), updates
    )


def matplotlibs(race):
    canvas = FigureCanvasQTAgg(Chart(dpi=100))
    axes = canvas.figure.add_axes((0.05, 0.07, 0.94, 0.92))
    w, b = np.linspace(-3, 7.5, 121)[:, None], np.linspace(-1.5, 4, 121)
    axes.contourf(w[:, 0], b, np.log(race.plan.problem.objective.cost_on_grid(w, b)).T, 15)
    lines = [axes.plot([], [], linewidth=4 * 0.72, animated=True)[0] for _ in race.tracks]
    canvas.resize(1920, 1080)
    canvas.show()
    idle(0.5)
    canvas.draw()
    ground = canvas.copy_from_bbox(axes.bbox)

    def draw(update):
        canvas.restore_region(ground)
        for line, track in zip(lines, race.tracks, strict=True):
            line.set_data(*track.weights[: update + 1].T)
            axes.draw_artist(line)
        canvas.blit(axes.bbox)

    return median_frame(canvas, draw, last_frames(race)[1:])


def figures():
    start_qt()
    races = {steps: run_race(Scene(steps=steps)) for steps in (1_000, 10_000, 1_000_000)}
    times = {steps: ours(race) for steps, race in races.items()}
    for steps, at_least in ((1_000, 2), (10_000, 10)):
        yield speed_up(
            f"A frame at {steps:,} updates", times[steps], "Matplotlib", matplotlibs(races[steps]), at_least
        )
    yield Figure(
        "A frame at 1,000,000 updates",
        duration(times[1_000_000]),
        f"at 1,000: {duration(times[1_000])}",
        "≤ 2× that",
        times[1_000_000] <= 2 * times[1_000],
    )
