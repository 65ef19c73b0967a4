"""With two screens the projector shows only the stage, and the laptop the notes and the controls."""

import shutil
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.window.presenting.placement import Placement
from tests.screen import AVAILABLE, virtual_screen
from tests.window.driver import wait_until
from tests.window.test_real_screen import LIGHT, eventually, inked, started, xdotool

LAPTOP, PROJECTOR = slice(0, 1024), slice(1024, 2048)
FIRST = Scene(title="One", question="Which?", takeaway="This one.", notes="<b>Wait</b>\nfor hands")


@pytest.fixture
def app(launch, monkeypatch):
    """The offscreen platform has one screen, so here it stands for both."""
    app = launch(lesson=Lesson((FIRST, Scene(title="Two", steps=2, stepwise=True)))).rest()
    presenting = app.window.presenting
    monkeypatch.setattr(
        presenting, "notes_screen", lambda: presenting.active and QGuiApplication.primaryScreen()
    )
    app.press("F5").window.player.go_to(0)
    app.rest()
    return app


def on_laptop(app, name):
    window = app.window.workspace.bar.window()
    (found,) = (each for each in window.findChildren(QWidget) if each.accessibleName() == name)
    assert window is not app.window
    return found


def test_the_lecturers_dialogs_open_on_the_laptop(app):
    laptop = app.window.workspace.bar.window()
    laptop.setGeometry(3000, 0, 1000, 700)
    assert laptop.geometry().contains(app.window.dialogs.export().geometry().center())


def test_the_laptop_shows_the_notes_and_tells_each_next_press(app):
    assert on_laptop(app, "Speaker notes").toPlainText() == FIRST.notes
    (slider := on_laptop(app, "Batch size")).activateWindow()
    wait_until(slider.isActiveWindow)
    slider.setFocus()
    told = []
    for _ in range(6):
        told.append((on_laptop(app, "Next press").text(), on_laptop(app, "Next text").text()))
        QTest.keyClick(slider.window().windowHandle(), Qt.Key.Key_Right)
        wait_until(lambda: not app.window.session.opening)
    assert told == [
        ("Runs the race", ""),
        ("Finishes the race", ""),
        ("Shows the takeaway", "This one."),
        ("Opens scene 2, Two", ""),
        ("Makes one update", ""),
        ("Makes one update", ""),
    ]
    assert (on_laptop(app, "Next press").text(), app.position) == ("Nothing: this is the end", 2)
    assert on_laptop(app, "Speaker notes").toPlainText() == ""


def test_the_controls_and_notices_stay_off_the_projector_and_come_back(app):
    app.activate()
    app.press("S", "Tab", "G").rest()
    assert [on_laptop(app, name).isVisible() for name in ("Settings panel", "Notice", "Steps")] == [True] * 3
    assert not app.window.workspace.tabs.isVisible()
    QTest.mouseClick(on_laptop(app, "Stop"), Qt.MouseButton.LeftButton)
    wait_until(lambda: [each for each in QApplication.topLevelWidgets() if each.isVisible()] == [app.window])
    assert [app.rest().find(name).isVisible() for name in ("Settings panel", "Steps", "Cost")] == [True] * 3


def test_the_next_step_waits_until_the_system_has_left_full_screen(qtbot):
    qtbot.addWidget(window := QWidget())
    placement, steps = Placement(window), []
    placement.fill(window.screen())
    QApplication.processEvents()
    placement.leave(lambda: steps.append("replaced"))
    placement.leave(lambda: steps.append("last"))
    assert steps == []
    wait_until(lambda: placement.settled)
    assert (steps, window.isFullScreen()) == (["last"], False)


@pytest.mark.skipif(
    not (AVAILABLE and shutil.which("xrandr")), reason="needs Xvfb, openbox, xdotool and xrandr"
)
def test_a_projector_is_used_unplugged_and_plugged_in_again(tmp_path):
    def monitors(*words):
        subprocess.run(["xrandr", *words], env=desktop, check=True, capture_output=True)

    def paths_only_on(columns, other):
        eventually(
            lambda: inked(desktop, LIGHT.runs[2], columns) > 900 > 100 > inked(desktop, LIGHT.runs[2], other)
        )

    def both_are_filled():
        eventually(lambda: inked(desktop, "black") < 1000)

    write_lesson(Lesson((FIRST,)), lesson := tmp_path / "plain.toml")
    plug_in = "--setmonitor", "projector", "1024/270x768/200+1024+0", "none"
    with virtual_screen(2048, 768) as screen:
        desktop = screen | {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
        monitors("--setmonitor", "*laptop", "1024/270x768/200+0+0", "screen")
        monitors(*plug_in)
        with started(desktop, lesson) as process:
            xdotool(desktop, "key", "--delay", "200", "End", "F5")
            paths_only_on(PROJECTOR, LAPTOP)
            both_are_filled()
            for x in ("300", "1500"):
                xdotool(desktop, "mousemove", x, "20", "click", "1", "sleep", "0.3", "key", "period")
                eventually(lambda: inked(desktop, "black", PROJECTOR) == 1024 * 768)
                assert inked(desktop, "black", LAPTOP) < 1000
                xdotool(desktop, "key", "Right")
                both_are_filled()
            monitors("--delmonitor", "projector")
            paths_only_on(LAPTOP, PROJECTOR)
            monitors(*plug_in)
            paths_only_on(PROJECTOR, LAPTOP)
            both_are_filled()
            # Clickers send these two in turn.
            xdotool(desktop, "key", "--delay", "30", "Escape", "F5", "Escape", "F5", "sleep", "1")
            paths_only_on(PROJECTOR, LAPTOP)
            both_are_filled()
            xdotool(desktop, "key", "Escape")
            paths_only_on(LAPTOP, PROJECTOR)
            xdotool(desktop, "key", "ctrl+q")
            assert (process.wait(30), process.stderr.read()) == (0, "")
