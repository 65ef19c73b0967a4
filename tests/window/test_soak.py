"""Seeded random use of the real window. SGDVIZ_SOAK=50000 asks for the long run."""

import gc
import os
import random
import threading
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QThread, QTimer
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
)

import sgdviz
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.race.numbers import fixed
from sgdviz.window.commands import Command
from sgdviz.window.dialogs.export import ExportDialog
from sgdviz.window.dialogs.table import TableDialog
from tests.window.driver import Driver, wait_until

ACTIONS = int(os.environ.get("SGDVIZ_SOAK", "400"))
SEED = int(os.environ.get("SGDVIZ_SOAK_SEED", "0"))
TYPED = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "33",
    "999",
    "5,000",
    "0.5",
    "0.99",
    "1e-9",
    "1e9",
    "-4",
    "all",
    "",
    "nan",
    "<b>",
)
TABLES = {
    "plain.csv": "x,y\n" + "".join(f"{row},{row * 3 % 17}\n" for row in range(150)),
    "years.csv": "year;price\n"
    + "".join(f"{1990 + row};{250_000 + row * row * 90},5\n" for row in range(30)),
    "labels.tsv": "<i>size</i>\tkind\n1\tcat\n2\tcat\n3\tdog\n4\tdog\n",
    "two.txt": "1e-9 5\n3e-9 5\n",
    "flat.csv": "a,b\n1,2\n1,3\n",
    "noise.xlsx": "not a workbook",
    "broken.toml": "format = 9",
}


