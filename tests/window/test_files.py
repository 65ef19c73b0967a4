"""Tables, lessons and exports from the window. Nothing may be lost on the way."""

import sys
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QWidget

from sgdviz.drawing.marks import Mark
from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import read_lesson, write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.dialogs.export import ExportDialog
from sgdviz.window.dialogs.table import TableDialog
from sgdviz.window.errors import report_errors_to
from sgdviz.window.preferences import data_folder
from tests.stage.pixels import coloured, pixels
from tests.window.driver import wait_until
from tests.window.test_table_dialog import ticked

ANSWERS = QMessageBox.StandardButton


def answer_with(button):
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(button).click())


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "mine.toml"
    write_lesson(Lesson((Scene(title="One"), Scene(title="Two", steps=5))), path)
    return path


def opened(launch, path):
    return launch(lesson=read_lesson(path), path=path, asked=True).rest()


def test_a_dropped_table_is_previewed_and_then_raced(launch, tmp_path):
    table = tmp_path / "hours.csv"
    table.write_text("id;<b>hours</b>;mark\n1;1,5;5\n2;NA;6\n3;2,5;7\n4;4,5;11\n")
    app, offer = launch(), QMimeData()
    offer.setUrls([QUrl.fromLocalFile(table)])
    app.window.dropEvent(
        QDropEvent(
            QPointF(),
            Qt.DropAction.CopyAction,
            offer,
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
        )
    )
    app.rest()
    assert (ticked(app), app.find("y").currentText()) == (["<b>hours</b>"], "mark")
    assert app.find("Preview").item(1, 1).text() == "NA"
    assert app.find("What was read").text() == "3 records, 1 row skipped."
    app.window.findChild(TableDialog).accept()
    problem = app.rest().window.session.plan.problem
    assert problem.in_file_units(problem.best_fit.weights) == pytest.approx((2, 2))
    assert app.at_end().counters()["Gradient descent"] == "300"


def test_pasted_labels_suggest_the_logistic_model(launch):
    app = launch()
    QGuiApplication.clipboard().setText("mass\tsex\n1\tmale\n2\tfemale\n3\tmale\n")
    app.press("Ctrl+V").rest()
    assert app.find("Model").currentText() == "logistic"
    assert "“male” as 1" in app.find("What was read").text()


def test_a_refused_table_leaves_the_scene(launch, tmp_path):
    table = tmp_path / "flat.csv"
    table.write_text("x,y\n1,2\n1,3\n1,4\n")
    app = launch().rest()
    scene = app.scene
    app.window.files.open(table)
    app.rest().choose("y", "y").click("All columns as x").rest()
    assert "constant" in app.find("What was read").text()
    app.window.findChild(TableDialog).accept()
    assert app.rest().scene == scene


def test_a_scene_whose_table_is_gone_is_named_and_can_be_passed(launch, tmp_path):
    app = launch(lesson=Lesson((Scene(), Scene(table=tmp_path / "gone.csv"), Scene(title="Third")))).rest()
    assert "gone.csv" in app.press("PgDown").rest().notice
    assert app.press("PgDown").rest().scene.title == "Third"


def test_scenes_are_added_edited_reordered_deleted_and_saved(launch, saved):
    app = opened(launch, saved).type("Learning rate value", "0.3")
    assert not app.window.isWindowModified()
    app.press("Ctrl+N", "Ctrl+L").type("Title", "Faster").type("Takeaway", "<i>Quick</i>")
    assert app.window.isWindowModified()
    assert app.at_end().stage.header.line == "<i>Quick</i>"
    app.find("Scenes").setFocus()
    app.press("Ctrl+Down", "Home").rest().press("Del").rest().window.saver.save()
    assert [(scene.title, scene.lr) for scene in read_lesson(saved).scenes] == [
        ("Two", None),
        ("Faster", (0.3,)),
    ]
    assert not app.window.isWindowModified()
    assert app.window.files.recent()[0][0] == str(saved)
    assert not list(data_folder().rglob("*.toml"))


@pytest.mark.parametrize(
    ("answer", "stays", "scenes"),
    [(ANSWERS.Cancel, True, 2), (ANSWERS.Discard, False, 2), (ANSWERS.Save, False, 3)],
)
def test_closing_asks_about_unsaved_changes(launch, saved, answer, stays, scenes):
    app = opened(launch, saved).press("Ctrl+N").rest()
    answer_with(answer)
    app.window.close()
    assert (app.window.isVisible(), len(read_lesson(saved).scenes)) == (stays, scenes)
    assert len(list(data_folder().rglob("*.toml"))) == stays


