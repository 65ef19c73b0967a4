"""Networks and softmax, against finite differences, scikit-learn and the lesson's figures."""

import tracemalloc
from itertools import islice

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier, MLPRegressor

import sgdviz
from sgdviz.core.batches import BatchReplay
from sgdviz.core.data import held_out_split
from sgdviz.core.generate import generate_pattern
from sgdviz.core.method import Method
from sgdviz.core.objectives import make_objective
from sgdviz.core.segments import Segments
from sgdviz.core.training import train_chunks

SPIRAL = generate_pattern("spiral", records=1000, seed=42)
NETWORK = {"model": "logistic", "hidden": (16, 16)}


def example(classes, n=120, columns=3, seed=0, signal=1.0):
    """With no classes, y is a quantity."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, columns))
    scores = x @ rng.normal(0, signal, (columns, classes or 1)) + rng.gumbel(size=(n, classes or 1))
    return x, scores.argmax(axis=1) if classes else scores[:, 0]


def differences(function, theta):
    return (
        np.array([function(theta + step) - function(theta - step) for step in 1e-6 * np.eye(len(theta))])
        / 2e-6
    )


@pytest.mark.parametrize(
    ("model", "classes"), [("line", 0), ("line-mse", 0), ("logistic", 2), ("logistic", 5)]
)
@pytest.mark.parametrize("hidden", [(), (1,), (4, 3), (5, 2, 4)])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_gradients_match_finite_differences(model, classes, hidden, activation):
    objective = make_objective(model, *example(classes), hidden, activation)
    theta = np.random.default_rng(1).normal(size=objective.size)
    assert objective.gradient(theta) == pytest.approx(differences(objective.cost, theta), abs=1e-6)
    for some in (np.array([7]), np.array([3, 3, 50])):
        expected = differences(objective.part(some).cost, theta)
        assert objective.gradient(theta, some) == pytest.approx(expected, abs=1e-6)


def flat(mlp):
    return np.concatenate([np.append(w.T, b) for w, b in zip(mlp.coefs_, mlp.intercepts_, strict=True)])


@pytest.mark.parametrize("classes", [0, 2, 4])
@pytest.mark.parametrize(("hidden", "activation"), [((6, 5), "tanh"), ((4, 7, 3), "relu"), ((300,), "tanh")])
@pytest.mark.parametrize(("size", "momentum"), [(1, 0), (50, 0.9), (120, 0)])
def test_a_run_is_scikit_learns_from_the_same_weights(classes, hidden, activation, size, momentum):
    x, y = example(classes)
    mlp = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=hidden,
        activation=activation,
        solver="sgd",
        alpha=0,
        batch_size=size,
        learning_rate_init=0.01,
        momentum=momentum,
        nesterovs_momentum=False,
        shuffle=False,
        random_state=0,
    )
    # Its first epoch only serves to make the weights, so its velocity is dropped.
    mlp.partial_fit(x, y, **{"classes": np.arange(classes)} if classes else {})
    del mlp._optimizer
    start, model = flat(mlp), "logistic" if classes else "line"
    for _ in range(2):
        mlp.partial_fit(x, y)
    how = {"hidden": hidden, "activation": activation, "momentum": momentum, "sampling": "in-order"}
    run = sgdviz.train(x, y, size, 2 * -(-120 // size), 0.01, start=start, model=model, **how)
    end, objective = run.path[-1], make_objective(model, x, y, hidden, activation)
    np.testing.assert_allclose(end, flat(mlp), atol=1e-9)
    if classes:
        chances = mlp.predict_proba(x)
        np.testing.assert_allclose(objective.predict(end, x), chances if classes > 2 else chances[:, 1])
        assert (run.cost[-1], objective.accuracy(end)) == pytest.approx(
            (log_loss(y, chances), mlp.score(x, y))
        )
    else:
        np.testing.assert_allclose(objective.predict(end, x), mlp.predict(x))
        assert run.cost[-1] == pytest.approx(np.mean((mlp.predict(x) - y) ** 2) / 2)
        assert objective.accuracy(end) is None


def test_the_spiral_gives_the_lessons_figures():
    runs = [sgdviz.train(*SPIRAL, size, 2000, **NETWORK) for size in ("all", 50, 1)]
    spiral = make_objective("logistic", *SPIRAL, (16, 16))
    assert spiral.cost(runs[0].path[0]) == pytest.approx(0.705800, abs=5e-7)
    whole, mini, single = (spiral.cost(run.path[-1]) for run in runs)
    assert (mini, single) == pytest.approx((0.187, 0.614), abs=1e-3)
    assert whole == pytest.approx(0.17, abs=0.06)
    assert (runs[0].cost[20], runs[1].cost[400]) == pytest.approx((0.60, 0.40), abs=0.01)


def test_the_moons_are_overfitted_as_in_the_lesson():
    moons = make_objective("logistic", *generate_pattern("moons", records=100, seed=42, noise=0.35), (16, 16))
    training, held_out = map(moons.part, held_out_split(100, 0.5, 42))
    run = sgdviz.train(training.inputs, training.y, 10, 10_000, **NETWORK)
    curve = held_out.cost(run.path)
    assert run.cost[-1] < 0.002
    assert curve.min() == pytest.approx(0.33, abs=0.02)
    assert curve[-1] == pytest.approx(1.7, abs=0.2)


def test_the_held_out_records_are_the_head_of_a_permutation():
    training, held_out = held_out_split(11, 0.25, 5)
    assert held_out.tolist() == sorted(np.random.default_rng(5).permutation(11)[:3])
    assert training.tolist() == [each for each in range(11) if each not in held_out]


def test_a_part_keeps_the_architecture_even_if_it_lacks_a_class():
    x, y = example(4)
    objective = make_objective("logistic", x, y, (5,), "relu")
    for part in (objective.part(np.flatnonzero(y == 0)), objective.sample(3)):
        assert (part.layer_shapes, part.network.activation) == (((5, 3), (4, 5)), "relu")
    assert (objective.convex, objective.best_fit, objective.hessian) == (False, None, None)


def test_two_weights_have_an_accuracy_too():
    assert make_objective("logistic", [-2, -1, 1, 2], [0, 1, 1, 1]).accuracy((1, 0)) == 0.75


@pytest.mark.parametrize(("classes", "columns", "n"), [(3, 1, 200), (4, 3, 300), (20, 100, 6000)])
def test_the_best_softmax_is_scikit_learns(classes, columns, n):
    x, y = example(classes, n, columns, signal=columns**-0.5)
    theirs = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000).fit(x, y)
    objective = make_objective("logistic", x, y)
    assert objective.best_fit.weights == pytest.approx(np.append(theirs.coef_, theirs.intercept_), abs=1e-4)
    if objective.size < 100:
        best = np.array(objective.best_fit.weights)
        np.testing.assert_allclose(objective.hessian, differences(objective.gradient, best), atol=1e-7)
    else:
        assert objective.hessian is None


def can_be_split(x, y, classes):
    """Whether some direction lowers no record's lead over any other class, and raises one."""
    x, rows = np.column_stack([x, np.ones(len(x))]), np.eye(classes)
    leads = np.array(
        [np.kron(rows[own] - other, each) for each, own in zip(x, y, strict=True) for other in rows]
    )
    return linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_there_is_a_best_fit_just_where_no_class_can_be_split_off(classes):
    answers = []
    for seed in range(40):
        x, y = example(classes, 12 * classes, seed=seed, signal=2.0)
        objective = make_objective("logistic", x, y, classes=classes)
        answers.append(can_be_split(x, y, classes))
        assert objective.separable == (objective.best_fit is None) == answers[-1], seed
    assert 0 < sum(answers) < len(answers)


