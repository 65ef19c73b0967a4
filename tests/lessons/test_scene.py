import math

import pytest

from sgdviz.lessons.scene import Scene, SettingError
from sgdviz.lessons.setting_types import number_or_word


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lr": 0}, "lr must be a number from"),
        ({"lr": math.nan}, "lr must be a number from"),
        ({"steps": 1.5}, "steps must be a whole number from 1 to 100,000,000, not 1.5"),
        ({"steps": True}, "steps must be a whole number"),
        ({"records": 10_000_001}, "records must be a whole number from 2 to 10,000,000"),
        ({"batch_size": ["all", "most"]}, "batch-size must be 'all' or a whole number"),
        ({"batch_size": [1] * 7}, "batch-size takes 1 to 6 values"),
        ({"lr": [0.1, 0.2]}, "lr has 2 values for 3 runs"),
        ({"steps": 5, "time": 5}, "time cannot go with steps"),
        ({"x_range": [2, 2]}, "x-range must be a low end followed by a higher one"),
        ({"start": [1]}, "start must be 2 numbers"),
        ({"betas": [0.9]}, "betas must be 2 numbers"),
        ({"optimizer": "lion"}, "optimizer must be one of sgd, momentum"),
        ({"selected": 4}, "selected is 4, but the last run is number 3"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(SettingError) as raised:
        Scene(**settings)
    assert str(raised.value).startswith(message)


def test_one_value_serves_every_run():
    scene = Scene(batch_size="all", lr=[0.85, 0.95], betas=[0.5, 0.9])
    assert scene.each_run("batch_size") == ("all", "all")
    assert scene.each_run("betas") == ((0.5, 0.9), (0.5, 0.9))


def test_setting_one_clock_unsets_the_others():
    assert Scene(steps=5).changed(budget=9) == Scene(budget=9)


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,000,000", 10**6), ("0,125", 0.125), ("1,5", 1.5), ("−2", -2), (" 1e-3 ", 0.001), ("all", "all")],
)
def test_numbers_as_people_type_them(text, value):
    assert number_or_word(text) == value
