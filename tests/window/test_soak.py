"""Seeded random use of the real window. SGDVIZ_SOAK=50000 asks for the long run."""

import gc
import os
import random
import sys
import threading
from collections import Counter, deque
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
    QWidget,
)

import sgdviz
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.race.numbers import fixed
from sgdviz.race.race import Race
from sgdviz.window.commands import Command
from sgdviz.window.dialogs.export import ExportDialog
from sgdviz.window.dialogs.table import TableDialog
from tests.core.examples import arguments_of
from tests.window.driver import Driver, wait_until

ACTIONS = int(os.environ.get("SGDVIZ_SOAK", "400"))
SEED = int(os.environ.get("SGDVIZ_SOAK_SEED", "0"))
# The one shown, the one on its way, the ghosts, and the last that each view drew.
MOST_RACES_IN_USE = 20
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


def described(choice):
    if isinstance(choice, QWidget):
        text = choice.text() if isinstance(choice, QAbstractButton) else ""
        return repr(choice.accessibleName() or text or type(choice).__name__)
    return repr(choice.text if isinstance(choice, Command) else choice)


class Monkey:
    """Uses the window at random, and logs what it did."""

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
        self.log = deque(maxlen=500)
        self.moves = {
            self.command: 30, self.button: 12, self.slide: 12, self.type: 10, self.choose: 6,
            self.point: 10, self.clicker: 8, self.resize: 2, self.open_file: 2, self.wait: 5,
            self.check: 3, self.export: 0.15, self.reopen: 0.2,
        }  # fmt: skip

    def pick(self, options):
        picked = self.random.choice(list(options))
        self.log[-1] += f" {described(picked)}"
        return picked

    def shown(self, kind):
        return [each for each in self.app.window.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def spot(self, widget):
        spot = self.random.randrange(widget.width()), self.random.randrange(widget.height())
        self.log[-1] += f" {spot}"
        return QPoint(*spot)

    def command(self):
        entries = (each for menu in self.app.window.menus.values() for each in menu)
        self.pick(each for each in entries if isinstance(each, Command) and each.text != "&Quit").act()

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
        """At rest, the scoreboard equals a fresh `train` of the scene on screen."""
        app = self.app
        session, stage = app.window.session, app.stage
        if app.scene.view != "fit" and self.random.random() < 0.8:
            app.window.workspace.tabs.open("fit")
        session.edit(lambda plan: plan.scene.changed(figures=True))

        def unfit():
            plain = session.plan.problem.two_weights and not (app.scene.change or app.scene.cost)
            return session.plan.estimate_seconds() > 0.3 or not (app.scene.figures and plain)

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
                model=objective.model.name, **arguments_of(run.method),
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
                fixed(objective.cost((w, b)), 4),
            ]
            assert standing.path_length == pytest.approx(
                np.hypot(*np.diff(fresh.path[: update + 1], axis=0).T).sum()
            )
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


def megabytes():
    """Only Linux tells."""
    gc.collect()
    if sys.platform != "linux":
        return float("nan")
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def alive():
    """How many widgets and races there are. A race holds its paths and its data."""
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    races = sum(type(each) is Race for each in gc.get_objects())
    return Counter(widgets=len(QApplication.allWidgets()), races=races)


def soak(qtbot, monkey_class, folder, actions):
    """In at least four rounds, each with a window of its own that must leave nothing behind."""
    threads, before = threading.active_count(), alive()
    monkey, memory = monkey_class(folder), []
    answering = QTimer(interval=20)
    answering.timeout.connect(monkey.answer_dialogs)
    answering.start()
    try:
        for action in range(1, actions + 1):
            with qtbot.capture_exceptions() as errors:
                monkey.act(action)
            if errors:
                raise AssertionError(f"at action {action:,}: {monkey.app.scene}") from errors[0][1]
            if action % min(2_500, actions // 4) == 0:
                in_use = alive() - before
                assert in_use["races"] <= MOST_RACES_IN_USE, f"leaked while open: {in_use}"
                monkey.close()
                monkey.app = None
                assert not (leaked := alive() - before), f"leaked after closing: {leaked}"
                memory.append(megabytes())
                print(
                    f"{action:,} actions, {monkey.checks:,} checks, {memory[-1]:.0f} MB, in use {in_use}",
                    flush=True,
                )
                monkey.app = Driver()
    except BaseException:
        # Timing decides what is on screen at each action, so the seed alone does not replay a run.
        print(f"The last actions, with seed {SEED}:", *monkey.log, sep="\n")
        raise
    finally:
        answering.stop()
        if monkey.app:
            monkey.close()
    wait_until(lambda: threading.active_count() <= threads)
    assert not list(folder.glob(".sgdviz-*"))
    return monkey.checks, memory


def test_random_use_never_fails_and_the_scoreboard_stays_right(qtbot, tmp_path):
    checks, memory = soak(qtbot, Monkey, tmp_path, ACTIONS)
    assert checks >= ACTIONS / 200
    # Memory outside Python's objects settles only over a long run.
    if len(memory) >= 8 and sys.platform == "linux":
        assert min(memory[-3:]) < 1.2 * max(memory[: len(memory) // 2])


def test_the_soak_finds_a_leak_and_prints_the_actions_before_it(qtbot, tmp_path, capsys):
    class Leaking(Monkey):
        def act(self, number):
            self.kept = self.app.window.session.race
            super().act(number)

    with pytest.raises(AssertionError, match=r"leaked after closing.*races"):
        soak(qtbot, Leaking, tmp_path, 8)
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["The", "1", "2"]
