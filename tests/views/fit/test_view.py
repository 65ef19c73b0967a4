from itertools import islice

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from sgdviz.lessons.scene import Scene
from sgdviz.race.captions import errors_note
from sgdviz.race.moment import Moment
from sgdviz.tables.columns import Columns
from sgdviz.views.fit.epoch_strip import bar_box
from tests.core import plain
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels, staged
from tests.views.lone_view import (
    AWKWARD_SCENES,
    BLACK,
    GOLD,
    GREEN,
    LIGHT,
    HeldJobs,
    at,
    lone_view,
    within,
)


def test_the_batch_is_marked_and_the_line_drawn(qtbot):
    view, race = lone_view(qtbot, "fit", Scene(batch_size=8), 9)
    black, frame, data = coloured(pixels(view), BLACK), view.parts.frame, race.plan.problem.objective
    batch = list(islice(plain.batches(1000, 8, "shuffle", np.random.default_rng(0)), 9))[-1]
    assert all(at(black, frame.at((data.x[record], data.y[record]))) for record in batch)
    w, b = race.tracks[0].weights[9]
    assert all(at(black, frame.at((x, w * x + b))) for x in (0.1, 1.0, 1.9))


def test_a_full_batch_colours_every_record(qtbot):
    view, race = lone_view(qtbot, "fit", Scene(batch_size="all", records=30), 1)
    gold, data = coloured(pixels(view), GOLD), race.plan.problem.objective
    assert (
        np.mean([at(gold, view.parts.frame.at(record)) for record in zip(data.x, data.y, strict=True)]) > 0.9
    )


def test_a_hidden_run_is_not_drawn(qtbot):
    for visible in (True, False):
        view, _ = lone_view(qtbot, "fit", Scene(visible=(True, True, visible)), 62)
        assert coloured(pixels(view), GREEN).any() == visible


def test_a_line_that_misses_the_plot_leaves_its_marker_at_that_edge(qtbot):
    view, _ = lone_view(qtbot, "fit", Scene(), 0)
    rows = np.flatnonzero(coloured(pixels(view), GREEN).any(axis=1))
    assert view.parts.frame.box.bottom() - 45 < rows.min() < rows.max() <= view.parts.frame.box.bottom()


@pytest.mark.parametrize("size", [(670, 300), (785, 350), (675, 510), (1860, 750)])
@pytest.mark.parametrize("scene", [Scene(), Scene(model="wave", optimizer="momentum"), Scene(true=(-3, 2))])
def test_pausing_adds_the_working_in_an_empty_corner_and_moves_nothing(qtbot, scene, size):
    view, race = lone_view(qtbot, "fit", scene.changed(worked=True), 62, size, playing=True)
    playing = pixels(view)
    view.display(Moment(race, 62))
    changed = (pixels(view) != playing).any(axis=2)
    corner, data = view.parts.working, race.plan.problem.objective
    assert within(changed, corner).sum() > 2000
    within(changed, corner.adjusted(-1, -1, 40, 2))[:] = False
    assert not changed.any()
    assert not any(corner.contains(view.parts.frame.at(each)) for each in zip(data.x, data.y, strict=True))


@pytest.mark.parametrize(
    ("settings", "update", "begin", "end"),
    [
        ({"batch_size": 250}, 6, 0.25, 0.5),
        ({"batch_size": 400}, 3, 0.8, 1),
        ({"batch_size": 400, "sampling": "replace"}, 4, 0.2, 0.6),
        ({"batch_size": 1, "records": 10**6, "steps": 700_000}, 700_000, 0.7, 0.7),
    ],
)
def test_the_strip_shows_the_batchs_place_in_its_epoch(qtbot, settings, update, begin, end):
    view, race = lone_view(qtbot, "fit", Scene(**settings), update)
    run = race.plan.runs[0]
    bar, _ = bar_box(view.parts.strip, race.plan.problem.n, run)
    lit = np.flatnonzero(within(coloured(pixels(view), LIGHT.runs[run.style]), bar).any(axis=0))
    assert (lit.min() / bar.width(), lit.max() / bar.width()) == pytest.approx((begin, end), abs=0.02)


def test_the_working_of_the_default_scene_covers_no_marker(qtbot):
    view, race = lone_view(qtbot, "fit", Scene(worked=True), playing=True)
    marked = coloured(pixels(view), BLACK)
    view.display(Moment(race, 100))
    assert coloured(pixels(view), BLACK)[marked].all()


def test_a_veiled_strip_does_not_tell_how_many_batches_make_an_epoch(qtbot):
    def strips(asking):
        scenes = (Scene(records=20, batch_size=size) for size in (5, 4))
        views = [lone_view(qtbot, "fit", scene, 0, asking=asking)[0] for scene in scenes]
        return [within(pixels(view), view.parts.strip) for view in views]

    assert np.array_equal(*strips(asking=True))
    assert not np.array_equal(*strips(asking=False))


def test_one_outlier_shows_among_a_million_records(qtbot):
    x = np.linspace(0, 1, 10**6)
    y = x.copy()
    y[800_000] = -2
    view, _ = lone_view(qtbot, "fit", Scene(table=Columns(x, y, "x", "y"), batch_size=1, start=(0, 9)), 0)
    inked, frame = ~coloured(pixels(view), LIGHT.card), view.parts.frame
    assert [at(inked, frame.at(point)) for point in ((0.8, -2), (0.8, 0.8), (0.8, -1))] == [True, True, False]


