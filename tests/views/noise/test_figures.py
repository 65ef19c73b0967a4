import numpy as np
import pytest

from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.views.noise.figures import ARROWS, DRAWS, SIZES, GradientPoint, fan_job, spreads_job

POINT = (1.5, 3.0)


def probe_of(**settings):
    return GradientPoint(finish(load_problem(Scene(**settings))).objective, POINT, 0)


def record_gradients(at):
    x, y = at.objective.x, at.objective.y
    error = POINT[0] * x + POINT[1] - y
    return np.column_stack([error * x, error])


def test_spreads_are_the_lessons():
    *_, spreads = spreads_job((probe_of(), DRAWS))
    measured = [spreads.spread[size] for size in (1, 10, 100, 1000)]
    assert measured == pytest.approx([1.34, 0.42, 0.136, 0.043], rel=0.05)


@pytest.mark.parametrize("records", [2, 1000])
def test_the_law_holds_at_every_size_even_past_the_number_of_records(records):
    at = probe_of(records=records)
    by_w = record_gradients(at)[:, 0]
    *_, spreads = spreads_job((at, DRAWS))
    for size in SIZES:
        expected = by_w.std() / size**0.5
        assert spreads.spread[size] == pytest.approx(expected, rel=0.06)
        assert spreads.law(size) == pytest.approx(expected, rel=0.06)
        assert spreads.average[size] == pytest.approx(by_w.mean(), abs=4 * expected / DRAWS**0.5)


def test_averages_are_written_with_the_same_decimals():
    at = probe_of()
    best = at.objective.best_fit
    *_, spreads = spreads_job((GradientPoint(at.objective, (best.weights[0], best.weights[1]), 0), DRAWS))
    assert {len(spreads.written(size)[0].partition(".")[2]) for size in SIZES} == {3}


@pytest.mark.parametrize("sampling", ["shuffle", "replace", "in-order"])
def test_gradient_descent_has_only_the_full_gradient(sampling):
    at = probe_of()
    *_, fan = fan_job((at, 1000, sampling))
    assert len(fan.batches) == 0
    assert fan.full == pytest.approx(record_gradients(at).mean(axis=0))


@pytest.mark.parametrize(("sampling", "kinds"), [("shuffle", 3), ("replace", 6)])
def test_the_fan_repeats_a_record_only_if_the_run_does(sampling, kinds):
    at = probe_of(records=3)
    *_, fan = fan_job((at, 2, sampling))
    assert len(fan.batches) == ARROWS
    assert len(np.unique(fan.batches.round(9), axis=0)) == kinds


def test_an_in_order_fan_holds_the_runs_own_batches_from_all_over_the_epoch():
    at = probe_of(records=995, sorted=True)
    records = record_gradients(at)
    epoch = np.array([records[first : first + 10].mean(axis=0) for first in range(0, 995, 10)])
    *_, fan = fan_job((at, 10, "in-order"))
    distances = np.abs(fan.batches[:, None] - epoch).max(axis=2)
    assert distances.min(axis=1).max() < 1e-12
    assert distances.argmin(axis=1)[[0, -1]].tolist() == [0, 99]


@pytest.mark.parametrize("model", ["line-mse", "logistic", "wave"])
def test_the_full_gradient_is_the_slope_of_the_cost(model):
    at = probe_of(model=model, records=450_001)
    *_, fan = fan_job((at, 1, "shuffle"))
    (w, b), cost, h = POINT, at.objective.cost, 1e-6
    slopes = (cost([(w + h, b), (w, b + h)]) - cost([(w - h, b), (w, b - h)])) / (2 * h)
    assert fan.full == pytest.approx(slopes, abs=1e-6)
