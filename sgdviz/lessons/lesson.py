"""A lesson: scenes in the order in which they are shown."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns


class LessonError(ValueError):
    """One line that names the cause and, where there are any, the file, the scene and the key."""


@dataclass(frozen=True)
class LessonSource:
    """The text that a lesson was read from or last saved as. The next save edits this text."""

    text: str
    scenes: tuple[Scene, ...]
    tables: tuple[Columns, ...]
    """What its `[[scene]]` and `[[table]]` sections stand for, in their order."""
    line_end: str = "\n"
    path: Path | None = None
    checksum: str = ""
    """Of the file's bytes, to tell whether something else has changed it since."""


@dataclass(frozen=True)
class Lesson:
    scenes: tuple[Scene, ...]
    title: str = ""
    source: LessonSource | None = field(default=None, compare=False, repr=False)
    origins: tuple[int | None, ...] = field(default=(), compare=False)
    """For each scene, the index of the source's scene that it came from. By default they are in order."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "scenes", tuple(self.scenes))
        if not self.scenes:
            raise LessonError("a lesson needs at least one scene")
        if len(self.origins) != len(self.scenes):
            known = len(self.source.scenes) if self.source else 0
            origins = tuple(index if index < known else None for index in range(len(self.scenes)))
            object.__setattr__(self, "origins", origins)

    @property
    def files(self) -> tuple[Path, ...]:
        """Its own file, and every table file that it reads."""
        if self.source is None:
            return table_files(self.scenes)
        own = (self.source.path,) if self.source.path else ()
        return own + table_files(self.scenes + self.source.scenes)

    def with_scene(self, index: int, scene: Scene) -> "Lesson":
        return replace(self, scenes=(*self.scenes[:index], scene, *self.scenes[index + 1 :]))

    def with_new_scene(self, index: int, scene: Scene, origin: int | None = None) -> "Lesson":
        scenes = (*self.scenes[:index], scene, *self.scenes[index:])
        return replace(self, scenes=scenes, origins=(*self.origins[:index], origin, *self.origins[index:]))

    def with_copies(self, indices: Collection[int]) -> "Lesson":
        """The copies follow the last of these scenes."""
        lesson = self
        for index in sorted(indices, reverse=True):
            lesson = lesson.with_new_scene(max(indices) + 1, self.scenes[index])
        return lesson

    def without_scenes(self, indices: Collection[int]) -> "Lesson":
        return self.in_order([index for index in range(len(self.scenes)) if index not in indices])

    def in_order(self, indices: Sequence[int]) -> "Lesson":
        scenes = tuple(self.scenes[index] for index in indices)
        return replace(self, scenes=scenes, origins=tuple(self.origins[index] for index in indices))

    def order_with_moved(self, indices: Collection[int], before: int) -> list[int]:
        """The order that puts these scenes in front of the one at `before`."""
        others = [index for index in range(len(self.scenes)) if index not in indices]
        place = sum(index < before for index in others)
        return others[:place] + sorted(indices) + others[place:]


def with_their_ghosts(scenes: Iterable[Scene]) -> list[Scene]:
    return [each for scene in scenes for each in (scene, scene.ghosts) if each is not None]


def table_files(scenes: Iterable[Scene]) -> tuple[Path, ...]:
    """The files that these scenes refer to, or took their columns from."""
    tables = (scene.table for scene in with_their_ghosts(scenes))
    paths = (table.path if isinstance(table, Columns) else table for table in tables)
    return tuple(dict.fromkeys(path for path in paths if path))
