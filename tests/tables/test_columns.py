import numpy as np
import pytest

from sgdviz.tables.columns import Columns, TableError


def columns(x, y, **more):
    return Columns(x, y, "dose", "effect", name="trial.csv", **more)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([1, 1], [1, 2], '"dose" is constant'),
        ([1], [1], "fewer than two rows"),
        ([], [], "fewer than two rows"),
        ([1, 2, 3], [1, 2], "has 3 values but .* has 2"),
        ([1, np.nan], [1, 2], '"dose" .* not a finite number'),
        ([1, 2], [1, -np.inf], '"effect" .* not a finite number'),
        ([1, 2], [1, -1e160], "too large to square"),
        ([1e-200, 2e-200], [1, 2], "varies too little"),
        ([1, "two"], [1, 2], "not a list of numbers"),
        ([[1, 2], [3, 4]], [1, 2], "not a list of numbers"),
    ],
)
def test_refusals(x, y, cause):
    with pytest.raises(TableError, match=f"^trial.csv: .*{cause}"):
        columns(x, y)


@pytest.mark.parametrize(
    ("y", "model"),
    [
        ([-2, 4], "line"),
        ([1, 0], "logistic"),
        ([1, 2] * 4 + [1], "line"),
        ([1, 2] * 5, "logistic"),
        ([0, 1, 2] * 5, "line"),
        ([1] * 12, "line"),
    ],
)
def test_suggested_model(y, model):
    assert columns(np.arange(len(y)), y).suggested_model == model


def test_labels():
    values, names = columns([1, 2, 3], [2.5, -1, 2.5]).labels()
    assert (values.tolist(), names) == ([1, 0, 1], ("-1", "2.5"))
    assert columns([1, 2], [1, 0], classes=("no", "yes")).labels()[1] == ("no", "yes")
    with pytest.raises(TableError, match='"effect" has 21'):
        columns(range(21), range(21)).labels()
