"""Runs the benchmarks, each topic in a process of its own, and prints their figures as Markdown."""

import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from tests.screen import AVAILABLE, virtual_screen

TOPICS = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


def report(topic):
    print(
        f"\n### {topic.capitalize()}\n\n| What | Measured | Baseline | Target | Met |\n|---|---|---|---|---|"
    )
    for figure in import_module(f"tests.benchmarks.bench_{topic}").figures():
        met = {True: "yes", False: "**no**", None: ""}[figure.met]
        print(
            f"| {figure.what} | {figure.measured} | {figure.baseline} | {figure.target} | {met} |", flush=True
        )


def main(topics):
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"There is no topic {', '.join(unknown)}. There are: {', '.join(TOPICS)}.")
    # Where there is no Xvfb, the windows open on the real screen.
    screen = virtual_screen(3840, 2160) if AVAILABLE else nullcontext(dict(os.environ))
    with screen as environment, tempfile.TemporaryDirectory() as home:
        environment |= {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}
        # Users' modules are compiled once, not at every start.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        code = "import sys; from tests.benchmarks.__main__ import report; report(sys.argv[1])"
        return max(
            subprocess.call([sys.executable, "-c", code, topic], env=environment)
            for topic in topics or TOPICS
        )


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
