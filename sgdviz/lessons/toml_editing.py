"""Changes the values in a piece of TOML, and leaves its comments, order and spelling alone."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Item, Table

from sgdviz.lessons.toml_text import comments, masked

_LONGEST_INLINE_LIST = 90
_MOVED = "#\ue000"
_COMMENTS_THEN_HEADER = re.compile(r"^((?:[ \t]*+#++\n)++)([ \t]*\[\[ *\w+ *\..*\n)?", re.MULTILINE)
_HEADER_THEN_MOVED = re.compile(rf"^([ \t]*\[\[.*\n)((?:{_MOVED}.*\n)+)", re.MULTILINE)


def edited(text: str, values: Mapping[str, Any]) -> str:
    """The text, changed as little as possible so that it holds exactly these values."""
    values = plain(values)
    if tomllib.loads(text) == values:
        return text
    with suppress(TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(_with_comments_below_headers(text))
        _update(document, values, top=True)
        if tomllib.loads(result := _with_comments_above_headers(document.as_string())) == values:
            return _with_comments_of(text, result)
    # tomlkit cannot edit every layout that TOML allows, such as a sub-table added to dotted keys.
    return _with_comments_of(text, written(values))


def written(values: Mapping[str, Any]) -> str:
    document = tomlkit.document()
    _update(document, plain(values), top=True)
    return document.as_string()


def plain(value: Any) -> Any:
    """As tomllib would return it: with lists for tuples, and without the keys whose value is None."""
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items() if each is not None}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def _with_comments_below_headers(text: str) -> str:
    """tomlkit gives the comments above a sub-section, such as a press, to the one before it."""
    for found in reversed(list(_COMMENTS_THEN_HEADER.finditer(masked(text)))):
        if found[2]:
            above, header = (text[slice(*found.span(group))] for group in (1, 2))
            moved = "".join(f"{_MOVED}{line}\n" for line in above.split("\n")[:-1])
            text = text[: found.start()] + header + moved + text[found.end() :]
    return text


def _with_comments_above_headers(text: str) -> str:
    return _HEADER_THEN_MOVED.sub(lambda found: found[2].replace(_MOVED, "") + found[1], text)


def _with_comments_of(old: str, new: str) -> str:
    """A comment outlives the value that it stood beside."""
    lost = Counter(comments(old)) - Counter(comments(new))
    return new.rstrip("\n") + "\n" + "".join(f"{comment}\n" for comment in lost.elements())


def _update(table: Any, values: dict[str, Any], top: bool = False) -> None:
    for key in [key for key in table if key not in values]:
        del table[key]
    inline = not (top or isinstance(table, Table))
    for key, value in values.items():
        old = table.get(key)
        if old is not None and (old.unwrap() if isinstance(old, Item) else old) == value:
            continue
        if isinstance(old, dict) and isinstance(value, dict):
            _update(old, value)
        elif isinstance(old, AoT) and _is_list_of_tables(value):
            _update_sections(old, value)
        elif _is_list_of_tables(old) and _is_list_of_tables(value):
            while len(old) > len(value):
                del old[len(old) - 1]
            for each, wanted in zip(old, value, strict=False):
                _update(each, wanted)
            for wanted in value[len(old) :]:
                old.append(_inline(wanted))
        else:
            table[key] = _inline(value) if inline else _item(value, top)


def _update_sections(sections: AoT, values: list[dict[str, Any]]) -> None:
    """A section that is unchanged takes its comments to its new place. The others are edited in order."""
    spare = dict(enumerate(sections))
    unchanged = [
        spare.pop(next((at for at, each in spare.items() if each.unwrap() == wanted), -1), None)
        for wanted in values
    ]
    tables = []
    for table, wanted in zip(unchanged, values, strict=True):
        if table is None:
            table = spare.pop(min(spare)) if spare else _sub_table(wanted)
            _update(table, wanted)
        tables.append(table)
    for at, table in enumerate(tables):
        if at >= len(sections):
            sections.append(table)
        elif sections[at] is not table:
            sections[at] = table
    while len(sections) > len(tables):
        del sections[len(sections) - 1]


def _is_list_of_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _item(value: Any, top: bool) -> Item:
    if isinstance(value, dict):
        return _sub_table(value)
    if _is_list_of_tables(value) and (top or len(_inline(value).as_string()) > _LONGEST_INLINE_LIST):
        return AoT([_sub_table(each) for each in value])
    return _inline(value)


def _sub_table(values: dict[str, Any]) -> Table:
    table = tomlkit.table(is_super_table=False)
    _update(table, values)
    return table


def _inline(value: Any) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        _update(table, value)
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    if isinstance(value, str) and "\n" in value:
        # Notes of several lines stay readable. TOML drops the line break after the opening quotes.
        return tomlkit.value('"""\n' + "\n".join(map(_escaped, value.split("\n"))) + '"""')
    if isinstance(value, str):
        return tomlkit.value(f'"{_escaped(value)}"')
    item: Item = tomlkit.item(value)
    return item


def _escaped(text: str) -> str:
    # tomlkit would write \e, which Python's own reader refuses.
    return "\\u001b".join(tomlkit.string(part).as_string()[1:-1] for part in text.split("\x1b"))
