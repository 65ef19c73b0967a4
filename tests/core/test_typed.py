"""Typed landscapes, against the same formulas written in Python."""

import math
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sgdviz.core.formulas.parser import FormulaError, parse
from sgdviz.core.formulas.printing import as_text
from sgdviz.core.formulas.tree import FUNCTIONS
from sgdviz.core.generate import generate_tilts
from sgdviz.core.method import Method
from sgdviz.core.models.typed import typed_model
from sgdviz.core.models.typed_defaults import PRESETS
from sgdviz.core.objectives import make_objective
from sgdviz.core.segments import Segments
from sgdviz.core.training import train_chunks
from tests.core import plain
from tests.core.examples import finished_runs

AS_PYTHON = {
    "(1 - w)^2 + 100*(b - w^2)^2": lambda w, b: (1 - w) ** 2 + 100 * (b - w**2) ** 2,
    "2w² − 3·wb × b⁻¹ ÷ 4": lambda w, b: 2 * w**2 - 3 * w / 4,
    "-w^2 + 2^-b^2 - (w - b) - -b": lambda w, b: -(w**2) + 2 ** -(b**2) - (w - b) + b,
    "w**b / (b / w) / 3": lambda w, b: w**b * w / b / 3,
    "(w^2)^b + (-2)^2 w": lambda w, b: w ** (2 * b) + 4 * w,
    "𝑤 SIN(π b)\u200b + e^[w] + 1.5E-1(w + 1)(b - .5)": lambda w, b: (
        w * np.sin(np.pi * b) + np.exp(w) + 0.15 * (w + 1) * (b - 0.5)
    ),
    "ln(w) + asin(b) + max(w, b) + 2min(w^2, 0.5)": lambda w, b: np.log(w) + np.arcsin(b) + b + 2 * w**2,
    "abs(w - b) + sign(w)b": lambda w, b: b - w + b,
    "w": lambda w, b: w,
} | {
    f"{name}(w b + 0.1)": lambda w, b, name=name: getattr(np, name)(w * b + 0.1)
    for name in FUNCTIONS
    if name not in ("abs", "sign", "minimum", "maximum")
}
AT = np.array([0.3, 0.7])


def landscape(formula, noise=1.0, records=100):
    return make_objective(typed_model(formula), *generate_tilts(records, 42, noise))


def run(objective, method, steps, start):
    chunks = list(train_chunks(objective, Segments.of(objective.n, method, steps), start, 0))
    return np.vstack([start, *(chunk.points for chunk in chunks)]), chunks[-1].diverged_at


def exact_gradient(function, theta):
    """A tiny imaginary step loses no digits, as a finite difference would."""
    return np.array([np.imag(function(*(theta + step))) * 1e30 for step in 1e-30j * np.eye(2)])


@pytest.mark.parametrize(("formula", "function"), AS_PYTHON.items())
def test_cost_gradient_and_curvature_are_the_formulas(formula, function):
    objective, gradient = landscape(formula), exact_gradient(function, AT)
    model = objective.model
    assert objective.cost(AT) == pytest.approx(function(*AT), rel=1e-13)
    assert objective.gradient(AT) == pytest.approx(gradient, rel=1e-13)
    assert model.gradient(AT.tolist(), (1.0, 2.0), math) == pytest.approx(np.add(gradient, (1, 2)), rel=1e-13)
    bends = [exact_gradient(function, AT + h) - exact_gradient(function, AT - h) for h in 1e-6 * np.eye(2)]
    curvature = np.ravel(model.curvature(*AT, np.zeros(1), np.zeros(1)))
    assert curvature == pytest.approx(np.ravel(bends)[[0, 1, 3]] / 2e-6, abs=1e-6)
    assert landscape(model.text).cost(AT) == objective.cost(AT)


