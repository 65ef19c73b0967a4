"""A clicker alone runs the lesson."""

import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import Scene
from sgdviz.race.plan import fill_defaults
from sgdviz.window.commands import Command, bindings
from tests.stage.pixels import coloured, pixels
from tests.window.driver import wait_until

TEXTS = {"question": "Which?", "takeaway": "This one."}
SGD = THEMES["light"].runs[2]
RESTING = QPoint(20, 20)


def presenting(launch, *scenes):
    app = launch(lesson=Lesson(scenes), present=True).rest()
    app.activate()
    QCursor.setPos(app.window.mapToGlobal(RESTING))
    QApplication.processEvents()
    app.window.presenting.put_controls_away()
    return app


def move_mouse(app, by=(300, 300)):
    # Qt drops a move to where the last one ended.
    for spot in (RESTING, RESTING + QPoint(*by)):
        QTest.mouseMove(app.window.windowHandle(), spot)
    return app


@pytest.mark.parametrize("focus", ["Steps", "Timeline", "Learning rate value", "Play"])
def test_question_play_end_takeaway_next_scene_whatever_has_the_focus(launch, focus):
    app = presenting(launch, Scene(**TEXTS), Scene(title="Second", steps=7))
    move_mouse(app).find(focus).setFocus()
    assert app.window.isFullScreen()
    assert not app.window.menuBar().isVisible()
    assert app.find("Batch size").isVisible()
    assert (app.stage.header.line, app.window.playback.playing) == ("Which?", False)
    assert coloured(pixels(app.stage.landscape), SGD).sum() == 0
    assert app.press("PgDown").window.playback.playing
    assert (app.press("PgDown").position, app.stage.header.line) == (100, "Which?")
    assert coloured(pixels(app.rest().stage.landscape), SGD).sum() > 100
    assert app.press("PgDown").stage.header.line == "This one."
    for key in (".", "B"):
        assert pixels(app.press(key).window).max() == 0
        assert pixels(app.press(key).window).max() == 255
    assert (app.press("PgDown").rest().scene.title, app.position) == ("Second", 0)
    assert (app.press("PgUp").rest().stage.header.line, app.position) == ("This one.", 100)
    assert (app.press("PgUp").stage.header.line, app.position) == ("Which?", 100)
    assert app.press("PgUp").stage.moment.asking


CLICKERS = [("PgDown", "PgUp"), ("Right", "Left"), ("Down", "Up"), ("Return", "Up"), ("Enter", "Left")]


@pytest.mark.parametrize(("forward", "back"), CLICKERS)
def test_every_clicker_works_whatever_has_the_focus(launch, forward, back):
    app = presenting(launch, Scene(**TEXTS)).press("S").rest()
    scene = app.scene
    for focus in ("Steps", "Timeline", "Learning rate value", "Play", "Optimizer", "Seed", "Sorted by x"):
        move_mouse(app).find(focus).setFocus()
        assert app.press("B", forward).window.presenting.blank.isHidden()
        assert app.press(forward, forward, forward).stage.header.line == "This one."
        assert app.press(back, "B", back, back).stage.moment.asking
        assert app.scene == scene


def test_a_clickers_keys_belong_to_a_number_that_is_being_typed(launch):
    app = presenting(launch, Scene(**TEXTS))
    move_mouse(app).find("Steps value").setFocus()
    app.find("Steps value").selectAll()
    app.press("7", "Left", "2", "Return").rest()
    assert (app.scene.steps, app.stage.moment.asking) == (27, True)
    assert app.press("Return").window.playback.playing


def test_single_updates_move_to_shift_while_presenting_and_back_afterwards(launch):
    app = presenting(launch, Scene(**TEXTS))
    assert [app.press(key).position for key in ("Shift+Right", "Shift+Right", "Shift+Left")] == [1, 2, 1]
    app.press("Esc").rest().activate()
    assert [app.press(key).position for key in ("Right", "Down", "Return", "Left")] == [2, 2, 2, 1]


@pytest.mark.parametrize("opening", ["K", "?"])
def test_every_clicker_dismisses_a_projected_dialog_and_does_nothing_else(launch, opening):
    app = presenting(launch, Scene(**TEXTS))
    for key in ("PgDown", "PgUp", "Right", "Left", "Down", "Up", "Return"):
        for in_dialog in (True, False):
            app.activate()
            dialog = app.press(opening).window.findChild(QDialog)
            wait_until(dialog.isActiveWindow)
            if not in_dialog:
                app.activate()
            QTest.keyClick((dialog if in_dialog else app.window).windowHandle(), QKeySequence(key)[0].key())
            assert (dialog.isVisible(), app.rest().stage.moment.asking) == (False, True), key


