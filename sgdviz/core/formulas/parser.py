"""Reads a formula as people type or paste it."""

import math
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sgdviz.core.formulas.tree import FUNCTIONS, B, Node, W, apply, number

MAX_LENGTH = 200
MAX_DEPTH = 30

_VALUES = {"w": W, "b": B, "pi": number(math.pi), "e": number(math.e)}
_SPELLINGS = {
    **dict.fromkeys("−–—‐", "-"),
    **dict.fromkeys("×·⋅∙∗", "*"),
    **dict.fromkeys("÷∕⁄", "/"),
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    "**": "^",
    "π": "pi",
    "ln": "log",
    "min": "minimum",
    "max": "maximum",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
}
_ADVICE = {
    "|": "write abs(w) for |w|",
    "√": "write sqrt(w) for √w",
    "=": "write only what follows the =",
    ",": "write decimals with a point, as in 0.5",
    "\\": "write plain text such as sin(w)/2, not LaTeX",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+−]?[0-9]+)?)|(?P<raised>⁻?[{_RAISED}]+)"
    r"|(?P<word>log10|log2|[a-z]+)|\*\*|\S"
)


class FormulaError(ValueError):
    """One line that follows the setting's name, as in "cost has … at character 3"."""

    def __init__(self, problem: str, place: int = 0) -> None:
        super().__init__(problem)
        self.place = place
        """The index of the character at fault."""


class _Token(NamedTuple):
    text: str
    place: int
    value: float | None = None


def parse(formula: str) -> Node:
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"has {len(formula):,} characters, and the limit is {MAX_LENGTH}", MAX_LENGTH)
    if not formula.strip():
        raise FormulaError("is empty; write a formula such as w^2 + b^2")
    tree = _Parser(formula).whole()
    if tree.value is not None:
        raise FormulaError("must depend on w or b, as in w^2 + b^2")
    return tree


def _plain(letter: str) -> str:
    """Capitals, and the italic or wide letters of pasted formulas, as the usual ones."""
    plain = unicodedata.normalize("NFKC", letter).lower()
    if unicodedata.category(letter) == "Cf":
        return " "
    is_script = unicodedata.decomposition(letter).startswith(("<super>", "<sub>"))
    return letter if is_script or len(plain) != 1 else plain


def _tokens(formula: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer("".join(map(_plain, formula))):
        text, place = found[0], found.start()
        if found["raised"]:
            yield _Token("^", place)
        if found["number"] or found["raised"]:
            yield _Token(text, place, float(unicodedata.normalize("NFKC", text).replace("−", "-")))
        elif set(text) <= {"w", "b"}:
            yield from (_Token(letter, at) for at, letter in enumerate(text, place))
        else:
            yield _Token(_SPELLINGS.get(text, text), place)
    yield _Token("", len(formula))


class _Parser:
    """One method for each level of precedence, from the loosest to the tightest."""

    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._left = list(_tokens(formula))[::-1]
        self._depth = 0

    def whole(self) -> Node:
        if equals := next((token for token in self._left if token.text == "="), None):
            raise self._unexpected(equals, "")
        tree = self._sum()
        if (token := self._left[-1]).text:
            raise self._unexpected(token, "it closes no bracket")
        return tree

    def _take(self, *texts: str) -> _Token | None:
        return self._left.pop() if self._left[-1].text in texts else None

    def _sum(self) -> Node:
        tree = self._product()
        while sign := self._take("+", "-"):
            tree = self._applied(sign, tree, self._product())
        return tree

    def _product(self) -> Node:
        tree, divided = self._signed(), False
        while True:
            token = self._left[-1]
            if sign := self._take("*", "/"):
                divided = sign.text == "/"
            elif token.value is not None:
                raise self._unexpected(token, "put * or ^ before this number")
            elif token.text != "(" and not token.text.isalpha():
                return tree
            elif divided:
                raise self._unexpected(token, "1/2w can mean two things, so write 1/2*w or 1/(2w)")
            tree = self._applied(sign or token._replace(text="*"), tree, self._signed())

    def _signed(self) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(f"is nested more than {MAX_DEPTH} deep", self._left[-1], "write it more simply")
        if sign := self._take("+", "-"):
            tree = self._signed() if sign.text == "+" else apply("negative", self._signed())
        else:
            tree = self._value()
            if sign := self._take("^"):
                tree = self._applied(sign, tree, self._signed())
        self._depth -= 1
        return tree

    def _value(self) -> Node:
        token = self._left.pop()
        if token.value is not None:
            return self._finite(token, number(token.value))
        if token.text in _VALUES:
            return _VALUES[token.text]
        if token.text == "(":
            return self._bracketed(token, 1, "")[0]
        if token.text not in FUNCTIONS:
            raise self._unexpected(token, "a number, w, b or a bracket belongs there")
        arity = FUNCTIONS[token.text].arity
        advice = f"write {token.text}({'w, b' if arity == 2 else 'w'})"
        if not (opening := self._take("(")):
            raise self._error("lacks a bracket", self._left[-1], advice)
        return self._applied(token, *self._bracketed(opening, arity, advice))

    def _bracketed(self, opening: _Token, count: int, advice: str) -> list[Node]:
        parts = [self._sum()]
        while len(parts) < count and self._take(","):
            parts.append(self._sum())
        if not (token := self._left.pop()).text:
            raise self._error("opens a bracket", opening, "close it with )")
        if token.text == "," and advice:
            raise self._error("has a comma too many", token, f"{advice}, and decimals with a point")
        if token.text != ")" or len(parts) < count:
            raise self._unexpected(token, advice)
        return parts

    def _applied(self, token: _Token, *parts: Node) -> Node:
        return self._finite(token, apply(token.text, *parts))

    def _finite(self, token: _Token, tree: Node) -> Node:
        if tree.value is not None and not math.isfinite(tree.value):
            raise self._error("gives no finite number", token, "change the numbers there")
        return tree

    def _unexpected(self, token: _Token, advice: str) -> FormulaError:
        if not (text := token.text):
            return self._error("ends too early", token, advice)
        if text in _ADVICE:
            advice = _ADVICE[text]
        elif text.isalpha() and text not in _VALUES and text not in FUNCTIONS:
            advice = "the weights are called w and b"
            if len(text) > 1:
                advice = f"use w, b, pi, e and {', '.join(FUNCTIONS)}"
        elif token.value is None and not text.isalpha() and text not in "+-*/^()":
            advice = "use numbers, w, b, + - * / ^ and brackets"
        return self._error(f'cannot have "{_printable(text[:20])}"', token, advice)

    def _error(self, problem: str, token: _Token, advice: str) -> FormulaError:
        before = _printable(self._formula[max(token.place - 12, 0) : token.place]).strip()
        where = f'at character {token.place + 1}, after "{before}"' if before else "at its start"
        return FormulaError(f"{problem} {where}; {advice}", token.place)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
