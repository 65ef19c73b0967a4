import numpy as np
import pytest

from sgdviz.core.data import standardise
from sgdviz.core.models import MODELS
from sgdviz.core.objectives import make_objective
from tests.core import plain
from tests.core.examples import data, objective


def differences(function, w, b, h=1e-6):
    return np.array(
        [function((w + h, b)) - function((w - h, b)), function((w, b + h)) - function((w, b - h))]
    ) / (2 * h)


@pytest.mark.parametrize("model", MODELS)
def test_derivatives_against_finite_differences(model):
    problem = objective(model)
    np.testing.assert_allclose(problem.gradient((0.7, -1.3)), differences(problem.cost, 0.7, -1.3), atol=1e-7)
    batch = np.array([3, 3, 17])
    few = make_objective(model, problem.x[batch], problem.y[batch])
    np.testing.assert_allclose(
        problem.gradient((0.7, -1.3), batch), differences(few.cost, 0.7, -1.3), atol=1e-7
    )
    best = problem.best_fit
    curvature = differences(problem.gradient, best.weights[0], best.weights[1])
    np.testing.assert_allclose(problem.hessian, curvature, atol=1e-7)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("records", [7, 40_001])
@pytest.mark.parametrize("shapes", [((3, 1), (3, 4)), ((5,), (5,)), ((4,), (3, 1)), ((), (2,)), ((0,), (0,))])
def test_cost_broadcasts(model, records, shapes):
    x, y = data(model, records=records)
    w, b = (np.random.default_rng(seed).normal(size=shape) for seed, shape in enumerate(shapes))
    expected = np.vectorize(lambda w, b: plain.cost(model, w, b, x, y), otypes=[float])(w, b)
    np.testing.assert_allclose(make_objective(model, x, y).cost_on_grid(w, b), expected, strict=True)


@pytest.mark.parametrize("model", MODELS)
def test_cost_is_never_nan(model):
    extremes = np.array([-1.7e308, -1e160, 0, 1e-300, 1e160, 1.7e308])
    assert (objective(model).cost_on_grid(extremes[:, None], extremes) >= 0).all()


def test_log_loss_far_from_the_boundary():
    assert make_objective("logistic", [-50, 50, 40], [0, 1, 0]).cost((1, 0)) == pytest.approx(40 / 3)


def test_scaling_and_the_way_back():
    x, y = np.array([10.0, 20, 30]), np.array([25.0, 45, 65])
    scaled, scaling = standardise(x, centre=True)
    best, unscaled = make_objective("line", scaled, y).best_fit, make_objective("line", x, y).best_fit
    assert (round(best.weights[0], 3), best.weights[1]) == (16.330, 45)
    assert MODELS["line"].in_file_units(*best.weights, scaling) == pytest.approx((2, 5))
    assert (unscaled.weights[0], unscaled.weights[1], unscaled.cost) == pytest.approx((2, 5, 0))
    assert standardise(1e300 * x, centre=False)[0] == pytest.approx(x / x.std())
    with pytest.raises(ValueError, match="constant"):
        standardise(np.full(3, 0.1), centre=True)


@pytest.mark.parametrize("model", ["line", "logistic"])
@pytest.mark.parametrize("records", [50, 250_001])
def test_the_best_fit_follows_x_far_off_centre(model, records):
    x, y = data(model, records=records)
    near, far = make_objective(model, x, y).best_fit, make_objective(model, 1e3 * x + 1e10, y).best_fit
    np.testing.assert_allclose(plain.gradient(model, near.weights[0], near.weights[1], x, y), 0, atol=1e-11)
    assert (1e3 * far.weights[0], far.weights[1] + 1e10 * far.weights[0], far.cost) == pytest.approx(
        (near.weights[0], near.weights[1], near.cost), 1e-6
    )


@pytest.mark.parametrize("y", [[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1], [1, 1, 1, 1], [0, 0, 0, 0]])
def test_separable_labels_have_no_best_fit(y):
    problem = make_objective("logistic", [1, 2, 2, 3], y)
    assert problem.best_fit is None
    assert problem.hessian is None


@pytest.mark.parametrize("x", [[-9, -1, 1e-7, 0, 1, 500], [-2, -1, 1, 0, 2, 1e9]])
def test_barely_overlapping_labels_have_one(x):
    x, y = np.array(x), np.array([0.0, 0, 0, 1, 1, 1])
    best = make_objective("logistic", x, y).best_fit
    with np.errstate(over="ignore"):
        np.testing.assert_allclose(
            plain.gradient("logistic", best.weights[0], best.weights[1], x, y), 0, atol=1e-10
        )


@pytest.mark.parametrize("records", [12, 200, 30_000])
@pytest.mark.parametrize("x_range", [(-3, 3), (0, 5), (100, 106)])
@pytest.mark.parametrize("true", [(2, 2), (-0.4, 1), (4.5, -3)])
def test_the_wave_finds_its_deepest_valley(records, x_range, true):
    x, y = data("wave", records=records, x_range=x_range, true=true, noise=0)
    best = make_objective("wave", x, y).best_fit
    assert best.weights == pytest.approx(np.sign(true[0]) * np.array(true))


def test_the_wave_prefers_the_slowest_alias():
    x = np.arange(5.0)
    assert make_objective("wave", x, np.sin(0.9 * x)).best_fit.weights[0] == pytest.approx(0.9)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("x", "y"), [([0, 0], [0, 1]), ([0.1] * 3, [1, 0, 1]), ([1, 2], [0, 0]), ([5], [1])])
def test_degenerate_data_is_fitted_as_well_as_it_can_be(model, x, y):
    problem, grid = make_objective(model, x, y), np.linspace(-3, 3, 31)
    if model == "logistic" and len(set(y)) == 1:
        assert problem.best_fit is None
    else:
        assert problem.best_fit.cost <= problem.cost_on_grid(grid[:, None], grid).min() + 1e-12


def test_a_sample_is_a_fixed_subset_from_all_over():
    problem = objective(sort=True)
    sample = problem.sample(100)
    assert problem.sample(1000) is problem
    assert len({*zip(sample.x, sample.y, strict=True)} & {*zip(problem.x, problem.y, strict=True)}) == 100
    assert np.ptp(sample.x) > 1.8
    np.testing.assert_array_equal(sample.x, problem.sample(100).x)


@pytest.mark.parametrize("model", MODELS)
def test_outliers_change_only_their_own_records(model):
    (x, y), (same_x, thrown) = data(model), data(model, outliers=7)
    np.testing.assert_array_equal(x, same_x)
    assert (y != thrown).sum() == (np.abs(thrown - y) >= np.ptp(y)).sum() == 7


def test_labels_are_drawn_from_the_true_model():
    best = objective("logistic", records=100_000, true=(1.5, -1), noise=1).best_fit
    assert best.weights == pytest.approx((1.5, -1), abs=0.03)