def test_large_data_is_left_to_the_worker_and_the_old_picture_stays(qtbot):
    jobs, scene = HeldJobs(), Scene(records=10_000)
    view, _ = lone_view(qtbot, "fit", Scene(), jobs=jobs)
    old = view.scatter
    view.display(Moment(run_race(scene), 100))
    assert view.scatter is old
    assert not coloured(pixels(view), GREEN).any()
    jobs.work()
    assert (pixels(view) == pixels(lone_view(qtbot, "fit", scene)[0])).all()
    view.display(Moment(run_race(scene), 50))
    view.rest()
    assert not jobs.waiting


@pytest.mark.parametrize("view", ["fit", "cost"])
def test_a_paused_momentum_run_has_arrows_along_its_gradient_and_velocity(qtbot, view):
    scene = Scene(
        batch_size="all", optimizer="momentum", start=(-1, 6), x_range=(1, 3), lr=0.35, momentum=0.6
    )
    stage = staged(qtbot, scene.changed(close_up=False, view=view), 6)
    race, frame, picture = stage.moment.race, stage.landscape.camera.main, pixels(stage.landscape)
    before, after = race.tracks[0].weights[5:7]
    data = race.plan.problem.objective
    gradient = plain.gradient("line", *before, data.x, data.y)

    def along(vector, distance):
        return frame.at(before) + QPointF(*(distance * vector * [1, -1] / np.hypot(*vector)))

    assert at(coloured(picture, LIGHT.accent), along(-gradient, 150))
    beyond_the_head = np.hypot(*(frame.at(after) - frame.at(before)).toTuple()) + 25
    assert at(coloured(picture, GOLD), along(after - before, beyond_the_head))
    stage.display(Moment(race, 6, playing=True))
    assert not at(coloured(pixels(stage.landscape), LIGHT.accent), along(-gradient, 150))
    ended = staged(qtbot, scene.changed(close_up=False, view=view, steps=6))
    frame = ended.landscape.camera.main
    assert not at(coloured(pixels(ended.landscape), LIGHT.accent), along(-gradient, 150))


@pytest.mark.parametrize("name", AWKWARD_SCENES)
def test_awkward_scenes_are_drawn(qtbot, name):
    for size in ((670, 170), (785, 350), (1860, 750)):
        view, race = lone_view(qtbot, "fit", AWKWARD_SCENES[name], size=size)
        for position in (0, race.plan.clock.length):
            view.display(Moment(race, position))
            assert not within(coloured(pixels(view), LIGHT.card), view.parts.frame.box).all()
            assert QRectF(0, 0, *size).contains(view.parts.frame.box)


def test_the_working_is_written_only_when_asked_for(qtbot):
    frames = {}
    for name, settings in {"plain": {}, "worked": {"worked": True}, "stepwise": {"stepwise": True}}.items():
        view, race = lone_view(qtbot, "fit", Scene(**settings), 62, playing=True)
        playing = pixels(view)
        view.display(Moment(race, 62))
        assert np.array_equal(pixels(view), playing) == (name == "plain")
        frames[name] = view.parts.frame.y
    assert frames["plain"].high - frames["plain"].low < frames["worked"].high - frames["worked"].low


def test_a_pinned_point_shows_its_line_and_every_error(qtbot):
    view, race = lone_view(qtbot, "fit", Scene(records=12, point=(1, -2), visible=False), 0, (900, 600))
    picture, frame, data = pixels(view), view.parts.frame, race.plan.problem.objective
    assert all(at(coloured(picture, LIGHT.warning), frame.at((x, x - 2))) for x in (0.5, 1, 1.5))
    reddish = picture[..., 0] > picture[..., 1] + 25
    assert all(at(reddish, frame.at((x, (y + x - 2) / 2))) for x, y in zip(data.x, data.y, strict=True))
    view.point_at((3.0, 2.0))
    assert not at(coloured(pixels(view), LIGHT.warning), frame.at((1, -1)))
    view.point_at(None)
    assert np.array_equal(pixels(view), picture)


@pytest.mark.parametrize(
    ("model", "words", "loss"),
    [
        ("line", "Half the mean square", lambda x, y: (x + 0.5 - y) ** 2 / 2),
        ("line-mse", "The mean square", lambda x, y: (x + 0.5 - y) ** 2),
        ("wave", "Half the mean square", lambda x, y: (0.5 * np.sin(x) - y) ** 2 / 2),
        ("logistic", "The mean log loss", lambda x, y: np.logaddexp(0, x + 0.5) - y * (x + 0.5)),
    ],
)
def test_the_note_on_the_errors_names_the_models_own_cost(model, words, loss):
    problem = run_race(Scene(model=model, steps=1)).plan.problem
    note = errors_note(problem, (1.0, 0.5))
    assert note.startswith(words)
    assert float(note.split()[-1]) == pytest.approx(
        loss(problem.objective.x, problem.objective.y).mean(), 0.005
    )