class Monkey:
    def __init__(self, folder):
        self.random = random.Random(SEED)
        self.folder = folder
        for name, text in TABLES.items():
            (folder / name).write_text(text)
        write_lesson(
            Lesson((Scene(model="wave", view="many"), Scene(table=folder / "plain.csv", time=30))),
            folder / "own.toml",
        )
        self.app = Driver()
        self.checks = 0
        self.moves = {
            self.command: 30, self.button: 12, self.slide: 12, self.type: 10, self.choose: 6,
            self.point: 10, self.clicker: 8, self.resize: 2, self.open_file: 2, self.wait: 5,
            self.check: 3, self.export: 0.15, self.reopen: 0.2,
        }  # fmt: skip

    def pick(self, options):
        return self.random.choice(list(options))

    def shown(self, kind):
        return [each for each in self.app.window.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def command(self):
        entries = (each for menu in self.app.window.menus.values() for each in menu)
        self.pick(each for each in entries if isinstance(each, Command) and each.text != "&Quit").act()

    def button(self):
        self.pick(
            each for each in self.shown(QAbstractButton) if each.accessibleName() not in ("", "Speed")
        ).click()

    def slide(self):
        slider = self.pick(self.shown(QSlider))
        self.app.drag(slider, *(self.spot(slider) for _ in range(self.random.randint(1, 3))))

    def type(self):
        field = self.pick(self.shown(QLineEdit) + self.shown(QPlainTextEdit))
        field.selectAll()
        QTest.keyClicks(field, self.pick(TYPED))
        if isinstance(field, QLineEdit):
            field.editingFinished.emit()

    def choose(self):
        if choosers := [each for each in self.shown(QComboBox) if each.count()]:
            chooser = self.pick(choosers)
            chooser.setCurrentIndex(self.random.randrange(chooser.count()))
            chooser.activated.emit(chooser.currentIndex())
            chooser.textActivated.emit(chooser.currentText())

    def point(self):
        stage = self.app.stage
        widget = self.pick(
            each for each in (stage.landscape.viewport(), stage.counters, stage.view) if each.isVisible()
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
        self.app.window.resize(self.random.randint(640, 2000), self.random.randint(400, 1200))

    def open_file(self):
        name = self.pick([*TABLES, "own.toml", "missing.csv"])
        QGuiApplication.clipboard().setText(TABLES.get(name, ""))
        self.app.window.files.open(self.folder / name)
        if (dialog := self.app.window.findChild(TableDialog)) and dialog.isVisible():
            wait_until(lambda: "Reading" not in self.app.find("What was read").text())
            dialog.accept()

    def export(self):
        self.app.window.dialogs.export()
        dialog = self.app.window.findChild(ExportDialog)
        dialog.export_to(
            self.folder / f"out{self.pick(('.png', '.svg', '.pdf', '.gif', '.mp4', '.csv', '.py'))}"
        )
        dialog.accept()

    def reopen(self):
        """Closes in the middle of whatever is going on."""
        self.close()
        self.app = Driver(index=self.random.randrange(12))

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
        """At rest, the scoreboard equals a fresh `train` of the scene on screen."""
        app = self.app
        session, stage = app.window.session, app.stage
        if app.scene.view != "fit" and self.random.random() < 0.8:
            app.window.workspace.tabs.open("fit")

        def unfit():
            return session.plan.estimate_seconds() > 0.3 or app.scene.enlarged

        # A scene or lesson that is still opening begins to play, so pausing once is not enough.
        wait_until(lambda: app.window.playback.pause() or unfit() or app.settled)
        if unfit():
            return
        plan = stage.moment.plan
        assert plan.scene == app.scene
        assert stage.moment.still, stage.moment
        objective, counters = plan.problem.objective, app.counters()
        for run, row, standing in zip(plan.runs, stage.details.rows, stage.moment.standings, strict=True):
            fresh = sgdviz.train(
                objective.x, objective.y, steps=max(run.updates, 1), seed=plan.scene.seed, start=plan.start,
                model=objective.model.name, **asdict(run.method),
            )  # fmt: skip
            spent = {
                "steps": np.arange(len(fresh.path)),
                "budget": fresh.records_read,
                "time": np.arange(len(fresh.path)) * plan.scene.overhead
                + fresh.records_read / plan.scene.parallel,
            }[plan.scene.clock]
            update = int(np.searchsorted(spent, app.position * (1 + 1e-15), side="right")) - 1
            w, b = fresh.path[update].tolist()
            assert counters[run.name] == f"{fresh.records_read[update]:,}"
            assert [row[0], *row[2:5]] == [
                f"{update:,}",
                fixed(w, 3),
                fixed(b, 3),
                fixed(objective.cost(w, b), 4),
            ]
            assert standing.path_length == pytest.approx(
                np.hypot(*np.diff(fresh.path[: update + 1], axis=0).T).sum()
            )
        self.checks += 1

    def answer_dialogs(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.pick(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog):
            dialog.reject()

    def act(self):
        (move,) = self.random.choices(list(self.moves), list(self.moves.values()))
        move()
        QApplication.processEvents()
        for dialog in self.shown(QDialog):
            if self.random.random() < 0.2:
                dialog.reject()
        if not self.shown(QDialog):
            self.app.window.activateWindow()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def test_random_use_never_fails_and_the_scoreboard_stays_right(qtbot, tmp_path):
    threads = threading.active_count()
    monkey, memory = Monkey(tmp_path), []
    answering = QTimer(interval=20)
    answering.timeout.connect(monkey.answer_dialogs)
    answering.start()
    try:
        for action in range(1, ACTIONS + 1):
            with qtbot.capture_exceptions() as errors:
                monkey.act()
            if errors:
                raise AssertionError(f"at action {action:,}: {monkey.app.scene}") from errors[0][1]
            if action % 2_500 == 0:
                monkey.reopen()
                memory.append(megabytes())
                print(f"{action:,} actions, {monkey.checks:,} checks, {memory[-1]:.0f} MB", flush=True)
    finally:
        answering.stop()
        monkey.close()
    assert monkey.checks >= ACTIONS / 200
    wait_until(lambda: threading.active_count() <= threads)
    assert not list(tmp_path.glob(".sgdviz-*"))
    if len(memory) >= 8:
        assert min(memory[-3:]) < 1.2 * max(memory[: len(memory) // 2])
