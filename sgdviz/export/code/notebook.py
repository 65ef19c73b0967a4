"""The take-home code as a Jupyter notebook, in nbformat 4."""

import json
import re
from pathlib import Path
from typing import Any

from sgdviz.export.code.sections import ORIGIN, race_sections, slowness
from sgdviz.export.code.sections.text import one_line
from sgdviz.export.work import Work
from sgdviz.race.plan import Plan

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def write_notebook(plan: Plan, draft: Path) -> Work[list[str]]:
    sections = yield from race_sections(plan)
    title = _as_markdown(one_line(plan.scene.title) or "A race")
    cells = [
        _text(f"# {title}\n\n{ORIGIN} It needs NumPy and Matplotlib. Run the cells from the top."),
        _code("import matplotlib.pyplot as plt\nimport numpy as np"),
    ]
    for section in sections:
        if section.about:
            cells.append(_text(f"## {section.heading}\n\n{section.about}"))
        cells.append(_code(section.code, section.folded))
    cells.append(_code("draw()"))
    notebook = {
        "cells": [{"id": f"cell-{number}", **cell} for number, cell in enumerate(cells, 1)],
        "metadata": _METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    draft.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
    return slowness(plan, "notebook")


def _text(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}


def _code(source: str, folded: bool = False) -> dict[str, Any]:
    metadata = {"jupyter": {"source_hidden": True}} if folded else {}
    return _text(source) | {"cell_type": "code", "metadata": metadata, "execution_count": None, "outputs": []}


def _as_markdown(text: str) -> str:
    """A code span is the one place that both Markdown and Jupyter's maths leave alone."""
    if not re.search(r"[\\`*_\[\]<>&#$~@{}]|://|www\.", text):
        return text
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}"
