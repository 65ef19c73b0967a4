"""Seeded random use of the real window, for the soak tests."""

import os
import random
from collections import deque

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QThread
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from sgdviz.api import collect_run
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import read_lesson, write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.commands import Command, Listing
from sgdviz.window.dialogs.export import ExportDialog
from sgdviz.window.dialogs.table import TableDialog
from tests.window.driver import Driver, wait_until

SEED = int(os.environ.get("SGDVIZ_SOAK_SEED", "0"))
TYPED = (
    *("0", "1", "2", "3", "7", "33", "999", "5,000", "0.5", "0.99", "1e-9", "1e9", "-4", "all", "", "nan"),
    *("<b>", "4 3", "w^2 - b^2", "log(w) + b^2", "1/(w*b)", "w +"),
)
EXPORTS = (".png", ".svg", ".pdf", ".gif", ".mp4", ".csv", ".py", ".ipynb", ".html")
OWN_SCENES = (
    Scene(model="wave", view="many"),
    Scene(model="logistic", pattern="moons", hidden=[5], records=90, holdout=0.3, steps=80, view="fit"),
    Scene(hidden=[3, 3], activation="relu", records=60, surface="valley"),
    Scene(cost="(w^2 + b - 11)^2 + (w + b^2 - 7)^2", steps=90, view="cost"),
    Scene(change=[{"after": 20, "lr": 0.02}, {"after": 40, "batch-size": 7}], schedule="cosine", epochs=3),
)
TABLES = {
    "plain.csv": "x,y\n" + "".join(f"{row},{row * 3 % 17}\n" for row in range(150)),
    "years.csv": "year;price\n"
    + "".join(f"{1990 + row};{250_000 + row * row * 90},5\n" for row in range(30)),
    "labels.tsv": "<i>size</i>\tkind\n1\tcat\n2\tcat\n3\tdog\n4\tdog\n",
    "wide.csv": "a,b,day,ok,kind\n"
    + "".join(
        f"{row % 7},{row % 11},2024-01-{row % 28 + 1:02},{'yn'[row % 2]},{'xyz'[row % 3]}\n"
        for row in range(40)
    ),
    "two.txt": "1e-9 5\n3e-9 5\n",
    "flat.csv": "a,b\n1,2\n1,3\n",
    "noise.xlsx": "not a workbook",
    "broken.toml": "format = 9",
}


def described(choice):
    if isinstance(choice, QWidget):
        text = choice.text() if isinstance(choice, QAbstractButton) else ""
        return repr(choice.accessibleName() or text or type(choice).__name__)
    return repr(choice.text if isinstance(choice, Command | Listing) else choice)


