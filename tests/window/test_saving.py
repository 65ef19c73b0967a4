"""Ctrl+S never discards an outside edit, and never leaves out what is shown without asking."""

import os
import threading

import pytest

from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.window.dialogs.table import TableDialog
from tests.window.driver import answering, wait_until

TEXT = "format = 1\n\n# Marks\n[[scene]]\ntitle = 'One'\ntable = 't.csv' # live\n\n[[scene]]\nsteps = 5\n"
OUTSIDE = "\n[[scene]]\ntitle = 'From the editor'\n"


def save(app, *answers):
    app.rest().activate()
    with answering(*answers):
        return app.press("Ctrl+S").rest()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n2,5\n3,6\n")
    (path := tmp_path / "week.toml").write_text(TEXT)
    return path


@pytest.fixture
def app(launch, file):
    return launch(lesson=read_lesson(file), path=file, asked=True).rest()


def test_a_lesson_that_was_only_looked_at_is_saved_as_it_is(app, file):
    assert (save(save(app).press("PgDown")).notice, file.read_text()) == ("Saved week.toml.", TEXT)


def test_no_scene_of_the_built_in_lesson_seems_changed_once_opened(launch):
    app = launch()
    for index, scene in enumerate(app.window.document.lesson.scenes):
        app.window.player.go_to(index)
        wait_until(lambda: not app.window.session.opening)
        assert app.window.workspace.difference.changes() == {}, scene.title


@pytest.mark.parametrize(
    ("answer", "text"),
    [("Replace", TEXT.replace("live\n", "live\nlr = 0.3\n")), ("Leave", TEXT), ("Cancel", TEXT)],
)
def test_saving_asks_about_what_is_shown(app, file, answer, text):
    save(app.type("Learning rate value", "0.3"), answer)
    assert (file.read_text(), "Saved" in app.notice) == (text, answer != "Cancel")


def test_what_is_shown_can_become_a_scene_that_refers_to_the_same_table(app, file):
    save(save(app.type("Learning rate value", "0.3"), "Add"))
    first, added, _ = read_lesson(file).scenes
    assert (first.lr, added.lr, added.table) == (None, (0.3,), first.table)


@pytest.mark.parametrize("answer", ["Carry", "Refer"])
def test_a_newly_opened_table_is_carried_or_referred_to_as_chosen(app, file, answer):
    (table := file.with_name("new.csv")).write_text("p,q\n1,7\n2,8\n")
    app.window.files.open(table)
    app.rest().window.findChild(TableDialog).accept()
    save(save(app, "Replace", answer))
    saved = read_lesson(file).scenes[0].table
    assert saved.y.tolist() == [7, 8] if answer == "Carry" else saved == table.resolve()


def test_saving_with_the_tables_saves_the_data_that_is_shown(app, file):
    file.with_name("t.csv").write_text("a,b\n1,99\n2,98\n")
    with answering():
        app.window.saver.save_with_tables()
    assert read_lesson(file).scenes[0].table.y.tolist() == [2, 5, 6]
    assert save(app).press("R").rest().scene.table.y.tolist() == [2, 5, 6]


def test_an_outside_edit_is_reloaded_when_the_window_has_no_changes(app, file):
    file.write_text(TEXT + OUTSIDE)
    assert (len(save(app).window.document.lesson.scenes), file.read_text()) == (3, TEXT + OUTSIDE)


@pytest.mark.parametrize(
    ("answer", "on_disk", "modified"),
    [("Cancel", True, True), ("Reload", True, False), ("Over", False, False)],
)
def test_an_outside_edit_is_replaced_only_on_request(app, file, answer, on_disk, modified):
    file.write_text(TEXT + OUTSIDE)
    save(app.press("Ctrl+N"), answer)
    assert ("From the editor" in file.read_text(), app.window.isWindowModified()) == (on_disk, modified)


@pytest.mark.parametrize("edited_outside", [False, True])
def test_a_recovered_copy_keeps_comments_and_references_and_knows_of_outside_edits(
    app, launch, file, edited_outside
):
    app.press("PgDown").rest().press("Ctrl+N").rest().window.shut_down()
    if edited_outside:
        file.write_text(TEXT + OUTSIDE)
    save(launch(), *["Cancel"] * edited_outside)
    assert file.read_text().replace('"t.csv"', "'t.csv'").startswith(TEXT)
    assert (len(read_lesson(file).scenes), "editor" in file.read_text()) == (3, edited_outside)


def test_ctrl_s_saves_from_the_lesson_editor(app, file):
    save(app.press("Ctrl+L").type("Title", "Renamed"))
    assert file.read_text() == TEXT.replace("'One'", '"Renamed"')


def test_ghosts_survive_undo_a_reset_leaving_the_scene_and_the_file(app, launch, file):
    def ghost_path(app):
        ghosts = app.rest().stage.landscape.ghosts
        return ghosts and ghosts.race.tracks[2].weights.tolist()

    path = app.at_end().stage.moment.race.tracks[2].weights.tolist()
    assert ghost_path(app.press("G")) == path
    assert ghost_path(app.press("Ctrl+Z")) is None
    assert ghost_path(app.press("Ctrl+Shift+Z", "N", "R", "N", "Ctrl+N")) == path
    assert ghost_path(app.press("PgDown")) is None
    assert ghost_path(app.press("PgUp")) == path
    save(app)
    assert "[scene.ghosts]" in file.read_text()
    assert ghost_path(launch(lesson=read_lesson(file), index=1)) == path


@pytest.mark.skipif(os.name != "nt", reason="only Windows minds an open file")
def test_a_file_that_another_program_has_open_for_a_moment_is_saved(app, file):
    (closing := threading.Timer(0.4, file.open().close)).start()
    save(app.type("Learning rate value", "0.3"), "Replace")
    closing.join()
    assert "lr = 0.3" in file.read_text()