@pytest.mark.parametrize(("formula", "function"), AS_PYTHON.items())
def test_the_take_home_code_gives_the_same_numbers(formula, function):
    code, names = typed_model(formula).code, {"np": np, "n": 100, "rng": np.random.default_rng(42)}
    exec(f"x = {code.generated_x}\ny = {code.generated_y}".format(noise=2.0), names)
    exec(f"def cost(w, b):\n    return {code.cost}\ndef gradient(w, b, x, y):\n    {code.gradient}", names)
    x, y = names["x"], names["y"]
    np.testing.assert_allclose([x, y], generate_tilts(100, 42, 2.0), atol=1e-14)
    assert names["cost"](*AT) == pytest.approx(function(*AT), rel=1e-13)
    assert names["gradient"](*AT, x[:1], y[:1]) == pytest.approx(
        exact_gradient(function, AT) + np.array([x[0], y[0]])
    )


def test_the_tilts_cancel_exactly_but_not_in_a_part():
    objective = landscape("w^2 + 3b", noise=1e9)
    assert (objective.cost((3, 1)), objective.gradient((3, 1)).tolist()) == (12, [6, 3])
    assert objective.sample(10).cost((3, 1)) == 12
    part = landscape("w^2 + b^2").part(slice(4))
    tilt = np.array([part.x.mean(), part.y.mean()])
    assert part.cost((3, 1)) == pytest.approx(10 + tilt @ (3, 1))
    assert part.best_fit.weights == pytest.approx(-tilt / 2)


@pytest.mark.parametrize("size", [1, 7, 100])
def test_a_run_matches_a_plain_loop_alone_and_among_many(size):
    objective, function = landscape("Rosenbrock", 5.0), next(iter(AS_PYTHON.values()))
    theta, batches = np.array([-1.0, 2.0]), plain.batches(100, size, "shuffle", np.random.default_rng(0))
    for _, batch in zip(range(2500), batches, strict=False):
        tilt = objective.x[batch].mean(), objective.y[batch].mean()
        theta = theta - 5e-4 * (exact_gradient(function, theta) + tilt)
    assert run(objective, Method(size, 5e-4), 2500, (-1, 2))[0][-1] == pytest.approx(theta, abs=1e-9)
    many = finished_runs(objective, Method(size, 5e-4), 2500, start=(-1, 2), seeds=range(100))
    assert many[0, 0, 0] == pytest.approx(theta, abs=1e-9)


@pytest.mark.parametrize("formula", ["w + 1e-9 log(w)", "w + 1e-9 sqrt(w)", "w + 1e-9 w^1.5", "w + 0 ln(w)"])
def test_a_run_ends_before_it_steps_to_where_the_cost_is_undefined(formula):
    objective = landscape(formula, noise=0)
    for size in (1, 100):
        path, diverged_at = run(objective, Method(size, 0.3), 10, (1, 0))
        assert (path[:, 0], diverged_at) == (pytest.approx([1, 0.7, 0.4, 0.1]), 4)
        assert run(objective, Method(size, 0.3), 10, (-1, 0))[1] == 1
    assert np.isnan(finished_runs(objective, Method(1, 0.3), 4, start=(1, 0), seeds=range(50))).all()
    assert objective.cost((-1, 0)) == np.inf


HIMMELBLAU = [(3, 2), (-2.805118, 3.131312), (-3.779310, -3.283186), (3.584428, -1.848126)]


@pytest.mark.parametrize(
    ("formula", "minima"),
    [
        ("Rosenbrock", [(1, 1)]),
        ("Himmelblau", HIMMELBLAU),
        ("(w - 1000)^2 + (b + 50)^2 - 7", [(1000, -50)]),
        ("abs(w + b - 1) + 3abs(w - 2b)", [(2 / 3, 1 / 3)]),
        ("w ln(w) + b^2", [(1 / math.e, 0)]),
        ("w - ln(w - 10) + b^2", [(11, 0)]),
        ("w^4 + b^4 + 1", [(0, 0)]),
        ("-exp(-w^2 - b^2)", [(0, 0)]),
        ("w^2 + b^2 - 10cos(2pi w) - 10cos(2pi b)", [(0, 0)]),
        ("(w^2 - 1)^2 + b^2 + 0.001(w - 1)^2", [(1, 0)]),
    ],
)
def test_all_equally_low_minima_are_found(formula, minima):
    objective = landscape(formula)
    found = objective.model.same_fits(*objective.best_fit.weights)
    np.testing.assert_allclose(sorted(found), sorted(minima), atol=2e-6)
    usual = objective.model.defaults
    path, diverged_at = run(landscape(formula, usual.noise), Method(100, usual.lr), usual.steps, usual.start)
    assert diverged_at is None
    assert objective.cost(path[-1]) < objective.cost(path[0])