class Monkey:
    """Uses the window at random, and logs what it did."""

    def __init__(self, folder):
        self.random = random.Random(SEED)
        self.folder = folder
        for name, text in TABLES.items():
            (folder / name).write_text(text)
        on_tables = Scene(table=folder / "plain.csv", time=30), Scene(table=folder / "wide.csv", x="all")
        write_lesson(Lesson((*OWN_SCENES, *on_tables)), folder / "own.toml")
        self.app = Driver()
        self.checks = 0
        self.log = deque(maxlen=500)
        self.moves = {
            self.command: 30, self.button: 12, self.slide: 12, self.type: 10, self.choose: 6,
            self.point: 10, self.clicker: 8, self.resize: 2, self.open_file: 2, self.wait: 5,
            self.check: 3, self.export: 0.15, self.reopen: 0.2, self.listed: 3, self.plug: 0.5,
        }  # fmt: skip

    def pick(self, options):
        picked = self.random.choice(list(options))
        self.log[-1] += f" {described(picked)}"
        return picked

    def shown(self, kind):
        """With two screens, the controls are in a second window."""
        windows = self.app.window, self.app.window.workspace.bar.window()
        found = dict.fromkeys(each for window in windows for each in window.findChildren(kind))
        return [each for each in found if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        spot = self.random.randrange(widget.width()), self.random.randrange(widget.height())
        self.log[-1] += f" {spot}"
        return QPoint(*spot)

    def command(self):
        entries = (each for menu in self.app.window.menus.values() for each in menu)
        self.pick(each for each in entries if isinstance(each, Command) and each.text != "&Quit").act()

    def listed(self):
        """From a submenu: a recent file, a built-in lesson, a scene, a large number or a screen."""
        entries = (each for menu in self.app.window.menus.values() for each in menu)
        if acts := dict(self.pick(each for each in entries if isinstance(each, Listing)).entries()):
            acts[self.pick(acts)]()

    def plug(self):
        """The offscreen platform has one screen, so it also stands for the laptop's."""
        presenting, screen = self.app.window.presenting, QGuiApplication.primaryScreen()
        if vars(presenting).pop("notes_screen", None) is None:
            presenting.notes_screen = lambda: screen if presenting.active else None
        presenting.screens_chosen.emit()

    def button(self):
        self.app.window.workspace.show_controls(True)
        self.pick(
            each for each in self.shown(QAbstractButton) if each.accessibleName() not in ("", "Speed")
        ).click()

    def slide(self):
        self.app.window.workspace.show_controls(True)
        slider = self.pick(self.shown(QSlider))
        self.app.drag(slider, *(self.spot(slider) for _ in range(self.random.randint(1, 3))))

    def type(self):
        self.app.window.workspace.show_controls(True)
        field = self.pick(self.shown(QLineEdit) + self.shown(QPlainTextEdit))
        field.selectAll()
        QTest.keyClicks(field, self.pick(TYPED))
        if isinstance(field, QLineEdit):
            field.editingFinished.emit()

    def choose(self):
        if choosers := [each for each in self.shown(QComboBox) if each.count()]:
            chooser = self.pick(choosers)
            chooser.setCurrentIndex(self.pick(range(chooser.count())))
            chooser.activated.emit(chooser.currentIndex())
            chooser.textActivated.emit(chooser.currentText())

    def point(self):
        stage = self.app.stage
        widget = self.pick(
            each
            for each in (stage.landscape.viewport(), stage.counters, stage.view)
            if each and each.isVisible()
        )
        spot, none = QPointF(self.spot(widget)), Qt.KeyboardModifier.NoModifier
        if self.random.random() < 0.3:
            turn = QPoint(0, self.pick((-12_000, -240, 120, 600, 12_000)))
            wheel = QWheelEvent(
                spot, spot, QPoint(), turn, Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase, False
            )
            QApplication.sendEvent(widget, wheel)
        else:
            self.app.drag(widget, *(self.spot(widget) for _ in range(self.random.randint(1, 3))))

    def clicker(self):
        self.app.press(
            self.pick(("PgDown", "Right", "Return", "PgUp", "Up", "F5", "Esc", ".", "Space", "Tab"))
        )

    def resize(self):
        self.app.window.resize(self.pick(range(640, 2001)), self.pick(range(400, 1201)))

    def open_file(self):
        name = self.pick([*TABLES, *["own.toml"] * 3, "missing.csv"])
        QGuiApplication.clipboard().setText(TABLES.get(name, ""))
        self.app.window.files.open(self.folder / name)
        if (dialog := self.app.window.findChild(TableDialog)) and dialog.isVisible():
            status = self.app.find("What was read")
            wait_until(lambda: "Reading" not in status.text())
            if self.pick((True, False)):
                self.app.find("All columns as x").click()
                wait_until(lambda: "Reading" not in status.text())
            dialog.accept()

    def export(self):
        self.app.window.dialogs.export()
        dialog = self.app.window.findChild(ExportDialog)
        if self.random.random() < 0.2:
            dialog.show_handout()
        dialog.export_to(self.folder / f"out{self.pick(EXPORTS)}")
        dialog.accept()

    def reopen(self):
        """Closes in the middle of whatever is going on."""
        self.close()
        self.app = Driver(index=self.pick(range(12)))

    def close(self):
        self.app.window.document.abandon()
        self.app.window.exporter.cancel()
        self.app.window.close()
        assert not self.app.window.findChild(QThread).isRunning()
        self.app.close()

    def wait(self):
        for _ in range(5):
            QApplication.processEvents()
            QThread.msleep(4)

    def check(self):
        """At rest, the scoreboard equals that of the scene on screen trained afresh."""
        app = self.app
        session, stage = app.window.session, app.stage
        if app.scene.view != "fit" and self.random.random() < 0.8:
            app.window.workspace.tabs.open("fit")
        session.edit(lambda plan: plan.scene.changed(figures=True))

        def unfit():
            return session.plan.estimate_seconds() > 0.3 or not app.scene.figures

        # A scene or lesson that is still opening begins to play, so pausing once is not enough.
        wait_until(lambda: app.window.playback.pause() or unfit() or app.settled)
        if unfit():
            return
        plan = stage.moment.plan
        assert plan.scene == app.scene
        assert stage.moment.still, stage.moment
        objective, counters = plan.problem.objective, app.counters()
        for run, row, standing in zip(plan.runs, stage.details.rows, stage.moment.standings, strict=True):
            fresh = collect_run(objective, run.segments, plan.start, plan.scene.seed)
            spent = {
                "steps": np.arange(len(fresh.path)),
                "budget": fresh.records_read,
                "time": np.arange(len(fresh.path)) * plan.scene.overhead
                + fresh.records_read / plan.scene.parallel,
            }[plan.scene.clock]
            update = int(np.searchsorted(spent, app.position * (1 + 1e-15), side="right")) - 1
            weights = fresh.path[update]
            assert counters[run.name] == f"{fresh.records_read[update]:,}"
            assert standing.weights == tuple(weights)
            assert [row[0], row[-2]] == [f"{update:,}", plan.problem.figure(objective.cost(weights), 4)]
            if plan.problem.two_weights:
                assert row[2:4] == [plan.problem.figure(each, 3) for each in weights.tolist()]
            steps = np.linalg.norm(np.diff(fresh.path[: update + 1], axis=0), axis=1)
            assert standing.path_length == pytest.approx(steps.sum())
        self.checks += 1

    def answer_dialogs(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.log[-1] += f" asked {dialog.text()!r}:"
            self.pick(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            dialog.reject()

    def act(self, number):
        (move,) = self.random.choices(list(self.moves), list(self.moves.values()))
        self.log.append(f"{number:,} {move.__name__}")
        move()
        QApplication.processEvents()
        for dialog in self.shown(QDialog):
            if self.random.random() < 0.2:
                self.log[-1] += f", then closed {dialog.windowTitle()!r}"
                dialog.reject()
        if not self.shown(QDialog):
            self.app.window.activateWindow()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class Writer(Monkey):
    """Spends much of its time in the editor. The lesson must always be one that can be saved."""

    def __init__(self, folder):
        super().__init__(folder)
        self.moves |= {self.open_editor: 10, self.use_list: 20, self.undo: 10, self.save: 2, self.button: 30}

    def open_editor(self):
        self.app.window.presenting.stop()
        if not self.app.window.editor_open:
            self.app.window.toggle_editor()

    def use_list(self):
        if lists := [
            each for each in self.shown(QListWidget) if each.accessibleName() in ("Scenes", "Presses")
        ]:
            rows = self.pick(lists).viewport()
            self.app.drag(rows, *(self.spot(rows) for _ in range(self.random.randint(1, 2))))
            QTest.keyClick(rows.parent(), self.pick((Qt.Key.Key_Shift, Qt.Key.Key_Down, Qt.Key.Key_Delete)))

    def undo(self):
        self.app.window.history.step(back=self.pick((True, True, False)))

    def save(self):
        lesson, path = self.app.window.document.lesson, self.folder / "written.toml"
        write_lesson(lesson, path, overwrite=True)
        read = read_lesson(path).scenes
        assert [(each.title, each.notes, each.press) for each in read] == [
            (each.title, each.notes, each.press) for each in lesson.scenes
        ]
