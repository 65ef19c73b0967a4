"""Proves that a built or installed sgdviz works far from its source, with nothing to lean on."""

import json
import os
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from openpyxl import Workbook

from resources.packaging.export_proof import EXPORT_PROOFS
from resources.packaging.trial import Trial, require, require_lesson
from resources.packaging.window_proof import prove_window
from sgdviz import __version__
from sgdviz.lessons.lesson_file import built_in_lesson, built_in_names

_NOBODY = 65534
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextmanager
def proving_ground() -> Iterator[Path]:
    """A folder outside the checkout, with spaces and accents in its name."""
    with tempfile.TemporaryDirectory(prefix="Hörsaal für Élèves ", ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def prove_executable(program: Path, ground: Path) -> None:
    for path in (ground, *ground.rglob("*")):
        path.chmod(path.stat().st_mode & ~_WRITABLE)
    # Nothing is read-only to root.
    user = _NOBODY if sys.platform != "win32" and os.geteuid() == 0 else None
    with proving_ground() as desk:
        desk.chmod(0o777)
        trial = Trial(program, desk, user)
        trial.refuses("this executable cannot write MP4", "export", "-o", "race.mp4")
        prove(trial, _version, _scoreboard, _tables, _lessons, _network, _formula)
        prove(trial, *EXPORT_PROOFS, prove_window)


def prove_installed(program: Path) -> None:
    """It has the same code as a checkout, so what is left to prove is that its resources came along."""
    with proving_ground() as desk:
        prove(Trial(program, desk), _version, _scoreboard, prove_window)


def prove(trial: Trial, *proofs: Callable[[Trial], None]) -> None:
    for proof in proofs:
        proof(trial)
        print(f"Proved: {proof.__name__.rpartition('_')[2]}", flush=True)


def _version(trial: Trial) -> None:
    said = trial.output("--version")
    require(said.strip() == f"sgdviz {__version__}", f"--version printed {said!r}.")


def _scoreboard(trial: Trial, *words: str) -> None:
    require_lesson({run["name"]: run for run in json.loads(trial.output("table", *words, "--json"))["runs"]})


def _tables(trial: Trial) -> None:
    """Both hold y = 2x + 5."""
    (trial.desk / "größe.csv").write_text("Größe;Preis\n1,5;8\n2,5;10\n4,0;13\n", "cp1252")
    workbook = Workbook()
    for row in (("Größe", "Preis"), (1.5, 8), (2.5, 10), (4, 13)):
        workbook.active.append(row)
    workbook.save(trial.desk / "größe.xlsx")
    for name in ("größe.csv", "größe.xlsx"):
        fit = json.loads(trial.output("table", name, "--x", "Größe", "--y", "Preis", "--json"))["optimum"]
        require(abs(fit["w"] - 2) + abs(fit["b"] - 5) < 1e-9, f"The best fit of {name} came out as {fit}.")
    trial.refuses("η 梯度.csv", "table", "η 梯度.csv")


def _lessons(trial: Trial) -> None:
    trial.output("export", "-o", "leçon.toml")
    _scoreboard(trial, "leçon.toml")
    for name in built_in_names():
        scenes = built_in_lesson(name).scenes
        trial.output("export", "--lesson", name, "--scene", str(len(scenes)), "-o", "last.svg")
        drawn = "".join(ElementTree.parse(trial.desk / "last.svg").getroot().itertext())
        require(scenes[-1].title in drawn, f"The last scene of the lesson {name} is not drawn.")


def _network(trial: Trial) -> None:
    """No straight line sorts a spiral this well."""
    descent = json.loads(trial.output("table", "--lesson", "networks", "--json"))["runs"][0]
    require(len(descent["weights"]) == 337, "The network has other weights.")
    require(descent["accuracy"] > 0.9, f"The network's accuracy is {descent['accuracy']}.")


def _formula(trial: Trial) -> None:
    descent = json.loads(trial.output("table", "--cost", "(w-1)^2 + (b+2)^2", "--json"))["runs"][0]
    require(abs(descent["w"] - 1) + abs(descent["b"] + 2) < 1e-6, f"A typed bowl led to {descent}.")
