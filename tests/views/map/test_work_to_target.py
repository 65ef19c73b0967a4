import numpy as np
import pytest

import sgdviz
from sgdviz.lessons.scene import Scene
from sgdviz.views.map.figures.final_costs import learning_rates, map_trial
from sgdviz.views.map.figures.work_to_target import work_job
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels
from tests.views.lone_view import AWKWARD_SCENES, LIGHT, lone_view


def chart_of(scene):
    plan = run_race(scene).plan
    *_, chart = work_job((map_trial(plan), scene.target))
    return plan.problem, chart


@pytest.mark.parametrize("model", ["line", "logistic"])
def test_each_point_is_what_single_runs_need(model):
    problem, chart = chart_of(Scene(model=model, sampling="replace", records=200))
    data, goal = problem.objective, problem.best_fit.cost + chart.target
    for work in chart.reached[2::3]:
        seeds = chart.seeds[::-1][chart.sizes.index(work.size)]

        def medians(lr, work=work, seeds=seeds):
            how = {"start": data.model.defaults.start, "model": model, "sampling": "replace"}
            runs = [
                sgdviz.train(data.x, data.y, work.size, work.updates, lr, seed, **how)
                for seed in range(seeds)
            ]
            costs = [np.append(run.cost, [np.inf] * work.updates)[: work.updates + 1] for run in runs]
            return np.median(costs, axis=0)

        assert medians(work.lr)[-1] <= goal
        assert work.records == work.updates * work.size
        if model == "line":
            assert all(medians(lr)[:-1].min() > goal for lr in learning_rates(0.1)[20:])


def test_the_default_data_has_its_knee_where_doubling_stops_paying():
    _, chart = chart_of(Scene(sampling="replace"))
    updates = {work.size: work.updates for work in chart.reached}
    assert (chart.target, list(updates)) == (0.003, [1, 2, 4, 8, 16, 32, 64, 128, 256, 1000])
    assert updates[1] > 4 * updates[8]
    assert updates[64] < 2 * updates[1000]
    assert 8 < chart.knee.size < 64
    assert (chart.fastest(0, 1).size <= 8, chart.fastest(1, 1e9).updates) == (True, min(updates.values()))


def test_it_says_when_there_is_nothing_to_chart(qtbot):
    assert chart_of(Scene(target=100))[1] == "The start is already within the target"
    scene = Scene(model="wave", records=4, knee=True, target=1e-200)
    assert lone_view(qtbot, "map", scene)[0].chart.verdict == "No batch size reaches this target"


@pytest.mark.parametrize(
    "name", ["two records", "perfect from the start", "no noise", "huge table", "no best fit"]
)
def test_awkward_scenes_draw(qtbot, name):
    view, _ = lone_view(qtbot, "map", AWKWARD_SCENES[name].changed(knee=True))
    assert coloured(pixels(view), LIGHT.muted, 40).any()
