"""Writing a lesson beside the stage. Nothing needs a confirmation, and nothing is lost."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QWidget,
)

from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import Scene
from sgdviz.window.dialogs.table import TableDialog
from sgdviz.window.preferences import data_folder
from tests.stage.pixels import coloured, pixels
from tests.window.driver import answering, wait_until

TEXT = """format = 1

# First
[[scene]]
title = "A"
question = "Which?"
takeaway = "This one."

# Second
[[scene]]
title = "B"
steps = 5 # few

[[scene]]
title = "C"
batch-size = "all"

[[scene]]
title = "D"
records = 40
"""


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "week.toml").write_text(TEXT)
    return path


@pytest.fixture
def app(launch, file):
    return launch(lesson=read_lesson(file), path=file, asked=True).at_end().press("Ctrl+L").rest()


def titles(app):
    return "".join(scene.title for scene in app.rest().window.document.lesson.scenes)


def middle(app, name, row):
    rows = app.find(name)
    return rows.visualItemRect(rows.item(row)).center()


def click_row(app, name, row, modifier=Qt.KeyboardModifier.NoModifier):
    app.find(name).scrollToItem(app.find(name).item(row))
    QTest.mouseClick(app.find(name).viewport(), Qt.MouseButton.LeftButton, modifier, middle(app, name, row))
    return app.rest()


def difference(app):
    return app.rest().find("Difference").text()


def test_the_editor_is_built_on_request_and_never_seen_while_presenting(launch):
    app = launch(Scene(question="Which?")).rest()
    assert not app.window.findChildren(QListWidget)
    assert app.press("Ctrl+L").rest().find("Scenes").isVisible()
    for key in ("F5", "Ctrl+L"):
        app.press(key).rest()
        assert (app.find("Scenes").isVisible(), app.find("Notes").isVisible()) == (False, False)
        assert app.stage.size() == app.window.size()
    assert app.press("Esc").rest().find("Notes").isVisible()
    assert not app.click("Close the editor").rest().find("Notes").isVisible()


def test_every_control_has_a_name_and_is_reached_by_tab(app):
    app.press("N").rest().click("Add a press").rest().press("Esc", "N").rest()
    sides = [app.window.findChild(QWidget, name) for name in ("strip", "pane")]
    kinds = QAbstractButton, QComboBox, QLineEdit, QListWidget
    controls = {
        each for side in sides for kind in kinds for each in side.findChildren(kind) if each.isVisible()
    }
    reached = {app.press("Tab").window.focusWidget() for _ in range(90)}
    assert len(controls) > 20
    assert [each for each in controls if each not in reached or not each.accessibleName()] == []


@pytest.mark.parametrize("name", ["Title", "Question", "Takeaway", "Notes", "Lesson title"])
def test_typing_goes_to_the_field_and_fires_no_shortcut(app, name):
    app.window.playback.seek(50)
    before, typed = app.scene, " b.B 120 nrd?[]"
    app.write(name, typed).press("Left", "Left", "Backspace", "Right", "Del", "Shift+Left", "Home").rest()
    lesson = app.window.document.lesson
    text = lesson.title if name == "Lesson title" else getattr(lesson.scenes[0], name.lower())
    assert text.endswith(" b.B 120 nrd[")
    assert (app.position, app.window.presenting.blank.isHidden(), app.window.theme) == (50, True, "light")
    assert (app.scene.seed, app.scene.view, app.scene.run_count) == (before.seed, None, 3)
    assert app.press("Esc", "N").rest().scene.seed == 1


def test_texts_are_seen_on_the_stage_as_they_are_typed_but_notes_are_not(app):
    assert app.write("Question", " Why").stage.header.line == "Which? Why"
    app.window.playback.seek(0)
    assert app.write("Takeaway", "!").stage.header.line == "This one.!"
    assert app.write("Title", "b").stage.header.accessibleName() == "Ab"
    before = pixels(app.rest().stage)
    app.write("Notes", "Secret").press("Return").write("Notes", "too")
    assert app.window.document.scene.notes == "Secret\ntoo"
    assert (pixels(app.rest().stage) == before).all()


def test_a_text_past_its_limit_is_refused_and_the_old_one_stays(app):
    app.find("Title").insert("x" * 300)
    assert ("200 characters" in app.notice, app.find("Title").text()) == (True, "A")


def test_several_scenes_are_dragged_duplicated_and_deleted_without_a_question(app):
    click_row(click_row(app, "Scenes", 1), "Scenes", 3, Qt.KeyboardModifier.ControlModifier)
    with answering():
        app.drag(app.find("Scenes").viewport(), middle(app, "Scenes", 3), QPoint(50, 200), QPoint(50, 9))
        assert (titles(app), app.scene.title) == ("BDAC", "D")
        assert difference(app.rest()) == "The stage matches scene 2."
        assert titles(app.click("Duplicate scenes")) == "BDBDAC"
        app.find("Scenes").setFocus()
        assert titles(app.press("Ctrl+Down")) == "BDABDC"
        assert (titles(app.press("Del")), app.scene.title, app.scene.run_count) == ("BDAC", "C", 1)
        assert titles(app.press("Ctrl+A", "Del")) == "Three paths"
    assert [titles(app.press("Ctrl+Z")) for _ in range(5)] == ["BDAC", "BDABDC", "BDBDAC", "BDAC", "ABCD"]
    assert (app.window.isWindowModified(), app.scene.records) == (False, 40)
    assert titles(app.press("Ctrl+Shift+Z", "Ctrl+Shift+Z")) == "BDBDAC"


def test_one_undo_goes_through_typing_sliders_and_scenes_in_order(app):
    def state():
        document = app.rest().window.document
        return document.lesson, document.index, app.scene

    states = [state()]
    for act in (
        lambda: app.write("Question", " And why?"),
        lambda: app.type("Learning rate value", "0.3"),
        lambda: app.click("Keep as a new scene"),
        lambda: app.write("Notes", "Slowly"),
        lambda: app.choose("Surface", "Valley"),
    ):
        act()
        states.append(state())
    app.find("Question").setFocus()
    for expected in states[-2::-1]:
        app.press("Ctrl+Z")
        assert state() == expected
    assert app.find("Question").text() == "Which?"
    for expected in states[1:]:
        app.press("Ctrl+Shift+Z")
        assert state() == expected


def test_undo_leaves_the_lesson_alone_while_presenting(app):
    assert titles(app.press("Del").rest().press("F5", "Ctrl+Z")) == "BCD"
    assert titles(app.press("Esc", "Ctrl+Z")) == "ABCD"


def test_a_scene_deleted_and_saved_comes_back_with_its_comments(app, file):
    with answering():
        click_row(app, "Scenes", 1).click("Delete scenes").rest().click("Save")
        assert "# Second" not in file.read_text()
        app.press("Ctrl+Z").rest().click("Save")
    assert file.read_text() == TEXT


def test_one_click_keeps_or_drops_what_differs(app, file):
    assert (difference(app), app.find("Keep").isVisible()) == ("The stage matches scene 1.", False)
    assert difference(app.press("N", "I")) == "The stage differs from scene 1: seed, zoom"
    assert (difference(app.click("Drop")), app.scene.seed) == ("The stage matches scene 1.", 0)
    assert not app.window.isWindowModified()
    assert difference(app.type("Steps value", "9").rest().click("Keep")) == "The stage matches scene 1."
    with answering():
        app.choose("Side view", "Cost").rest().press("Ctrl+S")
    assert file.read_text() == TEXT.replace('one."\n', 'one."\nsteps = 9\nview = "cost"\n')
    assert app.stage.view.accessibleName() == "Cost view"


def test_a_difference_that_is_left_behind_is_announced_and_can_be_brought_back(app):
    click_row(app.press("N").rest(), "Scenes", 1)
    assert "not kept in scene 1" in app.notice
    click_row(click_row(app, "Scenes", 0), "Scenes", 3).press("Ctrl+Z")
    assert (difference(app), app.scene.seed) == ("The stage differs from scene 1: seed", 1)


def test_closing_asks_about_a_difference_even_after_the_editor_is_closed(app, file):
    app.press("N", "Ctrl+L")
    with answering("Save", "Replace"):
        app.window.close()
    assert read_lesson(file).scenes[0].seed == 1


def test_a_crash_loses_neither_typing_nor_a_difference(app, launch):
    app.press("N").write("Notes", "Breathe").rest()
    wait_until(lambda: any("Breathe" in each.read_text() for each in data_folder().glob("unsaved/*.toml")))
    app.window.shut_down()
    first, unkept, *_ = launch().window.document.lesson.scenes
    assert (first.notes, first.seed, unkept.seed) == ("Breathe", 0, 1)


def test_presses_are_added_from_the_stage_edited_moved_and_removed(app, file):
    def presses():
        scene = app.rest().window.document.scene
        return [(each.text, each.act, each.scene.side_view, each.scene.seed) for each in presses_of(scene)][
            2:
        ]

    app.press("2").rest().click("Keep as a new press").write("Press text", "Look")
    assert (app.stage.header.line, difference(app)) == ("Look", "The stage matches press 3 of scene 1.")
    app.press("Esc", "N").rest().click("Add a press").write("Press text", "Again")
    assert presses() == [
        ("Look", "rest", "cost", 0),
        ("Again", "play", "cost", 1),
        ("This one.", "rest", "cost", 1),
    ]
    app.click("Move the press down").rest().choose("Side view", "None").choose(
        "This press", "Asks, paths hidden"
    )
    assert presses() == [
        ("Look", "rest", "cost", 0),
        ("This one.", "rest", "cost", 0),
        ("Again", "ask", None, 1),
    ]
    assert (app.stage.moment.asking, app.stage.view) == (True, None)
    assert (click_row(app, "Presses", 2).scene.seed, app.stage.header.line, app.position) == (0, "Look", 100)
    app.press("1").rest().click("Keep")
    assert presses()[0] == ("Look", "rest", "fit", 0)
    app.click("Remove the press")
    assert presses() == [("This one.", "rest", None, 0), ("Again", "ask", None, 1)]
    with answering():
        app.click("Save")
    assert read_lesson(file) == app.window.document.lesson


def test_a_zoom_that_is_kept_in_a_press_stays_with_that_press(app):
    whole = app.stage.landscape.frame.at((0, 0))
    app.press("I").rest().click("Keep as a new press").rest()
    assert (app.stage.landscape.frame.at((0, 0)) != whole, "matches" in difference(app)) == (True, True)
    assert "matches" in difference(click_row(app, "Presses", 1))
    assert app.stage.landscape.frame.at((0, 0)) == whole


def test_handing_out_asks_only_where_the_web_page_goes(app, file):
    watch = QTimer(interval=5)
    watch.timeout.connect(
        lambda: isinstance(box := QApplication.activeModalWidget(), QFileDialog) and box.accept()
    )
    watch.start()
    app.write("Question", " Unsaved").write("Notes", "Private").click("Hand out…")
    watch.stop()
    wait_until(lambda: not app.window.exporter.busy)
    page = file.with_suffix(".html").read_text(encoding="utf-8")
    assert ("Which? Unsaved" in page, "Private" in page) == (True, False)


def test_no_press_of_a_built_in_scene_seems_changed(launch):
    app = launch().at_end().press("Ctrl+L")
    for row, press in enumerate(presses_of(app.window.document.scene)):
        assert "matches" in difference(click_row(app, "Presses", row))
        assert press.is_race or app.stage.header.line == press.text
    app.click("Present from the start").rest().press("PgDown").rest().press("Esc")
    assert difference(app) == "The stage matches press 2 of scene 1."
    assert (app.press("Ctrl+L").rest().scene.surface, app.window.isWindowModified()) == ("flat", False)


def test_a_new_lesson_on_a_table_names_itself_and_its_scenes(launch, tmp_path):
    (table := tmp_path / "marks.csv").write_text("Hours,Mark\n1,2\n2,5\n3,6\n4,9\n")
    app = launch().rest()
    app.window.open_path(table)
    app.rest().window.findChild(TableDialog).accept()
    app.rest().activate()
    with answering():
        app.press("Ctrl+Shift+N").rest()
    assert app.window.windowTitle().startswith("Mark against Hours")
    app.press("Esc", "E").rest().press("Ctrl+N").rest().click("New scene").rest()
    app.type("Learning rate value", "0.25").rest().click("Keep").rest()
    scenes = app.window.document.lesson.scenes
    assert [scene.title for scene in scenes] == ["Mark against Hours", "Equal records", "Learning rate 0.25"]
    assert [scene.table.y.tolist() for scene in scenes] == [[2, 5, 6, 9]] * 3


def test_thumbnails_show_each_scenes_own_race_and_wait_for_play(launch, tmp_path):
    scenes = Scene(), Scene(batch_size="all"), Scene(table=tmp_path / "gone.csv")
    app = launch(lesson=Lesson(scenes)).rest().press("Ctrl+L").rest()
    app.window.playback.seek(0)
    app.window.playback.set_speed(0.1)
    app.window.playback.play()
    thumbnails = app.press("D").find("Scenes").thumbnails
    wait_until(lambda: app.position > 1)
    assert thumbnails.picture(scenes[0]) is None
    three, one, missing = map(thumbnails.picture, app.at_end().window.document.lesson.scenes)
    inked = [
        [coloured(pixels(each), colour).sum() for colour in THEMES["dark"].runs[:3:2]]
        for each in (three, one)
    ]
    assert (np.array(inked) > 100).tolist() == [[True, True], [True, False]]
    assert (missing.isNull(), app.notice) == (True, "")
    assert thumbnails.picture(app.write("Title", "Mine").window.document.scene) is three
