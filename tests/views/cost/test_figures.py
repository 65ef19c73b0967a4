import numpy as np
import pytest

from sgdviz.lessons.scene import Scene
from sgdviz.race.race import Race
from sgdviz.race.stream import race_chunks
from sgdviz.views.cost.figures import MOST_MEASURED, CostTracer, sample_size
from tests.core import plain
from tests.race.races import run_race


def traced(race):
    return list(CostTracer(race).trace())[-1].runs


def plain_costs(race, run, updates=slice(None)):
    objective = race.plan.problem.objective
    path = race.tracks[run].weights[updates]
    return np.array([plain.cost(objective.model.name, w, b, objective.x, objective.y) for w, b in path])


@pytest.mark.parametrize("model", ["line", "line-mse", "logistic", "wave"])
def test_a_short_run_has_the_cost_of_every_update(model):
    race = run_race(Scene(model=model, steps=60))
    for run, curve in enumerate(traced(race)):
        assert curve.positions.tolist() == list(range(61))
        assert curve.means == pytest.approx(plain_costs(race, run))


def test_equal_time_ends_with_mini_batch_lowest():
    race = run_race(Scene(time=200))
    curves = traced(race)
    assert curves[0].positions == pytest.approx(21 * np.arange(10))
    excess = [curve.lasts[-1] - race.plan.problem.best_fit.cost for curve in curves]
    assert excess == pytest.approx([0.336, 0.00054, 0.034], rel=0.01)


def test_thinning_keeps_every_spike():
    race = run_race(Scene(records=50, batch_size=1, steps=20_000, outliers=2))
    (curve,), costs = traced(race), plain_costs(race, 0)
    columns = np.split(costs, curve.positions[:-1].astype(int) + 1)
    assert len(columns) < 300
    assert curve.positions[-1] == 20_000
    assert curve.highs == pytest.approx([column.max() for column in columns])
    assert curve.lows == pytest.approx([column.min() for column in columns])
    assert curve.means == pytest.approx([column.mean() for column in columns])


def test_following_a_race_as_it_is_recorded_gives_the_same_curve():
    whole = run_race(Scene(batch_size=1, steps=400_000))
    race = Race.empty(whole.plan)
    tracer, reaches = CostTracer(race), []
    for stretch in race_chunks(race.plan):
        race.record(stretch)
        (curve,) = list(tracer.trace())[-1].runs
        reaches.append(curve.reach)
    assert reaches[0] < reaches[-1] == 400_000
    assert curve.means == pytest.approx(traced(whole)[0].means)
    assert curve.highs.tolist() == traced(whole)[0].highs.tolist()


def test_a_costly_model_fills_in_from_a_limited_number_of_updates(monkeypatch):
    race = run_race(Scene(model="logistic", records=5000, batch_size=1, steps=30_000))
    objective, measured = race.plan.problem.objective, []
    cost = objective.cost
    monkeypatch.setattr(objective, "cost", lambda theta: measured.append(len(theta)) or cost(theta))
    reaches = [curves.runs[0] for curves in CostTracer(race).trace() if curves]
    curve = reaches[-1]
    assert 0.9 * MOST_MEASURED < sum(measured) <= MOST_MEASURED
    assert reaches[0].reach < curve.reach == curve.positions[-1] == 30_000
    assert curve.positions[:10].tolist() == list(range(10))
    assert curve.lasts == pytest.approx(plain_costs(race, 0, curve.positions.astype(int)))


@pytest.mark.parametrize(("model", "start"), [("logistic", None), ("wave", (2.1, 1))])
def test_a_sample_gets_even_a_small_excess_right(model, start):
    race = run_race(Scene(model=model, records=100_000, batch_size=500, steps=400, start=start, lr=0.1))
    (curve,), best = traced(race), race.plan.problem.best_fit.cost
    assert sample_size(race.plan.problem) == 20_000
    assert curve.means[::20] - best == pytest.approx(
        plain_costs(race, 0, slice(None, None, 20)) - best, rel=0.1
    )


def test_a_run_without_updates_stays_at_the_start_cost():
    race = run_race(Scene(budget=600))
    curve = traced(race)[0]
    assert (curve.positions.tolist(), curve.reach) == ([0], 600)
    assert curve.means == pytest.approx(plain_costs(race, 0))


def test_a_diverged_curve_ends_with_its_run():
    race = run_race(Scene(batch_size="all", lr=(0.1, 2)))
    tame, wild = traced(race)
    assert (tame.wild, wild.wild) == (False, True)
    assert wild.reach == race.tracks[1].diverged_at - 1
