"""Runs a command of dev.py in a Windows Python under Wine, or starts what `wine build` has built."""

import argparse
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from resources.packaging.contents import ROOT
from resources.packaging.wine.home import PROJECT, PYTHON, sole_use, wine
from resources.packaging.wine.project import copy_checkout, fetch_wheels
from resources.packaging.wine.windows import set_up_windows
from tests.screen import virtual_screen

_BUILDS = {"exe": "dist/sgdviz/sgdviz.com", "onefile": "dist/onefile/sgdviz.exe"}


def main() -> int:
    parser = argparse.ArgumentParser("python dev.py wine", description=__doc__)
    parser.add_argument("command", choices=["run", "test", "build", *_BUILDS])
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    asked = parser.parse_args()
    if sys.platform != "linux":
        parser.error("this command is for Linux")
    with sole_use():
        _set_up()
        return _run(asked.command, asked.arguments)


def _set_up() -> None:
    try:
        set_up_windows()
        fetch_wheels(ROOT / "requirements.txt")
        copy_checkout(ROOT, PROJECT)
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"The set-up failed at: {' '.join(map(str, error.cmd))}") from None


def _run(command: str, arguments: list[str]) -> int:
    program: list[str | Path] = [PYTHON / "python.exe", PROJECT / "dev.py", command]
    if command in _BUILDS:
        program = [PROJECT / _BUILDS[command]]
        if not Path(program[0]).exists():
            raise SystemExit(f"There is no {program[0]} yet. Build it first.")
    # Wine wants a screen even where no window shows.
    is_watched = command not in ("test", "build") and "DISPLAY" in os.environ
    with nullcontext(os.environ) if is_watched else virtual_screen(1920, 1080) as environment:
        return wine(*program, *arguments, outer=environment)


if __name__ == "__main__":
    raise SystemExit(main())