@pytest.mark.parametrize("key", ["I", "O"])
def test_a_view_zoomed_as_far_as_it_goes_can_be_kept_as_a_scene(launch, key):
    app = launch().at_end().press(*key * 100, "Ctrl+N")
    w_low, w_high, _, _ = app.window.document.scene.bounds
    assert w_low < app.window.session.plan.problem.best_fit.weights[0] < w_high
    assert not 1e-7 < w_high - w_low < 1e14


def test_reopening_a_lesson_and_saving_it_on_the_way_shows_what_was_saved(launch, saved):
    app = opened(launch, saved).press("Ctrl+N").rest()
    watch = QTimer(interval=5)
    watch.timeout.connect(
        lambda: (box := QApplication.activeModalWidget()) and box.button(ANSWERS.Save).click()
    )
    watch.start()
    app.window.files.open(saved)
    app.rest()
    watch.stop()
    assert len(app.window.document.lesson.scenes) == len(read_lesson(saved).scenes) == 3


def test_undoing_a_table_brings_back_the_scene_with_its_takeaway(launch):
    app = launch().at_end()
    home = app.scene
    QGuiApplication.clipboard().setText("1,2\n2,5\n3,5\n")
    app.press("Ctrl+V").rest().window.findChild(TableDialog).accept()
    app.rest().activate()
    assert app.press("Ctrl+Z").rest().at_end().stage.header.line == home.takeaway
    assert app.press("R").rest().scene == home


def test_a_save_that_fails_keeps_the_window_open(launch, saved, tmp_path):
    app = opened(launch, saved).press("Ctrl+N").rest()
    app.window.document.path = tmp_path / "unplugged" / "mine.toml"
    answer_with(ANSWERS.Save)
    app.window.close()
    assert app.window.isVisible()
    assert "not saved" in app.notice


def test_a_second_window_does_not_take_the_unsaved_lesson_of_the_first(launch, saved):
    opened(launch, saved).press("Ctrl+N").rest()
    assert len(launch().window.document.lesson.scenes) == 12


def test_a_damaged_lesson_is_named_and_the_scene_stays(launch, tmp_path):
    bad = tmp_path / "bad.toml"
    bad.write_text("format = 1\n[[scene]]\nsteps = -4\n")
    app = launch().rest()
    scene = app.scene
    app.window.open_path(bad)
    assert all(word in app.rest().notice for word in ("bad.toml", "scene 1", "steps"))
    assert app.scene == scene


def export(app, target):
    app.press("Ctrl+E")
    app.window.findChild(ExportDialog).export_to(target)
    app.window.findChild(ExportDialog).accept()


def test_an_export_stands_where_the_playhead_does(launch, tmp_path):
    app, green = launch().rest(), []
    for position in (0, 100):
        app.activate()
        app.window.playback.seek(position)
        export(app, tmp_path / "picture.png")
        wait_until(lambda: not app.window.exporter.busy)
        assert app.notice == "Exported picture.png."
        picture = pixels(QImage(str(tmp_path / "picture.png")))
        assert picture.shape[:2] == (1080, 1920)
        green.append(coloured(picture[:, :1000], THEMES["light"].runs[2]).sum())
    assert green[1] > green[0] + 2000


@pytest.mark.parametrize(("name", "cause"), [("t.csv", "the lesson reads"), ("marks.csv", "did not export")])
@pytest.mark.parametrize("index", [0, 1])
def test_an_export_never_lands_on_a_table(launch, tmp_path, name, cause, index):
    for each in ("t.csv", name):
        (tmp_path / each).write_text("1,2\n2,5\n")
    app = launch(lesson=Lesson((Scene(table=tmp_path / "t.csv"), Scene())), index=index).rest()
    export(app, tmp_path / name)
    wait_until(lambda: not app.window.exporter.busy)
    assert (cause in app.notice, (tmp_path / name).read_text()) == (True, "1,2\n2,5\n")


def test_an_export_has_the_pinned_ghosts(launch, tmp_path):
    app, pictures = launch(Scene(bounds=(-2, 5, -2, 5), start=(-1, 4))).at_end().press("G"), []
    app.window.session.change(app.scene.changed(start=(-1, -1)))
    for _ in range(2):
        export(app.rest(), tmp_path / "picture.png")
        wait_until(lambda: not app.window.exporter.busy)
        pictures.append(pixels(QImage(str(tmp_path / "picture.png"))))
        app.activate()
        app.press("G")
    assert (abs(pictures[0] - pictures[1]).max(axis=-1) > 20).sum() > 1000


