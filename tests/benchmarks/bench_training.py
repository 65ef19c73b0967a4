"""The trainer against a plain NumPy loop and scikit-learn."""

import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from sklearn.linear_model import SGDRegressor

import sgdviz
from sgdviz.core.many_runs import many_runs
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.objectives import make_objective
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.segments import Segments
from sgdviz.core.training import train_chunks
from tests.benchmarks.timing import Figure, best_seconds, duration, speed_up, within
from tests.core import plain
from tests.core.examples import data

MILLION = 1_000_000
LOOP = "plain NumPy loop"

# Linux's own count: getrusage would report the larger peak of the process that started this one.
PEAK_MEMORY = """
import sgdviz
from tests.core.examples import data
sgdviz.train(*data(records=1_000_000), batch_size=1, steps=1_000_000)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def figures() -> Iterator[Figure]:
    yield from a_million_updates()
    yield from every_pair_at_batch_one()
    yield from every_batch_size()
    yield from many_seeds()
    yield from growth()


def lean_loop(x, y):
    """SGD alone, with none of the plain loop's generality and no path: as quick as a NumPy loop gets."""
    w = b = -1.0
    order = np.random.default_rng(0).permutation(len(x))
    for update in range(len(x)):
        batch = order[update : update + 1]
        xs = x[batch]
        error = w * xs + b - y[batch]
        w, b = w - 0.1 * (error @ xs), b - 0.1 * error.sum()


def a_million_updates() -> Iterator[Figure]:
    x, y = data(records=MILLION)
    run = {"batch_size": 1, "steps": MILLION}
    what = "A million SGD updates on a million records"
    ours, paths = best_seconds(partial(sgdviz.train, x, y, **run), 9), []
    loop = best_seconds(lambda: paths.append(plain.train(x, y, **run)), 1)
    yield speed_up(what, ours, LOOP, loop, 150)
    yield speed_up(what, ours, "lean NumPy loop", best_seconds(partial(lean_loop, x, y), 1), 100)
    gap = np.abs(sgdviz.train(x, y, **run).path - paths[0]).max()
    yield Figure(f"{what}: distance from the loop's path", f"{gap:.1e}", target="≤ 1e-9", met=gap <= 1e-9)

    regressor = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.1, max_iter=1, tol=None)
    theirs = best_seconds(partial(regressor.fit, x[:, None], y), 9)
    yield speed_up(what, ours, "scikit-learn's SGDRegressor, one epoch", theirs, 3)

    if sys.platform == "linux":
        megabytes = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY])) * 1024 / 1e6
        yield Figure(f"{what}: peak memory", f"{megabytes:.0f} MB", target="≤ 250 MB", met=megabytes <= 250)

    run |= {"optimizer": "momentum", "lr": 0.01}
    ours = best_seconds(partial(sgdviz.train, x, y, **run))
    loop = 10 * best_seconds(partial(plain.train, x, y, **run | {"steps": MILLION // 10}), 1)
    yield speed_up("A million momentum updates", ours, f"{LOOP}, 10 × a tenth of the updates", loop, 50)

    chunks = train_chunks(
        make_objective("line", x, y), Segments.of(MILLION, Method(1, 0.1), 10**8), (-1, -1), 0
    )
    yield within("100,000,000 SGD updates, streamed", best_seconds(lambda: deque(chunks, 0), 1), 10)
    yield within("A run of 100 SGD updates", best_seconds(partial(sgdviz.train, *data(), 1), 50), 0.001)


def race(x, y, **run) -> tuple[float, float]:
    """Our time and the loop's, taken in turns so that a busy moment hurts both."""
    turns = [
        [best_seconds(partial(t, x, y, **run), 1) for t in (sgdviz.train, plain.train)] for _ in range(3)
    ]
    return tuple(np.min(turns, axis=0).tolist())


def worst(what: str, races: dict[str, tuple[float, float]], at_least: float) -> Figure:
    case = min(races, key=lambda case: races[case][1] / races[case][0])
    return speed_up(f"{what} (worst: {case})", races[case][0], LOOP, races[case][1], at_least)


def every_pair_at_batch_one() -> Iterator[Figure]:
    for model in MODELS:
        run = partial(race, *data(model, records=1001), batch_size=1, steps=5000, lr=0.01, model=model)
        yield worst(f"5,000 updates of batch 1, {model}", {o: run(optimizer=o) for o in OPTIMIZERS}, 10)


def every_batch_size() -> Iterator[Figure]:
    for model, n in product(MODELS, (1001, 100_003)):
        run = partial(race, *data(model, records=n), lr=0.01, model=model)
        races = {
            f"{optimizer}, batch {size:,}": run(
                batch_size=size, steps=min(500, 3 * MILLION // size), optimizer=optimizer
            )
            for size, optimizer in product((2, 7, 33, 300, n // 3, n - 1, n), ("sgd", "adam"))
        }
        yield worst(f"Batches of 2 to n, {model}, {n:,} records", races, 1)


def many_seeds() -> Iterator[Figure]:
    x, y = data()

    def lanes(sizes, seeds, lrs):
        for size in sizes:
            runs = partial(
                many_runs, make_objective("line", x, y), Segments.of(1000, Method(size, 0.1), 100), (-1, -1)
            )
            deque(runs(seeds=range(seeds), lrs=lrs), 0)

    def loop(sizes, seeds, lrs):
        for size, seed, lr in product(sizes, range(seeds), lrs):
            plain.train(x, y, size, lr=lr, seed=seed)

    cloud = (1000, 50, 1), 200, [0.1]
    ours, theirs = best_seconds(partial(lanes, *cloud), 9), best_seconds(partial(loop, *cloud))
    yield speed_up("200 seeds of the three default runs", ours, LOOP, theirs, 20)

    sizes, lrs = np.geomspace(1, 1000, 15).round().astype(int).tolist(), np.geomspace(0.001, 2, 48)
    ours = best_seconds(partial(lanes, sizes, 32, lrs), 5)
    theirs = 16 * best_seconds(partial(loop, sizes, 2, lrs), 1)
    yield speed_up("A 48 × 15 map of 32 seeds", ours, f"{LOOP}, 16 × two of the seeds", theirs, 100)


def growth() -> Iterator[Figure]:
    def seconds(records, steps):
        return best_seconds(partial(sgdviz.train, *data(records=records), 1, steps))

    base = seconds(MILLION, MILLION)
    for what, records in (("steps", MILLION), ("records and steps", 10 * MILLION)):
        grown = seconds(records, 10 * MILLION)
        measured = f"{duration(grown)}, {grown / base:.1f}× the time"
        baseline = f"a million of each: {duration(base)}"
        yield Figure(f"SGD with ten times the {what}", measured, baseline, "≤ 12×", grown <= 12 * base)
