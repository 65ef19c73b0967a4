"""Exports a scene or a whole lesson in the format that its target's suffix names."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from sgdviz.export.targets import export_target
from sgdviz.export.work import ExportError, Work, between, check_duration, ghost_plan, record
from sgdviz.files import one_line, replacing
from sgdviz.lessons.lesson import Lesson, table_files
from sgdviz.lessons.lesson_file import write_draft
from sgdviz.lessons.presses import Press, presses_of
from sgdviz.lessons.scene import Scene
from sgdviz.race.limits import IN_CSV, IN_TABLE
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import Plan, make_plan
from sgdviz.signals import signals_held
from sgdviz.tables.columns import quoted

__all__ = [
    "HANDOUTS",
    "MEDIA",
    "PARTS",
    "PICTURE",
    "SHORTEST_SIDE",
    "SUFFIXES",
    "ExportError",
    "export",
    "export_lesson",
    "video_available",
]

SUFFIXES = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".gif": "GIF film",
    ".mp4": "MP4 film",
    ".html": "Web page",
    ".csv": "CSV of every update",
    ".py": "NumPy script",
    ".ipynb": "Jupyter notebook",
    ".toml": "Lesson of this scene",
}
HANDOUTS = {".html": "Web page of the whole lesson", ".pdf": "PDF slides of the whole lesson"}
PARTS = ("stage", "landscape", "view")

SHORTEST_SIDE = 200
_LOADED = 0.05


@dataclass(frozen=True)
class _Medium:
    """The sizes that go with a picture or with a film."""

    name: str
    usual_size: tuple[int, int]
    longest_side: int


PICTURE = _Medium("picture", (1920, 1080), 8000)
_FILM = _Medium("film", (1280, 720), 3840)
MEDIA = dict.fromkeys((".png", ".svg", ".pdf"), PICTURE) | dict.fromkeys((".gif", ".mp4"), _FILM)


def video_available() -> bool:
    return find_spec("av") is not None


def export(
    scene: Scene,
    target: Path,
    *,
    size: tuple[int, int] | None = None,
    theme: str = "light",
    part: str = "stage",
    press: int | None = None,
    written_for: Scene | None = None,
    inputs: Iterable[Path] = (),
    force: bool = False,
) -> Work[list[str]]:
    """Yields its progress and returns notices for the user. Unless it ends well, the target is untouched.

    `written_for` is the lesson's scene that this one was made from: its words are left out where they may
    no longer hold. `inputs` are the files that the rest of the lesson reads. Neither they nor the scene's
    own tables are ever replaced. `force` replaces a file that is write-protected or not an earlier export.
    `press`, from 1, exports the scene as it is presented at that press.
    """
    suffix = target.suffix.lower()
    with _as_export_error(target):
        _check_format(target)
        guarded = export_target(target, (*inputs, *table_files([scene])), force)
        guarded.check()
        if medium := MEDIA.get(suffix):
            size = size or medium.usual_size
            _check_looks(medium, size, theme, part)
        if suffix == ".html":
            _check_looks(PICTURE, PICTURE.usual_size, theme, part)
            if press is not None or part != "stage":
                raise ExportError("a web page shows the whole stage at every press; leave out part and press")
        pressed = None
        if press is not None:
            pressed = _press_of(scene, press)
            scene = pressed.scene
            written_for = written_for and _as_written(written_for, pressed)
        limit = IN_CSV if suffix == ".csv" else IN_TABLE
        plan = make_plan(scene, (yield from between(0, _LOADED, load_problem(scene))), limit)
        if written_for is not None:
            stale = _stale_words(plan, written_for)
            scene, plan = scene.changed(**stale), replace(plan, scene=plan.scene.changed(**stale))
            if pressed and stale and pressed.text not in (scene.question, scene.takeaway):
                pressed = replace(pressed, text="")
        with replacing(guarded) as draft:
            if suffix == ".toml":
                further = () if pressed else scene.press
                lesson = Lesson((scene.changed(table=plan.problem.columns, press=further),))
                return write_draft(lesson, draft, target, "carry all")[1]
            if suffix == ".html":
                lesson = Lesson((scene.changed(table=plan.problem.columns),))
                work = _hand_out(lesson, draft, suffix, PICTURE.usual_size, theme)
            elif medium and size:
                work = _draw(plan, draft, suffix, size, theme, part, pressed)
            else:
                work = _write_text(plan, draft, suffix)
            notices = yield from between(_LOADED, 1, work, signals_held)
            yield 1.0
        return notices


def export_lesson(
    lesson: Lesson,
    target: Path,
    *,
    size: tuple[int, int] | None = None,
    theme: str = "light",
    force: bool = False,
) -> Work[list[str]]:
    """As `export`, but every press of every scene, as a web page or as slides."""
    suffix, size = target.suffix.lower(), size or PICTURE.usual_size
    with _as_export_error(target):
        if suffix not in HANDOUTS:
            raise ExportError(
                f"{one_line(target)} must end in {' or '.join(HANDOUTS)} to hold a whole lesson"
            )
        _check_looks(PICTURE, size, theme, "stage")
        with replacing(export_target(target, lesson.files, force, whole_lesson=True)) as draft:
            notices = yield from between(0, 1, _hand_out(lesson, draft, suffix, size, theme), signals_held)
            yield 1.0
        return notices


def _hand_out(lesson: Lesson, draft: Path, suffix: str, size: tuple[int, int], theme: str) -> Work[list[str]]:
    from sgdviz.export.media.slides import write_slides
    from sgdviz.export.media.web.page import write_page

    return write_page(lesson, draft, theme) if suffix == ".html" else write_slides(lesson, draft, size, theme)


@contextmanager
def _as_export_error(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExportError(f"{one_line(target)} cannot be written: {error.strerror or error}") from None
    except ValueError as error:
        raise ExportError(str(error)) from error


def _press_of(scene: Scene, number: int) -> Press:
    presses = presses_of(scene)
    if not 1 <= number <= len(presses):
        raise ExportError(f"--press must be from 1 to {len(presses)} in this scene, not {number}")
    return presses[number - 1]


def _as_written(written_for: Scene, press: Press) -> Scene:
    """The scene that the press's text was written for."""
    alike = [
        each.scene for each in presses_of(written_for) if (each.text, each.act) == (press.text, press.act)
    ]
    return press.scene if press.scene in alike else next(iter(alike), written_for)


