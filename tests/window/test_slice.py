"""The landscape of a model with more than two weights, in the window."""

from dataclasses import replace

import numpy as np
import pytest

import sgdviz
from sgdviz.drawing.theme import THEMES
from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.scene import Scene
from sgdviz.race.slicing import plane_of_paths
from sgdviz.tables.columns import Columns
from tests.stage.pixels import coloured, pixels, run_race
from tests.window.driver import wait_until

MOONS = Scene(pattern="moons", records=200, hidden=(6,), steps=300)
GOLD = THEMES["light"].runs[0]


def test_the_slice_does_not_flip_as_a_slider_moves(launch):
    app = launch(MOONS).at_end()
    race = app.stage.moment.race
    for rate in ("0.12", "0.2", "0.05", "0.3"):
        before, race = race, app.type("Learning rate value", rate).rest().stage.moment.race
        assert race.plane is not before.plane
        assert (np.diag(race.plane.directions @ before.plane.directions.T) > 0).all()
        old, new = (each.path(0)[-1] - each.start for each in (before, race))
        assert old @ new > 0.8 * np.hypot(*old) * np.hypot(*new)


def test_the_slice_stays_still_during_play(launch):
    app = launch(MOONS).at_end()
    playback, plane = app.window.playback, app.stage.moment.race.plane
    playback.set_speed(0.1)
    playback.play()
    app.type("Learning rate value", "0.3")
    wait_until(lambda: app.window.worker.idle and app.window.session.race.plane is not plane)
    assert playback.playing
    assert app.stage.moment.race.plane is plane
    assert app.at_end().stage.moment.race.plane is not plane


def test_the_cost_of_a_run_is_its_own_and_not_the_planes(launch):
    moment = launch(MOONS).at_end().stage.moment
    data, plane = moment.plan.problem.objective, moment.race.plane
    alone = sgdviz.train(data.inputs, data.y, 1, 300, model="logistic", hidden=(6,))
    on_plane = data.cost(plane.weights_at(*moment.race.path(2)[-1]))
    assert moment.standings[2].cost() == pytest.approx(alone.cost[-1], rel=1e-9)
    assert on_plane != pytest.approx(alone.cost[-1], rel=1e-3)


def test_a_scene_opens_on_the_same_slice_whatever_the_first_guess_was():
    race = run_race(MOONS)
    directions = finish(plane_of_paths(replace(race, plane=race.plan.problem.plane))).directions
    guess = replace(race.plane, directions=-directions[::-1], share_held=0.5)
    assert finish(plane_of_paths(replace(race, plane=guess, held_back=True))).directions == pytest.approx(
        directions
    )


def test_ghosts_are_drawn_on_the_present_slice(launch):
    app = launch(MOONS.changed(batch_size="all", lr=0.3)).at_end()
    pinned = app.stage.moment.race.tracks[0].weights[200]
    app.press("G").type("Learning rate value", "0.15").rest()

    def colour_there():
        spot = app.pixel_of(app.stage.moment.race.plane.point(pinned))
        return pixels(app.stage.landscape.viewport())[spot.y(), spot.x()]

    with_ghost = colour_there()
    app.press("G").rest()
    assert with_ghost[2] < colour_there()[2] - 30


def test_a_scenes_ghosts_are_never_drawn_on_the_scene_before(launch):
    app = launch(lesson=Lesson((Scene(), MOONS.changed(ghosts=MOONS.changed(lr=0.3))))).at_end()
    assert app.press("PgDown").rest().stage.landscape.ghosts.plan.runs[0].method.lr == 0.3
    assert app.press("PgUp").rest().stage.landscape.ghosts is None


def test_bounds_and_a_point_are_in_the_slices_own_units(launch):
    app = launch(MOONS.changed(bounds=(4, 9, 5, 8), point=(6, 7))).at_end()
    frame = app.stage.landscape.frame
    assert (frame.x.low + frame.x.high, frame.y.low + frame.y.high) == pytest.approx((13, 13))
    spot, picture = app.pixel_of((6, 7)), pixels(app.stage.landscape.viewport())
    assert coloured(picture, THEMES["light"].warning)[spot.y(), spot.x()]


def test_paths_are_not_faded_for_a_view_that_does_not_apply(launch):
    app = launch(MOONS).at_end()
    solid = coloured(pixels(app.stage.landscape.viewport()), GOLD).sum()
    app.press("4").rest()
    assert coloured(pixels(app.stage.landscape.viewport()), GOLD).sum() > solid / 2


def test_the_title_counts_the_columns(launch):
    x = np.random.default_rng(0).normal(size=(50, 3))
    app = launch(Scene(table=Columns(x, x.sum(axis=1), ("a", "b", "c"), "total"))).rest()
    assert app.stage.header.accessibleName() == "total against 3 columns"
