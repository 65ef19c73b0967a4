import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

from sgdviz.export.formats import ExportError, export
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from tests.export.scenes import HOSTILE, SCENES, TABLE, exported, final_standings


def test_the_default_script_prints_the_lessons_table_on_its_own(tmp_path):
    script = exported(Scene(), tmp_path / "race.py")
    printed = subprocess.check_output([sys.executable, "-I", "-W", "error", script], text=True, cwd=tmp_path)
    assert [re.split(" {2,}", line) for line in printed.splitlines()[1:]] == [
        ["Gradient descent", "100", "100,000", "2.997", "1.974", "0.1286", "5.16"],
        ["Mini-batch SGD", "100", "5,000", "3.000", "1.976", "0.1286", "5.69"],
        ["SGD", "100", "100", "2.955", "2.076", "0.1321", "10.44"],
    ]
    text = script.read_text()
    assert len(text.splitlines()) < 70
    assert re.findall("import .*", text) == ["import numpy as np"]
    assert not re.search("direction|schedule|deviation|replacement|outliers", text)


CHANGES = [
    {"after": 0, "lr": 0.08, "run": 3},
    {"after": 3, "batch-size": 7},
    {"after": 9, "batch-size": "all", "run": 2},
    {"after": 11, "batch-size": 33, "lr": 0.02},
]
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
    for ours, (updates, read, w, b, length, _) in zip(
        final_standings(scene), script["runs"].values(), strict=True
    ):
        assert (updates, read) == (ours.update, ours.records_read)
        expected = (*ours.weights, ours.path_length, ours.cost())
        assert (w, b, length, script["cost"](w, b)) == pytest.approx(expected, rel=1e-8)
        if ours.diverged_at:
            assert f"diverged at update {ours.diverged_at}\n" in printed
        if ours.plan.problem.scaling:
            assert "w = {:.6g}, b = {:.6g}".format(*ours.plan.problem.in_file_units(ours.weights)) in printed
    assert printed.isascii()


def test_users_text_is_never_code(tmp_path):
    plain = exported(Scene(title="a", table=TABLE), tmp_path / "plain.py")
    table = Columns(TABLE.x, TABLE.y, HOSTILE, HOSTILE[::-1])
    hostile = exported(Scene(title=HOSTILE, table=table), tmp_path / "hostile.py")
    code = [
        [line for line in each.read_bytes().splitlines() if line[:1] != b"#"] for each in (plain, hostile)
    ]
    assert code[0] == code[1]
    assert runpy.run_path(hostile)["runs"] == runpy.run_path(plain)["runs"]


def test_a_slow_script_says_so(tmp_path):
    (notice,) = finish(export(Scene(batch_size=1, steps=100_000_000), tmp_path / "race.py"))
    assert "minutes" in notice


def test_a_table_too_long_to_carry_is_refused(tmp_path):
    x = np.arange(1_000_001.0)
    with pytest.raises(ExportError, match="at most 1,000,000 rows"):
        exported(Scene(table=Columns(x, x, "x", "y")), tmp_path / "race.py")
