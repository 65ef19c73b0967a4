"""Each scene's texts against its real numbers. Every number in a text is read from that text."""

import re
from functools import cache

import numpy as np
import pytest

import sgdviz
from sgdviz.core.many_runs import many_runs
from sgdviz.generators import finish
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import Scene
from sgdviz.race.headlines import memory
from sgdviz.race.standings import standings_at
from sgdviz.views.many.figures import Target
from tests.race.races import run_race

SCENES = dict(enumerate(built_in_lesson().scenes, 1))


@cache
def raced(number, press=None):
    """Of the scene's own settings, or of those at one of its presses."""
    race = run_race(SCENES[number] if press is None else presses_of(SCENES[number])[press].scene)
    return race.plan, standings_at(race, race.plan.clock.length), race.tracks


def assert_says(number, *true_values):
    """All numbers in the scene's texts are these, in this order, to as many decimals as it gives."""
    text = " ".join(dict.fromkeys(press.text for press in presses_of(SCENES[number])))
    said = [figure.replace(",", "") for figure in re.findall(r"\d+(?:[,.]\d+)*", text)]
    assert len(said) == len(true_values)
    assert said == [
        f"{value:.{len(figure.partition('.')[2])}f}" for figure, value in zip(said, true_values, strict=True)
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
def test_texts_are_short_enough_for_the_largest_type(scene):
    assert 0 < len(scene.title) < 32
    assert all(0 < len(press.text) <= 120 for press in presses_of(scene))
    assert presses_of(scene)[-1].concludes


def test_twelve_scenes_begin_with_the_default_one():
    assert len(SCENES) == 12
    assert SCENES[1].changed(question="", takeaway="", press=()) == Scene("Three paths down one valley")


def test_three_paths():
    for press in (None, -1):
        plan, (gd, mini, sgd), _ = raced(1, press)
        assert_says(1, gd.records_read / sgd.records_read)
        assert max(map(excess, (gd, mini, sgd))) < 0.02
        assert gd.path_length < mini.path_length < sgd.path_length
    first, second, *_, last = (press.scene for press in presses_of(SCENES[1]))
    assert (first.surface, last.surface, sgd.method.batch_size) == ("valley", "mountain", 1)
    assert second.point == pytest.approx(plan.problem.best_fit.weights, abs=0.005)


def test_equal_records():
    plan, (gd, mini, sgd), tracks = raced(2)
    objective, best = plan.problem.objective, plan.problem.best_fit
    mini_arrives, sgd_arrives = (
        np.argmax(objective.cost(track.weights) <= best.cost + 0.05) for track in tracks[1:]
    )
    assert_says(
        2, plan.clock.length, round(sgd_arrives, -1), mini_arrives * mini.method.batch_size, gd.update
    )
    assert plan.clock.length == plan.problem.n
    assert max(excess(mini), excess(sgd)) < 0.05


def test_an_epoch():
    plan, (run,), _ = raced(3)
    n = plan.problem.n
    size, per_epoch = run.method.batch_size, run.update / run.epoch
    assert_says(3, n, size, per_epoch, n, size, per_epoch, n, run.update, run.epoch)
    assert presses_of(SCENES[3])[1].scene.at == per_epoch
    assert (run.method.sampling, plan.scene.stepwise) == ("shuffle", True)


def test_a_million_records():
    plan, (gd, mini, sgd), _ = raced(4)
    assert (plan.problem.n, gd.epoch, mini.epoch, sgd.epoch) == (10**6, 1, 1, 1)
    assert_says(
        4, gd.update, mini.update, sgd.update, memory(sgd) / 1e3, memory(gd) / 1e9, gd.update, sgd.update
    )
    assert presses_of(SCENES[4])[-1].scene.headline == "memory"


def test_equal_time():
    plan, (gd, mini, sgd), tracks = raced(5)
    assert_says(5, plan.scene.parallel)
    assert mini.cost() < sgd.cost() < gd.cost()
    assert mini.update > 10 * gd.update
    cost = plan.problem.objective.cost
    mini_costs, sgd_costs = (cost(ends_of_200_seeds(plan, each.run)) for each in (mini, sgd))
    assert (mini_costs < sgd_costs).mean() > 0.9
    mini_early, sgd_early = (plan.clock.updates_by(each.run.segments, 10) for each in (mini, sgd))
    assert cost(tracks[2].weights[sgd_early]) < cost(tracks[1].weights[mini_early])
    assert standings_at(run_race(plan.scene.changed(time=20_000)), 20_000)[0].cost() < mini.cost()


def test_noise():
    plan, _, tracks = raced(6)
    objective, point = plan.problem.objective, tracks[0].weights[plan.stops_at]
    sizes = [run.method.batch_size for run in plan.runs]
    large, _, small = gradients = [
        sgdviz.batch_gradients(objective.x, objective.y, at=point, batch_size=size, draws=20_000)
        for size in sizes
    ]
    ratio = sizes[0] / sizes[2]
    assert_says(6, ratio, *sizes[:2], ratio, small[:, 0].std() / large[:, 0].std())
    full = objective.gradient(point)
    for each in gradients:
        assert each.mean(axis=0) == pytest.approx(full, abs=0.03)
    assert (large @ full).min() > 0 > (small @ full).min()


def test_predict_first():
    plan, _, _ = raced(7)
    shares = {run.method.batch_size: ending_close(plan, run) / 200 for run in plan.runs}
    smallest = min(size for size, share in shares.items() if share > 0.5)
    assert_says(7, plan.clock.length, min(shares), 200, min(shares), smallest)
    assert (plan.scene.view, presses_of(SCENES[7])[-1].scene.view) == (None, "many")


def test_why_we_shuffle():
    plan, (in_order, shuffled), _ = raced(8)
    assert (np.diff(plan.problem.objective.x) >= 0).all()
    assert [run.method.sampling for run in plan.runs] == ["in-order", "shuffle"]
    assert_says(8)
    assert in_order.cost() > 10 * shuffled.cost()


def test_too_large_a_learning_rate():
    plan, (safe, wild), tracks = raced(9)
    assert_says(9, safe.run.method.lr, wild.run.method.lr, wild.run.stability_limit)
    assert (np.diff(np.hypot(*np.diff(tracks[1].weights, axis=0).T)) > 0).all()
    sgd = run_race(plan.scene.changed(batch_size=1, lr=0.9, steps=1000, selected=1))
    assert sgd.tracks[0].diverged_at is not None


def test_decay():
    plan, _, _ = raced(10)
    constant, cosine = (ending_close(plan, run) for run in plan.runs)
    assert_says(10)
    assert constant < 100 < 190 < cosine
    assert [run.method.schedule for run in plan.runs] == ["constant", "cosine"]


def test_momentum():
    _, (gd, momentum), _ = raced(11)
    assert_says(11, momentum.run.method.momentum)
    assert momentum.cost() / gd.cost() == pytest.approx(0.5, abs=0.03)
    assert momentum.path_length < gd.path_length


def test_noise_sometimes_escapes():
    plan, (gd, sgd), _ = raced(12)
    assert_says(12, 200, ending_close(plan, sgd.run), 200)
    assert ending_close(plan, gd.run) == 0
    assert excess(sgd) < 0.05 < excess(gd)
    assert presses_of(SCENES[12])[-1].scene.view == "many"
