"""What the window opens on."""

from dataclasses import dataclass
from pathlib import Path

from sgdviz.lessons.lesson import Lesson
from sgdviz.race.plan import Plan


@dataclass(frozen=True)
class Launch:
    """What the command line hands to the window."""

    lesson: Lesson
    lesson_path: Path | None
    index: int
    plan: Plan
    """Of the lesson's scene at `index`, with whatever the command line changed."""
    size: tuple[int, int] | None = None
    theme: str | None = None
    present: bool = False
    asked: bool = False
    """The user named what to show, so a lesson that a crash left unsaved must not take its place."""
