import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import sgdviz
from sgdviz.lessons.scene import Scene
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.race.race import Race
from tests.stage.pixels import coloured, pixels, staged
from tests.views.lone_view import lone_view

PREDICT_FIRST = Scene(
    view="many", records=200, x_range=(-1, 1), true=(2, 1), data_seed=0, lr=0.5, steps=30, batch_size=1
).changed(close_up=False)


def said(stage):
    return [f"{tally.count} {tally.words}".strip() for tally in stage.view.tallies]


def change(stage, **settings):
    """The same tracks serve, since this view does not read them."""
    race = stage.moment.race
    plan = make_plan(race.plan.scene.changed(**settings), race.plan.problem)
    stage.display(Moment(Race(plan, race.tracks, race.plane), stage.moment.position))


@pytest.mark.parametrize(("position", "words"), [(6, "are close"), (30, "ended close")])
def test_the_cloud_and_its_count_are_the_seeds_at_the_playhead(qtbot, position, words):
    stage = staged(qtbot, PREDICT_FIRST, position)
    problem, frame = stage.moment.plan.problem, stage.landscape.camera.main
    x, y, best = problem.objective.x, problem.objective.y, problem.best_fit
    ends = [sgdviz.train(x, y, batch_size=1, steps=position, lr=0.5, seed=k).path[-1] for k in range(200)]
    close = sum((w - best.weights[0]) ** 2 + (b - best.weights[1]) ** 2 <= 0.25**2 for w, b in ends)
    assert said(stage) == [f"{close} of 200 {words}"]
    green = coloured(pixels(stage.landscape), stage.theme.runs[2], 40)
    spots = [spot for end in ends if frame.box.contains(spot := frame.at(end))]
    assert sum(green[int(spot.y()), int(spot.x())] for spot in spots) > 0.75 * len(spots) > 100


def test_repainting_only_the_rows_that_change_leaves_the_right_picture(qtbot):
    stage = staged(qtbot, Scene(view="many"), 0, size=(1024, 768))
    assert QTest.qWaitForWindowExposed(stage)
    for position in (0, 12, 40, 100):
        stage.display(Moment(stage.moment.race, position))
        QApplication.processEvents()
    shown = stage.screen().grabWindow(stage.winId()).copy(stage.view.geometry()).toImage()
    assert abs(pixels(shown) - pixels(stage.view)).max() <= 2


def test_the_ring_has_the_scenes_radius(qtbot):
    stage = staged(qtbot, PREDICT_FIRST.changed(ring=0.8), 0)
    best = stage.moment.plan.problem.best_fit
    accent = coloured(pixels(stage.landscape), stage.theme.accent, 30)
    for w, b in ((best.weights[0] - 0.8, best.weights[1]), (best.weights[0], best.weights[1] - 0.8)):
        spot = stage.landscape.camera.main.at((w, b))
        assert accent[int(spot.y()), int(spot.x())]


def test_the_chart_comes_only_on_request_and_a_new_ring_trains_nothing(qtbot, monkeypatch):
    stage = staged(qtbot, PREDICT_FIRST)
    assert not coloured(pixels(stage.view), stage.theme.accent).any()
    change(stage, chart=True)
    before = coloured(pixels(stage.view), stage.theme.accent)
    assert before.any()
    kinds = []
    monkeypatch.setattr(InlineJobs, "submit", lambda self, kind, *_: kinds.append(kind))
    change(stage, ring=0.15)
    assert [kind for kind in kinds if kind.startswith("view")] == []
    assert int(stage.view.tallies[0].count) < 54
    assert (coloured(pixels(stage.view), stage.theme.accent) != before).any()


def test_four_counts_fit_above_the_chart(qtbot):
    scene = PREDICT_FIRST.changed(batch_size=(1, 2, 4, 8), selected=1, chart=True)
    view, race = lone_view(qtbot, "many", scene, size=(785, 420))
    picture = pixels(view)
    assert all(coloured(picture, view.theme.runs[run.style]).any() for run in race.plan.runs)
    assert coloured(picture, view.theme.accent).any()


def test_nothing_is_given_away_while_the_class_is_asked(qtbot):
    stage = staged(qtbot, PREDICT_FIRST.changed(chart=True))
    stage.display(Moment(stage.moment.race, 0, asking=True))
    assert said(stage) == ["? of 200 end close"]
    assert not coloured(pixels(stage.view), stage.theme.accent).any()
    assert not coloured(pixels(stage.landscape), stage.theme.runs[2]).any()


def test_without_a_best_fit_it_says_so(qtbot):
    stage = staged(qtbot, Scene(view="many", model="logistic", noise=0, steps=5, batch_size=1, chart=True))
    assert "no best fit" in stage.view.caption
    assert said(stage) == ["0 of 200 diverged"]
    assert not coloured(pixels(stage.view), stage.theme.accent).any()


@pytest.mark.parametrize(
    ("settings", "rows"),
    [
        ({"records": 2, "chart": True}, 3),
        ({"budget": 10}, 3),
        ({"lr": 50, "ring": 1e12}, 3),
        ({"visible": (True, False, True), "ring": 1e-12}, 2),
        ({"visible": False}, 0),
        ({"batch_size": (1, 2, 3, 4, 5, 6), "records": 20, "chart": True, "enlarged": True}, 6),
    ],
)
def test_each_visible_run_has_a_row(qtbot, settings, rows):
    stage = staged(qtbot, Scene(view="many", **settings), size=(1024, 768), theme="dark")
    assert len(stage.view.tallies) == rows
    stage.landscape.grab()
    assert all(
        coloured(pixels(stage.view), stage.theme.runs[each.style]).any() for each in stage.view.tallies
    )


def test_side_by_side_each_run_has_a_target_and_a_larger_batch_a_tighter_cloud(qtbot):
    scene = PREDICT_FIRST.changed(batch_size=(1, 8), side_by_side=True)
    view, race = lone_view(qtbot, "many", scene, size=(1200, 700))
    assert [tally.count for tally in view.tallies] == ["54", "196"]
    shots = pixels(view)[120:540]
    small, large = (coloured(shots, view.theme.runs[run.style]).nonzero()[1] for run in race.plan.runs)
    assert small.max() < 600 < large.min()
    assert small.std() > 2 * large.std()
    view.display(Moment(race, 0, asking=True))
    assert not coloured(pixels(view)[120:540], view.theme.runs[2]).any()
