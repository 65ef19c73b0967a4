"""Runs that change in mid-race, against a loop that reads one record after another."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdviz import train
from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.many_runs import many_runs
from sgdviz.core.method import Method
from sgdviz.core.segments import Change, Segments
from sgdviz.generators import finish
from tests.core import plain
from tests.core.examples import data, objective


def plain_run(x, y, size, steps, lr, changes, sampling="shuffle", model="line", mu=0, schedule="constant"):
    rng, n, unread, v = np.random.default_rng(0), len(x), [], 0
    path, read = [np.array([-1.0, -1.0])], [0]
    for t in range(steps):
        for change in changes:
            if change["after"] == t:
                size, lr = change.get("batch_size", size), change.get("lr", lr)
        if size >= n:
            batch = list(range(n))
        elif sampling == "replace":
            batch = rng.integers(0, n, size)
        else:
            unread = unread or list(rng.permutation(n) if sampling == "shuffle" else range(n))
            batch, unread = unread[:size], unread[size:]
        v = mu * v + plain.gradient(model, *path[-1], x[batch], y[batch])
        path.append(path[-1] - plain.rate(schedule, lr, t, steps) * v)
        read.append(read[-1] + len(batch))
    return np.array(path), read


SIZES = st.integers(1, 5) | st.integers(1, 45)
CHANGE = st.fixed_dictionaries({"after": st.integers(0, 90), "batch_size": SIZES}) | st.fixed_dictionaries(
    {"after": st.integers(0, 90), "lr": st.floats(1e-3, 0.02)}, optional={"batch_size": SIZES}
)


@settings(max_examples=300)
@given(
    n=st.integers(2, 40),
    size=SIZES,
    changes=st.lists(CHANGE, max_size=5),
    sampling=st.sampled_from(SAMPLINGS),
    model=st.sampled_from(["line", "logistic"]),
    schedule=st.sampled_from(["constant", "cosine", "step"]),
)
def test_any_changes_match_the_plain_loop(n, size, changes, sampling, model, schedule):
    x, y = data(model, records=n)
    how = {"sampling": sampling, "model": model, "schedule": schedule}
    run = train(x, y, size, 80, 0.01, momentum=0.5, changes=changes, **how)
    path, read = plain_run(x, y, size, 80, 0.01, changes, mu=0.5, **how)
    np.testing.assert_allclose(run.path, path, atol=1e-10)
    assert run.records_read.tolist() == read


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_the_fast_path_holds_within_each_segment_and_the_past_stays_bit_for_bit(sampling):
    x, y = data(records=1001)
    changes = [
        {"after": 5003, "batch_size": 7},
        {"after": 9010, "lr": 0.01},
        {"after": 12_345, "batch_size": 2},
    ]
    runs = [
        train(x, y, 1, 16_000, 0.05, sampling=sampling, changes=changes[:count]).path for count in range(4)
    ]
    np.testing.assert_allclose(runs[3], plain_run(x, y, 1, 16_000, 0.05, changes, sampling)[0], atol=1e-9)
    for change, before, after in zip(changes, runs, runs[1:], strict=False):
        assert np.flatnonzero((before != after).any(axis=1))[0] == change["after"] + 1


@pytest.mark.parametrize(
    ("change", "end", "read"),
    [
        ({"lr": 0.2}, "3.231450 1.947388", 600),
        ({"lr": 0.02}, "3.004324 1.944326", 600),
        ({"batch_size": 10}, "3.081180 1.857147", 4200),
    ],
)
def test_lower_the_rate_or_grow_the_batch(change, end, read):
    run = train(*data(), 1, 600, 0.2, changes=[{"after": 200} | change])
    assert ("{:.6f} {:.6f}".format(*run.path[-1]), run.records_read[-1]) == (end, read)


@pytest.mark.parametrize("model", ["line", "logistic"])
def test_many_seeds_change_as_single_runs_do(model):
    problem = objective(model, records=53)
    run = Segments.of(
        53, Method(1, 0.05), 90, [Change(20, 0.01, 7), Change(40, batch_size=53), Change(45, None, 3)]
    )
    changes = [
        {"after": 20, "lr": 0.01, "batch_size": 7},
        {"after": 40, "batch_size": "all"},
        {"after": 45, "batch_size": 3},
    ]
    ends = finish(many_runs(problem, run, (-1, -1), range(60)))[0, 0]
    for seed in (0, 31, 59):
        alone = train(problem.x, problem.y, 1, 90, 0.05, seed, model=model, changes=changes)
        np.testing.assert_allclose(ends[seed], alone.path[-1], atol=1e-10)


@pytest.mark.parametrize(
    "bad", [{"after": 3}, {"lr": 0.1}, {"after": -1, "lr": 1}, {"after": 1, "rate": 1}, 5]
)
def test_a_bad_change_is_named(bad):
    with pytest.raises(ValueError, match=r"^changes "):
        train([1, 2], [3, 4], changes=[bad])
