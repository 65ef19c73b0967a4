import pytest

from sgdviz.lessons.scene import Scene
from sgdviz.lessons.scene_names import scene_name
from sgdviz.tables.columns import Columns

TABLE = Columns([0, 1], [2, 3], "TV", "Sales")


@pytest.mark.parametrize(
    ("scene", "before", "name"),
    [
        (Scene(), None, "Three paths"),
        (Scene(table=TABLE, model="line"), Scene(), "Sales against TV"),
        (Scene(table=TABLE, epochs=1, view="cost"), Scene(table=TABLE), "Equal records, the Cost view"),
        (Scene(batch_size=("all", 10, 1)), Scene(), "Batches of 10"),
        (Scene(lr=(0.1, 0.2, 0.5)), Scene(lr=0.1), "Learning rates 0.2 and 0.5"),
        (Scene(optimizer=("sgd", "adam", "sgd"), lr=(0.1, 0.3, 0.1)), Scene(), "Adam"),
        (Scene(pattern="moons", hidden=(4, 3)), Scene(), "The moons data, a 4-3 network"),
        (Scene(surface="valley"), Scene(surface="valley"), "The valley"),
    ],
)
def test_a_scene_is_named_by_how_it_differs_or_else_by_what_it_shows(scene, before, name):
    assert scene_name(scene, before) == name


def test_a_name_is_new_and_fits_a_title():
    assert scene_name(Scene(), Scene(), {"Three paths", "Three paths (2)"}) == "Three paths (3)"
    assert len(scene_name(Scene(table=Columns([0, 1], [2, 3], "x" * 300, "y")))) <= 200
