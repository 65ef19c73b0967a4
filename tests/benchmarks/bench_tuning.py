"""100 epochs of a million records in the window, and the chart of the best batch size."""

import time

import numpy as np

from sgdviz.lessons.scene import Scene
from sgdviz.views.map.figures.final_costs import map_trial
from sgdviz.views.map.figures.work_to_target import work_job
from tests.benchmarks.bench_play import FRAME, frames
from tests.benchmarks.timing import Figure, duration
from tests.benchmarks.windows import opened
from tests.race.races import run_race

TEXTBOOK = Scene(records=1_000_000, batch_size=("all", 1000, 1), epochs=100)


def figures():
    trial, began = map_trial(run_race(Scene()).plan), time.perf_counter()
    list(work_job((trial, None)))
    seconds = time.perf_counter() - began
    yield Figure("Best size chart, default scene", duration(seconds), target="< 1 s", met=seconds < 1)

    began = time.perf_counter()
    with opened(TEXTBOOK) as app:
        seconds = time.perf_counter() - began
        slow = np.percentile(frames(app), 99)
    yield Figure("100 epochs of a million, complete", duration(seconds), target="≤ 15 s", met=seconds <= 15)
    yield Figure("Its play", f"99% within {duration(slow)}", target="≤ 16.7 ms", met=bool(slow <= FRAME))
