import numpy as np
import pytest
from PySide6.QtCore import Qt

from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from sgdviz.race.plan import make_plan
from sgdviz.race.race import Race
from sgdviz.views.map.grid import band_colour
from tests.stage.pixels import coloured, pixels, staged


def around(stage, batch_size, lr):
    spot = stage.view.grid.spot_of(batch_size, lr).toPoint()
    return pixels(stage.view)[spot.y() - 4 : spot.y() + 5, spot.x() - 4 : spot.x() + 5]


def test_good_poor_and_diverged_cells_and_the_setting_are_where_they_belong(qtbot):
    stage = staged(qtbot, Scene(view="map"))
    theme = stage.theme
    assert coloured(around(stage, 1000, 0.5), band_colour(theme, 0), 0).all()
    assert coloured(around(stage, 1, 0.001), band_colour(theme, 7), 0)[4, 4]
    hatched = around(stage, 200, 2)
    assert coloured(hatched, theme.warning, 60).any()
    assert coloured(hatched, theme.card).any()
    assert coloured(around(stage, 50, 0.1), theme.runs[1])[4, 4]


def test_a_click_sets_both_sliders_and_the_map_is_not_computed_again(qtbot):
    stage = staged(qtbot, Scene(view="map"))
    view, race = stage.view, stage.moment.race
    cells = view.grid.cells
    with qtbot.waitSignal(stage.edited) as click:
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.grid.spot_of(3, 0.02).toPoint())
    (scene,) = click.args
    assert (scene.batch_size, scene.lr) == (("all", 3, 1), (0.02,))
    stage.display(Moment(Race.empty(make_plan(scene, race.plan.problem)), 0))
    assert view.grid.cells is cells
    assert coloured(around(stage, 3, 0.02), stage.theme.runs[1])[4, 4]
    with qtbot.assertNotEmitted(stage.edited):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.rect().bottomRight())


def test_nothing_is_given_away_while_the_class_is_asked(qtbot):
    stage = staged(qtbot, Scene(view="map", steps=10))
    stage.display(Moment(stage.moment.race, 0, asking=True))
    picture = pixels(stage.view)
    assert not coloured(picture, stage.theme.accent).any()
    assert not coloured(picture, stage.theme.warning, 60).any()


@pytest.mark.parametrize(
    "settings",
    [
        {"records": 2},
        {"budget": 1},
        {"noise": 0, "start": (3, 2), "steps": 5},
        {"model": "logistic", "noise": 0, "records": 30, "steps": 5},
        {"x_range": (1e14, 1e15), "start": (1e15, 1e15), "steps": 5},
        {"visible": False, "lr": 1e6, "steps": 5},
    ],
)
def test_odd_scenes_fill_the_whole_map(qtbot, settings):
    stage = staged(qtbot, Scene(view="map", **settings), size=(1024, 768), theme="dark")
    assert not np.isnan(stage.view.grid.cells.costs).any()
    assert coloured(pixels(stage.view), stage.theme.accent).any()
