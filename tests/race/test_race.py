import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sgdviz
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.race import captions, edits
from sgdviz.race.loading import load_problem
from sgdviz.race.numbers import byte_size, fixed, percent, round_down, short
from sgdviz.race.plan import make_plan
from sgdviz.race.standings import final_standings, standings_at
from sgdviz.race.timeline import Timeline
from sgdviz.tables.columns import Columns
from tests.race.races import run_race


def planned(scene):
    return make_plan(scene, finish(load_problem(scene)))


def table(x, y, **settings):
    return Scene(table=Columns(x, y, "x", "y"), **settings)


@given(
    n=st.integers(2, 60),
    batch=st.integers(1, 70),
    sampling=st.sampled_from(["shuffle", "replace", "in-order"]),
    clock=st.sampled_from(["budget", "time"]),
    length=st.integers(1, 400),
)
def test_a_run_stops_at_its_last_whole_update_that_fits(n, batch, sampling, clock, length):
    plan = planned(
        Scene(records=n, batch_size=batch, sampling=sampling, overhead=2, parallel=4, **{clock: length})
    )
    spent = read = updates = 0
    while True:
        size = min(batch, n if sampling == "replace" else n - read % n)
        spent += size if clock == "budget" else 2 + size / 4
        if spent > length:
            break
        read, updates = read + size, updates + 1
    assert plan.runs[0].updates == updates
    assert finish(final_standings(plan))[0].records_read == read


def test_an_update_that_just_fits_is_not_lost_to_rounding():
    assert [
        planned(Scene(batch_size=1, time=round(count * 1.02, 2))).runs[0].updates for count in range(1, 200)
    ] == list(range(1, 200))


def test_a_schedule_spans_each_runs_own_updates():
    race = run_race(Scene(budget=3_000, schedule="cosine"))
    objective = race.plan.problem.objective
    for track, (batch, steps) in zip(race.tracks, ((1000, 3), (50, 60), (1, 3000)), strict=True):
        alone = sgdviz.train(objective.x, objective.y, batch_size=batch, steps=steps, schedule="cosine")
        np.testing.assert_array_equal(track.weights, alone.path)


def test_the_streamed_table_equals_the_recorded_race():
    race = run_race(Scene(steps=300_000, lr=[1.5, 0.1, 0.01]))
    for kept, streamed in zip(standings_at(race, 300_000), finish(final_standings(race.plan)), strict=True):
        assert (kept.update, kept.weights, kept.diverged_at) == (
            streamed.update,
            streamed.weights,
            streamed.diverged_at,
        )
        assert kept.path_length == pytest.approx(streamed.path_length)
    assert streamed.path_length == pytest.approx(np.hypot(*np.diff(race.tracks[2].weights, axis=0).T).sum())


def test_steps_visit_every_move_of_any_run_in_both_directions():
    race = run_race(Scene(records=10, batch_size=["all", 4], budget=21))
    positions = [0]
    while positions[-1] < 21:
        positions.append(race.next_update(positions[-1]))
    assert positions == [0, 4, 8, 10, 14, 18, 20, 21]
    assert [race.previous_update(position) for position in positions[:-1]] == [0, 0, 4, 8, 10, 14, 18]


def test_no_run_may_pass_the_limit_on_steps():
    with pytest.raises(SettingError, match="more than 100,000,000 updates of a run"):
        planned(Scene(budget=100_000_001))
    plan = planned(Scene(batch_size=["all", 50], budget=400_000_000))
    assert planned(edits.with_batch_size(plan.scene, 1, plan.problem)).runs[1].updates == 100_000_000


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"batch_size": ["all", 1, 1]}, ["Gradient descent", "Mini-batch SGD", "SGD"]),
        ({"batch_size": [1, 8, 64]}, ["SGD", "Batch 8", "Batch 64"]),
        ({"batch_size": "all", "lr": [0.85, 0.95]}, ["GD, η 0.85", "GD, η 0.95"]),
        ({"batch_size": "all", "optimizer": ["sgd", "adam"]}, ["Gradient descent", "Adam"]),
        ({"batch_size": 1, "schedule": ["constant", "cosine"]}, ["SGD, constant", "SGD, cosine"]),
        ({"batch_size": [1, 1]}, ["SGD", "SGD (2)"]),
    ],
)
def test_runs_are_named_by_what_differs(settings, names):
    runs = planned(Scene(**settings)).runs
    assert [run.name for run in runs] == names
    assert len({run.style for run in runs}) == len(runs)


