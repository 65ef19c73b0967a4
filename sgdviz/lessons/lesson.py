"""A lesson: scenes in the order in which they are shown."""

from dataclasses import dataclass

from sgdviz.lessons.scene import Scene


class LessonError(ValueError):
    """One line that names the cause and, where there are any, the file, the scene and the key."""


@dataclass(frozen=True)
class Lesson:
    scenes: tuple[Scene, ...]
    title: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "scenes", tuple(self.scenes))
        if not self.scenes:
            raise LessonError("a lesson needs at least one scene")
