"""Each feature, small and large, by each way in: the window, the command line, Python and the executable.

SGDVIZ_FEATURES picks the cases whose names hold that text.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import sgdviz
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from tests.benchmarks.bench_executable import PROGRAM
from tests.benchmarks.bench_play import FRAME, frames
from tests.benchmarks.timing import Figure, best_seconds, duration
from tests.benchmarks.windows import opened, run_until

LARGE = {"records": 612_347, "steps": 230_001, "batch_size": ["all", 23, 1]}
SMALL = {"records": 347, "steps": 83}
SPIRAL = {"model": "logistic", "pattern": "spiral"}
BOWLS = "(w^2 + b - 11)^2 + (w + b^2 - 7)^2"


def cases(folder):
    for size, scale in (("small", SMALL), ("large", LARGE)):
        changes = [
            {"after": scale["steps"] // 3, "lr": 0.02},
            {"after": scale["steps"] // 2, "batch-size": 9},
        ]
        features = {
            "The cost as the large number, and the figures": {"headline": "cost", "figures": True},
            "Close-up and ghosts": {"close_up": True, "ghosts": Scene(lr=0.03, **scale)},
            "The surface": {"surface": "valley"},
            "Changes in mid-run, with Cost": {"change": changes, "view": "cost"},
            "Epochs, with Fit": {"steps": None, "epochs": 3, "view": "fit"},
            "Best size": {"view": "map", "knee": True},
            "Held-out records, with Cost": {"holdout": 0.3, "view": "cost"},
            "A typed landscape": {"cost": BOWLS, "records": None},
        }
        for name, settings in features.items():
            yield f"{name}, {size}", scale | settings
        table = written_table(folder / f"{size}.csv", scale["records"])
        yield f"A table with dates, {size}", {"table": table, "x": "day", "y": "y"}
        yield f"Seven columns, with Fit, {size}", {"table": table, "x": "all", "y": "y", "view": "fit"}
    yield "A network, with Fit, small", SPIRAL | {"hidden": [7], "steps": 311, "view": "fit"}
    yield (
        "A network, with Fit, large",
        SPIRAL | {"hidden": [41, 29, 13], "records": 3_001, "steps": 2_503, "view": "fit"},
    )


def written_table(path, rows):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 6)) * rng.uniform(1, 90, 6)
    days = np.datetime64("1990-01-01") + rng.integers(0, 9_000, rows)
    numbers = np.column_stack([x, x @ rng.normal(size=6) + rng.normal(size=rows)]).round(3).tolist()
    lines = (f"{day},{','.join(map(str, row))}\n" for day, row in zip(days.astype(str), numbers, strict=True))
    path.write_text("day,a,b,c,d,e,f,y\n" + "".join(lines))
    return path


def in_window(scene):
    """Seconds to the first picture and to the complete one, the longest pause, and 99% of play's frames."""
    with opened() as app:
        before, began = app.stage.moment.plan, time.perf_counter()
        app.window.session.open(scene)
        turns = [time.perf_counter() - began, *run_until(lambda: app.stage.moment.plan is not before)]
        first = time.perf_counter() - began
        app.window.playback.scrub(1)
        turns += run_until(lambda: app.settled)
        return first, time.perf_counter() - began, max(turns), np.percentile(frames(app, 4.0), 99)


def command(*words):
    return duration(best_seconds(lambda: subprocess.run(words, check=True, capture_output=True), 1))


def figures():
    with tempfile.TemporaryDirectory() as name:
        lesson, picture = Path(name, "lesson.toml"), Path(name, "picture.png")
        for what, settings in cases(Path(name)):
            if os.environ.get("SGDVIZ_FEATURES", "") not in what:
                continue
            scene = Scene(**settings)
            lesson.unlink(missing_ok=True)
            write_lesson(Lesson((scene,)), lesson)
            first, complete, pause, frame = in_window(scene)
            python = best_seconds(lambda settings=settings: str(sgdviz.compare(**settings)), 1)
            parts = [
                f"window {duration(first)} / {duration(complete)}",
                f"pause {duration(pause)}",
                f"play {duration(frame)}",
                f"compare {duration(python)}",
                f"table {command(sys.executable, '-m', 'sgdviz', 'table', lesson)}",
                f"PNG {command(sys.executable, '-m', 'sgdviz', 'export', lesson, '-o', picture)}",
            ]
            if PROGRAM.exists():
                parts.append(f"executable's PNG {command(PROGRAM, 'export', lesson, '-o', picture)}")
            met = bool(pause <= 0.05 and frame <= FRAME)
            yield Figure(what, ", ".join(parts), target="pause ≤ 50 ms, play ≤ 16.7 ms", met=met)
