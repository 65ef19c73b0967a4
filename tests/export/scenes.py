"""Scenes that between them use every model, optimizer, sampling, schedule, clock and kind of data."""

import numpy as np

from sgdviz.core.batches import SAMPLINGS
from sgdviz.core.formulas.tree import FUNCTIONS
from sgdviz.core.generate import PATTERNS
from sgdviz.core.models import MODELS
from sgdviz.core.models.typed_defaults import PRESETS
from sgdviz.core.network import ACTIVATIONS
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

_inputs = _rng.normal((5, -200, 0), (1, 30, 0.01), (40, 3))
_sum = _inputs @ (1, 0.03, 100) + _rng.normal(0, 1.5, 40)
COLUMNS = Columns(_inputs, _sum, ("a", "b", "c"), "Sales")
TWO_CLASSES = Columns(_inputs, _sum > -1, ("a", "b", "c"), "Passed", classes=("no", "yes"))
THREE_CLASSES = Columns(_inputs, 10 * np.digitize(_sum, (-2, 0)), ("a", "b", "c"), "Grade")
# Its last input varies only in the first record that data seed 42 holds out.
_rare = 1234.567 + (np.arange(40) == np.random.default_rng(42).permutation(40)[0])
RARE = Columns(np.column_stack([_inputs, _rare]), _sum, ("a", "b", "c", "rare"), "Sales")

CHANGES = [
    {"after": 0, "lr": 0.08, "run": 3},
    {"after": 3, "batch-size": 7},
    {"after": 9, "batch-size": "all", "run": 2},
    {"after": 11, "batch-size": 33, "lr": 0.02},
]
EVERY_FUNCTION = " + ".join(
    f"{name[:3]}(w, 0.2)" if function.arity == 2 else f"{name}({'wb'[at % 2]})"
    for at, (name, function) in enumerate(FUNCTIONS.items())
).replace(" ", "")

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
    "wave on a table": Scene(table=TABLE, model="wave", lr=0.0002, steps=30),
    "labels": Scene(table=LABELS),
    "no best fit": Scene(model="logistic", noise=0, steps=20),
    "held out": Scene(holdout=0.3, records=50, outliers=2, sorted=True, steps=30),
    "held out of a table": Scene(table=LABELS, holdout=0.2, steps=30),
    "wave, held out": Scene(table=TABLE, model="wave", holdout=0.2, lr=0.0002, steps=30),
    "a change of rate": Scene(change=[{"after": 10, "lr": 0.02}], schedule="cosine", records=60, steps=20),
    "a change of size": Scene(change=[{"after": 10, "batch-size": 9, "run": 3}], records=60, steps=20),
    "a change at once": Scene(change=[{"after": 0, "batch-size": 9}], schedule="step", budget=2000),
    "columns": Scene(table=COLUMNS, steps=30),
    "unscaled columns": Scene(table=COLUMNS, model="line-mse", scale=False, steps=30),
    "two classes": Scene(table=TWO_CLASSES, holdout=0.25, steps=30),
    "three classes": Scene(table=THREE_CLASSES, model="logistic", steps=30),
    "classes of one input": Scene(table=Columns(_x, _x // 70, "TV", "Band"), model="logistic", steps=30),
    "an input that only held-out records vary": Scene(table=RARE, holdout=0.2, optimizer="adagrad", steps=30),
    "a pattern without layers": Scene(pattern="moons", records=60, steps=30),
    **{
        f"{pattern}, {activation}": Scene(
            pattern=pattern, hidden=(5, 4), activation=activation, records=60, steps=30, batch_size=7,
            lr=0.02, optimizer=tuple(OPTIMIZERS), outliers=3, sorted=True, data_seed=2,
        )
        for pattern, activation in zip(PATTERNS, ACTIVATIONS, strict=True)
    },
    "a curve": Scene(hidden=(6,), records=50, scale=True, holdout=0.2, time=40, schedule="inverse"),
    "a deep curve": Scene(table=TABLE, model="line-mse", hidden=(3, 1, 2), lr=0.01, steps=30),
    "a network on three classes": Scene(
        table=THREE_CLASSES, model="logistic", hidden=(4,), activation="relu", holdout=0.1, change=CHANGES,
        schedule="cosine", budget=600,
    ),
    "a network that diverges": Scene(table=COLUMNS, hidden=(4,), batch_size=5, lr=(0.05, 50), steps=30),
    **{name: Scene(cost=name, records=60, steps=40) for name in PRESETS},
    "on a ridge": Scene(cost="Saddle", batch_size="all", optimizer=("sgd", "adam"), lr=0.3, steps=120),
    "every function": Scene(cost=EVERY_FUNCTION, start=(0.4, 0.5), lr=0.001, records=60, steps=20),
    "a run that leaves the formula": Scene(cost="log(w) + b^2", start=(1, 1), lr=0.1, records=60, steps=40),
    "a formula without b": Scene(cost="2^w - w", optimizer="adam", change=CHANGES, records=60, steps=20),
}  # fmt: skip


def exported(scene, target, **options):
    finish(export(scene, target, **options))
    return target


def final_standings(scene):
    race = run_race(scene)
    return standings_at(race, race.plan.clock.length)
