"""Defaults, digits and captions on data of any size."""

import re
from datetime import date

import numpy as np
import pytest
from PySide6.QtCore import QRectF

import sgdviz
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.drawing.axes import date_ticks, ticks
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.race import captions, edits
from sgdviz.race.region import valley_bottom
from sgdviz.race.standings import standings_at
from sgdviz.race.trials import Trial
from sgdviz.tables.columns import Columns
from sgdviz.views.many.figures import Target, cloud_job
from tests.race.races import run_race

rng = np.random.default_rng(3)
X = rng.normal(200, 14, 300)
Y = 0.012 * X - 1.4 + rng.normal(0, 0.1, 300)
SIZES = [1e-6, 1e-3, 1, 4200, 1e9]


def table(size, x=X):
    return Columns(x, size * Y, "flipper", "mass")


def ends(race):
    return standings_at(race, race.plan.clock.length)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_run_gets_most_of_the_way(optimizer, size):
    best = size * np.polyfit((X - X.mean()) / X.std(), Y, 1)
    for end in ends(run_race(Scene(table=table(size), optimizer=optimizer))):
        assert np.linalg.norm(end.weights - best) < 0.2 * np.linalg.norm(best)


@pytest.mark.parametrize("size", SIZES)
def test_the_ring_tells_the_runs_apart(size):
    plan = run_race(Scene(table=table(size))).plan
    gd, mini, sgd = (
        Target.of(plan).count(list(cloud_job(Trial.of(plan, run)))[-1].points[-1]) for run in range(3)
    )
    assert gd == mini == 200 > sgd > 120


@pytest.mark.parametrize("size", SIZES)
def test_printed_figures_keep_three_digits(size):
    end = ends(run_race(Scene(table=table(size))))[0]
    printed = [float(text.replace(",", "").replace("−", "-")) for text in end.figures("0")[2:4]]
    assert printed == pytest.approx(end.weights, rel=5e-3)


@pytest.mark.parametrize("offset", [0, 1e3, 739_251, 1.7e9])
def test_the_printed_equation_gives_the_fit(offset):
    problem = run_race(Scene(table=table(20, X + offset))).plan.problem
    text = captions.data_notes(problem)[-1].replace(",", "").replace("−", "-")
    w, sign, b = re.search(r"mass = (\S+)·flipper (.) (\S+)\.$", text).groups()
    printed = float(w) * (X + offset) + float(sign + b)
    assert np.abs(printed - np.polyval(np.polyfit(X, 20 * Y, 1), X)).max() < 1e-3 * (20 * Y).std()


def test_right_to_left_names_are_fenced_off():
    problem = run_race(Scene(table=Columns(X, Y, "hours", "الدرجة"))).plan.problem
    assert "\u2068الدرجة\u2069 = 0.01" in captions.data_notes(problem)[-1]
    assert "\u2068" not in captions.axis_titles(problem)[0]


def test_the_close_up_goes_away_when_no_path_comes_near():
    assert valley_bottom(run_race(Scene(table=table(1), scale=False))) is None
    assert valley_bottom(run_race(Scene(table=table(1)))) is not None


def test_another_optimizer_brings_its_own_default_lr_but_keeps_a_chosen_one():
    plan = run_race(Scene(table=table(4200))).plan
    assert edits.with_optimizer(plan, "adam").lr == (0.1, 200, 0.1)
    assert edits.with_optimizer(run_race(plan.scene.changed(lr=0.3)).plan, "adam").lr == (0.3,)


def test_years_and_dates_on_an_axis():
    assert [tick.text for tick in ticks(Axis(1989, 2011), 3)] == ["1990", "2000", "2010"]

    def dates(days):
        frame = Frame(QRectF(0, 0, 700, 100), Axis(-0.1, days + 0.1), Axis(0, 1))
        return [(tick.value, tick.text) for tick in date_ticks(frame, date(2023, 12, 30))]

    assert dates(3) == [(0, "2023-12-30"), (1, "2023-12-31"), (2, "2024-01-01"), (3, "2024-01-02")]
    assert dates(100) == [(2, "2024-01"), (33, "2024-02"), (62, "2024-03"), (93, "2024-04")]
    assert dates(800) == [(2, "2024"), (368, "2025"), (733, "2026")]


def test_a_momentum_alone_means_momentum():
    assert Scene().overridden({"momentum": 0.5}).optimizer == ("momentum",)
    assert (
        Scene(optimizer=("sgd", "nesterov", "sgd")).overridden({"momentum": 0.5}).optimizer[1] == "nesterov"
    )
    assert Scene(momentum=0.5).overridden({"lr": 0.2}).optimizer == ("sgd",)
    # g = b − 1, so from b = 3 the velocity is 2 and then 0.5 × 2 + 1.
    assert sgdviz.train([0], [1], steps=2, lr=0.5, start=(0, 3), momentum=0.5).path[:, 1].tolist() == [
        3,
        2,
        1,
    ]


@pytest.mark.parametrize(
    "given", [{"betas": (0.5, 0.6)}, {"alpha": 0.5}, {"momentum": 0.5, "optimizer": "adam"}]
)
def test_a_constant_that_no_run_uses_is_refused(given):
    with pytest.raises(SettingError, match=f"^{next(iter(given))} is used by no run"):
        Scene().overridden(given)
    with pytest.raises(ValueError, match=f"^{next(iter(given))} is used by no run"):
        sgdviz.train(X, Y, **given)


def test_train_takes_what_users_have():
    class Series:
        """As a pandas column offers itself to NumPy."""

        def __array__(self, dtype=None, copy=None):
            return X.astype(dtype)

    expected = sgdviz.train(X, Y, 300, 5, 1e-5).path
    for x in (X[:, None], Series(), X.tolist()):
        run = sgdviz.train(x, Y[:, None], "all", np.int32(5), np.float64(1e-5), start=np.array([-1, -1]))
        np.testing.assert_array_equal(run.path, expected)
    assert Scene(batch_size=np.int64(7), steps=np.uint8(9)).batch_size == (7,)


@pytest.mark.parametrize("size", [1, 30, 4200, 300_000])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("hidden", [(8,), (16, 16)])
def test_a_network_learns_a_y_of_any_size(hidden, activation, size):
    race = run_race(Scene(table=table(size), hidden=hidden, activation=activation))
    costs = [standing.cost() for standing in ends(race)]
    assert all(track.diverged_at is None for track in race.tracks)
    assert max(costs) < np.mean((size * Y) ** 2) / 2 / 10
