"""Runs the lines in Keras and in PyTorch themselves. Each is skipped where it is not installed."""

import runpy

import numpy as np
import pytest

from sgdviz.export.code.frameworks import keras_lines, pytorch_lines
from sgdviz.lessons.scene import Scene
from tests.export.scenes import SCENES, exported, final_standings

pytestmark = pytest.mark.filterwarnings("ignore")

# The frameworks compute in 32 bits.
TOLERANCE = 1e-4
CAVEATS = ("# Keras keeps past rates", "# Whole epochs make")


def records_of(scene, folder):
    """As the user has them: none held out, and not scaled."""
    script = runpy.run_path(exported(scene.changed(holdout=0, scale=False, lr=1e-12), folder / "data.py"))
    return script["x"].astype(np.float32), script["y"].astype(np.float32)


def in_keras(plan, x, y):
    names = {"x": x, "y": y}
    exec(keras_lines(plan), names)
    return np.concatenate([each.T.ravel() for each in names["model"].get_weights()]), names


def in_pytorch(plan, x, y):
    import torch

    names = {"x": torch.tensor(x), "y": torch.tensor(y)}
    exec(pytorch_lines(plan), names)
    weights = names["optimizer"].param_groups[0]["params"]
    return torch.nn.utils.parameters_to_vector(weights).detach().numpy(), names


@pytest.fixture(
    params=[("keras", keras_lines, in_keras), ("torch", pytorch_lines, in_pytorch)], ids=lambda p: p[0]
)
def framework(request):
    pytest.importorskip(request.param[0])
    return request.param[1:]


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_with_the_same_batches_the_lines_end_where_the_run_does(tmp_path, framework, scene, record_property):
    write, train = framework
    if not any(change.run is None for change in scene.change):
        scene = scene.changed(sampling="in-order")
    x, y = records_of(scene, tmp_path)
    differences = []
    for selected in range(scene.run_count):
        ours = final_standings(scene.changed(selected=selected + 1))[selected]
        if ours.diverged_at or not ours.update:
            continue
        weights, names = train(ours.plan, x, y)
        if any(caveat in write(ours.plan) for caveat in CAVEATS):
            assert np.isfinite(weights).all()
            continue
        differences.append(np.abs(weights - ours.weights).max())
        assert weights == pytest.approx(ours.weights, rel=TOLERANCE, abs=TOLERANCE)
        if ours.plan.problem.held_out:
            assert float(names["held_out_cost"]) == pytest.approx(ours.held_out_cost(), rel=TOLERANCE)
    record_property("differences", differences)


@pytest.mark.parametrize("sampling", ["shuffle", "replace"])
def test_with_batches_of_their_own_they_end_close_by(tmp_path, framework, sampling):
    scene = Scene(pattern="moons", hidden=(8,), records=200, batch_size=100, steps=60, sampling=sampling)
    (ours,) = final_standings(scene)
    weights, _ = framework[1](ours.plan, *records_of(scene, tmp_path))
    assert (
        np.linalg.norm(weights - ours.weights)
        < np.linalg.norm(np.subtract(ours.plan.start, ours.weights)) / 4
    )
