import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdviz import train
from sgdviz.core.batches import SAMPLINGS, BatchReplay
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.objectives import make_objective
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.segments import Segments
from sgdviz.core.stability import stability_limit
from sgdviz.core.training import train_chunks
from tests.core import plain
from tests.core.examples import data, objective


def assert_matches_the_plain_loop(n, **run):
    x, y = data(run.get("model", "line"), records=n)
    np.testing.assert_allclose(train(x, y, **run).path, plain.train(x, y, **run), rtol=0, atol=1e-9)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    n=st.integers(1, 150),
    run=st.fixed_dictionaries(
        {
            "batch_size": st.integers(1, 4) | st.integers(1, 160),
            "steps": st.integers(0, 120),
            "lr": st.floats(1e-4, 0.005),
            "seed": st.integers(0, 99),
            "model": st.sampled_from(list(MODELS)),
            "optimizer": st.sampled_from(list(OPTIMIZERS)),
            "sampling": st.sampled_from(SAMPLINGS),
            "schedule": st.sampled_from(list(SCHEDULES)),
        }
    ),
    momentum=st.floats(0, 0.9),
)
def test_any_short_run_matches_the_plain_loop(n, run, momentum):
    if run["optimizer"] in ("momentum", "nesterov"):
        run = run | {"momentum": momentum}
    assert_matches_the_plain_loop(n, **run)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov"])
@pytest.mark.parametrize(
    ("batch_size", "sampling", "schedule"),
    [
        (1, "shuffle", "cosine"),
        (7, "replace", "step"),
        (100, "in-order", "inverse"),
        (101, "shuffle", "constant"),
    ],
)
def test_blocks_of_time_match_the_plain_loop(optimizer, batch_size, sampling, schedule):
    run = {"batch_size": batch_size, "optimizer": optimizer, "sampling": sampling, "schedule": schedule}
    assert_matches_the_plain_loop(101, steps=4321, lr=0.002, **run)


def test_a_long_noisy_run_matches_the_plain_loop():
    assert_matches_the_plain_loop(1001, batch_size=1, steps=70_001, lr=0.5)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("batch_size", [3000, 40_000, 70_000, 70_001])
def test_large_batches_match_the_plain_loop(model, batch_size):
    assert_matches_the_plain_loop(70_001, batch_size=batch_size, steps=30, model=model, optimizer="adam")


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("batch_size", [1, 7, 1000])
def test_more_steps_leave_the_beginning_alone(optimizer, batch_size):
    def path(steps):
        return train(*data(), batch_size, steps, 0.01, optimizer=optimizer).path

    longest = path(70_000)
    for steps in (0, 100, 2081, 5000, 50_003):
        np.testing.assert_array_equal(path(steps), longest[: steps + 1])


# One record x = 0, y = 1, so g = b − 1. From b = 3 with η = ½ the first gradient is 2.
@pytest.mark.parametrize(
    ("optimizer", "first", "second"),
    [
        ("sgd", 2, 1.5),
        ("momentum", 2, 2 - 0.5 * (1.8 + 1)),
        ("nesterov", 1.1, 1.1 - 0.5 * (0.1 + 0.9 * 1.9)),
        ("adagrad", 2.5, 2.5 - 0.5 * 1.5 / 2.5),
        ("rmsprop", -2, -2 + 0.5 * 3 / (0.0396 + 0.09) ** 0.5),
        ("adam", 2.5, 2.5 - 0.5 * (0.33 / 0.19) / (0.006246 / 0.001999) ** 0.5),
    ],
)
def test_each_rule_against_two_worked_steps(optimizer, first, second):
    run = train([0], [1], steps=2, lr=0.5, start=(7, 3), optimizer=optimizer)
    np.testing.assert_allclose(run.path, [[7, 3], [7, first], [7, second]], atol=1e-6)


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_learning_rates(schedule):
    run = Segments.of(5, Method(1, 0.3, schedule=schedule), 10)
    expected = [plain.rate(schedule, 0.3, t, 10) for t in range(10)]
    assert [run.learning_rate(update) for update in range(1, 11)] == pytest.approx(expected)


def test_the_batch_gradient_is_a_mean():
    assert train([1, 1, 2, 2], [2, 2, 4, 4], 4, 1, start=(0, 0)).path[1] == pytest.approx([0.5, 0.3])


