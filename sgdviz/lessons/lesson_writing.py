"""From a Lesson to the text of its file."""

import os
import re
from pathlib import Path
from typing import Any

import tomli_w

from sgdviz.generators import finish
from sgdviz.lessons.carried_table import section_of
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_reading import FORMAT, MOST_SCENES
from sgdviz.lessons.scene import RUN_SETTINGS, SETTINGS, Scene
from sgdviz.lessons.table_source import READING_SETTINGS, read_table
from sgdviz.tables.columns import Columns, TableError

MOST_CARRIED_ROWS = 100_000


def lesson_text(lesson: Lesson, folder: Path) -> tuple[str, list[str]]:
    """The text of a file in this folder, and notices of the tables that it does not carry."""
    if len(lesson.scenes) > MOST_SCENES:
        raise LessonError(f"it has {len(lesson.scenes):,} scenes; the limit is {MOST_SCENES:,}")
    tables = _Tables(folder)
    sections = [_lines({"format": FORMAT, "title": lesson.title or None})]
    sections += ["[[scene]]\n" + _lines(_settings(scene) | tables.keys_of(scene)) for scene in lesson.scenes]
    sections += ["[[table]]\n" + text for text in tables.carried]
    return "\n".join(sections), list(dict.fromkeys(tables.notices))


def _settings(scene: Scene) -> dict[str, Any]:
    """By key, those that differ from their default. A value that all runs share stands alone."""
    values = {name: getattr(scene, name) for name in SETTINGS}
    lists: dict[str, Any] = {setting.name: values[setting.name] or () for setting in RUN_SETTINGS}
    shared = {name: each[0] for name, each in lists.items() if len(set(each)) == 1}
    if scene.batch_size and scene.run_count > 1 and all(len(set(each)) <= 1 for each in lists.values()):
        # Only the length of a list can say that there are several runs alike.
        shared["batch_size"] = scene.each_run("batch_size")
    values |= shared
    return {
        setting.key: values[name]
        for name, setting in SETTINGS.items()
        if setting.check(values[name]) != setting.default
    }


def _lines(values: dict[str, Any]) -> str:
    return "".join(f"{key} = {_written(value)}\n" for key, value in values.items() if value is not None)


def _written(value: object) -> str:
    # tomli-w would give every item of a list a line of its own.
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    return tomli_w.dumps({"key": value}).removeprefix("key = ").removesuffix("\n")


class _Tables:
    """Decides, once for each table, whether the file carries it or refers to it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._decided: dict[object, dict[str, Any]] = {}
        self.carried: list[str] = []
        self.notices: list[str] = []

    def keys_of(self, scene: Scene) -> dict[str, Any]:
        choices = tuple(getattr(scene, name) for name in READING_SETTINGS)
        source = (scene.table, choices) if isinstance(scene.table, Path) else scene.table
        if source not in self._decided:
            self._decided[source] = dict.fromkeys(READING_SETTINGS) | self._decide(scene)
        return self._decided[source]

    def _decide(self, scene: Scene) -> dict[str, Any]:
        if scene.table is None:
            return {}
        if isinstance(scene.table, Columns):
            columns = scene.table
        else:
            try:
                columns = finish(read_table(scene))
            except TableError as error:
                choices = {name: getattr(scene, name) for name in READING_SETTINGS}
                return self._refer(scene.table, choices, f"{error}.")
        # A sheet named 2 would be taken for the second one.
        findable = not re.fullmatch("[0-9]{1,2}", (columns.sheet or "").strip())
        if len(columns.x) <= MOST_CARRIED_ROWS or not (findable and columns.path and columns.path.is_file()):
            return self._carry(columns)
        reason = f"{columns.path.name} has more than {MOST_CARRIED_ROWS:,} rows."
        return self._refer(columns.path, columns.reading_settings, reason)

    def _refer(self, path: Path, choices: dict[str, object], reason: str) -> dict[str, Any]:
        path = path.absolute().parent.resolve() / path.name
        # No relative path leads from one Windows drive to another.
        same_drive = path.drive.lower() == self._folder.drive.lower()
        reference = Path(os.path.relpath(path, self._folder) if same_drive else path).as_posix()
        self.notices.append(f"{reason} The lesson refers to it as {reference}, so take that file along.")
        return {"table": reference, **choices}

    def _carry(self, columns: Columns) -> dict[str, Any]:
        about = section_of(columns)
        rows = about.pop("rows")
        text = f"{_lines(about)}rows = '''\n{rows}'''\n"
        if text not in self.carried:
            self.carried.append(text)
        return {"table": self.carried.index(text) + 1}
