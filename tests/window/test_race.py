"""The main job, through the real window and worker."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt, QThread, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QSlider,
)

import sgdviz
from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.scene import Scene
from tests.stage.pixels import coloured, pixels
from tests.window.driver import wait_until

LIGHT = THEMES["light"]


def paths(app):
    return [track.weights.copy() for track in app.stage.moment.race.tracks]


def test_the_default_scene_plays_by_itself_and_ends_on_the_table_in_the_notes(launch):
    app = launch()
    assert "sgdviz" in app.window.windowTitle()
    assert app.window.playback.playing
    app.window.playback.set_speed(50)
    wait_until(lambda: not app.window.playback.playing)
    assert app.counters() == {"Gradient descent": "100,000", "Mini-batch SGD": "5,000", "SGD": "100"}
    assert app.press("Y").rest().stage.details.rows == [
        ["100", "100.00", "2.997", "1.974", "0.1286", "5.16"],
        ["100", "5.00", "3.000", "1.976", "0.1286", "5.69"],
        ["100", "0.10", "2.955", "2.076", "0.1321", "10.44"],
    ]
    picture = pixels(app.find("Loss landscape"))
    assert all(coloured(picture, colour).sum() > 700 for colour in LIGHT.runs[:3])
    assert app.stage.header.line == app.scene.takeaway


def test_a_paused_window_runs_no_timer(launch):
    app = launch().click("Play").rest()
    QApplication.processEvents()
    assert not [timer for timer in app.window.findChildren(QTimer) if timer.isActive()]


def test_stepping_and_scrubbing_move_only_the_playhead(launch):
    app = launch().rest().click("Play").click("Restart")
    tracks = app.stage.moment.race.tracks
    app.click("Step forward").click("Step forward").click("Step forward").click("Step back")
    assert app.counters() == {"Gradient descent": "2,000", "Mini-batch SGD": "100", "SGD": "2"}
    timeline = app.find("Timeline")
    timeline.setValue(timeline.maximum() * 62 // 100)
    assert app.counters()["Gradient descent"] == "62,000"
    assert app.stage.moment.race.tracks is tracks


@pytest.mark.parametrize(
    ("name", "read", "wanted"),
    [
        ("Batch size", lambda plan: plan.runs[1].method.batch_size, {1, 32, 50, 64, 100, 1000}),
        ("Learning rate", lambda plan: plan.runs[0].method.lr, {0.001, 0.01, 0.1, 0.5, 1}),
        ("Steps", lambda plan: plan.clock.length, {1, 30, 100, 1000, 1_000_000}),
    ],
)
def test_sliders_land_on_round_values(launch, name, read, wanted):
    app = launch()
    slider, seen = app.find(name), set()
    assert isinstance(slider, QSlider)
    for notch in range(slider.maximum() + 1):
        slider.setValue(notch)
        seen.add(read(app.window.session.plan))
    assert wanted <= seen


def test_a_slider_acts_while_held_changes_only_its_own_run_and_is_one_step_to_undo(launch):
    app = launch().at_end()
    before, frame = paths(app), app.stage.landscape.camera.main
    slider = app.find("Batch size")
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() // 4, 10))
    QTest.mouseMove(slider, QPoint(slider.width() * 3 // 4, 10))
    app.rest()
    size = app.scene.batch_size[1]
    assert size > 50
    assert (
        app.counters()["Mini-batch SGD"]
        == f"{sgdviz.train(np.arange(1000.0) / 1000, np.ones(1000), batch_size=size).records_read[-1]:,}"
    )
    assert [np.array_equal(old, new) for old, new in zip(before, paths(app), strict=True)] == [
        True,
        False,
        True,
    ]
    assert app.stage.landscape.camera.main == frame
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert app.press("Ctrl+Z").rest().counters()["Mini-batch SGD"] == "5,000"
    assert app.press("Ctrl+Shift+Z").scene.batch_size[1] == size


def test_a_race_at_its_end_stays_there_and_one_in_play_plays_on(launch):
    app = launch().at_end().type("Steps value", "1,000").rest()
    assert app.position == 1000
    app.press("Home", "Space").type("Learning rate value", "0,05").rest()
    assert app.window.playback.playing
    assert app.scene.lr == (0.05,)


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("Steps value", "200000000", "from 1 to 100,000,000"),
        ("Learning rate value", "fast", "lr must be a number"),
        ("Batch size value", "0", "batch-size must be"),
    ],
)
def test_a_bad_typed_value_is_named_and_changes_nothing(launch, field, text, cause):
    app = launch().at_end()
    scene, shown = app.scene, app.find(field).text()
    app.type(field, text).rest()
    assert cause in app.notice
    assert (app.scene, app.find(field).text(), app.press("Ctrl+Z").scene) == (scene, shown, scene)


def test_only_new_random_batches_changes_the_draws_and_it_leaves_the_data_alone(launch):
    app = launch().at_end()
    first = paths(app)
    second = paths(app.click("New random batches").rest())
    assert [np.array_equal(old, new) for old, new in zip(first, second, strict=True)] == [True, False, False]
    assert app.stage.header.line.startswith("With the original settings")
    again = paths(app.click("Restart").click("Reset to the scene's settings").at_end())
    assert all(np.array_equal(old, new) for old, new in zip(first, again, strict=True))
    assert app.stage.header.line == app.scene.takeaway


def test_a_click_or_a_drag_moves_the_start_and_leaves_the_view(launch):
    app = launch().at_end()
    viewport, frame = app.stage.landscape.viewport(), app.stage.landscape.camera.main
    QTest.mouseClick(viewport, Qt.MouseButton.LeftButton, pos=app.pixel_of((0, 3)))
    assert app.rest().scene.start == pytest.approx((0, 3), abs=0.03)
    app.drag(viewport, *(app.pixel_of(point) for point in ((0, 3), (0.5, 3), (1, 3.5)))).rest()
    assert paths(app)[0][0] == pytest.approx((1, 3.5), abs=0.03)
    assert app.stage.landscape.camera.main == frame


def test_the_wheel_zooms_a_drag_pans_and_one_action_fits(launch):
    app = launch().at_end()
    landscape = app.stage.landscape
    fitted, spot = landscape.camera.main, QPointF(app.pixel_of((1, 2)))
    wheel = QWheelEvent(
        spot,
        landscape.viewport().mapToGlobal(spot),
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(landscape.viewport(), wheel)
    zoomed = landscape.camera.main
    assert zoomed.x.high - zoomed.x.low < 0.6 * (fitted.x.high - fitted.x.low)
    assert zoomed.at((1, 2)).y() == pytest.approx(fitted.at((1, 2)).y(), abs=12)
    app.drag(landscape.viewport(), QPoint(300, 100), QPoint(340, 100), QPoint(400, 100))
    assert landscape.camera.main.x.low < zoomed.x.low
    assert app.scene.start == (-1, -1)
    assert app.click("Fit the view").stage.landscape.camera.main == fitted


def test_hovering_shows_a_readout_beside_the_pointer(launch):
    app = launch().at_end()
    viewport, spot = app.stage.landscape.viewport(), app.pixel_of((0, 3))
    before = pixels(viewport)
    QTest.mouseMove(app.window.windowHandle(), viewport.mapTo(app.window, spot))
    wait_until(lambda: not np.array_equal(pixels(viewport), before))
    rows, columns = np.nonzero((pixels(viewport) != before).any(axis=2))
    assert 0 < rows.min() - spot.y() < 40
    assert 0 < columns.min() - spot.x() < 40


def test_the_three_clocks_and_the_slider_that_becomes_their_budget(launch):
    app = launch().at_end().press("Y").click("Equal records").rest()
    assert set(app.counters().values()) == {"1,000"}
    assert [row[4] for row in app.stage.details.rows] == ["16.590", "0.1387", "0.1394"]
    app.window.playback.seek(999)
    assert app.counters() == {"Gradient descent": "0", "Mini-batch SGD": "950", "SGD": "999"}
    app.at_end().click("Equal time").rest()
    assert [row[0] for row in app.stage.details.rows] == ["9", "100", "196"]
    assert app.type("Steps value", "42").rest().stage.details.rows[0][0] == "2"


def test_runs_are_added_selected_hidden_and_removed(launch):
    app = launch().at_end().press(*"AAAA").rest()
    assert len(app.counters()) == 6
    app.type("Batch size value", "8").press("S").type("Its own η", "0.2").rest()
    assert (app.scene.batch_size[5], app.scene.lr) == (8, (0.1,) * 5 + (0.2,))
    app.type("Learning rate value", "0.3")
    assert app.scene.lr == (0.1,) * 5 + (0.3,)
    app.press("Del", "Del", "Del").rest()
    assert list(app.counters()) == ["Gradient descent", "Mini-batch SGD", "SGD"]
    QTest.mouseClick(
        app.stage.counters, Qt.MouseButton.LeftButton, pos=QPoint(200, app.stage.look.pixels(70))
    )
    assert app.scene.selected == 1
    assert coloured(pixels(app.press("H").rest().stage.landscape), LIGHT.runs[0]).sum() == 0


def test_ghosts_keep_the_old_paths_in_view(launch):
    app = launch(Scene(close_up=False)).at_end()
    spot = app.pixel_of(app.stage.moment.race.path(0)[2].tolist())
    app.press("G").window.session.change(app.scene.changed(start=(-1, 3)))
    with_ghosts = pixels(app.rest().stage.landscape)[spot.y(), spot.x()]
    without = pixels(app.press("G").rest().stage.landscape)[spot.y(), spot.x()]
    assert with_ghosts.sum() < without.sum() - 100


def test_the_settings_panel_is_closed_at_first_and_reaches_models_rules_and_data(launch):
    app = launch().at_end()
    assert not [each for each in app.window.findChildren(QComboBox) if each.isVisible()]
    app.click("Settings").choose("Optimizer", "momentum").type("Momentum μ", "0.5").choose(
        "Model", "logistic"
    )
    app.type("Records", "3000").rest().at_end()
    problem = app.window.session.plan.problem
    scene = app.scene
    run = sgdviz.train(
        problem.objective.x,
        problem.objective.y,
        batch_size=50,
        steps=scene.steps,
        lr=scene.lr[0],
        start=scene.start,
        model="logistic",
        optimizer="momentum",
        momentum=0.5,
    )
    assert problem.n == 3000
    assert list(app.counters()) == ["Gradient descent", "Momentum", "SGD"]
    np.testing.assert_allclose(paths(app)[1], run.path)
    assert app.click("Figures").rest().stage.details.rows[1][4] == f"{run.cost[-1]:.4f}"


def test_a_long_job_says_so_gives_way_and_does_not_hold_up_closing(launch):
    slow = Scene(records=200_000, model="wave", steps=1_000_000)
    app = launch(slow)
    wait_until(lambda: "to go" in app.window.workspace.progress.text)
    app.window.playback.scrub(1)
    assert app.position == app.window.session.race.computed < 1_000_000
    app.type("Steps value", "3").rest()
    assert (app.position, app.window.workspace.progress.text) == (3, "")
    app.press("Ctrl+Z").window.close()
    assert not app.window.findChild(QThread).isRunning()


def test_a_bad_value_typed_while_data_loads_does_not_stop_the_loading(launch):
    app = launch().rest().click("Settings").type("Records", "500,000").type("Noise in y", "loud")
    assert "noise must be a number" in app.notice
    assert app.rest().scene.records == 500_000


def test_after_an_edge_is_dragged_the_stage_is_laid_out_for_the_new_size(launch):
    app = launch().at_end()
    app.window.windowHandle().resize(1024, 768)
    wait_until(lambda: app.window.width() == 1024)
    assert (pixels(app.rest().window) == pixels(launch(size=(1024, 768)).at_end().window)).mean() > 0.98


def test_defaults_follow_new_data_and_the_clock_and_ghosts_know_of_a_new_model(launch):
    app = launch().at_end().press("S", "G").type("Records", "20").rest().type("Range of x hi", "100").rest()
    assert app.scene.batch_size == ("all", 5, 1)
    assert [each.state for each in app.stage.moment.standings] == [""] * 3
    assert app.stage.landscape.ghosts
    app.press("E").choose("Model", "wave").rest()
    assert (app.scene.clock, app.stage.landscape.ghosts) == ("budget", None)


def test_a_half_typed_value_does_not_reach_the_next_scene(launch):
    app = launch().rest()
    field = app.find("Learning rate value")
    field.setFocus()
    QTest.keyClicks(field, "7")
    app.press("PgDown").rest()
    field.clearFocus()
    assert (field.text(), app.scene.lr) == ("0.1", (0.1,))


def test_counters_past_32_bits(launch):
    app = launch(Scene(records=1_000_000, batch_size="all", steps=5_000)).at_end()
    assert app.counters() == {"Gradient descent": "5,000,000,000"}


def test_every_control_has_an_accessible_name(launch):
    app = launch().click("Settings")
    kinds = (QAbstractButton, QAbstractSlider, QLineEdit, QComboBox)
    controls = [each for kind in kinds for each in app.window.centralWidget().findChildren(kind)]
    assert len(controls) > 50
    assert [each for each in controls if not each.accessibleName() and not isinstance(each, QScrollBar)] == []


def test_the_dark_theme_is_remembered(launch):
    launch().press("D")
    picture = pixels(launch().at_end().window)
    assert coloured(picture, THEMES["dark"].card, 2).mean() > 0.2
    assert coloured(picture, THEMES["dark"].runs[2]).sum() > 700


def test_a_long_race_plays_on_a_still_layout_with_one_moment_in_each_frame(launch):
    app = launch(Scene(records=300_000, steps=300_000, close_up=True, figures=True))
    app.window.playback.set_speed(4)
    camera, layouts = app.stage.landscape.camera, []

    def watch():
        playing = app.stage.moment.playing
        if playing and app.position:
            layouts.append((camera.main, camera.close_up))
            assert app.stage.details.rows[2][0] == app.counters()["SGD"]
        return not playing

    app.window.centralWidget().arrange()
    wait_until(watch)
    assert len(layouts) > 1
    assert all(each == layouts[0] for each in layouts)
