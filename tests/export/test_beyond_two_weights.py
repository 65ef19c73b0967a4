import csv

import numpy as np
import pytest

from sgdviz.export.formats import export
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from tests.stage.pixels import pixels, staged

NETWORK = Scene(model="logistic", pattern="moons", hidden=(4,), records=120, steps=20)
TYPED = Scene(cost="w^2 + 3*b^2", steps=20)
SCENES = {
    "more than two weights": NETWORK,
    "a typed landscape": TYPED,
    "held-out records": Scene(holdout=0.2, steps=20),
    "a change in mid-run": Scene(change=[{"after": 10, "lr": 0.02}], steps=20),
}


def rows_of_gradient_descent(scene, target):
    finish(export(scene.changed(batch_size="all"), target))
    return list(csv.DictReader(target.read_text(encoding="utf-8-sig").splitlines()))


def test_a_networks_csv_holds_every_weight(tmp_path):
    rows = rows_of_gradient_descent(NETWORK, tmp_path / "race.csv")
    # 2 inputs to 4 units to 1 output, each with a bias.
    weights = np.array([[float(row[f"w{k}"]) for k in range(1, 18)] for row in rows])
    assert len(rows) == 21
    assert "w18" not in rows[0]
    length = np.linalg.norm(np.diff(weights, axis=0), axis=1).sum()
    assert float(rows[-1]["path_length"]) == pytest.approx(length)


def test_a_typed_landscapes_csv_follows_the_formula(tmp_path):
    rows = rows_of_gradient_descent(TYPED.changed(start=(1, 1), lr=0.1), tmp_path / "race.csv")
    for k, row in enumerate(rows):
        w, b = 0.8**k, 0.4**k
        assert [float(row[name]) for name in ("w", "b", "cost")] == pytest.approx([w, b, w * w + 3 * b * b])


@pytest.mark.parametrize("view", ["fit", "cost", "noise", "many", "map"])
@pytest.mark.parametrize("feature", SCENES)
def test_every_view_draws_or_says_why_not(qtbot, feature, view):
    stage = staged(qtbot, SCENES[feature].changed(view=view), size=(1280, 720))
    assert pixels(stage.view).std() > 1
