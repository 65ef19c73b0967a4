"""Finds the comments and sections in the text of a TOML file, quickly and without parsing its values."""

import re
import tomllib
from dataclasses import dataclass

# A string that is never closed runs to the end, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.?)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+",
    re.DOTALL,
)


@dataclass
class Section:
    """A `[[name]]` line, with the comments above it and the keys and sub-tables below it."""

    name: str
    text: str


def masked(text: str) -> str:
    """Text of the same length, in which strings have become `s` and comments `#`."""
    return _STRING_OR_COMMENT.sub(lambda found: ("#" if found[0][0] == "#" else "s") * len(found[0]), text)


def comments(text: str) -> list[str]:
    return [found[0] for found in _STRING_OR_COMMENT.finditer(text) if found[0][0] == "#"]


def split_sections(text: str) -> tuple[str, list[Section], str]:
    """Valid TOML as what stands before its first section, the sections, and its closing comments."""
    text = text if text.endswith("\n") else text + "\n"
    cuts: list[tuple[int, str, bool]] = []
    position = depth = content_end = 0
    blank_lines: list[int] = []
    for line in masked(text).split("\n")[:-1]:
        end, content = position + len(line) + 1, line.rstrip("#").strip()
        if content.startswith("[") and depth == 0:
            ((name, value),) = tomllib.loads(text[position:end]).items()
            # Comments belong to the section below them, unless a blank line ties them to what is above.
            cut = blank_lines[0 if cuts else -1] if blank_lines else content_end
            cuts.append((cut, name, isinstance(value, list)))
        if content:
            depth += content.count("[") - content.count("]")
            content_end, blank_lines = end, []
        elif not line.strip():
            blank_lines.append(position)
        position = end
    starts = [cut for cut, _, _ in cuts] + [blank_lines[0] if blank_lines else len(text)]
    sections: list[Section] = []
    for (start, name, is_new), end in zip(cuts, starts[1:], strict=True):
        if is_new:
            sections.append(Section(name, text[start:end]))
        else:
            next(each for each in reversed(sections) if each.name == name).text += text[start:end]
    return text[: starts[0]], sections, text[starts[-1] :]
