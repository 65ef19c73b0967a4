import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdviz import train
from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.many_runs import many_runs
from sgdviz.core.method import Method
from sgdviz.core.models import MODELS
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.core.segments import Segments
from tests.core.examples import finished_runs, objective


def assert_lanes_are_single_runs(problem, updates, seeds, lrs, **how):
    keep = np.unique(np.linspace(0, updates, 9).astype(int))
    run = {"start": (-1, -1), "updates": updates, "seeds": seeds, "lrs": np.array(lrs), "keep": keep}
    lanes = finished_runs(problem, Method(lr=1, **how), **run)
    assert lanes.shape == (len(keep), len(lrs), len(seeds), 2)
    for row, lr in enumerate(lrs):
        for column in {0, len(seeds) // 2, len(seeds) - 1}:
            one = {"steps": updates, "lr": lr, "seed": seeds[column], "model": problem.model.name}
            path = train(problem.x, problem.y, **one, **how).path
            expected = np.vstack([path, np.full((updates + 1 - len(path), 2), np.nan)])[keep]
            np.testing.assert_allclose(lanes[:, row, column], expected, rtol=1e-9, atol=1e-9)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    model=st.sampled_from(list(MODELS)),
    n=st.integers(5, 90),
    updates=st.integers(0, 80),
    seeds=st.sampled_from([[4], range(30), range(50, 3, -7)]),
    lrs=st.sampled_from([[0.004], [0.001, 1e9, 0.003]]),
    batch_size=st.integers(1, 3) | st.integers(1, 100),
    optimizer=st.sampled_from(list(OPTIMIZERS)),
    sampling=st.sampled_from(SAMPLINGS),
    schedule=st.sampled_from(list(SCHEDULES)),
)
def test_each_lane_is_the_run_with_its_seed(model, n, updates, seeds, lrs, **how):
    assert_lanes_are_single_runs(objective(model, records=n), updates, seeds, lrs, **how)


@pytest.mark.parametrize(
    ("model", "n", "batch_size", "updates", "seeds"),
    [("line", 1001, 3, 9000, 60), ("logistic", 30_001, 9000, 9, 12), ("line", 30_001, 30_000, 5, 40)],
)
def test_long_and_large_runs(model, n, batch_size, updates, seeds):
    lrs = [0.01, 0.1, 0.3, 2.0]
    assert_lanes_are_single_runs(
        objective(model, records=n), updates, range(seeds), lrs, batch_size=batch_size
    )


def test_progress_rises_to_one():
    progress = list(
        many_runs(objective(), Segments.of(1000, Method(1, 0.1), 20_000), start=(0, 0), seeds=range(100))
    )
    assert progress == sorted(progress)
    assert 0 <= progress[0] < progress[-1] == 1