@pytest.mark.parametrize(
    "formula",
    [
        "Saddle",
        "w + b",
        "exp(w) + b^2 + 1",
        "exp(-w^2 - b^2)",
        "ln(w^2 + b^2)",
        "-1/(w^2 + b^2)",
        "w^3 - 3w + b^2",
    ],
)
def test_a_cost_without_a_lowest_point_has_no_best_fit(formula):
    assert (landscape(formula).best_fit, landscape(formula).hessian) == (None, None)


@pytest.mark.parametrize("preset", PRESETS.values())
def test_a_presets_runs_stay_in_its_picture(preset):
    usual = typed_model(preset.formula.replace(" ", "")).defaults
    for size in (1, 50, 1000):
        path, _ = run(
            landscape(preset.formula, usual.noise, 1000), Method(size, usual.lr), usual.steps, usual.start
        )
        assert len(path) == usual.steps + 1
        assert ((path > usual.bounds[::2]) & (path < usual.bounds[1::2])).all()


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (" ", "is empty"),
        ("w + x^2", 'have "x" at character 5, after "w \\+"; the weights are called w and b'),
        ("9^9^9^9 + w", "no finite number at character 4"),
        ("w + 1e999", "no finite number at character 5"),
        ("1/2w", r"character 4.*write 1/2\*w or 1/\(2w\)"),
        ("w2", "character 2.*put \\* or \\^"),
        ("sin w", r"character 5.*write sin\(w\)"),
        ("max(w)", r"character 6.*write maximum\(w, b\)"),
        ("2(w + b", "opens a bracket at character 2"),
        ("w + b)", "character 6.*closes no bracket"),
        ("w +", "ends too early at character 4"),
        ("|w|", r"write abs\(w\)"),
        ("0,5w", "decimals with a point"),
        ("f(w, b) = w", "character 9.*only what follows"),
        ("w.real", 'have "." at character 2'),
        ("__import__('os')", 'have "_" at its start'),
        ("2pi", "must depend on w or b"),
        ("sqrt(-1 - w^2)", "no finite value"),
        ("-" * 199 + "w", "nested more than 30 deep"),
        ("w+" * 100 + "b", "201 characters, and the limit is 200"),
    ],
)
def test_a_refusal_points_at_the_place(formula, message):
    with pytest.raises(FormulaError, match=message):
        typed_model(formula)


PIECES = st.sampled_from([*"wb+-*/^(),. 0129e²", "sin(", "ln(", "max(", "exp(", "sqrt(", "1e300"])


@given(st.text(max_size=12) | st.lists(PIECES, max_size=12).map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    message = ""
    try:
        written = as_text(parse(text))
    except FormulaError as error:
        message = str(error)
    else:
        assert as_text(parse(written)) == written
    assert message.isprintable()


FORMULAS = st.recursive(
    st.sampled_from(["w", "b", "w", "b", "0", "2", "-1", "0.5", "1e300"]),
    lambda part: (
        st.builds("({}){}({})".format, part, st.sampled_from("+-*/^"), part)
        | st.builds("{}({})".format, st.sampled_from(list(FUNCTIONS)[:-2]), part)
    ),
    max_leaves=6,
)


@given(FORMULAS | st.sampled_from(["w*" * 99 + "b", "(w^b+" * 25 + "b" + ")" * 25]))
def test_any_formula_gets_a_start_and_runs_without_a_warning(formula):
    with suppress(FormulaError):
        usual = typed_model(formula).defaults
        objective = landscape(formula, usual.noise)
        path, _ = run(objective, Method(1, usual.lr), 20, usual.start)
        assert np.isfinite(objective.cost(path)).all()
        assert objective.best_fit is None or objective.best_fit.cost <= objective.cost(path[0]) + 1e-9
        compile(f"def gradient():\n    {objective.model.code.gradient}", "script", "exec")
