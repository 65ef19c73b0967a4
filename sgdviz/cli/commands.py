"""The `sgdviz` command: the window, `table` and `export`."""

import argparse
import io
import os
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from sgdviz.cli.arguments import COMMANDS, parse
from sgdviz.cli.progress import with_progress
from sgdviz.export.work import Work
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import USUAL_LESSON, built_in_lesson, read_lesson
from sgdviz.lessons.scene import SETTINGS, Scene, SettingError
from sgdviz.race.limits import IN_TABLE
from sgdviz.race.loading import load_problem
from sgdviz.race.numbers import rough_duration
from sgdviz.race.plan import make_plan
from sgdviz.signals import on_ending_signal

NO_TERMINAL = "SGDVIZ_NO_TERMINAL"
"""The desktop entry and the macOS app set this variable, since nobody reads their standard error."""
_BAD_INPUT = 2
_INTERRUPTED = 130
_LONG_SECONDS = 60


def main(words: list[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    no_terminal = sys.stderr is None or NO_TERMINAL in os.environ
    in_box = no_terminal and COMMANDS.keys().isdisjoint(words[:1])
    _prepare_streams()
    # The products are small. Threads that share them wait for each other, and take the window's core.
    threadpool_limits(1, "blas")
    try:
        options = parse(words)
        lesson, lesson_path = _lesson(options)
        index = _scene_index(lesson, 1 if options.scene is None else options.scene, "--scene")
        scene = lesson.scenes[index].overridden(options.settings)
        if options.command == "table":
            _print_table(scene, options.json)
        elif options.command == "export":
            _export(
                _handout(lesson, options) if options.all else _one_scene(scene, lesson, index, options),
                options,
            )
        else:
            return _show(scene, lesson, lesson_path, index, options)
    except SettingError as error:
        return _refuse(f"--{error}", in_box)
    except ValueError as error:
        return _refuse(str(error), in_box)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        sys.stdout = io.StringIO()
    return 0


def _prepare_streams() -> None:
    """A Windows program without a console has no streams, and its pipes and old consoles have no η."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def _refuse(message: str, in_box: bool) -> int:
    print("sgdviz:", *message.splitlines(), file=sys.stderr)
    if in_box:
        from sgdviz.window.refusal import show_refusal

        show_refusal(message)
    return _BAD_INPUT


def _lesson(options: argparse.Namespace) -> tuple[Lesson, Path | None]:
    file: Path | None = options.file
    if file is None:
        return built_in_lesson(USUAL_LESSON if options.lesson is None else options.lesson), None
    if options.lesson is not None:
        raise ValueError("--lesson names a built-in lesson, so it cannot go with FILE")
    if file.suffix.lower() == ".toml":
        return read_lesson(file), file
    return Lesson((Scene(table=file).overridden(options.settings),), file.name), None


def _scene_index(lesson: Lesson, number: int, option: str) -> int:
    if not 1 <= number <= len(lesson.scenes):
        raise ValueError(f"{option} must be from 1 to {len(lesson.scenes)}, not {number}")
    return number - 1


def _print_table(scene: Scene, json: bool) -> None:
    from sgdviz.race.report import as_json, as_text
    from sgdviz.race.standings import final_standings

    plan = make_plan(scene, with_progress(load_problem(scene), "Reading"), IN_TABLE)
    if (seconds := plan.estimate_seconds()) > _LONG_SECONDS:
        print(
            f"sgdviz: this will take {rough_duration(seconds)}; Ctrl+C stops it", file=sys.stderr, flush=True
        )
    standings = with_progress(final_standings(plan), "Training")
    print(as_json(standings) if json else as_text(standings), flush=True)


def _export(work: Work[list[str]], options: argparse.Namespace) -> None:
    on_ending_signal(_interrupt)
    for notice in with_progress(work, "Exporting", options.progress):
        print(f"sgdviz: {notice}", file=sys.stderr)


def _handout(lesson: Lesson, options: argparse.Namespace) -> Work[list[str]]:
    from sgdviz.export.formats import export_lesson

    for_one_scene = [name for name in ("scene", "press", "ghost") if getattr(options, name) is not None]
    for_one_scene += ["part"] * (options.part != "stage")
    # A table as FILE makes a lesson of one scene, which has the settings already.
    if lesson.source:
        for_one_scene += [SETTINGS[name].key for name in options.settings]
    if for_one_scene:
        raise ValueError(f"--all exports the lesson as it is, so it cannot go with --{for_one_scene[0]}")
    return export_lesson(
        lesson, options.output, size=options.size, theme=options.theme or "light", force=options.force
    )


def _one_scene(scene: Scene, lesson: Lesson, index: int, options: argparse.Namespace) -> Work[list[str]]:
    from sgdviz.export.formats import export

    if options.ghost is not None:
        ghosts = lesson.scenes[_scene_index(lesson, options.ghost, "--ghost")]
        scene = scene.changed(ghosts=ghosts.changed(ghosts=None))
    return export(
        scene,
        options.output,
        size=options.size,
        theme=options.theme or "light",
        part=options.part,
        press=options.press,
        written_for=lesson.scenes[index],
        inputs=lesson.files,
        force=options.force,
    )


def _interrupt() -> None:
    raise KeyboardInterrupt


def _show(
    scene: Scene, lesson: Lesson, lesson_path: Path | None, index: int, options: argparse.Namespace
) -> int:
    # Before any window appears, so that bad input ends in one line on the terminal that it came from.
    plan = make_plan(scene, with_progress(load_problem(scene), "Reading"))

    from sgdviz.window.app import run_window
    from sgdviz.window.launch import Launch

    asked = bool(options.file or options.lesson or options.settings or options.scene)
    return run_window(
        Launch(lesson, lesson_path, index, plan, options.size, options.theme, options.present, asked)
    )
