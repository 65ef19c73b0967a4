import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer
from PySide6.QtTest import QTest

from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from sgdviz.race.race import Race
from sgdviz.race.stream import race_chunks
from sgdviz.views.cost.chart import place_clear_of_curves
from sgdviz.views.cost.curve_ends import spread
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels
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


def test_equal_time_shows_mini_batch_winning(qtbot):
    view, _ = lone_view(qtbot, "cost", Scene(time=200, excess=True))
    picture, frame = pixels(view), view.picture.chart.frame
    for colour, excess in ((GOLD, 0.336), (BLACK, 0.00054), (GREEN, 0.034)):
        assert at(coloured(picture, colour), frame.at((200, excess)))
    assert [(head.name, head.value) for head in view.picture.heads] == [
        ("Gradient descent", "0.336"),
        ("SGD", "0.0341"),
        ("Mini-batch SGD", "0.000544"),
    ]


def test_a_run_that_has_not_moved_is_flat_as_far_as_the_playhead(qtbot):
    view, race = lone_view(qtbot, "cost", Scene(budget=1000, visible=(True, False, False)), 20)
    gold, frame = coloured(pixels(view), GOLD), view.picture.chart.frame
    start = race.plan.problem.objective.cost((-1, -1))
    assert frame.x.log
    assert [at(gold, frame.at((read, start))) for read in (1, 5, 20, 999)] == [True, True, True, False]
    assert not coloured(pixels(view), GREEN).any()


def test_the_highest_spike_of_a_long_run_is_drawn(qtbot):
    view, race = lone_view(qtbot, "cost", Scene(batch_size=1, steps=200_000, excess=True))
    problem = race.plan.problem
    excess = problem.objective.cost(race.tracks[0].weights) - problem.best_fit.cost
    update = 1000 + excess[1000:190_000].argmax()
    tip = view.picture.chart.frame.at((update, excess[update]))
    red, green, _ = np.moveaxis(within(pixels(view), QRectF(tip.x() - 2, tip.y(), 5, 3)), 2, 0)
    assert (green - red > 30).any()


def test_a_diverged_run_leaves_the_axis_to_the_others(qtbot):
    view, race = lone_view(qtbot, "cost", Scene(lr=(2, 0.1, 0.1)))
    axis = view.picture.chart.frame.y
    assert 0.03 < axis.low < 0.128 < axis.high < 15 * race.plan.problem.objective.cost((-1, -1))
    assert view.picture.heads[0].value == "diverged"


def test_a_mildly_unstable_run_stays_on_the_plot(qtbot):
    view, _ = lone_view(qtbot, "cost", Scene(batch_size="all", lr=(0.85, 0.95), start=(0, 4), steps=30))
    head, spot = view.picture.heads[1], view.picture.chart.frame.at((30, 41.537))
    assert (head.x, head.y) == pytest.approx(spot.toTuple(), abs=0.1)


def test_a_run_that_leaves_by_the_top_is_marked_where_it_left(qtbot):
    view, race = lone_view(qtbot, "cost", Scene(batch_size="all", lr=(0.85, 0.95), start=(0, 4), steps=70))
    frame, head = view.picture.chart.frame, view.picture.heads[1]
    first_outside = (race.plan.problem.objective.cost(race.tracks[1].weights) > frame.y.high).argmax()
    assert frame.across(first_outside - 1) < head.x < frame.across(first_outside) < frame.box.right()


def test_a_veiled_race_shows_no_curve(qtbot):
    view, _ = lone_view(qtbot, "cost", Scene(), 0, asking=True)
    box = view.picture.chart.frame.box.adjusted(20, 0, 200, 0)
    assert not any(within(coloured(pixels(view), colour), box).any() for colour in (GOLD, GREEN))


def test_an_estimate_says_that_it_is_one(qtbot):
    view, _ = lone_view(qtbot, "cost", Scene(model="logistic", records=30_000, batch_size=5, steps=5))
    assert view.picture.chart.note == "Cost from a sample of 20,000 records"
    assert view.picture.heads[0].value.startswith("≈")


