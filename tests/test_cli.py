import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sgdviz.cli.commands import main
from sgdviz.lessons.lesson_file import built_in_lesson, read_lesson

ROOT = Path(__file__).parent.parent


def table(capsys, *words):
    assert main(["table", "--json", *map(str, words)]) == 0
    return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)


def python(*words, **environment):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    return subprocess.run(
        [sys.executable, *words],
        cwd=ROOT,
        env=bare | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def test_the_table_is_the_one_in_the_students_notes(capsys):
    assert main(["table"]) == 0
    rows = [line.split()[-8:] for line in capsys.readouterr().out.splitlines()[1:4]]
    assert [row[:2] + row[4:] for row in rows] == [
        ["1,000", "100,000", "2.997", "1.974", "0.1286", "5.16"],
        ["50", "5,000", "3.000", "1.976", "0.1286", "5.69"],
        ["1", "100", "2.955", "2.076", "0.1321", "10.44"],
    ]


def test_json_is_in_the_files_units_and_counts_skipped_rows(capsys, tmp_path):
    (file := tmp_path / "rows.csv").write_text("1,2\nNA,5\n2,4\n3,6\n")
    result = table(capsys, file, "--batch-size", 9, "--steps", 2000)
    assert (result["records"], result["skipped"], result["runs"][0]["batch_size"]) == (3, 1, 3)
    for fit in (result["optimum"], result["runs"][0]):
        assert (fit["w"], fit["b"], fit["cost"]) == pytest.approx((2, 0, 0), abs=1e-9)
    assert main(["table", str(file)]) == 0
    assert "3 records, 1 row skipped" in capsys.readouterr().out


def test_a_batch_gradient_is_a_mean_and_a_last_smaller_batch_counts_at_its_size(capsys, tmp_path):
    (file := tmp_path / "rows.csv").write_text("1,2\n1,2\n2,4\n2,4\n")
    (run,) = table(capsys, file, "--no-scale", "--batch-size", 4, "--lr", 0.1, "--steps", 1)["runs"]
    assert (run["w"], run["b"]) == pytest.approx((0.5, 0.3))
    read = [
        table(capsys, "--records", 5, "--batch-size", 2, "--steps", steps)["runs"][0]["records_read"]
        for steps in (1, 2, 3)
    ]
    assert read == [2, 4, 5]


def test_json_stays_strict_when_runs_diverge_and_there_is_no_optimum(capsys):
    assert all(run["diverged_at"] for run in table(capsys, "--lr", "1e6")["runs"])
    assert table(capsys, "--model", "logistic", "--noise", 0)["optimum"] is None


def test_settings_override_a_lessons_scene(capsys):
    assert [run["updates"] for run in table(capsys, "--scene", 5)["runs"]] == [9, 100, 196]
    assert [
        run["updates"] for run in table(capsys, "--scene", 5, "--steps", 4, "--start", "-1e-3", "-.5")["runs"]
    ] == [4] * 3


def test_a_million_records(capsys):
    runs = table(capsys, "--records", "1,000,000", "--budget", "1e6", "--batch-size", "all", 1000, 1)["runs"]
    assert [run["updates"] for run in runs] == [1, 1000, 10**6]
    assert [round(run["cost"], digits) for run, digits in zip(runs, (2, 5, 4), strict=True)] == [
        16.74,
        0.12485,
        0.1288,
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("table --lr 0", "--lr must be a number"),
        ("table --lr nan", "--lr must be a number"),
        ("table --steps 100000001", "--steps must be a whole number from 1 to 100,000,000"),
        ("--epochs 100001", "the most that would run is 100,000"),
        ("table --records 10000001", "--records must be"),
        ("table --outliers 1001", "--outliers is 1,001, but there are 1,000 records"),
        ("table --steps 5 --budget 5", "--budget cannot go with steps"),
        ("table --x TV", "--x needs a table"),
        ("table {table} --records 9", "--records shapes generated data"),
        ("table {table} --x height", "height"),
        ("missing.csv", "missing.csv"),
        ("table missing.toml", "missing.toml"),
        ("table --scene 0", "--scene must be from 1 to 12"),
        ("--size big", "--size"),
        ("table --colour red", "--colour"),
        ("table --batch-size 100,200", "put spaces between values"),
        ("table --lr 0.1 {table}", "put FILE before the settings"),
        ("export", "-o"),
        ("export {table} -o {table}", "is a file that the lesson reads"),
        ("export -o race.doc", "must end in one of"),
        ("export --all -o race.gif", "must end in .html or .pdf"),
        ("export --all --scene 2 -o a.html", "cannot go with --scene"),
        ("export --all --batch-size 2 -o a.html", "cannot go with --batch-size"),
        ("export --all --part view -o a.pdf", "cannot go with --part"),
        ("export --press 1 -o a.html", "leave out part and press"),
    ],
)
def test_bad_input_gets_status_2_and_one_line_that_names_the_cause(capsys, tmp_path, words, cause):
    (file := tmp_path / "rows.csv").write_text("a,b\n1,2\n2,5\n")
    assert main([word.format(table=file) for word in words.split()]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


@pytest.mark.parametrize(
    ("words", "question", "takeaway"),
    [
        ("--steps 100 --view cost", True, True),
        ("--at 5", True, False),
        ("--ring 0.5", False, False),
        ("--lr 0.2 --takeaway Mine", False, True),
    ],
)
def test_an_export_keeps_a_lessons_words_only_where_they_hold(tmp_path, words, question, takeaway):
    assert main(["export", *words.split(), "-o", str(tmp_path / "out.toml")]) == 0
    (scene,) = read_lesson(tmp_path / "out.toml").scenes
    assert (bool(scene.question), bool(scene.takeaway)) == (question, takeaway)


TWO_SCENES = "format = 1\n[[scene]]\nsteps = 3\n[[scene]]\ntable = 't.csv'\n"


@pytest.mark.parametrize("name", ["t.csv", "l.toml", "link.csv"])
def test_no_file_that_the_lesson_reads_is_a_target_even_by_force(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    Path("l.toml").write_text(TWO_SCENES)
    Path("t.csv").write_text("1,2\n2,5\n")
    os.link("t.csv", "link.csv")
    before = Path(name).read_text()
    assert main(["export", "l.toml", "--scene", "1", "-o", name, "--force"]) == 2
    assert ("the lesson reads" in capsys.readouterr().err, Path(name).read_text()) == (True, before)


@pytest.mark.parametrize(
    ("name", "text", "mode", "cause"),
    [
        ("week.toml", TWO_SCENES, 0o644, "a lesson of 2 scenes"),
        ("week.toml", "format = 1\n[[scene]] # mine\n", 0o644, "comments"),
        ("pyproject.toml", "[project]\n", 0o644, "not a lesson"),
        ("marks.csv", "name,mark\n", 0o644, "did not export"),
        ("index.html", "<h1>My course</h1>", 0o644, "did not export"),
        ("mine.ipynb", '{"cells": []}', 0o644, "did not export"),
        ("a.ipynb", '{"cells": [{"source": "exported from sgdviz", "execution_count": 1}]}', 0o644, "worked"),
        ("train.py", "import torch\n", 0o644, "did not export"),
        ("race.csv", "run,update,records_read\n", 0o444, "write-protected"),
    ],
)
def test_a_file_of_the_users_own_is_replaced_only_by_force(qapp, tmp_path, capsys, name, text, mode, cause):
    (file := tmp_path / name).write_text(text)
    file.chmod(mode)
    mode = file.stat().st_mode
    assert (main(["export", "-o", str(file)]), file.read_text()) == (2, text)
    error = capsys.readouterr().err
    assert all(words in error for words in (cause, "--force"))
    assert main(["export", "-o", str(file), "--force"]) == 0
    assert (file.read_text() != text, file.stat().st_mode) == (True, mode)


def test_another_scene_becomes_the_ghosts(tmp_path):
    assert main(["export", "--scene", "1", "--ghost", "5", "-o", str(tmp_path / "out.toml")]) == 0
    assert read_lesson(tmp_path / "out.toml").scenes[0].ghosts == built_in_lesson().scenes[4]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_an_export_that_is_told_to_end_leaves_nothing(tmp_path, name):
    words = [sys.executable, "main.py", "export", "--progress", "-o", tmp_path / "race.gif"]
    restore = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, preexec_fn=restore) as process:
        next(line for line in process.stdout if os.listdir(tmp_path))
        process.send_signal(getattr(signal, name))
        process.communicate()
    assert (process.returncode, os.listdir(tmp_path)) == (130, [])


def test_the_library_and_the_table_import_no_qt():
    code = "import sys; from sgdviz.cli.commands import main; main(['table']); "
    code += "print([m for m in sys.modules if 'PySide' in m])"
    assert python("-c", code).stdout.endswith("[]\n")


def test_a_whole_lesson_is_handed_out_without_a_display_and_with_progress(tmp_path):
    (tmp_path / "l.toml").write_text(TWO_SCENES)
    (tmp_path / "t.csv").write_text("1,2\n2,5\n3,6\n")
    result = python(
        "main.py", "export", tmp_path / "l.toml", "--all", "--progress", "-o", tmp_path / "l.html"
    )
    shares = list(map(float, result.stdout.split()))
    assert (result.returncode, result.stderr, bool(shares), shares) == (0, "", True, sorted(shares))
    assert (tmp_path / "l.html").read_text(encoding="utf-8").count("<section") == 2


@pytest.mark.parametrize("launcher", [["main.py"], ["-m", "sgdviz"]])
def test_every_launcher_exports_without_a_display(launcher, tmp_path):
    result = python(*launcher, "export", "--steps", "5", "--size", "640x360", "-o", tmp_path / "out.png")
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "out.png").read_bytes()[16:24] == (640).to_bytes(4) + (360).to_bytes(4)


