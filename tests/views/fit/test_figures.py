import re
from itertools import islice

import numpy as np
import pytest

from sgdviz.core.method import Method
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.segments import Segments
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.moment import Moment
from sgdviz.stage.landscape.momentum_arrows import paused_update
from sgdviz.tables.columns import Columns
from sgdviz.views.fit.figures.arithmetic import note_count, notes, sums
from sgdviz.views.fit.figures.batches import BatchReader, BatchRequest, Epoch
from sgdviz.views.fit.figures.scatter import MOST_DOTS, predicted, scatter_of
from tests.core import plain
from tests.race.races import run_race


def answer_at(race, position, **state):
    return BatchReader().answer(BatchRequest.at(Moment(race, position, **state)))


def number(text):
    return float(re.sub(r"[(),]", "", text).replace("−", "-"))


def last_digit(text):
    mantissa, _, power = text.replace("−", "-").partition("e")
    return 10.0 ** (int(power or 0) - len(mantissa.partition(".")[2]))


def plain_batches(race, count):
    method, objective = race.plan.runs[race.plan.selected].method, race.plan.problem.objective
    batches = plain.batches(objective.n, method.batch_size, method.sampling, np.random.default_rng(0))
    return [(objective.x[batch], objective.y[batch]) for batch in islice(batches, count)]


@pytest.mark.parametrize("sampling", ["shuffle", "replace", "in-order"])
@pytest.mark.parametrize("model", ["line", "line-mse", "logistic", "wave"])
def test_the_marked_records_give_the_update_shown(model, sampling):
    race = run_race(
        Scene(model=model, sampling=sampling, schedule="cosine", records=23, batch_size=5, steps=12, lr=0.1)
    )
    for update, (x, y) in enumerate(plain_batches(race, 12), start=1):
        answer = answer_at(race, update)
        (marked,) = answer.marked
        assert marked.records.tolist() == np.column_stack([x, y]).tolist()
        before = race.tracks[0].weights[update - 1]
        gradient = plain.gradient(model, *before, *marked.records.T)
        rate = plain.rate("cosine", 0.1, update - 1, 12)
        for row, old, slope in zip(sums(answer.update)[1:], before, gradient, strict=True):
            assert number(row[3]) == pytest.approx(rate, rel=1e-4)
            assert number(row[5]) == pytest.approx(slope, abs=1e-4, rel=1e-4)
            assert number(row[7]) == pytest.approx(old - rate * slope, abs=last_digit(row[7]))


def test_the_first_update_of_a_textbook_example():
    table = Columns(np.array([1.0, 1, 2, 2]), np.array([2.0, 2, 4, 4]), "x", "y")
    race = run_race(Scene(table=table, scale=False, batch_size=4, lr=0.1))
    assert [" ".join(row) for row in sums(answer_at(race, 1).update)[1:]] == [
        "w ← 0.0000 − 0.1 × (−5.0000) = 0.5000",
        "b ← 0.0000 − 0.1 × (−3.0000) = 0.3000",
    ]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "data", [{}, {"x_range": (1e3, 3e3)}, {"true": (3e-5, 2e-5), "noise": 1e-6, "start": (0, 0)}, {"lr": 2}]
)
def test_the_written_sums_add_up_by_hand(optimizer, data):
    race = run_race(Scene(optimizer=optimizer, batch_size=10, schedule="inverse", **data))
    for position in (1, 2, 7, 60, 100):
        update = answer_at(race, position).update
        for _, old, _, rate, _, factor, _, new in sums(update)[1:]:
            by_hand = number(old) - number(rate) * number(factor)
            assert by_hand == pytest.approx(number(new), abs=2 * last_digit(new), rel=1e-4)
        for in_full in (False, True):
            assert len(notes(update, in_full)) == note_count(update.run.method, in_full)


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_the_velocity_is_the_decaying_sum_of_the_gradients(optimizer):
    race = run_race(Scene(optimizer=optimizer, momentum=0.6, batch_size=10, steps=9, schedule="step"))
    velocity = np.zeros(2)
    for update, records in enumerate(plain_batches(race, 8), start=1):
        old, gradient = velocity, plain.gradient("line", *race.tracks[0].weights[update - 1], *records)
        velocity = 0.6 * old + gradient
        motion = paused_update(Moment(race, update)).worked()
        assert motion.velocity == pytest.approx(velocity)
        written = [number(text) for text in re.findall(r"−?\d[\d.]*", " ".join(notes(motion, True)))]
        assert written == pytest.approx([*gradient, 0.6, *old, *velocity], abs=0.006)