def test_old_curves_stay_until_the_worker_has_new_ones(qtbot):
    jobs, scene = HeldJobs(), Scene(model="logistic", steps=30)
    view, _ = lone_view(qtbot, "cost", Scene(), jobs=jobs)
    view.display(Moment(run_race(scene), 30, dragging=True))
    assert coloured(pixels(view), GREEN).sum() > 500
    jobs.work()
    assert (pixels(view) == pixels(lone_view(qtbot, "cost", scene)[0])).all()


def test_curves_follow_a_race_that_is_still_being_recorded(qtbot):
    jobs = HeldJobs()
    finished, whole = lone_view(qtbot, "cost", Scene(batch_size=(2, 1), steps=300_000))
    view, _ = lone_view(qtbot, "cost", Scene(), jobs=jobs)
    race = Race.empty(whole.plan)
    for stretch in race_chunks(race.plan):
        race.record(stretch)
        view.display(Moment(race, race.computed))
        jobs.work()
    assert np.abs(pixels(view) - pixels(finished)).max() <= 2


def test_repainting_only_what_changed_leaves_nothing_behind(qtbot):
    view, race = lone_view(qtbot, "cost", Scene(lr=(0.1, 2, 0.1)), 0)
    assert QTest.qWaitForWindowExposed(view)
    for position in (3, 40, 41, 100, 20):
        view.display(Moment(race, position, playing=position != 100))
        qtbot.wait(1)
        on_screen = view.screen().grabWindow(view.winId()).toImage()
        assert np.abs(pixels(on_screen) - pixels(view)).max() <= 2


@pytest.mark.parametrize("name", ["fit", "cost"])
def test_vectors_show_what_the_screen_does(qtbot, name):
    view, _ = lone_view(qtbot, name, Scene(steps=2000, excess=True), 300)
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setViewBox(view.rect())
    with QPainter(generator) as painter:
        view.paint(painter)
    image = QImage(view.size(), QImage.Format.Format_RGB32)
    image.fill(LIGHT.card)
    with QPainter(image) as painter:
        QSvgRenderer(buffer.data()).render(painter)
    assert b"<image" not in bytes(buffer.data())
    drawn, shown = (coloured(pixels(each), GREEN, 40) for each in (image, view))
    assert (drawn & shown).sum() > 0.7 * (drawn | shown).sum()


def test_names_move_apart_no_more_than_they_must():
    assert spread([10, 100, 100, 300], 20, 15, 280) == [15, 90, 110, 280]


@pytest.mark.parametrize("name", AWKWARD_SCENES)
def test_awkward_scenes_keep_their_heads_on_the_plot(qtbot, name):
    for size in ((670, 170), (785, 350), (1860, 750)):
        view, race = lone_view(qtbot, "cost", AWKWARD_SCENES[name], size=size)
        for position in (0, race.plan.clock.length):
            view.display(Moment(race, position))
            picture, heads = pixels(view), view.picture.heads
            box = view.picture.chart.frame.box.adjusted(-1, -1, 1, 1)
            assert len(heads) == sum(run.visible for run in race.plan.runs)
            assert all(box.contains(head.x, head.y) for head in heads)
            for top in heads[-1:]:
                assert coloured(picture, LIGHT.runs[top.style])[int(top.y), int(top.x)]


@pytest.mark.parametrize("batch_size", [10, ("all", 10, 1)])
def test_the_label_of_the_lowest_held_out_cost_covers_no_curve(qtbot, batch_size):
    scene = Scene(pattern="moons", records=100, noise=0.35, holdout=0.5, hidden=(16, 16), steps=3000)
    view, _ = lone_view(qtbot, "cost", scene.changed(batch_size=batch_size))
    chart = view.picture.chart
    curves = [*chart.lines.values(), *(corners for _, corners in chart.held_out.values())]
    for _, corners in chart.held_out.values():
        place = place_clear_of_curves(chart, QPointF(*corners[corners[:, 1].argmax()]), 140)
        assert chart.frame.box.contains(place)
        assert np.abs((np.concatenate(curves) - place.toTuple()) / (70, 14)).max(axis=1).min() > 1