def test_quitting_during_an_export_asks(launch, tmp_path):
    (folder := tmp_path / "slides").mkdir()
    app = launch().rest()
    export(app, folder / "race.gif")
    for answer, stays in ((ANSWERS.Cancel, True), (ANSWERS.Yes, False)):
        answer_with(answer)
        app.window.close()
        assert (app.window.isVisible(), app.window.exporter.busy) == (stays, stays)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("kind", [QDragEnterEvent, QDragMoveEvent, QDropEvent])
@pytest.mark.parametrize("may_copy", [True, False])
def test_a_drop_is_never_a_move(launch, saved, kind, may_copy):
    app, offer, acts = launch(), QMimeData(), Qt.DropAction
    offer.setUrls([QUrl.fromLocalFile(saved)])
    allowed = acts.MoveAction | acts.CopyAction if may_copy else acts.MoveAction
    event = kind(QPointF(), allowed, offer, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    assert event.dropAction() == acts.MoveAction
    getattr(app.window, "d" + kind.__name__[2:])(event)
    assert (event.isAccepted(), event.dropAction() == acts.CopyAction) == (may_copy, may_copy)
    app.press("Ctrl+L", "S")
    assert not [each for each in app.window.findChildren(QWidget) if each.acceptDrops()]


def test_a_cancelled_export_keeps_the_old_file_and_leaves_nothing(launch, tmp_path):
    (folder := tmp_path / "slides").mkdir()
    (film := folder / "race.gif").write_text("old")
    app = launch().rest()
    export(app, film)
    wait_until(lambda: "%" in app.window.workspace.export_progress.text)
    app.click("Cancel")
    assert (list(folder.iterdir()), film.read_text(), app.window.exporter.busy) == ([film], "old", False)


def test_the_copied_picture_has_the_paths_and_no_controls(launch):
    app = launch().at_end()
    before = pixels(app.stage)
    app.press("Ctrl+C")
    copied = pixels(QGuiApplication.clipboard().image())
    assert coloured(copied, THEMES["light"].runs[2]).sum() > 700
    tab = app.find("Fit").geometry().translated(app.window.workspace.tabs.pos())
    assert (
        coloured(copied[tab.top() : tab.bottom(), tab.left() : tab.right()], THEMES["light"].accent).sum()
        == 0
    )
    assert (pixels(app.rest().stage) != before).any(axis=2).mean() < 0.02


def test_the_framework_lines_follow_the_selected_run(launch):
    app = launch().rest().press("K")
    assert "batch_size=50" in app.find("Keras lines").toPlainText()
    app.window.session.change(app.scene.changed(selected=3))
    assert "batch_size=1," in app.find("PyTorch lines").toPlainText()


def test_about_shows_the_licences(launch):
    app = launch()
    app.window.dialogs.about()
    assert "Open Font License" in app.choose("Licence", "Inter").find("Licence text").toPlainText()
    app.window.findChild(QDialog).reject()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_the_lecture_goes_on(launch, monkeypatch):
    app = launch().rest()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    report_errors_to(app.window)
    app.window.worker.submit("broken", (1 / count for count in (0,)), print)
    wait_until(lambda: "ZeroDivisionError" in app.notice)
    assert "division by zero" in (data_folder() / "sgdviz.log").read_text()
    assert app.type("Steps value", "7").at_end().counters()["SGD"] == "7"


@pytest.mark.qt_no_exception_capture
@pytest.mark.qt_log_ignore("Painter ended with", extend=True)
def test_an_error_while_painting_is_a_notice_too(launch, monkeypatch):
    app = launch().press("1").at_end()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    report_errors_to(app.window)
    app.stage.view.paint = lambda painter: 1 / 0
    app.stage.landscape.overlay = lambda frame: [Mark("broken", frame.box, lambda painter: [][0])]
    assert app.type("Steps value", "7").at_end().counters()["SGD"] == "7"
    wait_until(lambda: "Something went wrong" in app.notice)
    log = (data_folder() / "sgdviz.log").read_text()
    assert "ZeroDivisionError" in log
    assert "IndexError" in log
    app.window.hide()


@pytest.mark.parametrize(
    "repaint",
    [b"\x00\xff[[[", b"[General]\ntheme=3\nzoom=huge\ngeometry=@ByteArray(xx)\nrecent=@Point(1 2)\n"],
)
def test_damaged_preferences_do_not_stop_the_start(launch, home, repaint):
    (file := home / "GenericConfigLocation" / "sgdviz" / "sgdviz.ini").parent.mkdir(parents=True)
    file.write_bytes(repaint)
    app = launch(size=None).at_end()
    assert (app.counters()["SGD"], app.window.files.recent()) == ("100", [])


def test_a_home_that_cannot_be_written_only_costs_the_safety_copy(launch, home):
    home.write_text("a file where the folder should be")
    assert "Save the lesson soon" in launch().rest().press("D", "Ctrl+N").rest().notice
