"""How long exports take, and how large they are."""

import csv
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import sgdviz
from sgdviz.export.formats import export, video_available
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.numbers import byte_size
from sgdviz.race.timeline import RACE_SECONDS
from tests.benchmarks.timing import Figure, best_seconds, duration, speed_up, within


def figures() -> Iterator[Figure]:
    long = Scene(records=999_983, batch_size=("all", 37, 1), steps=1_000_000)
    films = {"default scene": Scene(), "a million steps": long, "Many runs": Scene(view="many")}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix in (".png", ".svg", ".pdf"):
            for what in ("default scene", "a million steps"):
                seconds, size = _timed(films[what], folder / f"picture{suffix}", repeats=2)
                yield Figure(f"{suffix} at 1920×1080, {what}", f"{duration(seconds)}, {byte_size(size)}")
        for what, scene in films.items():
            seconds, size = _timed(scene, folder / "film.gif")
            yield within(f"GIF at 1280×720, {what}", seconds, RACE_SECONDS)
            yield Figure(f"GIF size, {what}", byte_size(size), target="< 5 MB", met=size < 5e6)
            if video_available():
                yield within(f"MP4 at 1280×720, {what}", _timed(scene, folder / "film.mp4")[0], RACE_SECONDS)
        scene, target = Scene(batch_size=1, steps=1_000_000), folder / "updates.csv"
        baseline = best_seconds(partial(_plain_csv, scene, folder / "plain.csv"), 1)
        yield speed_up("CSV of a million updates", _timed(scene, target)[0], "csv.writer", baseline, 2)
        yield within("The same, as a whole command", _command(target, "--batch-size=1", "--steps=1000000"), 2)
        for suffix in (".html", ".pdf"):
            seconds = _command(handout := folder / f"lesson{suffix}", "--all")
            yield within(f"The twelve scenes as {suffix}, {byte_size(handout.stat().st_size)}", seconds, 60)


def _timed(scene: Scene, target: Path, repeats: int = 1) -> tuple[float, int]:
    return best_seconds(lambda: finish(export(scene, target)), repeats), target.stat().st_size


def _command(target: Path, *words: str) -> float:
    command = [sys.executable, "-m", "sgdviz", "export", *words, "-o", target]
    return best_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 1)


def _plain_csv(scene: Scene, target: Path) -> None:
    objective = finish(load_problem(scene)).objective
    run = sgdviz.train(objective.x, objective.y, batch_size=1, steps=scene.steps)
    w, b = run.path.T
    lengths = ((w[1:] - w[:-1]) ** 2 + (b[1:] - b[:-1]) ** 2) ** 0.5
    columns = (run.records_read, run.records_read / objective.n, w, b, run.cost, lengths.cumsum())
    with target.open("w", newline="") as file:
        rows = enumerate(zip(*(column.tolist() for column in columns), strict=False))
        csv.writer(file).writerows(("SGD", update, *row) for update, row in rows)