def test_one_update_a_press(launch):
    app = presenting(launch, Scene(steps=3, stepwise=True, **TEXTS))
    assert [app.press("PgDown").position for _ in range(2)] == [1, 2]
    assert [app.press(key).position for key in ("PgUp", "PgDown", "PgDown")] == [1, 2, 3]
    assert app.press("PgDown").stage.header.line == "This one."


def test_replays_draw_new_batches_and_the_takeaway_returns_to_the_scenes_own(launch):
    app = presenting(launch, Scene(steps=30, seed=5, replays=2, then_view="cost", **TEXTS))
    assert [app.press("PgDown").rest().press("PgDown").scene.seed for _ in range(3)] == [5, 6, 7]
    app.press("PgDown").rest()
    assert (app.scene.seed, app.scene.view, app.position, app.stage.header.line) == (5, "cost", 30, "Which?")
    assert app.press("PgDown").stage.header.line == "This one."
    app.press("PgUp", "PgUp").rest()
    assert (app.scene.seed, app.scene.view) == (7, None)


def test_a_reset_at_the_takeaway_keeps_the_view_that_it_speaks_of(launch):
    app = presenting(launch, Scene(then_view="cost", **TEXTS)).press(*["PgDown"] * 4, "N").rest()
    assert app.stage.header.line != "This one."
    assert (app.press("R").rest().scene.view, app.stage.header.line) == ("cost", "This one.")


def test_a_press_on_a_blank_screen_only_brings_the_picture_back(launch):
    app = presenting(launch, Scene(**TEXTS)).press("B", "PgDown")
    assert pixels(app.window).max() == 255
    assert app.stage.moment.asking


def test_escape_never_quits_and_f5_never_resets(launch):
    app = presenting(launch, Scene(**TEXTS)).press("PgDown", "PgDown", "N").rest()
    for key in ("Esc", "Esc", "F5", "F5"):
        app.press(key).rest().activate()
        assert app.window.isVisible()
        assert (app.window.isFullScreen(), app.position, app.scene.seed) == (key == "F5", 100, 1)


def test_the_whole_built_in_lesson_can_be_clicked_through_and_back(launch):
    app = launch(present=True).rest()
    app.activate()
    player, lesson = app.window.player, app.window.document.lesson
    wanted = [(at, *each) for at, scene in enumerate(lesson.scenes) for each in enumerate(presses_of(scene))]
    for key, presses in (("PgDown", wanted), ("PgUp", wanted[::-1])):
        for scene, index, press in presses:
            for _ in range(15):
                if (app.window.document.index, player.index) == (scene, index):
                    break
                app.press(key)
                wait_until(lambda: not app.window.session.opening)
            assert (app.window.document.index, player.index) == (scene, index)
            wait_until(lambda: app.stage.moment.plan.scene == app.window.session.wanted)
            assert app.scene == fill_defaults(press.scene, app.window.session.plan.problem)
            assert (app.stage.header.line, app.stage.moment.asking) == (press.text, press.act == "ask")


BUILT_UP = Scene(
    press=[
        {"when": "before-question", "act": "ask", "text": "First.", "view": "fit"},
        {"text": "Memory.", "headline": "memory"},
        {"when": "after-takeaway", "text": "Longer.", "steps": 150, "records": 500, "visible": [True] * 3},
    ],
    **TEXTS,
)


def test_further_presses_change_the_settings_and_the_text_and_back_undoes_them(launch):
    app = presenting(launch, BUILT_UP)

    def state():
        scene = app.rest().scene
        return (
            app.stage.header.line,
            scene.view,
            scene.headline,
            app.position,
            app.counters()["Gradient descent"],
        )

    states = [
        ("First.", "fit", "records", 0, "0"),
        ("Which?", None, "records", 0, "0"),
        ("Which?", None, "records", 100, "100,000"),
        ("Memory.", None, "memory", 100, "100,000"),
        ("This one.", None, "memory", 100, "100,000"),
        ("Longer.", None, "memory", 150, "75,000"),
    ]
    for wanted, presses in zip(states, (0, 1, 2, 1, 1, 1), strict=True):
        app.press(*["PgDown"] * presses)
        assert state() == wanted
    for wanted in states[-2::-1]:
        app.press("PgUp")
        assert state() == wanted


def test_what_was_changed_by_hand_outlasts_the_presses_and_marks_their_claims(launch):
    app = presenting(launch, BUILT_UP).press("PgDown", "2", "N", "PgUp").rest()
    assert app.scene.view == "fit"
    app.press("PgDown").rest().press("PgDown", "PgDown", "PgDown").rest()
    assert (app.scene.view, app.scene.seed, app.scene.headline) == ("cost", 1, "memory")
    assert app.stage.header.line == "With the original settings (R): Memory."
    assert (app.press("R").rest().stage.header.line, app.scene.headline) == ("Memory.", "memory")
    assert app.press("A", "PgDown", "PgDown").rest().stage.header.line == "Longer."


