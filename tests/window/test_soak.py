"""Seeded random use of the real window. SGDVIZ_SOAK=50000 asks for the long run."""

import gc
import os
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import (
    QApplication,
)

from sgdviz.race.race import Race
from tests.window.driver import Driver, wait_until
from tests.window.monkey import SEED, Monkey, Writer

ACTIONS = int(os.environ.get("SGDVIZ_SOAK", "400"))
# The one shown, the one on its way, the ghosts, and the last that each view drew.
MOST_RACES_IN_USE = 20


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


def test_random_writing_never_fails_and_always_saves(qtbot, tmp_path):
    checks, _ = soak(qtbot, Writer, tmp_path, ACTIONS // 2)
    assert checks >= ACTIONS // 400


def test_the_soak_finds_a_leak_and_prints_the_actions_before_it(qtbot, tmp_path, capsys):
    class Leaking(Monkey):
        def act(self, number):
            self.kept = self.app.window.session.race
            super().act(number)

    with pytest.raises(AssertionError, match=r"leaked after closing.*races"):
        soak(qtbot, Leaking, tmp_path, 8)
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["The", "1", "2"]
