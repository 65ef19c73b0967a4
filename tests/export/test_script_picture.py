import os
import runpy
import subprocess
import sys

import numpy as np
import pytest

from sgdviz.drawing.theme import THEMES
from sgdviz.export.code.sections.picture import RUN_COLOURS
from sgdviz.export.work import record
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from tests.export.scenes import SCENES, exported
from tests.race.races import run_race

AWKWARD = {
    "no movement": Scene(pattern="moons", hidden=(2,), records=30, budget=1, batch_size="all"),
    "all diverge": Scene(hidden=(2,), records=30, lr=1e6),
    "two heights": Scene(cost="sign(w)", steps=5),
    "a pole": Scene(cost="1/w + b^2", steps=5, bounds=(-1, 1, -1, 1)),
    "no height in view": Scene(cost="log(w) + b^2", steps=5, bounds=(-2, -1, -1, 1)),
}
DRAWN = ("default", "divergence", "unscaled table", "no best fit", "Saddle", "three classes", "spiral, tanh")


def drawn(plt, scene, folder):
    runpy.run_path(exported(scene, folder / "race.py"), run_name="__main__")
    return plt.gca()


def test_the_colours_are_the_light_themes():
    assert THEMES["light"].runs == RUN_COLOURS


@pytest.mark.parametrize("name", DRAWN)
def test_the_paths_are_the_apps_in_its_plane(plt, tmp_path, name):
    race, axes = finish(record(run_race(SCENES[name]).plan)), drawn(plt, SCENES[name], tmp_path)
    for index, (run, line) in enumerate(zip(race.plan.runs, axes.lines, strict=False)):
        assert (line.get_label(), line.get_color()) == (run.name, THEMES["light"].runs[run.style])
        np.testing.assert_allclose(line.get_xydata(), race.path(index), rtol=1e-6, atol=1e-6)
    assert len(axes.lines) == len(race.plan.runs) + 1 + bool(race.plan.problem.best_fit)
    for limits, start in zip((axes.get_xlim(), axes.get_ylim()), race.start, strict=True):
        assert limits[0] < start < limits[1] < 1000
    title = axes.figure.get_suptitle()
    if race.plan.problem.two_weights:
        assert "slice" not in title
    else:
        assert f"slice through {len(race.plan.start)} weights, with {race.plane.share_held:.0%}" in title

    rings = axes.collections[1]
    points = rings.get_paths()[6].vertices[::5]
    costs = race.plane.cost(*points.T, race.plan.problem.objective)
    assert np.median(costs) == pytest.approx(rings.levels[6], rel=0.01)


@pytest.mark.parametrize("scene", AWKWARD.values(), ids=AWKWARD)
def test_an_awkward_race_still_gets_its_picture(plt, tmp_path, scene):
    axes = drawn(plt, scene, tmp_path)
    axes.figure.canvas.draw()
    assert len(axes.lines) > scene.run_count


def test_the_contours_of_large_data_say_that_they_are_from_a_sample(plt, tmp_path):
    axes = drawn(plt, Scene(model="wave", records=6000, steps=2), tmp_path)
    assert "from 5,000 of the records" in axes.get_title()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
def test_without_a_display_the_script_ends_and_writes_no_file(tmp_path):
    script = exported(Scene(), tmp_path / "race.py")
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    environment = {name: value for name, value in os.environ.items() if name not in settings}
    done = subprocess.run(
        [sys.executable, script], env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=50
    )
    assert done.returncode == 0
    assert done.stdout.splitlines()[-1].startswith("SGD")
    assert list(tmp_path.iterdir()) == [script]