def _stale_words(plan: Plan, written_for: Scene) -> dict[str, object]:
    stale: dict[str, object] = {} if plan.takeaway_holds(written_for) else {"takeaway": ""}
    if plan.departs_from(written_for):
        stale["press"] = ()
        if plan.scene.question == written_for.question:
            stale["question"] = ""
    return stale


def _check_format(target: Path) -> None:
    suffix = target.suffix.lower()
    if suffix not in SUFFIXES:
        raise ExportError(f"{one_line(target)} must end in one of {' '.join(SUFFIXES)}")
    if suffix == ".mp4" and not video_available():
        if getattr(sys, "frozen", False):
            raise ExportError(
                "this executable cannot write MP4; export a .gif, which slide programs play too"
            )
        raise ExportError("MP4 needs the video extra (pip install av); GIF works without it")


def _check_looks(medium: _Medium, size: tuple[int, int], theme: str, part: str) -> None:
    from sgdviz.drawing.theme import THEMES

    if not all(SHORTEST_SIDE <= side <= medium.longest_side for side in size):
        raise ExportError(
            f"each side of a {medium.name} must be from {SHORTEST_SIDE} to {medium.longest_side:,} pixels, "
            f"not {size[0]}x{size[1]}"
        )
    for name, value, options in (("theme", theme, tuple(THEMES)), ("part", part, PARTS)):
        if value not in options:
            raise ExportError(f"{name} must be one of {', '.join(options)}, not {quoted(value)}")


def _write_text(plan: Plan, draft: Path, suffix: str) -> Work[list[str]]:
    from sgdviz.export.code.notebook import write_notebook
    from sgdviz.export.code.script import write_script
    from sgdviz.export.updates_csv import write_updates

    return {".csv": write_updates, ".py": write_script, ".ipynb": write_notebook}[suffix](plan, draft)


def _draw(
    plan: Plan, draft: Path, suffix: str, size: tuple[int, int], theme: str, part: str, press: Press | None
) -> Work[list[str]]:
    from sgdviz.export.media.offscreen import open_offscreen
    from sgdviz.export.media.pictures import write_picture

    plans, notices = [plan], []
    if ghost := (yield from between(0, 0, ghost_plan(plan))):
        plans.append(ghost)
    elif plan.scene.ghosts:
        notices.append("The ghosts are left out, since their model or scaling gives them other axes.")
    seconds = sum(each.estimate_seconds() for each in plans)
    check_duration(seconds)
    # Drawing takes a few seconds at most, so the longer the training, the more of the progress it gets.
    trained, races = seconds / (seconds + 3), []
    for index, each in enumerate(plans):
        share = trained / len(plans)
        races.append((yield from between(index * share, (index + 1) * share, record(each))))

    if suffix == ".mp4" and size != (even := (size[0] // 2 * 2, size[1] // 2 * 2)):
        size = even
        notices.append(f"The film is {size[0]}x{size[1]}, because H.264 needs even sides.")
    with open_offscreen(races[0], races[1] if len(races) > 1 else None, size, theme, part) as offscreen:
        if press:
            offscreen.present(press)
        if MEDIA[suffix] is PICTURE:
            work = write_picture(offscreen, draft, suffix)
        else:
            from sgdviz.export.media.films import write_gif, write_mp4

            work = (write_gif if suffix == ".gif" else write_mp4)(offscreen, draft)
        return notices + (yield from between(trained, 1, work))
