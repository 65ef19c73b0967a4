"""`sgdviz.compare`, against the command line and against NumPy's own fit."""

import doctest
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import sgdviz
from sgdviz import comparison
from sgdviz.cli.commands import main
from sgdviz.lessons.lesson_file import read_lesson
from tests.screen import AVAILABLE, virtual_screen
from tests.test_cli import ROOT, python

X, Y = [1, 2, 3, 4, 6], [3, 5.5, 7, 8.5, 13]


def test_the_example_in_the_docstring():
    assert doctest.testmod(comparison) == (0, 2)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, ""),
        (
            {"batch_size": np.array([8, 1]), "lr": np.float64(0.05), "epochs": 1},
            "--batch-size 8 1 --lr 0.05 --epochs 1",
        ),
        ({"momentum": 0.5, "change": [{"after": 5, "lr": 9}]}, "--momentum 0.5 --change after=5,lr=9"),
        ({"pattern": "moons", "hidden": (4,), "steps": 20}, "--pattern moons --hidden 4 --steps 20"),
    ],
)
def test_the_table_and_the_runs_are_those_of_the_command_line(capsys, settings, words):
    race = sgdviz.compare(**settings)
    main(["table", *words.split()])
    assert capsys.readouterr().out == f"{race}\n"
    main(["table", "--json", *words.split()])
    for run, row in zip(race.runs, json.loads(capsys.readouterr().out)["runs"], strict=True):
        ours = run.name, run.path[-1].tolist(), run.records_read[-1], run.diverged_at
        assert ours == (row["name"], row["weights"], row["records_read"], row["diverged_at"])


def test_x_is_standardised_as_in_a_table_unless_that_is_turned_off():
    x = np.array(X)
    for scale, inputs in ((None, (x - x.mean()) / x.std()), (False, x)):
        (run,) = sgdviz.compare(X, Y, batch_size="all", steps=20_000, scale=scale).runs
        assert run.path[-1] == pytest.approx(np.polyfit(inputs, Y, 1))


def test_a_table_file_is_read_once(tmp_path):
    (file := tmp_path / "t.csv").write_text(
        "id,a,b\n" + "".join(f"0,{x},{y}\n" for x, y in zip(X, Y, strict=True))
    )
    race = sgdviz.compare("a", "b", table=file)
    file.unlink()
    race.save(tmp_path / "race.toml")
    assert read_lesson(tmp_path / "race.toml").scenes[0].table.y.tolist() == Y
    assert np.array_equal(race.runs[2].path, sgdviz.compare(X, Y).runs[2].path)


@pytest.mark.parametrize(
    ("x", "y", "settings"),
    [
        ([*X, None, 1], [*Y, 1, float("nan")], {}),
        (np.ma.masked_equal([*X, 99, 99], 99), [*Y, 1, 1], {}),
        ([*X, -999, 1], [*Y, 1, -999], {"missing": -999}),
    ],
)
def test_rows_that_lack_a_value_are_skipped_and_counted(x, y, settings):
    race = sgdviz.compare(x, y, **settings)
    assert "5 records, 2 rows skipped" in str(race)
    assert np.array_equal(race.runs[0].path, sgdviz.compare(X, Y).runs[0].path)


def test_text_labels_are_classes_in_sorted_order():
    labelled = sgdviz.compare([*X, 7], ["pass", "fail", "pass", "fail", "fail", float("nan")])
    assert np.array_equal(
        labelled.runs[0].path, sgdviz.compare(X, [1, 0, 1, 0, 0], model="logistic").runs[0].path
    )


def test_later_changes_to_the_arrays_do_not_reach_the_race():
    x, y = np.array(X, float), np.array(Y)
    race = sgdviz.compare(x, y, scale=False)
    x[:], y[:] = 0, 0
    assert str(race) == str(sgdviz.compare(X, Y, scale=False))


