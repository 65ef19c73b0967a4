"""Does Qt's work for a Python user in a process of its own.

A process gets one Qt application, on one platform, and Qt ends the process if there is no display. In the
user's process, a picture drawn off screen would hide every later window, Matplotlib's included.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.scene import Scene
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import make_plan
from sgdviz.signals import on_ending_signal

_BAD_INPUT = 64
_OURS = "sgdviz: "
_PROGRAM = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from sgdviz.child_process import serve
serve()
"""


def call_in_child(function: Callable[..., list[str]], *arguments: object) -> list[str]:
    """Returns the function's notices. Its ValueError is raised here, and other failures as RuntimeError."""
    request = pickle.dumps([*sys.path, str(Path(__file__).parent.parent)]) + pickle.dumps(
        (function, arguments)
    )
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        try:
            lines = child.communicate(request)[1].decode("utf-8", "replace").splitlines()
        except BaseException:
            child.terminate()
            child.wait()
            raise
    said = [line.removeprefix(_OURS) for line in lines if line.startswith(_OURS)]
    if child.returncode == _BAD_INPUT:
        raise ValueError(" ".join(said))
    if child.returncode:
        raise RuntimeError("\n".join(said or lines) or f"sgdviz ended with status {child.returncode}")
    return said


def serve() -> None:
    sys.stderr.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    on_ending_signal(lambda: sys.exit(f"{_OURS}it was interrupted"))
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        notices, status = function(*arguments), 0
    except ValueError as error:
        notices, status = str(error).splitlines(), _BAD_INPUT
    for notice in notices:
        print(_OURS + notice, file=sys.stderr)
    sys.exit(status)


def export_scene(scene: Scene, target: Path, options: dict[str, Any]) -> list[str]:
    from sgdviz.export.formats import export

    return finish(export(scene, target, **options))


def show_scene(scene: Scene, size: tuple[int, int] | None, theme: str | None) -> list[str]:
    from sgdviz.window.app import run_window, start_qt
    from sgdviz.window.launch import Launch

    plan = make_plan(scene, finish(load_problem(scene)))
    start_qt(advice="print(race) and race.save(path) work without a display")
    run_window(Launch(Lesson((scene,)), None, 0, plan, size, theme, asked=True))
    return []
