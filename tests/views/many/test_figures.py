import numpy as np
import pytest

import sgdviz
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import make_plan
from sgdviz.race.trials import HeldWhileDragging, Trial, affordable_seeds
from sgdviz.views.many.figures import (
    Target,
    cloud_job,
    endings_job,
    smallest_mostly_close,
)

PREDICT_FIRST = Scene(records=200, x_range=(-1, 1), true=(2, 1), data_seed=0, lr=0.5, steps=30, batch_size=1)


def trial_of(scene, run=0):
    return Trial.of(make_plan(scene, finish(load_problem(scene))), run)


def target_of(scene):
    return Target.of(make_plan(scene, finish(load_problem(scene))))


def ended_close(scene, run):
    trial = trial_of(scene, run)
    *_, cloud = cloud_job(trial)
    return target_of(scene).count(cloud.points[-1])


@pytest.mark.parametrize(
    ("settings", "clock", "steps"),
    [
        ({"batch_size": 7}, {"budget": 100}, 14),
        ({"batch_size": 1000}, {"budget": 999}, 0),
        ({"batch_size": 1, "model": "wave", "schedule": "cosine"}, {"steps": 20}, 20),
        (
            {"batch_size": 50, "model": "logistic", "optimizer": "adam", "sampling": "replace"},
            {"time": 41},
            20,
        ),
        ({"batch_size": 1}, {"steps": 2500}, 2500),
    ],
)
def test_lane_k_is_the_run_with_that_seed(settings, clock, steps):
    trial = trial_of(Scene(seed=5, lr=0.1, start=(1, 1), **settings, **clock))
    *_, cloud = cloud_job(trial)
    data = trial.problem.objective
    assert cloud.points.shape[1] == 200
    assert cloud.kept[[0, -1]].tolist() == [0, steps]
    for lane in (0, 1, 199):
        run = sgdviz.train(
            data.x, data.y, steps=max(steps, 1), seed=5 + lane, lr=0.1, start=(1, 1), **settings
        )
        np.testing.assert_allclose(cloud.points[:, lane], run.path[cloud.kept], atol=1e-9)


def test_predict_first_comes_out_as_in_the_lesson():
    trial = trial_of(PREDICT_FIRST)
    *_, endings = endings_job(trial)
    shares = endings.shares(target_of(PREDICT_FIRST))
    assert endings.complete
    assert endings.sizes == (1, 2, 4, 8, 16, 32, 64, 128, 200)
    assert [round(200 * shares[size]) for size in (1, 2, 4, 8)] == [54, 111, 165, 196]
    assert smallest_mostly_close(shares) == 2


def test_half_is_not_most():
    assert smallest_mostly_close({1: 0.2, 2: 0.5}) is None


def test_decay_calms_the_noise():
    scene = Scene(batch_size=1, steps=1000, schedule=("constant", "cosine"), ring=0.1)
    assert [ended_close(scene, run) for run in (0, 1)] == [56, 196]


def test_noise_sometimes_escapes_to_either_copy_of_the_best_wave():
    scene = Scene(model="wave", batch_size=("all", 1), schedule="cosine", seed=2)
    assert [ended_close(scene, run) for run in (0, 1)] == [0, 72]
    assert len(target_of(scene).centres) == 2
    assert len(target_of(Scene()).centres) == 1


def test_a_diverged_seed_is_not_close():
    assert ended_close(Scene(batch_size=1, lr=5, ring=1e12), 0) == 0


def test_a_long_run_gets_fewer_seeds_and_says_so_at_once():
    first = next(cloud_job(trial_of(Scene(batch_size=1, steps=1_000_000))))
    assert first.startswith("running")
    assert 0 < int(first.split()[1]) < 200


def test_a_run_that_takes_minutes_is_not_started():
    (words,) = cloud_job(trial_of(Scene(model="wave", records=100_000, batch_size="all", steps=100_000)))
    assert words.startswith("one seed takes about")
    assert words.endswith("minutes")


def test_the_dearest_trial_gives_way_and_none_passes_the_limit_on_steps():
    trial = trial_of(Scene(batch_size="all", budget=1_500_000))
    trials = [trial.with_batch_size(size) for size in (1, 2, 10, 1000)]
    seeds = affordable_seeds(trials, (8, 4), lambda each, count: count * each.method.batch_size, 60)
    assert seeds == [0, 8, 4, 0]


def test_figures_that_are_not_whole_wait_for_the_end_of_a_drag():
    steady = HeldWhileDragging()
    steady.offer("old", whole=True, dragging=True)
    steady.offer("half of new", whole=False, dragging=True)
    assert steady.shown == "old"
    steady.release()
    assert steady.shown == "half of new"