def test_pandas_gives_names_and_gaps(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"hours": [*X, None], "age": [*Y, 1], "kind": [*"abcab", None]}).convert_dtypes()
    sgdviz.compare(frame[["hours", "age"]], frame["kind"].astype("category")).save(tmp_path / "a.toml")
    table = read_lesson(tmp_path / "a.toml").scenes[0].table
    assert (table.x_names, table.y_name, table.classes, table.skipped) == (
        ("hours", "age"),
        "kind",
        tuple("abc"),
        1,
    )


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        ((X,), {}, "give both"),
        ((X, Y[1:]), {}, "equally long, not 5 and 4"),
        ((X, [Y, Y]), {}, "y must be one column"),
        (([[1, 2], [3]], [1, 2]), {}, "equally many values"),
        (("TV", "Sales"), {}, "x must have a row for each"),
        ((list("abcde"), Y), {}, 'column "x" must hold real numbers'),
        ((np.arange(5).astype("datetime64[D]"), Y), {}, "not dates"),
        ((X, [1, 2, 3, "a", "b"]), {}, "only real numbers, or only text"),
        (([1, 2, np.inf], [1, 2, 3]), {}, "not a finite number"),
        (([None, None], [1, 2]), {}, "fewer than two rows"),
        (([1] * 5, Y), {}, "constant"),
        ((X, Y), {"records": 5}, "records shapes generated data"),
        ((), {"batch_size": 0}, "batch_size must be 'all' or a whole number"),
        ((), {"steps": 5, "budget": 5}, "budget cannot go with steps"),
    ],
)
def test_bad_input_is_refused_at_once(data, settings, cause):
    with pytest.raises(ValueError, match=cause):
        sgdviz.compare(*data, **settings)


def test_an_unknown_setting_gets_a_suggestion():
    with pytest.raises(TypeError, match="did you mean batch_size"):
        sgdviz.compare(batchsize=5)


def test_it_is_a_picture_and_saves_under_the_rules_of_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    race = sgdviz.compare(X, Y, steps=3)
    assert Image.open(io.BytesIO(race._repr_png_())).size == (1280, 720)
    (tmp_path / "η.html").write_text("mine")
    with pytest.raises(ValueError, match=r"η\.html is a page that sgdviz did not export"):
        race.save("η.html")
    race.save("η.html", force=True)
    assert "Gradient descent, 15." in (tmp_path / "η.html").read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="ghosts are left out"):
        sgdviz.compare(model="wave", steps=2, ghosts=race).save("a.png", size=(320, 200))
    assert sorted(os.listdir()) == ["a.png", "η.html"]


SESSION = """
import gc, signal, sys, sgdviz
def state():
    return gc.get_freeze_count(), sys.getswitchinterval(), sys.excepthook, signal.getsignal(signal.SIGINT)
before, race = state(), sgdviz.compare(steps=3)
for _ in range(2):
    try:
        race.show()
    except RuntimeError as error:
        print(error)
    print(sgdviz.compare(steps=3)._repr_png_()[1:4].decode(), flush=True)
print(state() == before, any("PySide" in name for name in sys.modules))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_show_raises_and_python_goes_on():
    lines = python("-c", SESSION).stdout.splitlines()
    assert ("there is no display" in lines[0], lines[1::2], lines[-1]) == (True, ["PNG"] * 2, "True False")


@pytest.mark.skipif(not AVAILABLE, reason="needs Xvfb, openbox and xdotool")
def test_windows_and_pictures_take_turns(tmp_path):
    with virtual_screen(1280, 800) as screen:
        screen |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
        words = [sys.executable, "-c", SESSION]
        with subprocess.Popen(words, cwd=ROOT, env=screen, stdout=subprocess.PIPE, text=True) as process:
            for _ in range(2):
                find = "xdotool search --sync --onlyvisible --name sgdviz windowactivate --sync"
                subprocess.run(find.split(), env=screen, check=True, timeout=60, capture_output=True)
                subprocess.run(["xdotool", "key", "alt+F4"], env=screen, check=True)
                assert process.stdout.readline() == "PNG\n"
            assert process.stdout.read() == "True False\n"
