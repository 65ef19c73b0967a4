"""`compare`: the app's race, from Python."""

import os
import tempfile
import warnings
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sgdviz.api import Run, collect_run
from sgdviz.child_process import call_in_child, export_scene, show_scene
from sgdviz.files import scratch_folder
from sgdviz.generators import finish
from sgdviz.given_data import columns_of
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError
from sgdviz.lessons.setting_types import Whole
from sgdviz.race.limits import IN_TABLE
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import Plan, make_plan
from sgdviz.race.report import as_text
from sgdviz.race.standings import final_standings

_NOTEBOOK_SIZE = 1280, 720


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """A race between runs, as `compare` returns it.

    Printed, it is the table of `sgdviz table`. As the last line of a notebook's cell, it is the picture.
    Nothing is trained or drawn until it is asked for.
    """

    _scene: Scene
    _plan: Plan

    @cached_property
    def runs(self) -> list[Run]:
        """Each run as `train` returns it, with its `name`. Where x is standardised, so are the weights."""
        plan = self._plan
        return [
            collect_run(plan.problem.objective, run.segments, plan.start, plan.scene.seed, run.name)
            for run in plan.runs
        ]

    def save(
        self,
        path: str | os.PathLike[str],
        *,
        size: tuple[int, int] | None = None,
        theme: str = "light",
        part: str = "stage",
        force: bool = False,
    ) -> None:
        """Export the race, as `sgdviz export` does. It needs no display.

        path   Its suffix chooses the format: .png, .svg, .pdf, .gif, .mp4, .html, .csv, .py, .ipynb or .toml.
        size   Width and height in pixels. By default 1920×1080 for a picture and 1280×720 for a film.
        theme  "light" or "dark".
        part   "stage", "landscape" or "view".
        force  Replace a file that is write-protected, or that is not an earlier export.

        If the file cannot be written, ValueError is raised and an old file is kept.
        """
        options = {"size": _checked_size(size), "theme": theme, "part": part, "force": force}
        for notice in call_in_child(export_scene, self._scene, Path(path).expanduser(), options):
            warnings.warn(notice, stacklevel=2)

    def show(self, *, size: tuple[int, int] | None = None, theme: str | None = None) -> None:
        """Open the app's window on this race, and wait until it is closed.

        size   Width and height in pixels. By default, as the window was last time.
        theme  "light" or "dark". By default, as the window was last time.

        Where there is no display, RuntimeError is raised.
        """
        if theme not in (None, "light", "dark"):
            raise ValueError(f"theme must be one of light, dark, not {theme!r}")
        call_in_child(show_scene, self._scene, _checked_size(size), theme)

    @cached_property
    def _table(self) -> str:
        return as_text(finish(final_standings(self._plan)))

    @cached_property
    def _png(self) -> bytes:
        with scratch_folder(Path(tempfile.gettempdir())) as folder:
            self.save(picture := Path(folder, "race.png"), size=_NOTEBOOK_SIZE)
            return picture.read_bytes()

    def __repr__(self) -> str:
        return self._table

    def _repr_png_(self) -> bytes:
        return self._png


def compare(x: Any = None, y: Any = None, **settings: Any) -> Comparison:
    """Race gradient descent, mini-batch SGD and SGD on the same data, from the same start.

    x         The inputs, of shape (n,) or (n, d): an array, a list, or a pandas column or frame, whose
              names become those of the axes. Without x and y, the app's generated data is used.
    y         The n targets: numbers, or 2 to 20 text labels. A row that lacks a value is skipped.
    settings  Any setting of the app, with _ for -. A setting of runs takes one value, or a list with one
              for each run. The most used are:

              batch_size  By default ["all", 50, 1].
              lr, steps   The learning rate, and the number of updates.
              optimizer   "sgd", "momentum", "nesterov", "adagrad", "rmsprop" or "adam".
              model       "line", "line-mse", "logistic" or "wave". By default it suits y.
              scale       Whether x is standardised. As for a table, it is unless this is False.
              view        A side view, such as "fit" or "cost".
              table       The path of a table's file. x and y are then the names of its columns.

    The result prints as a table, is a picture in a notebook, and has `runs`, `save` and `show`.
    Bad values raise ValueError, and unknown settings TypeError.

    >>> race = compare([0, 1, 2, 3], [1, 3, 5, 7], batch_size=["all", 1], steps=500, scale=False)
    >>> [(run.name, run.path[-1].round(2).tolist()) for run in race.runs]
    [('Gradient descent', [2.0, 1.0]), ('SGD', [2.0, 1.0])]
    """
    for name in settings.keys() - SETTINGS.keys():
        advice = "".join(f"; did you mean {each}?" for each in get_close_matches(name, SETTINGS, 1))
        raise TypeError(f"there is no setting {name}{advice}")
    settings = {name: _plain(value) for name, value in settings.items() if value is not None}
    try:
        scene = _scene_of(x, y, settings)
        problem = finish(load_problem(scene))
        plan = make_plan(scene, problem, IN_TABLE)
    except SettingError as error:
        cause = error.problem.replace("a table as FILE", "the path of a table")
        raise ValueError(f"{error.key.replace('-', '_')} {cause}") from None
    # With the table as it was read, so that a later picture shows the same race as `runs`.
    return Comparison(scene.changed(table=problem.columns), plan)


def _scene_of(x: Any, y: Any, settings: dict[str, Any]) -> Scene:
    if (table := settings.pop("table", None)) is not None:
        if not isinstance(table, str | os.PathLike):
            raise ValueError("table must be the path of a file; give data that is in memory as x and y")
        chosen = {name: _plain(value) for name, value in (("x", x), ("y", y)) if value is not None}
        return Scene(table=Path(table).expanduser()).overridden(settings | chosen)
    if x is None and y is None:
        return Scene().overridden(settings)
    if x is None or y is None:
        raise ValueError("x and y go together: give both, or neither for generated data")
    missing: Any = SETTINGS["missing"].check(settings.pop("missing", None))
    return Scene(table=columns_of(x, y, missing)).overridden(settings)


def _plain(value: Any) -> Any:
    """As a lesson file would hold it. Another race stands for its scene, as ghosts."""
    if isinstance(value, Comparison):
        return value._scene.changed(ghosts=None)
    return np.asarray(value).tolist() if isinstance(value, range) or hasattr(value, "__array__") else value


def _checked_size(size: Any) -> tuple[int, int] | None:
    if size is None:
        return None
    try:
        width, height = map(Whole(200, 8000).check, size)
    except (TypeError, ValueError):
        raise ValueError(f"size must be a width and a height from 200 to 8,000, not {size!r}") from None
    return width, height
