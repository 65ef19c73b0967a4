"""The numbers that students hold in their notes, to the last printed digit."""

import numpy as np
import pytest

from sgdviz import batch_gradients, train
from sgdviz.core.batches import draw_batches
from sgdviz.core.method import Method
from sgdviz.core.segments import Segments
from sgdviz.core.stability import stability_limit
from tests.core.examples import data, finished_runs, objective, path_length


@pytest.mark.parametrize(
    ("batch_size", "row"),
    [
        (1000, "100000 2.997 1.974 0.1286 5.16"),
        (50, "5000 3.000 1.976 0.1286 5.69"),
        (1, "100 2.955 2.076 0.1321 10.44"),
    ],
)
def test_the_default_table(batch_size, row):
    run = train(*data(), batch_size)
    w, b = run.path[-1]
    assert f"{run.records_read[-1]} {w:.3f} {b:.3f} {run.cost[-1]:.4f} {path_length(run.path):.2f}" == row


_NEW_STREAM = "This NumPy draws other random numbers, so every race differs from the printed ones."


def test_the_lessons_records_are_the_same_draws():
    x, y = data()
    assert x[[0, -1]] == pytest.approx([1.547912097112, 0.561792771928], abs=1e-11), _NEW_STREAM
    assert y[[0, -1]] == pytest.approx([6.272640244337, 3.804572503204], abs=1e-11), _NEW_STREAM
    assert data("logistic")[1].sum() == 620, _NEW_STREAM


@pytest.mark.parametrize(
    ("sampling", "first", "last"),
    [("shuffle", [459, 206, 222], [32, 437, 522]), ("replace", [850, 636, 511], [527, 271, 90])],
)
def test_the_lessons_batches_are_the_same_draws(sampling, first, last):
    segments = Segments.of(1000, Method(50, 0.1, sampling=sampling), 100)
    drawn = draw_batches(segments, np.random.default_rng(0), lambda _: 100)
    read = np.concatenate([batches.indices for batches in drawn]).tolist()
    assert (read[:3], read[-3:]) == (first, last), _NEW_STREAM


def test_the_default_landscape():
    line = objective()
    assert (
        f"{line.best_fit.weights[0]:.3f} {line.best_fit.weights[1]:.3f} {line.best_fit.cost:.5f}"
        == "3.051 1.911 0.12808"
    )
    assert np.linalg.eigvalsh(line.hessian).round(3).tolist() == [0.156, 2.172]
    assert round(stability_limit(line, Method(1000, 0.1)), 3) == 0.921


def test_the_noise_table():
    rng = np.random.default_rng(0)
    y = rng.normal(5, 2, 100_000)
    sizes = (1, 10, 100, 1000)
    by_b = [batch_gradients(0 * y, y, batch_size=size, seed=rng, model="line-mse")[:, 1] for size in sizes]
    assert " ".join(f"{g.mean():.2f}" for g in by_b) == "-10.05 -10.03 -10.02 -10.00"
    assert " ".join(f"{g.std():.2f}" for g in by_b) == "3.98 1.24 0.39 0.13"


@pytest.mark.parametrize(("batch_size", "close"), [(1, 54), (2, 111), (4, 165), (8, 196)])
def test_predict_first(batch_size, close):
    line = objective(records=200, seed=0, true=(2, 1), x_range=(-1, 1))
    ends = finished_runs(line, Method(batch_size, 0.5), start=(-1, -1), updates=30, seeds=range(200))[0, 0]
    assert (np.hypot(*(ends - (line.best_fit.weights[0], line.best_fit.weights[1])).T) < 0.25).sum() == close


def test_why_we_shuffle():
    costs = [train(*data(sort=True), 10, sampling=sampling).cost[-1] for sampling in ("in-order", "shuffle")]
    assert np.round(costs, 3).tolist() == [1.529, 0.129]


@pytest.mark.parametrize(("optimizer", "result"), [("sgd", "0.283 22.7"), ("momentum", "0.135 13.7")])
def test_momentum_in_a_ravine(optimizer, result):
    momentum = 0.6 if optimizer == "momentum" else None
    run = train(*data(x_range=(1, 3)), 1000, 40, 0.35, start=(-1, 6), momentum=momentum)
    assert f"{run.cost[-1]:.3f} {path_length(run.path):.1f}" == result


@pytest.mark.parametrize(("batch_size", "cost"), [(200, 1.107), (1, 0.129)])
def test_noise_sometimes_escapes(batch_size, cost):
    run = train(*data("wave"), batch_size, 500, 0.2, 2, (3.5, -1.5), model="wave", schedule="cosine")
    assert round(run.cost[-1], 3) == cost
