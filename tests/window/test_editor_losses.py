"""Ways through the editor on which work could be lost, or land in the wrong place."""

import pytest

from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.presses import presses_of
from tests.window.driver import answering, wait_until
from tests.window.test_editor import TEXT, click_row, difference

WITH_PRESS = """format = 2
[[scene]]
title = "A"
takeaway = "T"
view = "cost"

[[scene.press]]
act = "play"
lr = 0.3
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "week.toml"


@pytest.fixture
def editing(launch, file):
    def opened(text):
        file.write_text(text)
        return launch(lesson=read_lesson(file), path=file, asked=True).at_end().press("Ctrl+L").rest()

    return opened


def with_lr(app, lr):
    return app.type("Learning rate value", lr).rest()


def test_a_press_that_closes_the_view_is_kept_and_saved(editing, file):
    app = click_row(editing(WITH_PRESS), "Presses", 2).press("0").rest().click("Keep").rest()
    assert "matches" in difference(app)
    with answering():
        app.press("Ctrl+S")
    assert [each.scene.side_view for each in presses_of(read_lesson(file).scenes[0])][1:3] == ["cost", None]


def test_keeping_at_the_takeaway_never_changes_only_what_comes_before_it(editing, file):
    app = with_lr(click_row(editing(WITH_PRESS), "Presses", 3), "0.5").click("Keep").rest()
    assert (app.window.document.modified, "own lr does not apply" in app.notice) == (False, True)
    with answering("Replace"):
        app.press("Ctrl+S")
    assert app.notice.startswith("The lesson was not saved. Here")
    app.click("Keep as a new press").rest()
    assert presses_of(app.window.document.scene)[-1].scene.lr[0] == 0.5


def test_emptying_the_shown_takeaway_leaves_no_difference(editing):
    app = click_row(editing(WITH_PRESS), "Presses", 3).write("Takeaway", "").press("Backspace").rest()
    assert (difference(app), app.scene.lr[0]) == ("The stage matches scene 1.", 0.1)


def test_tables_stay_inside_after_an_undo(editing, file):
    file.with_name("m.csv").write_text("x,y\n1,2\n2,5\n3,6\n")
    app = editing('format = 1\n[[scene]]\ntable = "m.csv"\n').write("Question", "oops").rest()
    app.window.saver.save_with_tables()
    app.press("Ctrl+Z").rest().press("Ctrl+S")
    (scene,) = read_lesson(file).scenes
    assert (scene.question, scene.table.y.tolist()) == ("", [2, 5, 6])


def test_a_look_at_another_scene_leaves_redo_alone(editing):
    app = with_lr(editing(TEXT), "0.3").click("Keep as a new scene").rest().write("Notes", "long")
    click_row(app.press("Ctrl+Z", "Ctrl+Z").rest(), "Scenes", 1).press("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert app.rest().window.document.lesson.scenes[1].notes == "long"


def test_a_scene_that_cannot_open_does_not_take_the_settings_of_the_one_before(editing, file):
    app = click_row(editing(TEXT.replace("# few", '\ntable = "gone.csv"')), "Scenes", 1)
    assert "could not be opened" in difference(app.write("Title", "2").rest())
    with answering():
        app.press("Ctrl+S")
    scene = read_lesson(file).scenes[1]
    assert (scene.title, scene.steps, scene.table.name) == ("B2", 5, "gone.csv")
    assert "matches" in difference(click_row(app, "Scenes", 0))


def test_quitting_asks_about_work_that_presenting_took_off_the_stage(editing):
    app = with_lr(editing(TEXT), "0.37").click("Present from the start").rest()
    with answering("Cancel"):
        assert not app.window.close()
    app.activate()
    assert app.press("Esc").rest().press("Ctrl+Z").rest().scene.lr[0] == 0.37


def test_closing_the_editor_says_so_if_a_presss_change_cannot_stay(editing):
    app = click_row(editing(WITH_PRESS.replace("0.3", "[0.2, 0.3]\nbatch-size = [1, 5]")), "Presses", 2)
    assert "not kept" in with_lr(app, "0.4").press("Ctrl+L").rest().notice


def test_only_a_title_that_the_app_gave_follows_its_scene(editing, file):
    app = editing(TEXT.replace('"A"', '"Three paths"')).press("Ctrl+Shift+N").rest()
    assert with_lr(app, "0.3").click("Keep").rest().scene.title == "Learning rate 0.3"
    with answering("Discard"):
        app.window.open_path(file)
        wait_until(lambda: app.window.document.path)
    app.activate()
    assert with_lr(app.rest(), "0.3").click("Keep").rest().scene.title == "Three paths"