def test_a_step_lost_to_rounding_still_has_its_velocity():
    race = run_race(Scene(batch_size="all", optimizer="momentum", lr=1e-30))
    data = race.plan.problem.objective
    gradient = plain.gradient("line", -1, -1, data.x, data.y)
    assert answer_at(race, 3).update.velocity == pytest.approx((1 + 0.9 + 0.81) * gradient)


def test_only_a_paused_run_that_has_moved_is_worked_out():
    race = run_race(Scene())
    assert [len(each.records) for each in answer_at(race, 5, playing=True).marked] == [50, 1]
    assert answer_at(race, 5, playing=True).update is None
    for answer in (answer_at(race, 0), answer_at(race, 5, asking=True)):
        assert (answer.marked, answer.update) == ([], None)


def test_a_momentum_run_has_its_arrows_though_another_is_selected():
    race = run_race(Scene(batch_size="all", optimizer=("sgd", "momentum")))
    assert (answer_at(race, 4).update.run.name, paused_update(Moment(race, 4)).run.name) == (
        "Gradient descent",
        "Momentum",
    )


def test_a_large_batch_is_marked_in_part_and_worked_out_whole():
    race = run_race(Scene(records=9000, batch_size=4500, steps=2))
    answer, (x, y) = answer_at(race, 2), plain_batches(race, 2)[1]
    assert answer.marked[0].records[:, 0].tolist() == x[::5].tolist()
    assert answer.update.gradient == pytest.approx(plain.gradient("line", *race.tracks[0].weights[1], x, y))


def test_each_epoch_of_small_data_has_its_own_order():
    race = run_race(Scene(records=20, batch_size=5, steps=10))
    read = np.concatenate([x for x, _ in plain_batches(race, 10)]).tolist()
    assert [answer_at(race, update).order.tolist() for update in (4, 5, 9)] == [
        read[:20],
        read[20:40],
        read[40:],
    ]


def test_the_last_batch_of_an_epoch_is_smaller():
    epochs = [Epoch.of(Segments.of(5, Method(2, 0.1), 9), update) for update in range(5)]
    assert [(each.number, each.batch) for each in epochs] == [(1, 0), (1, 1), (1, 2), (1, 3), (2, 1)]
    assert [5 * (each.end - each.begin) for each in epochs] == pytest.approx([0, 2, 2, 1, 2])


def test_epochs_with_replacement_count_records():
    epoch = Epoch.of(Segments.of(10, Method(4, 0.1, sampling="replace"), 9), 8)
    assert (epoch.number, epoch.end) == (4, pytest.approx(0.2))


def test_many_records_keep_their_count_and_their_outliers():
    x = np.random.default_rng(1).uniform(0, 1, 500_000)
    y = x.copy()
    y[[7, 450_000]] = 9, -4
    scatter = finish(scatter_of(finish(load_problem(Scene(table=Columns(x, y, "x", "y"))))))
    assert len(scatter.dots) <= MOST_DOTS
    assert len(scatter.dots) + scatter.counts.sum() == 500_000
    assert scatter.y_range == (-4, 9)
    for outlier in (7, 450_000):
        assert np.isclose(scatter.dots, [x[outlier], y[outlier]]).all(axis=1).any()


def test_scaled_data_and_its_line_are_in_the_files_units():
    table = Columns(np.array([10.0, 20, 30]), np.array([25.0, 45, 65]), "x", "y")
    problem = finish(load_problem(Scene(table=table)))
    best = problem.best_fit
    assert finish(scatter_of(problem)).dots == pytest.approx(np.column_stack([table.x, table.y]))
    assert predicted(problem, (best.weights[0], best.weights[1]), np.array([0.0, 100])) == pytest.approx(
        [5, 205]
    )
