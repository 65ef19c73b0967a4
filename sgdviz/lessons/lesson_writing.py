"""From a Lesson to the text of its file."""

import os
import re
from pathlib import Path
from typing import Any

import tomli_w

from sgdviz.generators import finish
from sgdviz.lessons.columns import Columns, TableError
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_reading import COLUMN_CHOICES, FORMAT, MOST_SCENES
from sgdviz.lessons.scene import RUN_SETTINGS, SETTINGS, Scene
from sgdviz.lessons.source import read_table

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
        source = (
            (scene.table, scene.x, scene.y, scene.sheet) if isinstance(scene.table, Path) else scene.table
        )
        if source not in self._decided:
            self._decided[source] = dict.fromkeys(COLUMN_CHOICES) | self._decide(scene)
        return self._decided[source]

    def _decide(self, scene: Scene) -> dict[str, Any]:
        if scene.table is None:
            return {}
        if isinstance(scene.table, Columns):
            columns = scene.table
        else:
            try:
                columns = finish(read_table(scene.table, scene.x, scene.y, scene.sheet))
            except TableError as error:
                return self._refer(scene.table, (scene.x, scene.y, scene.sheet), f"{error}.")
        # A sheet named 2 would be taken for the second one.
        findable = not re.fullmatch("[0-9]{1,2}", (columns.sheet or "").strip())
        if len(columns.x) <= MOST_CARRIED_ROWS or not (findable and columns.path and columns.path.is_file()):
            return self._carry(columns)
        x = columns.x_number if columns.x_name.strip().isdigit() else columns.x_name
        y = columns.y_number if columns.y_name.strip().isdigit() else columns.y_name
        reason = f"{columns.path.name} has more than {MOST_CARRIED_ROWS:,} rows."
        return self._refer(columns.path, (x, y, columns.sheet), reason)

    def _refer(self, path: Path, choices: tuple[object, ...], reason: str) -> dict[str, Any]:
        path = path.absolute().parent.resolve() / path.name
        # No relative path leads from one Windows drive to another.
        same_drive = path.drive.lower() == self._folder.drive.lower()
        reference = Path(os.path.relpath(path, self._folder) if same_drive else path).as_posix()
        self.notices.append(f"{reason} The lesson refers to it as {reference}, so take that file along.")
        return {"table": reference, **dict(zip(COLUMN_CHOICES, choices, strict=True))}

    def _carry(self, columns: Columns) -> dict[str, Any]:
        about = {
            "name": columns.name or None,
            "x": columns.x_name,
            "y": columns.y_name,
            "classes": columns.classes,
            "skipped": columns.skipped or None,
        }
        # Rows in one literal string read as a table, and parse many times faster than TOML's arrays.
        rows = "".join(f"{x!r} {y!r}\n" for x, y in zip(columns.x.tolist(), columns.y.tolist(), strict=True))
        text = f"{_lines(about)}rows = '''\n{rows}'''\n"
        if text not in self.carried:
            self.carried.append(text)
        return {"table": self.carried.index(text) + 1}
