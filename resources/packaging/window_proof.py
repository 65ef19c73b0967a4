"""Proves a program's window from outside, by keys and pixels."""

import ctypes
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from PIL import ImageGrab

from resources.packaging.trial import (
    PATIENCE_SECONDS,
    Trial,
    require,
    require_lesson_in_updates,
    shows_paths,
)
from sgdviz.cli.commands import NO_TERMINAL
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.lessons.presses import presses_of
from tests.screen import AVAILABLE, running, virtual_screen

_RACE_SECONDS = 15
_WM_CLOSE = 0x0010


def prove_window(trial: Trial) -> None:
    if sys.platform == "linux":
        _prove_on_x11(trial)
    elif sys.platform == "win32":
        _prove_that_it_opens_and_closes(trial)
    else:
        _prove_that_it_stays_open(trial)


def _prove_on_x11(trial: Trial) -> None:
    require(AVAILABLE, "It needs the programs Xvfb, openbox and xdotool.")
    trial.refuses("there is no display")
    with virtual_screen(1280, 720) as environment:
        _prove_lecture(trial, environment)
        _prove_refusal_box(trial, environment)


def _prove_lecture(trial: Trial, environment: dict[str, str]) -> None:
    display = environment["DISPLAY"]
    # The home is the program's own folder, which an executable's proof has made read-only.
    options = trial.options(DISPLAY=display, HOME=str(trial.program.parent))
    with running([trial.program, "--present"], stderr=subprocess.PIPE, **options) as window:
        opening = next(
            index for index, each in enumerate(presses_of(built_in_lesson().scenes[0])) if each.is_race
        )
        _press(window, environment, "sgdviz$", *["Next"] * opening, "End")
        _wait(window, lambda: shows_paths(ImageGrab.grab(xdisplay=display)), "The paths did not appear.")
        _press(window, environment, "sgdviz$", "Escape", "ctrl+e")
        _press(window, environment, "^Export", "c", "Return")
        updates = trial.desk / "sgdviz.csv"
        # Return takes the file dialog's suggestion.
        _wait(window, lambda: len(_titled(environment, "^Export")) == 2, "The file dialog did not open.")
        _press(window, environment, "^Export", "Return")
        _wait(window, updates.exists, "The window exported nothing.")
        require_lesson_in_updates(updates)
        _press(window, environment, "sgdviz$", "ctrl+q")
        _require_clean_end(window)


def _require_clean_end(window: subprocess.Popen[str]) -> None:
    said = window.communicate(timeout=PATIENCE_SECONDS)[1]
    require(window.returncode == 0, f"The window ended with status {window.returncode}: {said}")
    require("Traceback" not in said, f"The window met an error: {said}")


def _prove_refusal_box(trial: Trial, environment: dict[str, str]) -> None:
    options = trial.options(DISPLAY=environment["DISPLAY"], HOME=str(trial.desk), **{NO_TERMINAL: "1"})
    with running([trial.program, "gone.csv"], stderr=subprocess.PIPE, **options) as box:
        _press(box, environment, "cannot open", "Return")
        require(box.wait(PATIENCE_SECONDS) == 2, "A bad file did not end with status 2.")


def _prove_that_it_opens_and_closes(trial: Trial) -> None:
    """By its window, since ending a single file's process on Windows leaves the program running."""
    if sys.platform == "win32":
        user32 = ctypes.windll.user32
        # A name that is in no other window's title.
        name = f"{os.getpid()} η"
        (trial.desk / f"{name}.toml").write_text("format = 2\n[[scene]]\n", "utf-8")
        title = f"{name}.toml – sgdviz"
        with running([trial.program, f"{name}.toml"], stderr=subprocess.PIPE, **trial.options()) as window:
            _wait(window, lambda: user32.FindWindowW(None, title), f"No window is called {title}.")
            _outlast_the_race(window)
            user32.PostMessageW(user32.FindWindowW(None, title), _WM_CLOSE, 0, 0)
            _require_clean_end(window)


def _prove_that_it_stays_open(trial: Trial) -> None:
    with running([trial.program], stderr=subprocess.PIPE, **trial.options()) as window:
        _outlast_the_race(window)


def _outlast_the_race(window: subprocess.Popen[str]) -> None:
    with suppress(subprocess.TimeoutExpired):
        window.wait(_RACE_SECONDS)
    require(window.returncode is None, f"The window ended with status {window.returncode}.")


def _xdotool(environment: dict[str, str], *words: str) -> list[str]:
    return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout.split()


def _titled(environment: dict[str, str], title: str) -> list[str]:
    return _xdotool(environment, "search", "--onlyvisible", "--name", title)


def _press(program: subprocess.Popen[str], environment: dict[str, str], title: str, *keys: str) -> None:
    def has_focus() -> bool:
        windows = _titled(environment, title)
        if set(_xdotool(environment, "getwindowfocus")) & set(windows):
            return True
        # When two dialogs close at once, Openbox sometimes leaves no window with the focus.
        if windows:
            _xdotool(environment, "windowactivate", windows[-1])
        return False

    _wait(program, has_focus, f"No window with the title {title} came to the front.")
    _xdotool(environment, "key", "--delay", "300", *keys)


def _wait(program: subprocess.Popen[str], holds: Callable[[], object], complaint: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if program.poll() is not None or time.monotonic() > deadline:
            program.terminate()
            require(False, f"{complaint} {program.communicate()[1]}")
        time.sleep(0.2)
