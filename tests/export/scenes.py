"""Scenes that between them use every model, optimizer, sampling, schedule, clock and kind of data."""

import numpy as np

from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.models import MODELS
from sgdviz.core.optimizers import OPTIMIZERS
from sgdviz.core.schedules import SCHEDULES
from sgdviz.export.formats import export
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.standings import standings_at
from sgdviz.tables.columns import Columns
from tests.race.races import run_race

HOSTILE = "=1+1 <b>&amp;</b> \"\"\" ''' {0} \\ \x00\x1b\nraise SystemExit(3)\r# coding: rot13"

_rng = np.random.default_rng(5)
_x = _rng.uniform(100, 300, 23)
TABLE = Columns(_x, 0.05 * _x + _rng.normal(7, 1, 23), "TV", "Sales")
LABELS = Columns(_x, np.where(_x + _rng.normal(0, 60, 23) > 200, 5, 2), "TV", "Grade")

SCENES = {
    "default": Scene(),
    **{
        f"{model}, every optimizer": Scene(
            model=model, batch_size=7, lr=0.02, optimizer=tuple(OPTIMIZERS), records=50, steps=40, seed=3,
            momentum=0.7, betas=(0.8, 0.9), alpha=0.95, outliers=3, data_seed=1, true=(2, -1),
        )
        for model in MODELS
    },
    "schedules": Scene(batch_size=3, schedule=tuple(SCHEDULES), optimizer="momentum", steps=30, lr=0.02),
    "samplings": Scene(batch_size=7, sampling=SAMPLINGS, records=30, sorted=True, budget=100),
    "all, with replacement": Scene(batch_size=("all", 2000), sampling="replace", lr=(0.1, 0.2)),
    "equal time": Scene(time=60, overhead=2, parallel=10, scale=True),
    "divergence": Scene(batch_size=("all", "all", 1), lr=(0.1, 1.5, 1e6)),
    "table": Scene(table=TABLE),
    "unscaled table": Scene(table=TABLE, scale=False),
    "wave on a table": Scene(table=TABLE, model="wave", lr=0.001, steps=30),
    "labels": Scene(table=LABELS),
    "no best fit": Scene(model="logistic", noise=0, steps=20),
}  # fmt: skip


def exported(scene, target, **options):
    finish(export(scene, target, **options))
    return target


def final_standings(scene):
    race = run_race(scene)
    return standings_at(race, race.plan.clock.length)
