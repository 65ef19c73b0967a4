import numpy as np
import pytest

import sgdviz
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import make_plan
from sgdviz.views.map.figures.final_costs import batch_sizes, learning_rates, map_job, map_trial


def trial_of(scene):
    return map_trial(make_plan(scene, finish(load_problem(scene))))


@pytest.mark.parametrize(
    ("rule", "clock", "steps_of"),
    [
        ({}, {"steps": 40}, lambda size: 40),
        ({"optimizer": "momentum", "sampling": "replace"}, {"budget": 120}, lambda size: 120 // size),
        ({"model": "logistic", "optimizer": "adam", "schedule": "cosine"}, {"steps": 8}, lambda size: 8),
    ],
)
def test_a_cell_is_the_median_of_its_single_runs(rule, clock, steps_of):
    trial = trial_of(Scene(records=60, seed=3, start=(-1, 0), **rule, **clock))
    *_, cells = map_job(trial)
    data = trial.problem.objective
    assert cells.complete
    assert cells.costs.shape == (15, 48)
    for row, column in [(0, 0), (0, 36), (0, 47), (4, 28), (9, 41), (14, 20), (14, 47)]:
        size, lr = cells.sizes[row], cells.lrs[column]
        settings = {"batch_size": size, "lr": lr, "steps": steps_of(size), "start": (-1, 0)} | rule
        runs = [sgdviz.train(data.x, data.y, seed=seed, **settings) for seed in range(3, 35)]
        expected = np.median([np.inf if run.diverged_at else run.cost[-1] for run in runs])
        assert cells.costs[row, column] == pytest.approx(expected, rel=1e-7)


def test_gradient_descent_diverges_past_its_limit_and_shades_follow_the_cost():
    *_, cells = map_job(trial_of(Scene()))
    assert cells.lrs[np.isinf(cells.costs[-1])].min() == 1
    bands = cells.shading.bands(np.sort(cells.costs[np.isfinite(cells.costs)]), 8)
    assert np.unique(bands).tolist() == list(range(8))
    assert (np.diff(bands) >= 0).all()


@pytest.mark.parametrize("n", [*range(2, 140), 999, 1000, 1001, 123_457, 10_000_000])
def test_batch_sizes_rise_from_one_to_every_record(n):
    sizes = batch_sizes(n)
    assert (sizes[0], sizes[-1], len(sizes)) == (1, n, min(n, 15))
    assert (np.diff(sizes) > 0).all()


@pytest.mark.parametrize("usual", [0.1, 0.2, 0.3, 9e-10])
def test_learning_rates_surround_the_usual_one(usual):
    lrs = learning_rates(usual)
    assert len(lrs) == 48
    assert usual in lrs
    assert lrs[0] == pytest.approx(usual / 100)
    assert 20 * usual <= lrs[-1] <= 35 * usual


def test_slow_work_begins_with_a_blank_map_that_keeps_within_the_limit_on_steps():
    cells = next(map_job(trial_of(Scene(batch_size="all", budget=2_500_000))))
    assert not cells.complete
    assert np.isnan(cells.costs).all()
    assert cells.seeds[:2] == (0, 0)
    assert cells.seeds[-1] == 32


def test_a_network_gets_a_coarse_map_that_is_whole():
    scene = Scene(pattern="moons", records=200, hidden=(4,), steps=400, seed=3)
    trial = trial_of(scene)
    *_, cells = map_job(trial)
    assert cells.costs.size < 15 * 48
    assert not np.isnan(cells.costs).any()
    data, row, column = trial.problem.objective, 2, 5
    settings = {"batch_size": cells.sizes[row], "lr": cells.lrs[column], "steps": 400}
    runs = [
        sgdviz.train(data.inputs, data.y, model="logistic", hidden=(4,), seed=seed, **settings)
        for seed in range(3, 3 + cells.seeds[row])
    ]
    assert cells.costs[row, column] == pytest.approx(np.median([run.cost[-1] for run in runs]), rel=1e-7)