def test_columns_that_repeat_or_lie_far_from_zero_do_not_spoil_the_best_fit():
    x, y = example(0)
    awkward = np.column_stack([x * [1e-9, 1, 1e9] + [0, 1e6, 0], x[:, 0], np.full(len(x), 0.1)])
    assert make_objective("line", awkward, y).best_fit.cost == pytest.approx(
        make_objective("line", x, y).best_fit.cost
    )


@pytest.mark.parametrize("names", [["ant", "bee", "cat"], [-1, 2, 10], ["no", "yes"], [-1, 1]])
def test_labels_are_numbered_in_sorted_order(names):
    x, y = example(len(names))
    for function in (lambda *data, **how: sgdviz.train(*data, **how).path, sgdviz.batch_gradients):
        named, numbered = (
            function(x, each, model="logistic", hidden=[3]) for each in ([names[k] for k in y], y)
        )
        np.testing.assert_array_equal(named, numbered)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"hidden": (1000, 1000)}, "hidden gives 1,005,001 weights.*the largest that would run is 313 313$"),
        ({"hidden": (2, 2, 2, 2)}, "hidden takes at most 3"),
        ({"hidden": (0,)}, "hidden must be a whole number"),
        ({"hidden": (4,), "activation": "step"}, "activation must be one of tanh, relu"),
        ({"hidden": (4,), "model": "wave"}, "hidden layers cannot go with the wave model"),
        ({"hidden": (16, 16), "steps": 10**7}, "steps must be at most 1,483,678 with 337 weights"),
        ({"y": np.arange(1000) % 21}, "y must have 2 to 20 different labels, not 21"),
        ({"y": ["a", "b"] * 499 + ["a", np.nan]}, r"y\[999\] is not text"),
        ({"x": np.ones((2, 100_000)), "y": [0, 1]}, "at most 99,999 columns would run"),
    ],
)
def test_what_cannot_run_is_refused(how, message):
    with pytest.raises(ValueError, match=message):
        sgdviz.train(**{"x": SPIRAL[0], "y": SPIRAL[1], "model": "logistic"} | how)


def test_a_network_may_grow_as_large_as_y():
    x, y = example(0)
    assert sgdviz.train(x, y + 1e5, "all", 50, hidden=(2,)).diverged_at is None


def test_a_checkpoint_makes_the_same_updates_again():
    spiral = make_objective("logistic", *SPIRAL, (8,))
    segments = Segments.of(1000, Method(7, 0.01, "adam"), 900)
    chunk = list(train_chunks(spiral, segments, spiral.default_start(), 0))[-1]
    np.testing.assert_array_equal(chunk.checkpoint.resume(spiral, BatchReplay(), 900)[0], chunk.points)


@pytest.mark.parametrize(("hidden", "size"), [((), 39_999), ((), 40_000), ((250, 250), 1), ((50,), 20_000)])
def test_a_chunk_needs_little_memory(hidden, size):
    objective = make_objective("line", *example(0, 40_000, 100), hidden)
    chunks = train_chunks(
        objective, Segments.of(40_000, Method(size, 1e-4), 1000), objective.default_start(), 0
    )
    tracemalloc.start()
    try:
        assert all(len(chunk.points) for chunk in islice(chunks, 3))
        assert tracemalloc.get_traced_memory()[1] < 13e6 < objective.inputs.nbytes / 2
    finally:
        tracemalloc.stop()
