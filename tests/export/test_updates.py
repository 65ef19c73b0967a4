import csv

import numpy as np
import pytest

import sgdviz
from sgdviz.export.formats import ExportError, export
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.tables.columns import Columns
from tests.core.examples import arguments_of, changes_in
from tests.export.scenes import HOSTILE, SCENES, TABLE, exported
from tests.race.races import run_race


def runs_in(path):
    runs = {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            runs.setdefault(row.pop("run"), []).append(row)
    return {
        name: {key: np.array([float(row[key]) for row in rows]) for key in rows[0]}
        for name, rows in runs.items()
    }


# `train` takes no typed cost, and no budget, over which a changed run's schedule is spread.
TRAINABLE = {name: scene for name, scene in SCENES.items() if not scene.cost}
TRAINABLE["a network on three classes"] = SCENES["a network on three classes"].changed(schedule="constant")
TRAINABLE["long"] = Scene(steps=20_000, batch_size=(3, 1))


@pytest.mark.parametrize("scene", TRAINABLE.values(), ids=TRAINABLE)
def test_every_update_of_every_run_is_exact(tmp_path, scene):
    plan = run_race(scene).plan
    objective = plan.problem.objective
    written = runs_in(exported(scene, tmp_path / "race.csv"))
    assert list(written) == [run.name for run in plan.runs]
    for run, columns in zip(plan.runs, written.values(), strict=True):
        trained = sgdviz.train(
            objective.inputs, objective.y, steps=run.updates, seed=scene.seed, start=plan.start,
            model=objective.model.name, hidden=scene.hidden, activation=scene.activation,
            changes=changes_in(run), **arguments_of(run.method),
        )  # fmt: skip
        names = "wb" if objective.size == 2 else [f"w{k + 1}" for k in range(objective.size)]
        assert np.array_equal(np.column_stack([columns[name] for name in names]), trained.path)
        assert np.array_equal(columns["update"], np.arange(len(trained.path)))
        assert np.array_equal(columns["records_read"], trained.records_read)
        assert np.array_equal(columns["epoch"], trained.records_read / objective.n)
        np.testing.assert_allclose(columns["cost"], trained.cost, rtol=1e-12)
        steps = np.linalg.norm(np.diff(trained.path, axis=0), axis=1)
        np.testing.assert_allclose(columns["path_length"], [0, *np.cumsum(steps)], rtol=1e-10)


def test_file_units_reach_the_least_squares_line(tmp_path):
    scene = Scene(table=TABLE, batch_size="all", steps=500)
    (columns,) = runs_in(exported(scene, tmp_path / "race.csv")).values()
    end = columns["w_file_units"][-1], columns["b_file_units"][-1]
    assert end == pytest.approx(np.polyfit(TABLE.x, TABLE.y, 1))


def test_users_text_leaves_no_trace(tmp_path):
    hostile = Scene(title=HOSTILE, table=Columns(TABLE.x, TABLE.y, HOSTILE, HOSTILE, name=HOSTILE))
    plain = exported(Scene(table=TABLE), tmp_path / "plain.csv")
    assert exported(hostile, tmp_path / "hostile.csv").read_bytes() == plain.read_bytes()


def test_divergence_is_told(tmp_path):
    (notice,) = finish(export(Scene(batch_size=1, lr=1e6), tmp_path / "race.csv"))
    assert notice.startswith("SGD diverged at update 1")


def test_hours_of_costs_are_refused_at_once(tmp_path):
    scene = Scene(model="wave", records=200_000, steps=1_000_000, batch_size=(1, 1))
    with pytest.raises(ExportError, match=r"would take about \d+ hours"):
        exported(scene, tmp_path / "race.csv")
