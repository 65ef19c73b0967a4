"""Handouts from the Export dialog."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.dialogs import export
from tests.export.scenes import TABLE
from tests.window.driver import wait_until


def hand_out(app, target, monkeypatch, title=None):
    monkeypatch.setattr(export, "choose_target", lambda _, __, name, ___: target.with_suffix(name.suffix))
    app.window.dialogs.export()
    dialog = app.window.findChild(export.ExportDialog)
    dialog.show_handout()
    if title:
        app.find("Format").setCurrentText(title)
    dialog.findChild(QDialogButtonBox).accepted.emit()
    wait_until(lambda: not app.window.exporter.busy)


def test_unsaved_edits_and_the_table_are_handed_out(launch, tmp_path, monkeypatch):
    app = launch(lesson=Lesson((Scene(steps=2), Scene(table=TABLE, steps=3)), "Week 3")).rest()
    app.window.edits.set_teaching("question", "Not saved yet?")
    hand_out(app, tmp_path / "out", monkeypatch)
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert app.notice == "Exported out.html."
    # Three updates on all of the table's 23 rows.
    assert all(words in page for words in ("Week 3", "Not saved yet?", "Gradient descent, 69."))
    hand_out(app, tmp_path / "out", monkeypatch, "PDF slides of the whole lesson")
    assert (tmp_path / "out.pdf").read_bytes().count(b"/Type /Page\n") == 4


def test_a_table_beside_the_lesson_is_found(launch, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("1,2\n2,5\n3,6\n4,9\n5,9\n")
    (path := tmp_path / "week.toml").write_text("format = 1\n[[scene]]\ntable = 't.csv'\nsteps = 3\n")
    hand_out(launch(lesson=read_lesson(path), path=path).rest(), tmp_path / "out", monkeypatch)
    assert "Gradient descent, 15." in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("answer", "updates"), [("As shown", 4), ("As in the lesson", 2)])
def test_settings_that_are_only_on_screen_are_asked_about(launch, tmp_path, monkeypatch, answer, updates):
    app = launch(Scene(steps=2)).rest()
    app.window.session.change(app.scene.changed(steps=4))
    app.rest()
    buttons = lambda: QApplication.activeModalWidget().buttons()  # noqa: E731
    QTimer.singleShot(0, lambda: next(each for each in buttons() if each.text() == answer).click())
    hand_out(app, tmp_path / "out", monkeypatch)
    assert f"Updates: 0 of {updates}." in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert not app.window.document.modified
