"""Several inputs, against a plain loop and scikit-learn."""

import doctest

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import sgdviz
from sgdviz.core.objectives import make_objective
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.race.plane import Plane
from tests.core import plain

rng = np.random.default_rng(1)
X = rng.normal(size=(203, 4))
Y = X @ [1, -2, 0.5, 3] + 1 + rng.normal(size=203)


def targets(model):
    return (Y > 1).astype(float) if model == "logistic" else Y


@pytest.mark.parametrize("model", ["line", "line-mse", "logistic"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("size", "sampling"), [(1, "shuffle"), (50, "replace"), (9, "in-order"), (203, "shuffle")]
)
def test_several_inputs_match_the_plain_loop(model, optimizer, size, sampling):
    how = {"model": model, "optimizer": optimizer, "sampling": sampling, "schedule": "cosine"}
    run = sgdviz.train(X, targets(model), size, 300, 0.01, **how)
    expected = plain.train(X, targets(model), size, 300, 0.01, start=np.zeros(5), **how)
    np.testing.assert_allclose(run.path, expected, atol=1e-9)
    assert run.cost[-1] == pytest.approx(
        plain.cost(model, expected[-1, :-1], expected[-1, -1], X, targets(model))
    )


@pytest.mark.parametrize(
    ("model", "theirs"), [("line", LinearRegression()), ("logistic", LogisticRegression(C=1e12, tol=1e-12))]
)
def test_the_best_fit_is_scikit_learns(model, theirs):
    theirs.fit(X, targets(model))
    expected = np.append(theirs.coef_, theirs.intercept_)
    assert make_objective(model, X, targets(model)).best_fit.weights == pytest.approx(expected, abs=1e-5)


def test_separable_classes_have_no_best_fit():
    assert make_objective("logistic", X, X[:, 0] + X[:, 1] > 0).best_fit is None


def test_a_wave_takes_one_input():
    with pytest.raises(ValueError, match="x must be one column for the wave model"):
        sgdviz.train(X, Y, model="wave")


def test_a_plane_shows_the_true_cost_of_its_points():
    objective = make_objective("line", X, Y)
    plane = Plane(objective, np.arange(5.0), np.array([[0.6, 0.8, 0, 0, 0], [0, 0, 0, 0, 1]]))
    theta = np.array([3, 5, 2, 3, 2.0])
    assert plane.point(theta) == pytest.approx((5, -2))
    cost = plane.cost(np.array([5.0]), np.array([-2.0]), objective)
    assert cost == pytest.approx([plain.cost("line", theta[:4], theta[4], X, Y)])


def test_the_examples_in_the_help_texts_are_true():
    failed, tried = doctest.testmod(sgdviz.api)
    assert (failed, tried > 0) == (0, True)
