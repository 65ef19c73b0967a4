import ast
import re

import numpy as np
import pytest

from sgdviz.export.code.frameworks import keras_lines, pytorch_lines
from sgdviz.lessons.scene import Scene
from tests.export.scenes import COLUMNS, SCENES, TABLE
from tests.race.races import run_race


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_every_run_gives_python_that_trains(scene):
    for selected in range(1, scene.run_count + 1):
        plan = run_race(scene.changed(selected=selected)).plan
        for text in (keras_lines(plan), pytorch_lines(plan)):
            trains = re.search(r"model\.fit|train_on_batch|optimizer\.step", ast.unparse(ast.parse(text)))
            assert bool(trains) == (plan.runs[selected - 1].updates > 0)


@pytest.mark.parametrize(
    ("settings", "in_keras", "in_pytorch"),
    [
        ({}, "fit(x, y, batch_size=50, epochs=5, shuffle=True)", "for epoch in range(5):"),
        ({}, 'loss="mse", loss_weights=0.5', "loss = 0.5 * F.mse_loss("),
        ({"model": "line-mse"}, 'loss="mse")', "loss = F.mse_loss("),
        ({"model": "logistic"}, "from_logits=True", "binary_cross_entropy_with_logits"),
        ({"selected": 1}, "batch_size=1000, epochs=100, shuffle=False", "batch_size=1000, shuffle=False"),
        ({"selected": 3}, "batch_size=1, steps_per_epoch=100", "repeat(loader)), 100)"),
        ({"steps": 30}, "# Whole epochs make 40 updates; our run stops after 30.", "repeat(loader)), 30)"),
        ({"sampling": "replace"}, "len(x), 100 * 50)", "replacement=True, num_samples=100 * 50"),
        ({"optimizer": "adam", "betas": (0.5, 0.6)}, "beta_1=0.5, beta_2=0.6", "betas=(0.5, 0.6)"),
        ({"optimizer": "nesterov", "momentum": 0}, "momentum=0.0", "nesterov=False"),
        ({"schedule": "cosine"}, "CosineDecay(0.1, 100)", "math.cos(math.pi * t / 100)"),
        ({"schedule": "step", "optimizer": "momentum"}, "its path differs", "0.5 ** (4 * t // 100)"),
        ({"table": TABLE}, "= x.mean(), x.std()", "x.std(correction=0)"),
        ({"table": COLUMNS}, "x.std(axis=0)", "x, y = x.reshape(-1, 3), y.reshape(-1, 1)"),
        ({"hidden": (4,), "activation": "relu"}, 'Dense(4, "relu")', "Linear(1, 4), torch.nn.ReLU()"),
        ({"cost": "sin(w) + 2b^2"}, "keras.ops.sin(w) + 2 * b ** 2", "torch.sin(w) + 2 * b ** 2"),
    ],
)
def test_the_lines_follow_the_selected_run(settings, in_keras, in_pytorch):
    plan = run_race(Scene(**settings)).plan
    assert in_keras in keras_lines(plan)
    assert in_pytorch in pytorch_lines(plan)


@pytest.mark.parametrize("write", [keras_lines, pytorch_lines])
def test_the_lines_of_a_changed_run_go_through_its_batches_and_rates(write):
    scene = Scene(records=10, batch_size=4, steps=4, sampling="in-order", schedule="inverse", lr=0.1)
    text = write(run_race(scene.changed(change=[{"after": 1, "lr": 0.5, "batch-size": 5}])).plan)
    ast.parse(text)
    names = {"np": np, "x": range(10)}
    exec(text[text.index("n, SEED") : text.index("for batch, lr")], names)
    assert [list(batch) for batch in names["batches"]] == [
        [0, 1, 2, 3],
        [4, 5, 6, 7, 8],
        [9],
        [0, 1, 2, 3, 4],
    ]
    assert list(names["rates"]) == pytest.approx([0.1, 0.5 / 3.5, 0.5 / 6, 0.5 / 8.5])
