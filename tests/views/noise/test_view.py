import numpy as np
import pytest

from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from tests.stage.pixels import coloured, pixels, staged
from tests.views.lone_view import AWKWARD_SCENES, lone_view

PAUSED = Scene(view="noise", start=(1.5, 3), at=0, close_up=False)


def fan_offsets(stage, colour):
    """The pixels of this colour that the fan adds, from the run's point: along downhill, and across it."""
    with_fan = coloured(pixels(stage.landscape), colour, 40)
    stage.landscape.overlay = lambda frame: []
    stage.landscape.redraw()
    rows, columns = np.nonzero(with_fan & ~coloured(pixels(stage.landscape), colour, 40))
    tail = stage.landscape.camera.main.at((1.5, 3))
    data = stage.moment.plan.problem.objective
    error = 1.5 * data.x + 3 - data.y
    downhill = -complex((error * data.x).mean(), error.mean())
    return (columns - tail.x() + 1j * (tail.y() - rows)) / downhill * abs(downhill)


def test_gradient_descent_gets_one_long_arrow_that_points_downhill(qtbot):
    stage = staged(qtbot, PAUSED.changed(selected=1), 0)
    offsets = fan_offsets(stage, stage.theme.accent)
    assert offsets.real.max() > 200
    assert offsets.real.min() > -8
    assert np.abs(offsets.imag).max() < 14


def test_a_smaller_batch_has_a_wider_fan(qtbot):
    widths = []
    for size in (200, 4):
        stage = staged(qtbot, PAUSED.changed(batch_size=size), 0)
        widths.append(fan_offsets(stage, stage.theme.runs[1]).imag.std())
    assert widths[1] > 3 * widths[0] > 0


def test_the_figures_follow_the_playhead(qtbot):
    stage = staged(qtbot, Scene(view="noise"), 0)
    at_start = pixels(stage.view)
    stage.display(Moment(stage.moment.race, 100))
    assert abs(stage.view.spreads.average[1000]) < 0.01
    assert coloured(pixels(stage.view), stage.theme.accent).sum() > 400
    assert (pixels(stage.view) != at_start).any()


def test_nothing_is_given_away_while_the_class_is_asked(qtbot):
    stage = staged(qtbot, PAUSED.changed(enlarged=True), 0)
    assert coloured(pixels(stage.view), stage.theme.accent).any()
    stage.display(Moment(stage.moment.race, 0, asking=True))
    assert not coloured(pixels(stage.view), stage.theme.accent).any()


@pytest.mark.parametrize(
    "settings",
    [
        {"records": 2},
        {"noise": 0, "start": (3, 2)},
        {"model": "wave", "start": (0, 0)},
        {"model": "logistic", "noise": 0, "steps": 5},
        {"lr": 50},
        {"visible": False},
        {"x_range": (1e14, 1e15), "start": (1e15, 1e15), "lr": 1},
    ],
)
def test_odd_scenes_still_show_the_table(qtbot, settings):
    stage = staged(qtbot, Scene(view="noise", **settings), size=(1024, 768), theme="dark")
    assert stage.view.spreads is not None
    assert coloured(pixels(stage.view), stage.theme.text, 60).sum() > 200
    stage.landscape.grab()


def test_side_by_side_each_shown_run_has_a_fan_and_its_spread(qtbot):
    scene = PAUSED.changed(batch_size=(100, 10, 1), sampling="replace", side_by_side=True, enlarged=True)
    stage = staged(qtbot, scene.changed(visible=(True, False, True)), 0)
    data = stage.moment.plan.problem.objective
    one_record = ((1.5 * data.x + 3 - data.y) * data.x).std()
    spreads = [float(fan.written_spread) for fan in stage.view.run_fans]
    assert spreads == pytest.approx([one_record / size**0.5 for size in (100, 10, 1)], rel=0.08)
    fans = pixels(stage.view)[150:-170]
    large, hidden, small = (coloured(fans, stage.theme.runs[run.style]) for run in stage.moment.plan.runs)
    assert not hidden.any()
    assert np.ptp(small.nonzero()[0]) > 3 * np.ptp(large.nonzero()[0])


@pytest.mark.parametrize("view", ["noise", "many"])
@pytest.mark.parametrize("scene", AWKWARD_SCENES.values(), ids=AWKWARD_SCENES)
def test_awkward_scenes_are_drawn_side_by_side(qtbot, view, scene):
    shown, _ = lone_view(qtbot, view, scene.changed(side_by_side=True))
    assert not coloured(pixels(shown), shown.theme.card).all()