def test_the_last_smaller_batch_counts_at_its_own_size():
    x = np.arange(1, 6)
    assert train(x, 2 * x, 2, 4, 0.01, sampling="in-order").records_read.tolist() == [0, 2, 4, 5, 7]
    assert train(x, 2 * x, 2, 4, 0.01, sampling="replace").records_read.tolist() == [0, 2, 4, 6, 8]
    assert Segments.of(10**7, Method(10**30, 0.1), 10**8).records_after(np.array([10**8])).tolist() == [
        10**15
    ]


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize(("n", "batch_size", "updates"), [(23, 5, 9000), (50_001, 9, 12_000), (23, 22, 9)])
def test_replay_gives_the_batches_that_were_used(sampling, n, batch_size, updates):
    method = Method(batch_size, 0.01, "adam", sampling=sampling)
    drawn = plain.batches(n, batch_size, sampling, np.random.default_rng(3))
    expected = [next(drawn) for _ in range(updates)]
    replay = BatchReplay()
    for chunk in reversed(
        list(train_chunks(objective(records=n), Segments.of(n, method, updates), (0, 0), 3))
    ):
        last, point = chunk.first + len(chunk.points) - 1, chunk.checkpoint
        for update in (chunk.first, (chunk.first + last) // 2, last):
            found = replay.batches(point.segment, point.draw, update).indices
            np.testing.assert_array_equal(found, expected[update - 1])


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
@pytest.mark.parametrize("batch_size", [1, 7, 1000])
def test_a_checkpoint_makes_the_same_updates_again(optimizer, batch_size):
    line, run = objective(), Segments.of(1000, Method(batch_size, 0.01, optimizer), 30_000)
    for chunk in train_chunks(line, run, (0, 0), 3):
        count = len(chunk.points) * 2 // 3 + 1
        again, _ = chunk.checkpoint.resume(line, BatchReplay(), chunk.first + count - 1)
        np.testing.assert_array_equal(again, chunk.points[:count])


@pytest.mark.parametrize("model", ["line", "line-mse", "logistic"])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov"])
def test_training_settles_only_below_the_stability_limit(model, optimizer):
    problem = objective(model, records=100)
    best, limit = problem.best_fit, stability_limit(problem, Method(100, 1, optimizer, 0.5))
    run = {"start": (best.weights[0] + 1e-4, best.weights[1]), "model": model, "optimizer": optimizer}
    run |= {"momentum": 0.5} if optimizer != "sgd" else {}
    below, above = (train(problem.x, problem.y, 100, 600, share * limit, **run) for share in (0.98, 1.02))
    assert below.cost[-1] - best.cost < 1e-10 < 1e-5 < above.cost[-1] - best.cost


def test_no_stability_limit_is_claimed_where_none_holds():
    assert stability_limit(objective(), Method(1, 0.1, "adam")) is None
    assert stability_limit(objective(), Method(1, 0.1, schedule="cosine")) is None
    assert stability_limit(objective("wave"), Method(1, 0.1)) is None
    assert stability_limit(objective("logistic", noise=0), Method(1, 0.1)) is None


def test_unscaled_x_diverges_and_the_limit_is_the_remedy():
    x, y = np.array([100.0, 200, 300]), np.array([1.0, 2, 3])
    run = train(x, y, start=(0, 0))
    assert (run.diverged_at, len(run.path), len(run.cost), len(run.records_read)) == (2, 2, 2, 2)
    assert 4.28e-5 < stability_limit(make_objective("line", x, y), Method(3, 0.1)) < 4.29e-5
    assert train(x, y, lr=4.28e-5, steps=10_000, start=(0, 0)).diverged_at is None


@pytest.mark.parametrize(
    ("model", "batch_size", "lr"),
    [("line", 1000, 0.922), ("line", 1, 1.5), ("line", 9, 1e300), ("wave", 1, 1e306), ("logistic", 50, 1e9)],
)
def test_a_run_ends_just_before_it_leaves_the_limit(model, batch_size, lr):
    problem = objective(model)
    run = {"batch_size": batch_size, "steps": 4000, "lr": lr, "model": model}
    limit = 1000 * (1 + max(1, abs(problem.best_fit.weights[0]), abs(problem.best_fit.weights[1])))
    inside = np.abs(plain.train(problem.x, problem.y, **run)).max(axis=1) <= limit
    ours = train(problem.x, problem.y, **run)
    assert ours.diverged_at == len(ours.path) == inside.argmin()


def test_a_far_best_fit_is_reached_without_diverging():
    x, y = data(true=(3e9, -2e9))
    run = train(x, y, 1, 9000, 0.01)
    np.testing.assert_allclose(run.path, plain.train(x, y, 1, 9000, 0.01), atol=1e-3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("x", bad) for bad in ([], [[[1, 2]]], ["a", "b"], [1, np.nan], [1j, 2], [1, 2, 3], None)],
        *[("batch_size", bad) for bad in (0, 1.5, True, "most")],
        *[("lr", bad) for bad in (0, -1, np.inf, "0.1", 10**400)],
        *[("steps", bad) for bad in (-1, 10**12)],
        *[("start", bad) for bad in (1, (1, 2, 3), (0, np.nan))],
        *[(name, "other") for name in ("model", "optimizer", "sampling", "schedule", "seed")],
        *[("momentum", 1), ("alpha", -0.1), ("betas", (0.9, 1)), ("seed", -1), ("y", [2, 2])],
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=rf"^{name} "):
        train(**{"x": [1, 2], "y": [0, 1], "model": "logistic", name: value})


def test_importing_the_package_loads_no_qt():
    modules = subprocess.check_output([sys.executable, "-c", "import sgdviz, sys; print(*sys.modules)"])
    assert b"sgdviz.core" in modules
    assert b"PySide6" not in modules
