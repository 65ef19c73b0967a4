"""What the proofs share: a program under trial, and the answers that it must give."""

import csv
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageColor
from PIL.Image import Image

from sgdviz.drawing.theme import THEMES

# Records read, w, b, cost and path length, as students have them in their notes.
LESSON = {
    "Gradient descent": "100000 2.997 1.974 0.1286 5.16",
    "Mini-batch SGD": "5000 3.000 1.976 0.1286 5.69",
    "SGD": "100 2.955 2.076 0.1321 10.44",
}
PATIENCE_SECONDS = 120
# Windows cannot start a program, or name a temporary folder, without these.
_BARE = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if sys.platform == "win32"}


@dataclass(frozen=True)
class Trial:
    program: Path
    desk: Path
    """The working folder, and the only one that the program may write to."""
    user: int | None = None

    def options(self, **environment: str) -> dict[str, Any]:
        """For subprocess: nothing of this process's environment gets through."""
        groups = {} if self.user is None else {"group": self.user, "extra_groups": []}
        text = {"encoding": "utf-8", "errors": "replace"}
        return {"cwd": self.desk, "env": _BARE | environment, "user": self.user, **groups, **text}

    def output(self, *words: str | Path) -> str:
        done = self._run(words)
        require(done.returncode == 0, f"{done.args} ended with status {done.returncode}: {done.stderr}")
        # An error while painting is printed, and does not change the status.
        require("Traceback" not in done.stderr, f"{done.args} met an error: {done.stderr}")
        return done.stdout

    def refuses(self, cause: str, *words: str | Path) -> None:
        done = self._run(words)
        clear = done.returncode == 2 and len(done.stderr.splitlines()) == 1 and cause in done.stderr
        require(clear, f"{done.args} should say {cause!r}, but ended with {done.returncode}: {done.stderr}")

    def _run(self, words: tuple[str | Path, ...]) -> subprocess.CompletedProcess[str]:
        command = [str(word) for word in (self.program, *words)]
        return subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS, **self.options())


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise SystemExit(f"The proof failed. {complaint}")


def require_lesson(runs: dict[str, dict[str, Any]]) -> None:
    digits = {"records_read": 0, "w": 3, "b": 3, "cost": 4, "path_length": 2}
    found = {
        name: " ".join(f"{float(run[column]):.{places}f}" for column, places in digits.items())
        for name, run in runs.items()
    }
    require(found == LESSON, f"These are not the lesson's numbers: {found}")


def require_lesson_in_updates(file: Path) -> None:
    rows = csv.DictReader(file.read_text("utf-8-sig").splitlines())
    require_lesson({row["run"]: row for row in rows})


def shows_paths(picture: Image) -> bool:
    """Each run's colour climbs the landscape's left part, over far more rows than its name could fill."""
    pixels = np.asarray(picture.convert("RGB"), int)
    height, width, _ = pixels.shape
    slope = pixels[height // 8 : height * 7 // 8, width // 12 : width * 3 // 10]
    colours = [ImageColor.getrgb(colour) for colour in THEMES["light"].runs[: len(LESSON)]]
    return all((abs(slope - each).max(axis=2) < 45).any(axis=1).sum() > height / 8 for each in colours)