@pytest.mark.parametrize(("records", "batch"), [(3, 2), (20, 5), (99, 24), (100, 50)])
def test_the_default_mini_batch_suits_small_data(records, batch):
    assert planned(Scene(records=records)).runs[1].method.batch_size == batch


def test_unscaled_x_diverges_with_its_remedy_and_the_default_rate_does_not():
    wild = table([100, 200, 300], [1, 2, 3], scale=False, lr=0.1, batch_size="all")
    (standing,) = standings_at(run_race(wild), 100)
    assert (standing.state, standing.remedy) == ("diverged", "use η below 4.28e−5, or scale x")
    for standing in standings_at(run_race(wild.changed(lr=None, batch_size=None)), 100):
        assert standing.state == ""
        assert standing.cost() < 1e-4


def test_gradient_descent_is_called_unstable_before_it_diverges_and_the_others_go_on():
    race = run_race(Scene(lr=[0.95, 0.1, 0.1], steps=500))
    assert [each.state for each in standings_at(race, 5)] == ["unstable", "", ""]
    assert [each.state for each in standings_at(race, 500)] == ["diverged", "", ""]
    assert [each.update for each in standings_at(race, 500)][1:] == [500, 500]


def test_scaling_is_said_and_the_line_is_given_in_the_files_units():
    problem = planned(table([10, 20, 30], [25, 45, 65])).problem
    assert problem.best_fit.weights == pytest.approx((16.330, 45), abs=5e-4)
    assert "standardised" in captions.axis_titles(problem)[0]
    assert "y = 2x + 5" in " ".join(captions.landscape_notes(problem, problem.plane))


def test_separable_classes_are_said_to_have_no_best_fit():
    problem = planned(table([1, 2, 3, 4], [0, 0, 1, 1])).problem
    assert "no best fit" in " ".join(captions.landscape_notes(problem, problem.plane))


def test_a_takeaway_outlives_a_change_of_view_but_not_of_settings():
    home = Scene(steps=100)
    assert not planned(Scene(view="map", lr=[0.1] * 3, batch_size=[1000, 50, 1])).departs_from(home)
    assert all(
        planned(Scene(**change)).departs_from(home) for change in ({"seed": 1}, {"noise": 1}, {"steps": 99})
    )


def test_a_long_race_spends_its_first_fifth_on_its_first_hundred_updates():
    assert Timeline(100, 100).position(0.5) == 50
    long = Timeline(1e6, 10**6)
    assert (long.position(0), long.position(1)) == (0, 1e6)
    assert long.position(0.2) < 100
    assert long.share(long.position(0.7)) == pytest.approx(0.7)


def test_numbers_read_well():
    assert [fixed(value, 3) for value in (2.9970, -0.0, 1234.5678, 4e-7, 3e9)] == [
        "2.997",
        "0.000",
        "1,234.6",
        "4.00e−7",
        "3.00e9",
    ]
    assert [short(value) for value in (0.1, 1e6, 2.5e-5, -3)] == ["0.1", "1,000,000", "2.5e−5", "−3"]
    assert (round_down(0.9209, 3), round_down(0.3, 1)) == (0.92, 0.3)
    assert [byte_size(count) for count in (16, 16_000, 16_000_000)] == ["16 B", "16 kB", "16 MB"]


def test_a_table_named_by_a_roundabout_path_is_still_the_scenes_own(tmp_path):
    (tmp_path / "week").mkdir()
    (tmp_path / "rows.csv").write_text("1,2\n2,5\n3,5\n")
    scene = Scene(table=tmp_path / "week" / ".." / "rows.csv")
    assert not planned(scene).departs_from(scene)


def test_one_wrong_record_is_never_rounded_away():
    assert [percent(each) for each in (1, 0.999, 0.864, 0.001, 0)] == ["100%", "99%", "86%", "1%", "0%"]