def test_a_pipe_gets_utf_8_whatever_the_code_page():
    result = python("main.py", "export", "η.csv", "-o", "out.png", PYTHONIOENCODING="cp1252")
    assert "η.csv" in result.stderr


OFFERED_A_FILE = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from sgdviz.cli.commands import main
from sgdviz.window.app import start_qt

application = start_qt()

def offer():
    window = next(each for each in application.topLevelWidgets() if hasattr(each, "document"))
    window.files.table_offered.connect(print)
    window.document.changed.connect(lambda: application.exit(len(window.document.lesson.scenes)))
    for name in (sys.argv[1], sys.argv[1] + ".toml"):
        application.sendEvent(application, QFileOpenEvent(name))

QTimer.singleShot(0, offer)
sys.exit(main([]))
"""


def test_a_file_that_the_system_hands_over_is_opened_unless_it_is_an_argument(tmp_path):
    (tmp_path / "week.toml").write_text("format = 1\n" + "[[scene]]\n" * 7)
    folders = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    result = python("-c", OFFERED_A_FILE, tmp_path / "week", QT_QPA_PLATFORM="offscreen", **folders)
    assert (result.returncode, result.stdout) == (7, "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_points_to_table_and_export():
    result = python("main.py")
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert all(word in result.stderr for word in ("no display", "sgdviz table", "sgdviz export"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_hours_of_work_are_announced_a_terminal_gets_a_bar_and_ctrl_c_is_clean():
    screen, terminal = os.openpty()
    words = ["main.py", "table", "--model", "wave", "--records", "100000", "--steps", "100000000"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([sys.executable, *words], cwd=ROOT, stderr=terminal, preexec_fn=restore) as process:
        seen = b""
        while b"Training [" not in seen:
            seen += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    seen += os.read(screen, 100_000)
    os.close(screen)
    os.close(terminal)
    assert process.returncode == 130
    assert b"this will take about" in seen
    assert b"Traceback" not in seen


def test_a_built_in_lesson_is_chosen_by_name(capsys):
    assert table(capsys, "--lesson", "batch-size", "--scene", 3)["records"] == 20
    assert main(["table", "--lesson", "nothing"]) == main(["table", "a.toml", "--lesson", "batch-size"]) == 2
    unknown, both = capsys.readouterr().err.splitlines()
    assert "choose from batch-size" in unknown
    assert "cannot go with FILE" in both
