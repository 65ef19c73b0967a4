"""Decides, for each table of a lesson that is being saved, whether the file carries it or refers to it."""

import os
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson, with_their_ghosts
from sgdviz.lessons.lesson_reading import table_path
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.lessons.table_source import READING_SETTINGS, read_table
from sgdviz.tables.columns import Columns, TableError

MOST_CARRIED_ROWS = 100_000
TABLE_KEYS = ("table", *(SETTINGS[name].key for name in READING_SETTINGS))

TableChoice = Literal["carry new", "refer to new", "carry all"]
"""New tables are those opened from a file that the lesson neither carries nor refers to yet."""

_compared_with_file: WeakKeyDictionary[Columns, tuple[tuple[int, int], bool]] = WeakKeyDictionary()


class SavedTables:
    """Is shown each scene in turn, and collects the tables to carry."""

    def __init__(self, lesson: Lesson, folder: Path, choice: TableChoice) -> None:
        self._folder = folder
        self._choice = choice
        self._referred = _referred_files(lesson)
        self._read: dict[object, Columns | TableError] = {}
        self._used: list[Columns] = []
        self._old = lesson.source.tables if lesson.source else ()
        self.notices: list[str] = []

    def keys_of(self, scene: Scene, old_scene: Scene | None, old_entry: dict[str, Any]) -> dict[str, Any]:
        """The scene's table keys, spelt as before where they still hold. A carried table is its Columns."""
        table, old = scene.table, old_entry.get("table")
        unchanged = old_scene is not None and _table_settings(scene) == _table_settings(old_scene)
        if table is None:
            return {}
        if unchanged and isinstance(old, int):
            return self._carry(self._old[old - 1])
        path = table.path if isinstance(table, Columns) else table
        keeps_reference = unchanged and self._choice != "carry all"
        if isinstance(table, Columns) and not keeps_reference and not self._refers_to(table):
            return self._carry(table)
        assert path is not None
        keys = {key: value for key, value in old_entry.items() if key in TABLE_KEYS}
        if not unchanged:
            settings = table.reading_settings if isinstance(table, Columns) else _table_settings(scene)
            keys = {SETTINGS[name].key: value for name, value in settings.items() if value is not None}
        still_leads_there = isinstance(old, str) and table_path(old, self._folder) == _resolved(path)
        return {"table": None} | keys | {"table": old if still_leads_there else self._reference(path)}

    def carried(self, old_entries: list[dict[str, Any]]) -> list[Columns]:
        """Once every scene has been seen. A table goes with the last scene that used it."""
        entries = [each for entry in old_entries for each in (entry, entry.get("ghosts", {}))]
        were_used = {entry.get("table") for entry in entries}
        old = [each for at, each in enumerate(self._old, 1) if each in self._used or at not in were_used]
        return old + [each for each in self._used if each not in self._old]

    def with_tables_read(self, scene: Scene) -> Scene:
        """With the columns in place of each reference that can be read."""
        if scene.ghosts:
            scene = scene.changed(ghosts=self.with_tables_read(scene.ghosts))
        if not isinstance(scene.table, Path):
            return scene
        settings = tuple(_table_settings(scene).values())
        if settings not in self._read:
            try:
                self._read[settings] = finish(read_table(scene))
            except TableError as error:
                self._read[settings] = error
                self.notices.append(f"{error}.")
        columns = self._read[settings]
        return scene.changed(table=columns) if isinstance(columns, Columns) else scene

    def _refers_to(self, columns: Columns) -> bool:
        if columns.path is None or columns in self._old:
            return False
        long = len(columns.x) > MOST_CARRIED_ROWS
        referred = self._choice != "carry all" and _resolved(columns.path) in self._referred
        if not (long or referred or self._choice == "refer to new"):
            return False
        if not _file_still_holds(columns):
            self.notices.append(f"{columns.path.name} has changed, so the lesson carries the data as shown.")
            return False
        if long and not referred:
            self.notices.append(f"{columns.path.name} has more than {MOST_CARRIED_ROWS:,} rows.")
        return True

    def _reference(self, path: Path) -> str:
        path = _resolved(path)
        # No relative path leads from one Windows drive to another.
        same_drive = path.drive.lower() == self._folder.drive.lower()
        reference = Path(os.path.relpath(path, self._folder) if same_drive else path).as_posix()
        self.notices.append(f"The lesson refers to {reference}, so take that file along.")
        return reference

    def _carry(self, columns: Columns) -> dict[str, Any]:
        known = (*self._old, *self._used)
        if columns not in known:
            columns = next((each for each in known if each.same_as(columns)), columns)
        if columns not in self._used:
            self._used.append(columns)
        return {"table": columns}


def new_table_files(lesson: Lesson) -> list[Path]:
    """The files that a save could either carry or refer to, and that no earlier save has decided on."""
    saved = [scene.table for scene in with_their_ghosts(lesson.source.scenes if lesson.source else ())]
    tables = (scene.table for scene in with_their_ghosts(lesson.scenes) if scene.table not in saved)
    paths = (each.path for each in tables if isinstance(each, Columns) and len(each.x) <= MOST_CARRIED_ROWS)
    referred = _referred_files(lesson)
    return list(dict.fromkeys(path for path in paths if path and _resolved(path) not in referred))


def _referred_files(lesson: Lesson) -> set[Path]:
    source = lesson.source
    scenes = with_their_ghosts(lesson.scenes + (source.scenes if source else ()))
    paths = {scene.table for scene in scenes if isinstance(scene.table, Path)}
    for scene in with_their_ghosts(source.scenes) if source else ():
        table = scene.table
        if source and isinstance(table, Columns) and table.path:
            paths |= set() if any(table.same_as(each) for each in source.tables) else {table.path}
    return set(map(_resolved, paths))


def _resolved(path: Path) -> Path:
    """But for its last part, since a reference to a link should stay one."""
    return path.absolute().parent.resolve() / path.name


def _table_settings(scene: Scene) -> dict[str, Any]:
    return {name: getattr(scene, name) for name in ("table", *READING_SETTINGS)}


def _file_still_holds(columns: Columns) -> bool:
    """Whether a reference would bring back these very columns. An unchanged file is read only once."""
    assert columns.path is not None
    try:
        status = columns.path.stat()
        stamp = status.st_mtime_ns, status.st_size
        if columns not in _compared_with_file or _compared_with_file[columns][0] != stamp:
            again = finish(read_table(Scene(table=columns.path).changed(**columns.reading_settings)))
            _compared_with_file[columns] = stamp, again.same_as(columns)
    except (OSError, ValueError):
        return False
    return _compared_with_file[columns][1]
