import numpy as np
import pytest

from sgdviz import batch_gradients
from sgdviz.core.models import MODELS
from tests.core import plain
from tests.core.examples import data


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("sampling", ["replace", "in-order"])
@pytest.mark.parametrize("batch_size", [1, 7, 40_000])
def test_gradients_are_those_of_the_batches_drawn(model, sampling, batch_size):
    x, y = data(model, records=50_001)
    drawn = plain.batches(len(x), batch_size, sampling, np.random.default_rng(5))
    expected = [plain.gradient(model, 1.5, 3, x[i], y[i]) for i in (next(drawn) for _ in range(9))]
    ours = batch_gradients(x, y, (1.5, 3), batch_size, 9, 5, model, sampling)
    np.testing.assert_allclose(ours, expected, atol=1e-12)


@pytest.mark.parametrize("batch_size", [1, 10, 39, 40])
def test_drawing_without_replacement_shrinks_the_variance(batch_size):
    x, y = data(records=40)
    by_b = batch_gradients(x, y, batch_size=batch_size, draws=4000, sampling="shuffle")[:, 1]
    assert by_b.var() == pytest.approx(y.var() / batch_size * (40 - batch_size) / 39, rel=0.1)


def test_a_batch_of_n_with_replacement_is_still_noisy():
    x, y = data(records=40)
    assert batch_gradients(x, y, batch_size=40)[:, 1].var() == pytest.approx(y.var() / 40, rel=0.1)


@pytest.mark.parametrize(
    ("name", "value"), [("at", 3), ("draws", 0), ("batch_size", 10**9), ("sampling", "")]
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=rf"^{name} "):
        batch_gradients([1, 2], [3, 4], **{name: value})
