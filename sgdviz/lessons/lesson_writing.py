"""From a Lesson to the text of its file. Only the sections that have changed are touched."""

import tomllib
from pathlib import Path
from typing import Any

from sgdviz.lessons.carried_table import section_of
from sgdviz.lessons.file_keys import SETTINGS_BY_KEY, format_needed
from sgdviz.lessons.lesson import Lesson, LessonError, LessonSource
from sgdviz.lessons.lesson_reading import MOST_SCENES, naming
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.saved_tables import TABLE_KEYS, SavedTables, TableChoice
from sgdviz.lessons.scene import RUN_SETTINGS, SETTINGS, Scene
from sgdviz.lessons.setting_types import as_written
from sgdviz.lessons.toml_editing import edited, written
from sgdviz.lessons.toml_text import Section, split_sections
from sgdviz.tables.columns import Columns

Entry = dict[str, Any]
"""The keys of one section, and their values."""


def updated_source(lesson: Lesson, folder: Path, choice: TableChoice) -> tuple[LessonSource, list[str]]:
    """The lesson as the text of a file in this folder, and notices about its tables."""
    if len(lesson.scenes) > MOST_SCENES:
        raise LessonError(f"it has {len(lesson.scenes):,} scenes; the limit is {MOST_SCENES:,}")
    for number, scene in enumerate(lesson.scenes, start=1):
        # A file with a press that does not fit its scene could not be opened again.
        with naming(f"scene {number}"):
            presses_of(scene)
    old = lesson.source or LessonSource("", (), ())
    document = tomllib.loads(old.text)
    head, sections, tail = split_sections(old.text) if old.text else ("", [], "")
    old_entries = document.get("scene", [])
    scene_texts, table_texts = (
        dict(enumerate(each.text for each in sections if each.name == name)) for name in ("scene", "table")
    )

    tables = SavedTables(lesson, folder, choice)
    scenes = tuple(map(tables.with_tables_read, lesson.scenes)) if choice == "carry all" else lesson.scenes
    entries = [
        _entry(scene, tables) if at is None else _entry(scene, tables, old.scenes[at], old_entries[at])
        for scene, at in zip(scenes, lesson.origins, strict=True)
    ]
    carried = tables.carried(old_entries)
    texts: dict[str, list[str]] = {"scene": [], "table": []}
    for entry, origin in zip(entries, lesson.origins, strict=True):
        values = {"scene": [_with_table_numbers(entry, carried)]}
        known = origin is not None and scene_texts.get(origin)
        texts["scene"].append(edited(known, values) if known else "\n" + written(values))
    for columns in carried:
        known = columns in old.tables and table_texts.get(old.tables.index(columns))
        texts["table"].append(known or _table_text(columns))

    body = _in_their_old_places(texts, sections)
    title = lesson.title if lesson.title or "title" in document else None
    head = edited(head, {"format": format_needed(tomllib.loads(body)), "title": title})
    source = LessonSource(head + body + tail, scenes, tuple(carried), old.line_end)
    return source, list(dict.fromkeys(tables.notices))


def _entry(
    scene: Scene, tables: SavedTables, old_scene: Scene | None = None, old_entry: Entry | None = None
) -> Entry:
    """The old entry, with what it takes to describe this scene."""
    old_entry = old_entry or {}
    entry = dict(old_entry)
    table_keys = tables.keys_of(scene, old_scene, old_entry)
    # The settings of runs are rewritten together, since their lengths say how many runs there are.
    same_runs = old_scene is not None and all(
        getattr(scene, each.name) == getattr(old_scene, each.name) for each in RUN_SETTINGS
    )
    for key, value in _values(scene).items():
        setting = SETTINGS_BY_KEY[key]
        if key in TABLE_KEYS:
            entry[key] = table_keys.get(key)
        elif key == "ghosts":
            entry[key] = value and _entry(value, tables, old_scene and old_scene.ghosts, old_entry.get(key))
        elif not (same_runs and setting.group == "runs"):
            before = setting.check(old_entry[key]) if key in old_entry else setting.default
            if setting.check(value) != before:
                entry[key] = None if value == () else value
    return entry


def _values(scene: Scene) -> Entry:
    """Every setting by its key. A value that all runs share stands alone."""
    values = {name: getattr(scene, name) for name in SETTINGS}
    lists: dict[str, Any] = {setting.name: values[setting.name] or () for setting in RUN_SETTINGS}
    shared = {name: each[0] for name, each in lists.items() if len(set(each)) == 1}
    if scene.batch_size and scene.run_count > 1 and all(len(set(each)) <= 1 for each in lists.values()):
        # Only the length of a list can say that there are several runs alike.
        shared["batch_size"] = scene.each_run("batch_size")
    return {SETTINGS[name].key: as_written(value) for name, value in (values | shared).items()}


def _with_table_numbers(value: Any, carried: list[Columns]) -> Any:
    if isinstance(value, dict):
        return {key: _with_table_numbers(each, carried) for key, each in value.items()}
    return carried.index(value) + 1 if isinstance(value, Columns) else value


def _table_text(columns: Columns) -> str:
    about = section_of(columns)
    # The rows bypass tomlkit, which handles a string letter by letter.
    rows = about.pop("rows")
    return f"\n{written({'table': [about]})}rows = '''\n{rows}'''\n"


def _in_their_old_places(texts: dict[str, list[str]], sections: list[Section]) -> str:
    """Scenes and tables alternate as they did before. Further ones follow the last of their kind."""
    names = [section.name for section in sections]
    names += [name for name in texts if name not in names]
    last_places = {name: place for place, name in enumerate(names)}
    parts: list[str] = []
    for place, name in enumerate(names):
        count = len(texts[name]) if place == last_places[name] else 1
        parts += texts[name][:count]
        del texts[name][:count]
    return "".join(parts)
