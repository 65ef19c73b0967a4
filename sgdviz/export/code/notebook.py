"""The take-home script as a Jupyter notebook."""

import json
from pathlib import Path

from sgdviz.export.code.script import write_script
from sgdviz.export.work import Work
from sgdviz.race.plan import Plan


def write_notebook(plan: Plan, draft: Path) -> Work[list[str]]:
    notices = yield from write_script(plan, draft)
    cell = {"cell_type": "code", "id": "race", "metadata": {}, "execution_count": None, "outputs": []}
    notebook = {
        "cells": [cell | {"source": draft.read_text(encoding="utf-8")}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    draft.write_text(json.dumps(notebook, indent=1), encoding="utf-8")
    return notices
