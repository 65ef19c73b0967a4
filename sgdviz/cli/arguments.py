"""The command line's grammar, made from the scene's own settings."""

import argparse
import re
from pathlib import Path
from typing import Any, NoReturn

from sgdviz import __version__
from sgdviz.lessons.changes import Changes
from sgdviz.lessons.lesson_file import built_in_names
from sgdviz.lessons.scene import SETTINGS, Setting
from sgdviz.lessons.setting_types import (
    Choice,
    Flag,
    NameOrNumber,
    OneOrSeveral,
    Reals,
    Text,
    Wholes,
    number_or_word,
)

COMMANDS = {
    "table": "Print the scoreboard at the end of the race. Needs no display.",
    "export": "Write a picture, a film, the numbers, a script or a handout to a file. Needs no display.",
}
_WINDOW = (
    "Watch gradient descent, mini-batch SGD and SGD race down a loss contour. "
    "See also 'sgdviz table --help' and 'sgdviz export --help'."
)
_SIZES = range(200, 8001)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def parse(words: list[str]) -> argparse.Namespace:
    """`command` is None for the window, and `settings` holds the scene's settings that were given."""
    command = words[0] if words and words[0] in COMMANDS else None
    parser = _Parser(
        prog=f"sgdviz {command}" if command else "sgdviz",
        usage=f"%(prog)s [FILE] [settings]{' -o OUT' if command == 'export' else ''}",
        description=COMMANDS[command] if command else _WINDOW,
        allow_abbrev=False,
    )
    # Before Python 3.14, argparse takes -1e-3 for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a lesson (.toml) or a table")
    parser.add_argument("--version", action="version", version=f"sgdviz {__version__}")
    parser.add_argument(
        "--lesson", metavar="NAME", help=f"a built-in lesson in place of FILE: {', '.join(built_in_names())}"
    )
    parser.add_argument("--scene", type=int, metavar="K", help="the lesson's scene, from 1")
    parser.add_argument("--size", type=_size, metavar="WxH", help="of the window or the export")
    parser.add_argument("--theme", choices=("light", "dark"))
    if command == "table":
        parser.add_argument("--json", action="store_true", help="print strict JSON, unrounded")
    elif command == "export":
        _add_export_options(parser)
    else:
        parser.add_argument("--present", action="store_true", help="full screen, for a clicker")
    names = dict.fromkeys(setting.group for setting in SETTINGS.values())
    groups = {name: parser.add_argument_group(name) for name in names}
    groups["runs"].description = "One value for all runs, or one for each, up to six."
    given = [setting for setting in SETTINGS.values() if setting.name not in ("table", "ghosts", "press")]
    for setting in given:
        groups[setting.group].add_argument(f"--{setting.key}", default=None, **_grammar(setting))
    options = parser.parse_args(words[1:] if command else words)
    options.command = command
    options.settings = {
        each.name: value for each in given if (value := getattr(options, each.name)) is not None
    }
    return options


def _add_export_options(parser: argparse.ArgumentParser) -> None:
    from sgdviz.export.formats import PARTS, SUFFIXES

    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=" ".join(SUFFIXES))
    parser.add_argument("--all", action="store_true", help="the whole lesson, as a web page or PDF slides")
    parser.add_argument("--part", choices=PARTS, default=PARTS[0], help="the whole stage, or one plot")
    parser.add_argument(
        "--press", type=int, metavar="K", help="draw the scene's press K, from 1, as presented"
    )
    parser.add_argument(
        "--ghost", type=int, metavar="K", help="show the paths of the lesson's scene K as ghosts"
    )
    parser.add_argument(
        "--force", action="store_true", help="replace a file that is write-protected or not an earlier export"
    )
    parser.add_argument("--progress", action="store_true", help="print the share done, one number a line")


def _grammar(setting: Setting) -> dict[str, Any]:
    kind, each_run = setting.kind, setting.group == "runs"
    grammar: dict[str, Any] = {"help": setting.about}
    if isinstance(kind, Flag) and not each_run:
        return grammar | {"action": argparse.BooleanOptionalAction}
    if isinstance(kind, Flag):
        grammar |= {
            "type": lambda word: {"true": True, "false": False}.get(word, word),
            "metavar": "true|false",
        }
    elif isinstance(kind, Choice):
        grammar |= {"metavar": "NAME", "help": f"{setting.about}: {', '.join(kind.options)}"}
    elif isinstance(kind, Changes | OneOrSeveral):
        grammar |= {"action": "append", "metavar": "CHANGE" if isinstance(kind, Changes) else "NAME"}
    elif isinstance(kind, Text | NameOrNumber):
        grammar["metavar"] = "TEXT" if isinstance(kind, Text) else "NAME"
    else:
        grammar |= {"type": _one_of_several if each_run else number_or_word, "metavar": "N"}
    if isinstance(kind, Reals):
        grammar |= {"nargs": len(kind.parts), "metavar": kind.parts}
    return grammar | {"nargs": "+"} if each_run or isinstance(kind, Wholes) else grammar


def _one_of_several(word: str) -> int | float | str:
    if "," in word:
        raise argparse.ArgumentTypeError(f"{word} has a comma: put spaces between values, and none inside")
    value = number_or_word(word)
    if isinstance(value, str) and Path(word).suffix:
        raise argparse.ArgumentTypeError(f"{word} is no number; put FILE before the settings")
    return value


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", text)
    if not found or any(int(side) not in _SIZES for side in found.groups()):
        limits = f"each from {_SIZES[0]} to {_SIZES[-1]:,}"
        raise argparse.ArgumentTypeError(
            f"must be a width and a height such as 1280x720, {limits}, not {text!r}"
        )
    return int(found[1]), int(found[2])