def test_a_scene_opens_on_its_own_settings_and_presenting_begins_with_its_opening(launch):
    app = launch(BUILT_UP).at_end()
    assert (app.scene.view, app.stage.header.line) == (None, "This one.")
    app.press("F5").rest().activate()
    assert (app.scene.view, app.stage.header.line) == ("fit", "First.")
    app.press("PgDown", "Esc").rest().activate()
    assert app.press("F5").rest().stage.header.line == "Which?"


def test_the_controls_stay_away_until_the_mouse_moves_and_move_no_plot(launch):
    app = presenting(launch, Scene(view="cost", **TEXTS))
    controls = [app.find(name) for name in ("Batch size", "Cost", "Enlarge the side view")]
    plots = [app.stage.landscape.geometry(), app.stage.view.geometry()]
    assert not any(each.isVisible() for each in controls)
    move_mouse(app, (1, 1))
    assert not any(each.isVisible() for each in controls)
    move_mouse(app).rest()
    assert all(each.isVisible() for each in controls)
    assert [app.stage.landscape.geometry(), app.stage.view.geometry()] == plots
    app.press("PgDown")
    assert not any(each.isVisible() for each in controls)
    assert app.press("Tab").find("Batch size").isVisible()
    app.press("0").rest()
    assert app.stage.counters.geometry().bottom() < app.window.workspace.bar.y()
    wait_until(lambda: not controls[0].isVisible())
    assert app.press("Esc").rest().find("Batch size").isVisible()


def test_a_tab_opens_its_view_and_closes_it_again(launch):
    app = launch().rest()
    assert (app.stage.view, app.stage.details.isVisible(), app.scene.surface) == (None, False, "flat")
    assert app.click("Cost").rest().stage.view.accessibleName() == "Cost view"
    assert app.click("Cost").rest().stage.view is None
    assert app.click("Figures").rest().stage.details.isVisible()
    assert app.press("Z").rest().stage.view.accessibleName() == "Fit view"
    assert (app.press("Shift+Z").rest().stage.view, app.stage.landscape.isVisible()) == (None, True)
    assert app.press("P").rest().find("Updates: SGD").isVisible()


def test_presses_that_no_longer_fit_are_not_saved_with_the_scene(launch):
    app = launch(BUILT_UP).rest().press("N").rest()
    assert app.press("Ctrl+L").click("Keep").window.document.scene.press == BUILT_UP.press
    assert app.press("A").rest().click("Keep").window.document.scene.press == ()
    assert "no longer fit" in app.notice
    assert app.press("Ctrl+Z").window.document.scene.press == BUILT_UP.press


def test_a_quick_second_press_waits_for_the_scene_that_is_loading(launch):
    app = presenting(launch, Scene(), Scene(records=1_000_000, **TEXTS), Scene(title="Too far"))
    app.press("PgDown", "PgDown")
    for _ in range(2):
        app.window.player.forward()
    assert app.rest().scene.records == 1_000_000


def test_the_idle_pointer_hides_and_a_move_brings_it_back(launch):
    app = presenting(launch, Scene())
    wait_until(QGuiApplication.overrideCursor)
    assert QGuiApplication.overrideCursor().shape() == Qt.CursorShape.BlankCursor
    QTest.mouseMove(app.window.windowHandle(), QPoint(50, 20))
    assert QGuiApplication.overrideCursor() is None


def test_text_grows_and_shrinks(launch):
    app = launch(size=(1920, 1080)).rest()
    counter = app.find("Records read: SGD")
    assert counter.font().pixelSize() >= 48
    assert all(
        label.font().pixelSize() >= 22
        for label in app.window.workspace.findChildren(QLabel)
        if label.isVisible()
    )
    usual = counter.font().pixelSize()
    app.press("Ctrl+=")
    assert app.stage.look.scale > 1
    app.press("Ctrl+-", "Ctrl+-")
    assert counter.font().pixelSize() < usual


def test_no_key_is_bound_twice_and_the_question_mark_lists_them(launch):
    app = launch()
    commands = [
        each for entries in app.window.menus.values() for each in entries if isinstance(each, Command)
    ]
    keys = [key.toString() for command in commands for key in bindings(command)]
    assert len(keys) == len(set(keys))
    listed = {label.text() for label in app.press("?").window.findChild(QDialog).findChildren(QLabel)}
    assert {command.text.replace("&", "").rstrip("…") for command in commands if command.keys} <= listed
    assert QKeySequence("PgDown").toString(QKeySequence.SequenceFormat.NativeText) in listed


@pytest.mark.skipif(sys.platform != "linux", reason="the page gives the keys of Linux")
def test_every_key_is_documented(launch):
    page = (Path(__file__).parents[2] / "docs" / "keys.md").read_text(encoding="utf-8")
    for entries in launch().window.menus.values():
        for command in (each for each in entries if isinstance(each, Command) and each.keys):
            assert any(f"`{key.toString()}`" in page for key in bindings(command)), command.text
