import numpy as np

from sgdviz.lessons.scene import Scene
from tests.core import plain
from tests.stage.pixels import coloured, pixels, staged
from tests.views.lone_view import LIGHT, at

VALLEY = Scene(surface="valley", orbit=(110, 40), close_up=False, batch_size="all")


def test_the_full_gradients_arrow_points_the_way_that_descent_goes(qtbot):
    stage = staged(qtbot, VALLEY.changed(view="noise"), 2)
    frame, race = stage.landscape.frame, stage.moment.race
    point, data = race.tracks[0].weights[2], race.plan.problem.objective
    step = frame.at(point - 0.002 * plain.gradient("line", *point, data.x, data.y)) - frame.at(point)
    spot = frame.at(point) + step * (120 / np.hypot(*step.toTuple()))
    assert at(coloured(pixels(stage.landscape), LIGHT.accent), spot * stage.look.scale)


def test_the_target_ring_lies_on_the_surface(qtbot):
    stage = staged(qtbot, VALLEY.changed(view="many", ring=1.0, visible=False, orbit=(37, 35)))
    frame, blue = stage.landscape.frame, coloured(pixels(stage.landscape), LIGHT.accent, 30)
    points = [stage.moment.race.plane.best + np.array([np.cos(turn), np.sin(turn)]) for turn in range(20)]
    assert np.mean([at(blue, frame.at(point) * stage.look.scale) for point in points]) > 0.8
