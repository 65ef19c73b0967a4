"""Each scene's texts against its real numbers. Every number in a text is read from that text."""

import re
from functools import cache

import numpy as np
import pytest

import sgdviz
from sgdviz.core.many_runs import many_runs
from sgdviz.generators import finish
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.race.standings import standings_at
from sgdviz.views.many.figures import Target
from tests.race.races import run_race

SCENES = dict(enumerate(built_in_lesson().scenes, 1))


@cache
def raced(number):
    race = run_race(SCENES[number])
    return race.plan, standings_at(race, race.plan.clock.length), race.tracks


def assert_says(text, *true_values):
    """The text's numbers are these, in this order, to as many decimals as it gives."""
    said = [number.replace(",", "") for number in re.findall(r"\d+(?:[,.]\d+)*", text)]
    assert len(said) == len(true_values)
    assert said == [
        f"{value:.{len(number.partition('.')[2])}f}" for number, value in zip(said, true_values, strict=True)
    ]


def ends_of_200_seeds(plan, run):
    """The seeds that Many runs shows."""
    objective, seeds = plan.problem.objective, range(plan.scene.seed, plan.scene.seed + 200)
    work = many_runs(objective, run.segments, plan.start, seeds)
    return finish(work)[-1, 0]


def ending_close(plan, run):
    return Target.of(plan).count(ends_of_200_seeds(plan, run))


def excess(standing):
    return standing.cost() - standing.plan.problem.best_fit.cost


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_texts_fit_beside_the_title(scene):
    assert 0 < len(scene.title) < 32
    assert 0 < len(scene.question) <= 125
    assert 0 < len(scene.takeaway) <= 125


def test_twelve_scenes_begin_with_the_default_one():
    assert len(SCENES) == 12
    assert SCENES[1].changed(question="", takeaway="") == Scene("Three paths down one valley")


def test_three_paths():
    _, (gd, mini, sgd), _ = raced(1)
    assert_says(SCENES[1].question, sgd.run.method.batch_size)
    assert_says(SCENES[1].takeaway, sgd.records_read, gd.records_read)
    assert max(map(excess, (gd, mini, sgd))) < 0.005
    assert gd.path_length < mini.path_length < sgd.path_length


def test_equal_records():
    plan, (gd, mini, _), tracks = raced(2)
    objective, best = plan.problem.objective, plan.problem.best_fit
    mini_arrives, sgd_arrives = (
        np.argmax(objective.cost(track.path) <= best.cost + 0.05) for track in tracks[1:]
    )
    assert_says(SCENES[2].question, plan.clock.length)
    assert plan.clock.length == plan.problem.n
    assert_says(SCENES[2].takeaway, 0.05, sgd_arrives, mini_arrives * mini.run.method.batch_size)
    assert gd.update == 1


def test_an_epoch():
    plan, (run,), _ = raced(3)
    keras_batch = 32
    assert_says(SCENES[3].question, plan.problem.n, run.run.method.batch_size)
    assert_says(SCENES[3].takeaway, run.update / run.epoch, run.update, run.epoch, keras_batch)
    assert (run.run.method.sampling, plan.scene.stepwise) == ("shuffle", True)


def test_a_million_records():
    plan, (gd, mini, sgd), _ = raced(4)
    assert_says(SCENES[4].question, plan.problem.n)
    assert gd.epoch == mini.epoch == sgd.epoch == 1
    size = mini.run.method.batch_size
    assert_says(SCENES[4].takeaway, gd.batch_bytes / 1e6, gd.update, size, mini.batch_bytes / 1e3)
    assert excess(mini) < 0.001 < 10 < excess(gd)


def test_equal_time():
    plan, (gd, mini, sgd), _ = raced(5)
    assert_says(SCENES[5].question, plan.scene.parallel)
    assert_says(SCENES[5].takeaway, mini.update, gd.update)
    assert mini.cost() < sgd.cost() < gd.cost()
    mini_costs, sgd_costs = (
        plan.problem.objective.cost(ends_of_200_seeds(plan, each.run)) for each in (mini, sgd)
    )
    assert (mini_costs < sgd_costs).mean() > 0.9


def test_noise():
    plan, _, _ = raced(6)
    objective = plan.problem.objective
    small, large = (
        sgdviz.batch_gradients(objective.x, objective.y, at=plan.start, batch_size=size, draws=20_000)
        for size in (1, 100)
    )
    assert_says(SCENES[6].question, 100)
    assert_says(SCENES[6].takeaway, 1, 100, small[:, 0].std() / large[:, 0].std())
    for gradients in (small, large):
        assert gradients.mean(axis=0) == pytest.approx(objective.gradient(plan.start), abs=0.03)
    assert (plan.stops_at, plan.scene.view) == (0, "noise")


def test_predict_first():
    plan, _, _ = raced(7)
    assert_says(SCENES[7].question, plan.clock.length, plan.runs[plan.selected].method.batch_size)
    counts = [each for run in plan.runs for each in (run.method.batch_size, ending_close(plan, run))]
    assert_says(SCENES[7].takeaway, 200, *counts)
    assert plan.scene.view != plan.scene.then_view == "many"


def test_why_we_shuffle():
    plan, (in_order, shuffled), _ = raced(8)
    assert (np.diff(plan.problem.objective.x) >= 0).all()
    assert [run.method.sampling for run in plan.runs] == ["in-order", "shuffle"]
    assert_says(SCENES[8].takeaway, in_order.cost(), shuffled.cost())


def test_too_large_a_learning_rate():
    plan, (safe, wild), tracks = raced(9)
    assert_says(SCENES[9].question, safe.run.method.lr, wild.run.method.lr)
    assert_says(SCENES[9].takeaway, wild.run.stability_limit, wild.cost(), safe.cost())
    assert (np.diff(np.diff(tracks[1].path_lengths)) > 0).all()
    sgd = run_race(plan.scene.changed(batch_size=1, lr=0.9, steps=1000, selected=1))
    assert sgd.tracks[0].diverged_at is not None


def test_decay():
    plan, _, _ = raced(10)
    constant, cosine = (ending_close(plan, run) for run in plan.runs)
    assert_says(SCENES[10].takeaway, cosine, 200, plan.scene.ring, constant)
    assert [run.method.schedule for run in plan.runs] == ["constant", "cosine"]


def test_momentum():
    _, (gd, momentum), _ = raced(11)
    assert_says(SCENES[11].question, momentum.run.method.momentum)
    assert_says(SCENES[11].takeaway, momentum.cost(), gd.cost(), momentum.path_length, gd.path_length)


def test_noise_sometimes_escapes():
    plan, (gd, sgd), _ = raced(12)
    costs = plan.problem.objective.cost(ends_of_200_seeds(plan, sgd.run))
    # Runs that share gradient descent's valley end a hair above it, which is not "worse".
    worse, escaped = (costs > gd.cost() + 0.01).sum(), ending_close(plan, sgd.run)
    assert_says(SCENES[12].takeaway, 200, escaped)
    assert worse > escaped
    assert excess(sgd) < 0.05 < excess(gd)
    assert plan.scene.then_view == "many"
