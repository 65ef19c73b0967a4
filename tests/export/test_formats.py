import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from sgdviz.export import formats
from sgdviz.export.formats import SUFFIXES, ExportError, export, video_available
from sgdviz.lessons.lesson_file import read_lesson
from sgdviz.lessons.scene import Scene
from tests.export.scenes import TABLE, exported

SMALL = {"size": (320, 200)}
OLD = {
    ".csv": "\ufeffrun,update,records_read\n",
    ".py": "# A race, exported from sgdviz\n",
    ".ipynb": '{"cells": [{"source": "A race, exported from sgdviz"}]}',
    ".html": '<meta name="generator" content="sgdviz">',
}
STREAMED = [suffix for suffix in SUFFIXES if suffix != ".toml" and (suffix != ".mp4" or video_available())]


def fresh_python(code, folder):
    environment = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and key[:3] != "QT_"
    }
    environment["PYTHONPATH"] = str(Path(__file__).parents[2])
    code = (
        "import sys; from pathlib import Path; from sgdviz.export.formats import *\n"
        f"from sgdviz.lessons.scene import Scene\n{code}\nprint(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return set(done.stdout.split())


def test_numbers_need_no_qt(tmp_path):
    code = "video_available()\nfor end in ('csv', 'py', 'toml'): list(export(Scene(), Path('a.' + end)))"
    assert not {"PySide6", "av", "PIL"} & fresh_python(
        code + "\nimport sgdviz.export.code.frameworks", tmp_path
    )
    assert sorted(os.listdir(tmp_path)) == ["a.csv", "a.py", "a.toml"]


def test_pictures_need_no_display(tmp_path):
    fresh_python("for name in ('a.png', 'b.PDF'): list(export(Scene(), Path(name)))", tmp_path)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "b.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("suffix", STREAMED)
def test_progress_rises_to_one_and_the_old_file_is_replaced(qapp, tmp_path, suffix):
    target = tmp_path / f"é x{suffix}"
    target.write_text(OLD.get(suffix, "old"), encoding="utf-8")
    widgets = len(QApplication.allWidgets())
    progress = list(export(Scene(steps=3), target, **SMALL))
    assert progress == sorted(progress)
    assert (progress[0] >= 0, progress[-1]) == (True, 1)
    assert os.listdir(tmp_path) == [target.name]
    assert target.stat().st_size > 100
    assert len(QApplication.allWidgets()) <= widgets


@pytest.mark.parametrize("suffix", STREAMED)
@pytest.mark.parametrize("ending", [GeneratorExit, KeyboardInterrupt, OSError(errno.ENOSPC, "Disk full")])
def test_an_export_that_stops_midway_keeps_the_old_file(qapp, tmp_path, suffix, ending):
    target = tmp_path / f"race{suffix}"
    target.write_text(old := OLD.get(suffix, "old"), encoding="utf-8")
    work = export(Scene(table=TABLE, steps=3), target, **SMALL)
    next(progress for progress in work if progress > 0.3)
    with pytest.raises(ExportError if isinstance(ending, OSError) else ending):
        work.throw(ending)
    assert (os.listdir(tmp_path), target.read_text(encoding="utf-8")) == ([target.name], old)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", {}, "must end in one of .png"),
        ("gone/a.png", {}, "there is no folder"),
        ("folder.png", {}, "is a folder"),
        ("a.png", {"size": (8001, 500)}, "from 200 to 8,000 pixels, not 8001x500"),
        ("a.gif", {"size": (500, 0)}, "from 200 to 3,840 pixels"),
        ("a.svg", {"theme": "pink"}, "theme must be one of light, dark"),
        ("a.pdf", {"part": "all"}, "part must be one of stage"),
        ("a.mp4", {}, "video extra"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(tmp_path, monkeypatch, name, options, cause):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    (tmp_path / "folder.png").mkdir()
    with pytest.raises(ExportError, match=cause):
        next(export(Scene(), tmp_path / name, **options))
    assert os.listdir(tmp_path) == ["folder.png"]


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (Scene(table=Path("gone.csv")), "gone.csv: there is no such file"),
        (Scene(epochs=1e6), "more than 100,000,000 updates"),
        (Scene(model="wave", records=500_000, steps=1_000_000), "would take about"),
    ],
)
def test_a_scene_that_cannot_be_run_is_refused(tmp_path, scene, cause):
    with pytest.raises(ExportError, match=cause):
        exported(scene, tmp_path / "a.png")
    assert not os.listdir(tmp_path)


def test_the_scenes_own_table_is_never_overwritten(tmp_path):
    table = tmp_path / "data.csv"
    table.write_text("x,y\n1,2\n2,5\n3,6\n")
    with pytest.raises(ExportError, match="a file that the lesson reads"):
        exported(Scene(ghosts=Scene(table=table)), table, force=True)
    assert table.read_text() == "x,y\n1,2\n2,5\n3,6\n"


@pytest.mark.parametrize("suffix", [".csv", ".py", ".ipynb", ".html", ".toml"])
def test_exporting_again_just_works(qapp, tmp_path, suffix):
    target = exported(Scene(lr=(0.1, 0.2, 0.3), title="# 1"), tmp_path / f"race{suffix}")
    first = target.read_bytes()
    assert exported(Scene(steps=3), target).read_bytes() != first


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_is_followed_and_the_mode_is_kept(tmp_path):
    (real := tmp_path / "real.txt").touch(0o640)
    (link := tmp_path / "link.csv").symlink_to(real)
    exported(Scene(steps=3), link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, real.read_text()[:10]) == (
        True,
        0o640,
        "run,update",
    )


def test_a_file_that_appears_during_the_export_is_kept(tmp_path):
    work = export(Scene(), target := tmp_path / "marks.csv")
    next(progress for progress in work if progress > 0.3)
    target.write_text("mine")
    with pytest.raises(ExportError, match="did not export"):
        list(work)
    assert (os.listdir(tmp_path), target.read_text()) == (["marks.csv"], "mine")


def test_a_scene_becomes_a_lesson(tmp_path):
    scene = Scene(title="Mine", batch_size=(4, 2), budget=50)
    assert read_lesson(exported(scene, tmp_path / "scene.toml")).scenes == (scene,)
