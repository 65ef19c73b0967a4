import ast
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

from sgdviz.export.code.sections.training import printed_name
from sgdviz.export.formats import ExportError, export
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from tests.export.scenes import CHANGES, HOSTILE, SCENES, TABLE, THREE_CLASSES, exported, final_standings

WITHOUT_MATPLOTLIB = (
    "import runpy, sys; sys.modules['matplotlib'] = None; runpy.run_path('race.py', None, '__main__')"
)


def before_the_picture(script):
    return script.read_text(encoding="utf-8").partition("# The rest only draws")[0]


def test_the_default_script_prints_the_lessons_table_with_numpy_alone(tmp_path):
    script = exported(Scene(), tmp_path / "race.py")
    command = [sys.executable, "-I", "-W", "error", "-c", WITHOUT_MATPLOTLIB]
    printed = subprocess.check_output(command, text=True, cwd=tmp_path, timeout=50)
    assert [re.split(" {2,}", line) for line in printed.splitlines()[1:]] == [
        ["Gradient descent", "100", "100,000", "2.997", "1.974", "0.1286", "5.16"],
        ["Mini-batch SGD", "100", "5,000", "3.000", "1.976", "0.1286", "5.69"],
        ["SGD", "100", "100", "2.955", "2.076", "0.1321", "10.44"],
        ["Install Matplotlib to see the paths."],
    ]
    text = before_the_picture(script)
    assert len(text.splitlines()) < 70
    assert re.findall("import .*", text) == ["import numpy as np"]
    assert not re.search("direction|schedule|deviation|replacement|outliers|held|stages", text)


def test_a_whole_network_stays_short(tmp_path):
    text = before_the_picture(exported(Scene(pattern="spiral", hidden=(16, 16)), tmp_path / "race.py"))
    assert len([line for line in text.splitlines() if line]) < 80


WITH_CHANGES = {
    f"changes-{sampling}-{clock}-{schedule}": Scene(
        records=100,
        change=CHANGES,
        sampling=sampling,
        schedule=schedule,
        optimizer=optimizer,
        **{clock: length},
    )
    for sampling in ("shuffle", "replace", "in-order")
    for clock, length in (("steps", 60), ("budget", 1500), ("time", 90))
    for schedule, optimizer in (("constant", "sgd"), ("step", "momentum"), ("cosine", "adam"))
}


@pytest.mark.parametrize("scene", (SCENES | WITH_CHANGES).values(), ids=SCENES | WITH_CHANGES)
def test_the_script_ends_where_the_app_does(tmp_path, capsys, scene):
    script = runpy.run_path(exported(scene, tmp_path / "race.py"))
    printed = capsys.readouterr().out
    for ours, (updates, read, *weights, length, path, _) in zip(
        final_standings(scene), script["runs"].values(), strict=True
    ):
        problem, cost = ours.plan.problem, script["cost"](*weights, script["x"], script["y"])
        assert (updates, read, len(path)) == (ours.update, ours.records_read, ours.update + 1)
        expected = (*ours.weights, ours.path_length, ours.cost())
        assert (*np.ravel(weights), length, cost) == pytest.approx(expected, rel=1e-8, abs=1e-11)
        row = next(line for line in printed.splitlines() if line.startswith(f"{printed_name(ours.run)}  "))
        assert row.endswith(f"diverged at update {ours.diverged_at}") == bool(ours.diverged_at)
        if problem.held_out:
            held_out = script["cost"](*weights, script["x_held"], script["y_held"])
            assert held_out == pytest.approx(ours.held_out_cost(), rel=1e-8)
            assert float(row.split()[-1]) == pytest.approx(held_out, rel=1e-3, abs=1e-4)
        if problem.objective.classes and not problem.two_weights:
            assert f" {ours.accuracy():.1%}" in row
        if problem.scaling and problem.two_weights:
            assert "w = {:.6g}, b = {:.6g}".format(*problem.in_file_units(ours.weights)) in printed
    assert printed.isascii()


def test_a_run_stops_before_its_formula_has_no_value(tmp_path):
    scene = Scene(cost="log(w) + b^2", start=(0.5, 0), lr=0.2, batch_size="all")
    ((updates, _, w, _, _, _, remark),) = runpy.run_path(exported(scene, tmp_path / "race.py"))[
        "runs"
    ].values()
    # The slope is 1 / w: from 0.5 to 0.1, and then to −1.9.
    assert (updates, w, remark) == (1, pytest.approx(0.1), "  diverged at update 2")


def test_a_rate_with_an_exponent_prints_on_any_console(tmp_path, capsys):
    scene = Scene(batch_size=(5, 5), change=[{"after": 2, "lr": 1e-7, "run": 2}], steps=5)
    runpy.run_path(exported(scene, tmp_path / "race.py"))
    assert "then eta 1e-7" in capsys.readouterr().out


def test_a_path_too_large_to_keep_is_thinned_and_still_ends_right(tmp_path):
    scene = Scene(pattern="moons", hidden=(300, 300), records=20, batch_size=2, lr=0.01, steps=250)
    text = exported(scene, tmp_path / "race.py").read_text(encoding="utf-8")
    ((_, _, weights, _, path, _),) = runpy.run_path(tmp_path / "race.py")["runs"].values()
    assert len(path) == 85
    assert path[-1] is weights
    assert "one update in 3" in text


@pytest.mark.parametrize("table", [TABLE, THREE_CLASSES], ids=["one input", "three classes"])
def test_users_text_is_never_code(tmp_path, table):
    trees = []
    for text in ("a", HOSTILE, HOSTILE[::-1]):
        y, classes = table.targets(table is THREE_CLASSES)
        names = [text + name for name in table.x_names]
        named = Columns(table.inputs, y, names, text, classes=classes and tuple(text + c for c in classes))
        script = exported(Scene(title=text, table=named), tmp_path / "race.py")
        trees.append(ast.dump(ast.parse(script.read_bytes())))
    assert trees[0] == trees[1] == trees[2]


def test_a_slow_script_says_so(tmp_path):
    (notice,) = finish(export(Scene(batch_size=1, steps=100_000_000), tmp_path / "race.py"))
    assert "minutes" in notice


def test_a_table_too_long_to_carry_is_refused(tmp_path):
    x = np.arange(1_000_001.0)
    with pytest.raises(ExportError, match="at most 1,000,000 rows"):
        exported(Scene(table=Columns(x, x, "x", "y")), tmp_path / "race.py")


def test_a_wide_table_may_have_fewer_rows(tmp_path):
    x = np.random.default_rng(0).normal(size=(500_001, 9))
    with pytest.raises(ExportError, match="at most 500,000 rows of 10 columns"):
        exported(Scene(table=Columns(x, x[:, 0], tuple("abcdefghi"), "y"), steps=1), tmp_path / "race.py")
