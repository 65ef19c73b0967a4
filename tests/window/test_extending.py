"""A new optimizer, model and view are each defined in one place, and then work everywhere."""

import json
import re
import runpy

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF

from sgdviz.cli.commands import main
from sgdviz.core.models import MODELS, add_model
from sgdviz.core.models.model import Defaults, Model, ModelCode
from sgdviz.core.optimizers import OPTIMIZERS, Optimizer, add_optimizer
from sgdviz.export.code.frameworks import keras_lines, pytorch_lines
from sgdviz.export.formats import SUFFIXES, video_available
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.view_types import VIEWS, ViewType, add_view
from sgdviz.race import captions
from sgdviz.views.fit.figures.arithmetic import sums
from sgdviz.views.side_view import SideView

SIGN = Optimizer(
    "sign",
    "Sign descent",
    lambda g, memory, t, method, maths: (np.sign(g), memory),
    direction="sign(g)",
    remembering="",
    script="def sign():\n    return np.sign",
    keras="Lion({lr}, beta_1=1e-12)",
    torch="Adam({weights}, lr={lr}, betas=(0.0, 0.0))",
    share_of_distance=0.02,
)


class Parabola(Model):
    defaults = Defaults(records=60, noise=0.2, true=(2, 1), x_range=(-1, 1), start=(0, 0), lr=0.1, steps=20)
    w_label, b_label = "bend w", "height b"
    centres = False
    code = ModelCode(
        generated_y="{w!r} * x**2 + {b!r} + rng.normal(0, {noise!r}, n)",
        cost="np.mean((w * x**2 + b - y) ** 2) / 2",
        gradient="error = w * x**2 + b - y\n    return np.array([np.mean(error * x**2), np.mean(error)])",
        file_units=("w / deviation**2", "b"),
        keras_loss='loss="mse", loss_weights=0.5',
        keras_layers=("keras.layers.Lambda(keras.ops.square)", "keras.layers.Dense(1)"),
        torch_loss="0.5 * F.mse_loss(w * xb**2 + b, yb)",
    )

    def predict(self, w, b, x):
        return w * x**2 + b

    def loss(self, w, b, x, y):
        return (self.predict(w, b, x) - y) ** 2 / 2

    def gradient(self, theta, record, maths):
        error = self.predict(*theta, record[0]) - record[1]
        return error * record[0] ** 2, error

    def curvature(self, w, b, x, y):
        return x**4, x**2, np.ones_like(x)

    def fit(self, x, y):
        return tuple(np.polyfit(x**2, y, 1))

    def equation(self, w, b, x, y):
        return f"{y} = {w}·{x}² + {b}"

    def in_file_units(self, w, b, scaling):
        return w / scaling.deviation**2, b

    def weight_sizes(self, x_size, y_size):
        return y_size / x_size**2, y_size


class Magenta(SideView):
    def display(self, moment):
        self.update()

    def rest(self):
        pass

    def paint(self, painter):
        painter.fillRect(QRectF(0, 0, 200, 200), "#ff00ff")


@pytest.fixture(autouse=True)
def additions():
    add_optimizer(SIGN)
    add_model(Parabola("parabola"))
    add_view(ViewType("magenta", "Magenta", lambda: Magenta))
    yield
    del OPTIMIZERS["sign"], MODELS["parabola"], VIEWS["magenta"]


WORDS = ["--model", "parabola", "--scale", "--batch-size", "all", "--optimizer", "sgd", "sign"]


def end_of_sign_descent():
    rng = np.random.default_rng(42)
    x = rng.uniform(-1, 1, 60)
    y = 2 * x**2 + 1 + rng.normal(0, 0.2, 60)
    squares, theta = (x / x.std()) ** 2, np.zeros(2)
    for _ in range(20):
        error = theta[0] * squares + theta[1] - y
        theta -= 0.1 * np.sign([error @ squares, error.sum()])
    return theta, np.polyfit(x**2, y, 1), x.std()


def test_they_work_in_the_window(launch):
    app = launch(Scene(model="parabola", scale=True, batch_size="all", optimizer=("sgd", "sign"), selected=2))
    app.press("1").at_end()
    end, best, _ = end_of_sign_descent()
    plan = app.stage.moment.plan
    assert list(app.counters()) == ["Gradient descent", "Sign descent"]
    assert app.stage.moment.selected.weights == pytest.approx(end)
    assert captions.axis_titles(plan.problem) == ("bend w  (x standardised)", "height b")
    written = re.search(r"y = (\S+)·x² \+ (\S+)\.$", captions.data_notes(plan.problem)[0]).groups()
    assert list(map(float, written)) == pytest.approx(best, abs=1e-3)
    assert sums(app.stage.view.answer.update)[0][5] == "sign(g)"
    assert "Lion(0.1" in keras_lines(plan)
    assert "w * xb**2 + b" in pytorch_lines(plan)
    for number, name in enumerate(VIEWS, 1):
        app.press(str(number)).rest()
        assert app.scene.view == name
        app.window.grab()
    assert app.stage.view.grab().toImage().pixelColor(9, 9).name() == "#ff00ff"
    assert app.find("Magenta").isChecked()


def test_they_work_in_the_table(capsys):
    assert main(["table", *WORDS, "--json"]) == 0
    run, (end, _, deviation) = json.loads(capsys.readouterr().out)["runs"][1], end_of_sign_descent()
    assert (run["name"], run["w"], run["b"]) == ("Sign descent", *map(pytest.approx, end / (deviation**2, 1)))


@pytest.mark.parametrize("suffix", [each for each in SUFFIXES if each != ".mp4" or video_available()])
def test_they_work_in_every_export(qapp, tmp_path, suffix):
    target, end = tmp_path / f"race{suffix}", end_of_sign_descent()[0]
    assert main(["export", *WORDS, "--view", "magenta", "--size", "640x400", "-o", str(target)]) == 0
    if suffix in (".png", ".gif"):
        with Image.open(target) as picture:
            assert (np.array(picture.convert("RGB")) == (255, 0, 255)).all(axis=2).sum() > 1000
    elif suffix == ".py":
        assert runpy.run_path(target)["runs"]["Sign descent"][2:4] == pytest.approx(end)
    elif suffix == ".csv":
        assert list(map(float, target.read_text().splitlines()[-1].split(",")[4:6])) == pytest.approx(end)
    else:
        marks = {".svg": b"Sign descent", ".toml": b'"magenta"', ".pdf": b"%%EOF", ".mp4": b"moov"}
        marks |= {".html": b"Sign descent", ".ipynb": b"Sign descent"}
        assert marks[suffix] in target.read_bytes()
