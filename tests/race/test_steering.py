import numpy as np
import pytest

import sgdviz
from sgdviz.lessons.changes import RunChange
from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.race import edits, steering
from sgdviz.race import track as track_module
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.race.standings import standings_at
from sgdviz.race.stream import race_chunks
from sgdviz.race.worked_update import UpdateOfRun
from tests.core import plain
from tests.race.races import run_race

CLOCKS = [{"steps": 100}, {"epochs": 3}, {"time": 300}]


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize("schedule", ["constant", "cosine"])
@pytest.mark.parametrize(("name", "value"), [("lr", 0.02), ("batch_size", 7)])
def test_a_change_leaves_the_past_alone_on_every_clock(clock, schedule, name, value):
    before = run_race(Scene(schedule=schedule, **clock))
    position = 0.4 * before.plan.clock.length
    after = run_race(steering.with_change(before.plan, position, name, value))
    made = before.updates_at(position)
    assert after.updates_at(position) == made
    for run, count in enumerate(made):
        old, new = (race.tracks[run].weights for race in (before, after))
        np.testing.assert_array_equal(old[: count + 1], new[: count + 1])
        assert (old[count + 1] != new[count + 1]).any() == (name == "lr" or run == 1)
    end = standings_at(after, after.plan.clock.length)[1]
    spent = {"steps": end.update, "budget": end.records_read, "time": end.update + end.records_read / 50}
    assert 0.99 * after.plan.clock.length <= spent[after.plan.clock.name] <= after.plan.clock.length
    if schedule == "cosine":
        rates = [
            end.run.segments.learning_rate(t) / end.run.segments.at(t).method.lr
            for t in range(1, end.update + 1)
        ]
        assert -0.05 < min(np.diff(rates)) < max(np.diff(rates)) < 0 < rates[-1] < 0.01


def test_changes_are_merged_replaced_and_removed():
    def edited(plan, *edit):
        return make_plan(steering.with_change(plan, *edit), plan.problem)

    plain_plan = run_race(Scene()).plan
    plan = edited(edited(plain_plan, 40, "lr", 0.05), 40, "lr", 0.02)
    assert plan.scene.change == (RunChange(40, 0.02),)
    assert edited(plan, 40, "lr", 0.1).scene.change == ()
    assert edited(plan, 20, "lr", 0.3).scene.change == (RunChange(20, 0.3),)
    plan = edited(plan, 60, "batch_size", 1000)
    assert plan.scene.change == (RunChange(40, 0.02), RunChange(60, None, "all", 2))
    assert steering.without_last_change(plan, 50).change == (RunChange(60, None, "all", 2),)
    assert steering.without_last_change(plan, 100).change == (RunChange(40, 0.02),)
    assert edits.with_run_removed(plan.scene.changed(selected=1)).change[1].run == 1
    assert edits.with_run_removed(plan.scene).change == (RunChange(40, 0.02),)
    assert plan.departs_from(plain_plan.scene)


def test_runs_that_differ_only_by_a_change_are_named_by_it():
    scene = Scene(batch_size=(1, 1, 1), change=["after=20,lr=0.02,run=2", "after=20,batch-size=10,run=3"])
    assert [run.name for run in run_race(scene).plan.runs] == [
        "SGD",
        "SGD, then η 0.02",
        "SGD, then batch 10",
    ]


def test_epochs_are_a_budget():
    plan = run_race(Scene(epochs=2.5, records=200)).plan
    assert [run.updates for run in plan.runs] == [2, 10, 500]
    assert edits.with_length(plan.scene, "300 records").budget == 300
    assert edits.with_length(plan.scene, 3).epochs == 3
    with pytest.raises(SettingError, match="epochs cannot go with steps"):
        Scene(steps=3, epochs=1)


@pytest.mark.parametrize(
    ("scene", "name"),
    [(Scene(epochs=1e6), "epochs"), (Scene(model="wave", records=300, steps=10**8), "steps")],
)
def test_too_much_work_is_refused_with_the_most_that_would_run(scene, name):
    problem = run_race(scene.changed(steps=1)).plan.problem
    with pytest.raises(SettingError, match=f"^{name} .*the most that would run is") as refusal:
        make_plan(scene, problem)
    most = float(str(refusal.value).split()[-1].replace(",", ""))
    make_plan(scene.changed(**{name: most}), problem)
    with pytest.raises(SettingError):
        make_plan(scene.changed(**{name: round(1.11 * most)}), problem)


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_any_update_of_a_run_too_long_to_keep_is_made_again_exactly(monkeypatch, optimizer):
    monkeypatch.setattr(track_module, "_MOST_ROWS", 2_000)
    change = {"after": 31_111, "batch_size": 3}
    race = run_race(Scene(batch_size=1, steps=60_001, optimizer=optimizer, lr=0.01, change=[change]))
    data, (track,) = race.plan.problem.objective, race.tracks
    path = sgdviz.train(data.x, data.y, 1, 60_001, 0.01, optimizer=optimizer, changes=[change]).path
    lengths = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
    assert len(track.weights) <= 2_001
    np.testing.assert_array_equal(track.weights, path[track.updates_of(np.arange(len(track.weights)))])
    for update in (60_001, 7, 59_999, 31_111, 31_112, 20_002, 20_001):
        (standing,) = Moment(race, update).standings
        assert (standing.update, standing.weights) == (update, tuple(path[update]))
        assert standing.path_length == pytest.approx(lengths[update])
        (in_play,) = Moment(race, update, playing=True).standings
        assert update - track.stride < in_play.update <= update
        assert in_play.weights == tuple(path[in_play.update])
        worked = UpdateOfRun(race.plan.problem, standing.run, track, update).worked()
        assert worked.before - 0.01 * worked.direction == pytest.approx(path[update], abs=1e-12)
    assert plain.cost("line", *path[-1], data.x, data.y) == pytest.approx(
        Moment(race, 60_001).selected.cost()
    )


@pytest.mark.parametrize("sampling", ["shuffle", "replace"])
@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_a_long_past_is_taken_over_and_the_run_goes_on_as_a_fresh_one_would(optimizer, sampling):
    old = run_race(Scene(steps=180_000, lr=0.01, optimizer=optimizer, sampling=sampling))
    scene = steering.with_change(old.plan, 170_001, "lr", 0.002)
    race = old.changed_to(make_plan(scene, old.plan.problem))
    assert 80_000 < race.computed <= 170_001
    for chunk in race_chunks(race.plan, race.unfinished):
        race.record(chunk)
    for ours, fresh in zip(race.tracks, run_race(scene).tracks, strict=True):
        np.testing.assert_array_equal(ours.weights, fresh.weights)
        assert ours.at(180_000)[1] == fresh.at(180_000)[1]
