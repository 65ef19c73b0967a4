"""Proves each kind of picture, handout and code that a program exports."""

import io
import json
import os
import re
import subprocess
import sys
from base64 import b64decode

from PIL import Image

from resources.packaging.trial import Trial, require, require_lesson_in_updates, shows_paths
from sgdviz.files import resource
from sgdviz.lessons.view_types import VIEWS

_TITLE = "Größe η Спуск 梯度"
_LESSON = f"""format = 2
[[scene]]
title = "{_TITLE}"
question = "Which?"
takeaway = "That."
steps = 3
"""


def _surface(trial: Trial) -> None:
    pictures = set()
    for words in ([], ["--surface", "valley"]):
        trial.output("export", *words, "--size", "1280x720", "-o", "surface.png")
        with Image.open(trial.desk / "surface.png") as picture:
            pictures.add(picture.tobytes())
    require(len(pictures) == 2, "The surface looks like the flat landscape.")


def _pictures(trial: Trial) -> None:
    pictures = set()
    for view in VIEWS:
        trial.output("export", "--view", view, "--size", "1280x720", "-o", f"{view}.png")
        with Image.open(trial.desk / f"{view}.png") as picture:
            require(view == "many" or shows_paths(picture), f"{view}.png shows no paths.")
            pictures.add(picture.tobytes())
    require(len(pictures) == len(VIEWS), "Two side views look the same.")
    for name, mark in (("race.svg", b"Mini-batch SGD"), ("race.pdf", b"Inter")):
        trial.output("export", "-o", name)
        require(mark in (trial.desk / name).read_bytes(), f"{name} lacks {mark!r}.")


def _film(trial: Trial) -> None:
    trial.output("export", "-o", "race.gif")
    with Image.open(trial.desk / "race.gif") as film:
        require(not shows_paths(film), "The film starts at its end.")
        film.seek(getattr(film, "n_frames", 1) - 1)
        require(shows_paths(film), "The film's last frame shows no paths.")


def _numbers(trial: Trial) -> None:
    trial.output("export", "-o", "race.csv")
    require_lesson_in_updates(trial.desk / "race.csv")
    trial.output("export", "-o", "race.py")
    _require_lesson_from((trial.desk / "race.py").read_text("utf-8"))


def _handouts(trial: Trial) -> None:
    (trial.desk / "η.toml").write_text(_LESSON, "utf-8")
    trial.output("export", "η.toml", "--all", "-o", "η.html")
    page = (trial.desk / "η.html").read_text("utf-8")
    require(_TITLE in page, "The page lacks its title.")
    for file in resource("handout").iterdir():
        require(file.read_text("utf-8") in page, f"The page lacks {file.name}.")
    pictures = re.findall(r'image/png;base64,([^"]+)', page)
    require(pictures, "The page has no picture.")
    require(Image.open(io.BytesIO(b64decode(pictures[0]))).entropy() > 0, "The page's picture is blank.")
    trial.output("export", "η.toml", "--all", "-o", "η.pdf")
    pages = re.findall(rb"/Type /Page\b", (trial.desk / "η.pdf").read_bytes())
    require(len(pages) == 2, f"A question and its answer took {len(pages)} slides.")


def _notebook(trial: Trial) -> None:
    trial.output("export", "-o", "race.ipynb")
    cells = json.loads((trial.desk / "race.ipynb").read_text("utf-8"))["cells"]
    _require_lesson_from("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))


def _require_lesson_from(code: str) -> None:
    unseen = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-"], input=code, capture_output=True, encoding="utf-8", env=unseen
    )
    require(
        "10.44" in done.stdout and not done.returncode,
        f"The exported code printed {done.stdout}{done.stderr}",
    )


EXPORT_PROOFS = (_pictures, _surface, _film, _handouts, _numbers, _notebook)
