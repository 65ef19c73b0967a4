"""Laying code out."""

import textwrap
from collections.abc import Iterable

_WIDTH = 100


def function(signature: str, *body: str) -> str:
    return "\n".join([f"def {signature}:", *indented(body)])


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def top_level(blocks: Iterable[str]) -> str:
    """Each distinct block once, with two empty lines between them."""
    return "\n\n\n".join(dict.fromkeys(blocks))


def wrapped(text: str, prefix: str) -> list[str]:
    return [prefix + line for line in textwrap.wrap(text, _WIDTH, break_on_hyphens=False)]


def one_line(text: str) -> str:
    """A user's text with nothing in it that could end a comment."""
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()
