"""The surface at 1920×1080, beside Matplotlib's mplot3d on the same screen."""

import time

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure as Chart
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sgdviz.drawing.theme import Look
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.contours import SHARP, trace_contours
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.stage.landscape.panes import region_of
from sgdviz.stage.landscape.view import Landscape
from sgdviz.window.app import start_qt
from tests.benchmarks.bench_landscape import median_frame
from tests.benchmarks.bench_play import FRAME, frames
from tests.benchmarks.timing import duration, speed_up, within
from tests.benchmarks.windows import idle, opened, run_until
from tests.race.races import run_race

SCENES = {
    "100 steps": Scene(surface="valley", close_up=False, view="fit"),
    "wave": Scene(surface="valley", close_up=False, view="fit", model="wave"),
    "100,000 steps": Scene(surface="valley", close_up=False, view="fit", steps=100_000),
}
MOVES = 60


def ended(scene):
    race = run_race(scene)
    return Moment(race, race.plan.clock.length)


def orbit(landscape):
    """The time of each frame of a drag, and from letting go until the picture is sharp."""
    window, times = landscape.windowHandle(), []
    QTest.mousePress(window, Qt.MouseButton.LeftButton, pos=QPoint(1500, 950))
    for move in range(1, MOVES + 1):
        # pyqtgraph drops moves that come faster than a hundred a second.
        time.sleep(0.012)
        began = time.perf_counter()
        QTest.mouseMove(window, spot := QPoint(1500 - 12 * move, 950))
        QApplication.processEvents()
        times.append(time.perf_counter() - began)
    began = time.perf_counter()
    QTest.mouseRelease(window, Qt.MouseButton.LeftButton, pos=spot)
    run_until(lambda: landscape.settled)
    assert landscape.steered_settings
    return np.array(times), time.perf_counter() - began


def tilt(landscape, scene):
    """The time of each frame on the way to flat, back to the valley and over to the mountain."""
    times = []
    for moment in [ended(scene.changed(surface=shape)) for shape in ("flat", "valley", "mountain")]:
        landscape.display(moment)
        while not landscape.settled:
            frame, began = landscape.frame, time.perf_counter()
            QApplication.processEvents()
            if landscape.frame is frame:
                time.sleep(0.0002)
            else:
                QApplication.sendPostedEvents()
                times.append(time.perf_counter() - began)
    return np.array(times)


def matplotlibs(landscape, race, cells):
    """The same region, rings and paths, from a grid of so many costs each way."""
    frame = landscape.frame
    canvas = FigureCanvasQTAgg(Chart(dpi=100))
    axes = canvas.figure.add_axes((0, 0, 1, 1), projection="3d")

    rings = len(finish(trace_contours(race.plane, region_of(frame), 1.3, SHARP)).costs)

    def height(w, b):
        return frame.projection.relief.scale.height(race.plan.problem.objective.cost_on_grid(w, b))

    w, b = np.meshgrid(*(np.linspace(axis.low, axis.high, cells) for axis in (frame.x, frame.y)))
    axes.plot_surface(w, b, height(w, b), cmap="Blues_r", rcount=cells, ccount=cells)
    axes.contour(w, b, height(w, b), rings, linewidths=0.72)
    for track in race.tracks:
        axes.plot(*track.weights.T, height(*track.weights.T), linewidth=4 * 0.72)
    canvas.resize(1920, 1080)
    canvas.show()
    idle(0.5)

    def draw(turn):
        axes.view_init(32, turn)
        canvas.draw()

    return median_frame(canvas, draw, range(-60, 0, 3))


def figures():
    start_qt()
    for name, scene in SCENES.items():
        with opened(scene) as app:
            yield within(f"Play on the surface, {name}: 99% of frames", np.percentile(frames(app), 99), FRAME)
        landscape, moment = Landscape(Look.fitting("light", 1920, 1080), InlineJobs(), None), ended(scene)
        landscape.resize(1920, 1080)
        landscape.show()
        idle(0.3)
        landscape.display(moment)
        run_until(lambda landscape=landscape: landscape.settled)
        turning, sharpening = orbit(landscape)
        for motion, times in (("An orbit", turning), ("A tilt", tilt(landscape, scene))):
            what = f"{motion}, {name}: 95% of frames (median {duration(np.median(times))})"
            yield within(what, np.percentile(times, 95), 0.033)
        yield within(f"Sharp after letting go, {name}", sharpening, 0.3)
        landscape.close()
        if name == "100 steps":
            for cells, grid in ((SHARP.cells, "our grid"), (50, "its coarser default")):
                baseline = matplotlibs(landscape, moment.race, cells)
                what = f"A frame of an orbit, beside {cells} × {cells} costs ({grid})"
                yield speed_up(what, np.median(turning), "mplot3d", baseline, 4)
