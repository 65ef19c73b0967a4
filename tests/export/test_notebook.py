import ast
import json
import re

import numpy as np
import pytest
from markdown_it import MarkdownIt

from sgdviz.export.code.notebook import write_notebook
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from tests.export.scenes import HOSTILE, SCENES, final_standings
from tests.race.races import run_race


def cells_of(scene, folder, kind):
    finish(write_notebook(run_race(scene).plan, folder / "race.ipynb"))
    notebook = json.loads((folder / "race.ipynb").read_text(encoding="utf-8"))
    assert notebook["nbformat"] == 4
    assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
    return ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == kind]


@pytest.mark.parametrize("name", ["default", "a network on three classes", "Himmelblau"])
def test_the_cells_run_in_order_and_end_where_the_app_does(plt, tmp_path, capsys, name):
    cells, names = cells_of(SCENES[name], tmp_path, "code"), {}
    for cell in cells:
        exec(cell, names)
    for ours, (_, _, *weights, _, _, _) in zip(
        final_standings(SCENES[name]), names["runs"].values(), strict=True
    ):
        assert np.ravel(weights) == pytest.approx(ours.weights, rel=1e-8)
    assert "Records read" in capsys.readouterr().out
    assert plt.gca().lines[0].get_label() == "Gradient descent"
    assert re.findall(r"import (\w+)", "\n".join(cells)) == ["matplotlib", "numpy"]


@pytest.mark.parametrize(
    "title", ["Why so fast?", HOSTILE, "`a`` <img src=x> [b](c) *d*", "$5 or $6", "# one #", "`"]
)
def test_a_title_is_shown_as_it_was_typed(tmp_path, title):
    tokens = MarkdownIt().parse(cells_of(Scene(title=title), tmp_path, "markdown")[0])
    (heading,) = tokens[1].children
    assert heading.content.split() == "".join(c if c.isprintable() else " " for c in title).split()
    assert heading.type == ("text" if title == "Why so fast?" else "code_inline")
    assert "SystemExit" not in ast.dump(ast.parse("\n".join(cells_of(Scene(title=title), tmp_path, "code"))))
