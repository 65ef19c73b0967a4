"""The program as a lecturer starts it: its own process, an X11 window, and real key presses."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from sgdviz.drawing.theme import THEMES
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import read_lesson, write_lesson
from sgdviz.lessons.scene import Scene
from tests.screen import AVAILABLE, running, virtual_screen
from tests.stage.pixels import coloured

pytestmark = pytest.mark.skipif(not AVAILABLE, reason="needs Xvfb, openbox and xdotool")

MAIN = Path(__file__).parents[2] / "main.py"
LIGHT = THEMES["light"]


@pytest.fixture(scope="module")
def screen():
    with virtual_screen(1280, 800) as environment:
        yield environment


@pytest.fixture
def desktop(screen, tmp_path):
    return screen | {"XDG_CONFIG_HOME": str(tmp_path / "config"), "XDG_DATA_HOME": str(tmp_path / "data")}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def xdotool(desktop, *words):
    return subprocess.run(["xdotool", *words], env=desktop, capture_output=True, text=True).stdout


def title(desktop):
    return xdotool(desktop, "getactivewindow", "getwindowname")


def inked(desktop, colour, columns=slice(None)):
    picture = np.asarray(ImageGrab.grab(xdisplay=desktop["DISPLAY"]).convert("RGB"), dtype=int)
    return coloured(picture[:, columns], colour).sum()


@contextmanager
def started(desktop, *words, **options):
    with running(
        [sys.executable, MAIN, *words], env=desktop, stderr=subprocess.PIPE, text=True, **options
    ) as process:
        eventually(lambda: "sgdviz" in title(desktop) and inked(desktop, LIGHT.runs[0]))
        yield process


@pytest.mark.parametrize(("scale", "key"), [("1", "Next"), ("2", "Right")])
def test_a_clicker_shows_the_paths_as_thick_at_any_pixel_ratio(desktop, tmp_path, scale, key):
    write_lesson(Lesson((Scene(),)), lesson := tmp_path / "plain.toml")
    landscape = slice(0, 700)
    with started(desktop | {"QT_SCALE_FACTOR": scale}, "--present", lesson) as process:
        assert inked(desktop, LIGHT.runs[2], landscape) == 0
        xdotool(desktop, "key", "--delay", "200", key, key)
        eventually(lambda: inked(desktop, LIGHT.runs[2], landscape) > 900)
        xdotool(desktop, "key", "period")
        eventually(lambda: inked(desktop, "black") == 1280 * 800)
        xdotool(desktop, "key", "ctrl+q")
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_ctrl_c_in_mid_job_exits_cleanly(desktop):
    with started(desktop, "--model", "wave", "--records", "100000", "--steps", "1000000") as process:
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_a_closed_terminal_ends_the_window_cleanly(desktop):
    with started(desktop, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as process:
        process.send_signal(signal.SIGHUP)
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_unsaved_changes_survive_a_crash(desktop, tmp_path):
    lesson = tmp_path / "mine.toml"
    write_lesson(Lesson((Scene(title="One"),)), lesson)
    with started(desktop, lesson) as process:
        xdotool(desktop, "key", "--delay", "200", "n", "ctrl+n")
        eventually(lambda: list(tmp_path.glob("data/sgdviz/unsaved/*.toml")))
        process.kill()
    eventually(lambda: not title(desktop))
    with started(desktop):
        assert title(desktop).startswith("mine.toml*")
        xdotool(desktop, "key", "ctrl+s")
        eventually(lambda: "*" not in title(desktop))
    assert [scene.seed for scene in read_lesson(lesson).scenes] == [0, 1]
