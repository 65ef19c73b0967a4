from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from sgdviz.drawing.canvas import Canvas
from sgdviz.drawing.frame import Axis, Frame
from sgdviz.drawing.shapes import draw_segments, segments_of
from sgdviz.drawing.theme import THEMES, Look
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.contours import SHARP, trace_contours
from sgdviz.race.moment import Moment
from sgdviz.race.region import Region, whole_race
from sgdviz.stage.landscape import annotations
from sgdviz.stage.landscape.labels import Label, LabelPlacer, nearest_point
from sgdviz.stage.landscape.panes import region_of
from sgdviz.stage.landscape.thinning import Thinner
from sgdviz.tables.columns import Columns
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels, staged

LIGHT = THEMES["light"]


def table(x, y, **settings):
    return Scene(table=Columns(x, y, "x", "y"), scale=False, **settings)


def rings(race, region=None):
    return finish(trace_contours(race.plane, region or whole_race(race), 1.3, SHARP))


@pytest.mark.parametrize(
    ("scene", "region"),
    [
        (Scene(), None),
        (Scene(), Region(3.0, 3.001, 1.9, 1.901)),
        (Scene(model="logistic", records=300), None),
        (Scene(x_range=(1990, 2020)), None),
        (table([10, 20, 30], [25, 45, 65]), None),
    ],
)
def test_each_ring_lies_where_the_cost_is_what_its_label_says(scene, region):
    race = run_race(scene)
    contours, objective = rings(race, region), race.plan.problem.objective
    assert len(contours.costs) >= 6
    gaps = np.diff([race.plan.problem.best_fit.cost, *contours.costs])
    for cost, gap, lines in zip(contours.costs, gaps, contours.rings, strict=True):
        w, b = np.concatenate(lines).T[..., None]
        guess = w * objective.x + b
        losses = (
            np.logaddexp(0, guess) - objective.y * guess if scene.model else (guess - objective.y) ** 2 / 2
        )
        assert np.abs(losses.mean(axis=1) - cost).max() < 0.15 * gap


def test_rings_that_rest_on_a_sample_still_centre_on_the_best_fit():
    race = run_race(Scene(model="logistic", records=200_000, steps=1))
    best = race.plan.problem.best_fit
    contours = rings(
        race,
        Region(
            best.weights[0] - 0.05, best.weights[0] + 0.05, best.weights[1] - 0.05, best.weights[1] + 0.05
        ),
    )
    ring = contours.rings[0][0]
    assert (ring.min(axis=0) + ring.max(axis=0)) / 2 == pytest.approx(
        (best.weights[0], best.weights[1]), abs=1e-3
    )


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768), (2400, 900)])
def test_the_contour_is_not_transposed_and_descent_crosses_it_at_right_angles(qtbot, size):
    scene = table([-1, 1], [-2, 4], batch_size="all", close_up=False, steps=200)
    stage = staged(qtbot, scene.changed(visible=False))
    stage.resize(*size)
    stage.set_look(Look.fitting("light", *size))
    frame, scale = stage.landscape.camera.main, stage.look.scale
    centre = frame.at((3, 1))
    across, up = frame.at((4, 1)) - centre, frame.at((3, 2)) - centre
    assert across.x() == pytest.approx(-up.y())
    assert coloured(pixels(stage.landscape), LIGHT.accent, 45)[
        int(centre.y() * scale), int(centre.x() * scale)
    ]
    for line in rings(stage.moment.race).rings[0]:
        radii = np.hypot(*(frame.place(line) - centre.toTuple()).T)
        assert radii.std() < 0.01 * radii.mean()
    stage.display(Moment(run_race(scene), 200))
    end = stage.landscape.camera.main.at((3, 1)) * scale
    assert coloured(pixels(stage.landscape), LIGHT.runs[0])[int(end.y()), int(end.x())]


def test_the_view_comes_from_the_data_and_does_not_chase_a_diverging_run(qtbot):
    shown = region_of(staged(qtbot, table([10, 20, 30], [25, 45, 65])).landscape.camera.main)
    assert shown.holds((0, 0))
    assert shown.holds((2, 5))
    stage = staged(qtbot, table([100, 200, 300], [1, 2, 3], lr=0.1, batch_size="all"))
    assert stage.landscape.camera.main.x.high < 1
    assert coloured(pixels(stage.landscape), LIGHT.runs[0], 60).sum() > 300


def test_extreme_log_losses_leave_no_holes(qtbot):
    stage = staged(qtbot, table([-50, 50, 40], [0, 1, 0], start=(1, 0), visible=False, close_up=False))
    box = stage.landscape.camera.main.box.toRect()
    inside = pixels(stage.landscape)[box.top() : box.bottom(), box.left() : box.right()]
    assert coloured(inside, LIGHT.summit, 0).mean() < 0.001


@pytest.mark.parametrize("runs", [3, 6])
def test_paths_that_coincide_all_stay_visible(qtbot, runs):
    stage = staged(qtbot, Scene(batch_size=["all"] * runs, close_up=False), size=(3840, 2160))
    spot = (stage.landscape.camera.main.at(stage.moment.race.path(0)[3].tolist()) * 2).toPoint()
    patch = pixels(stage.landscape)[spot.y() - 30 : spot.y() + 30, spot.x() - 30 : spot.x() + 30]
    assert all(coloured(patch, LIGHT.runs[run.style], 30).sum() > 20 for run in stage.moment.plan.runs)


@pytest.mark.parametrize("scene", [Scene(), Scene(batch_size=["all", 1, 2, 4, 8, 16], lr=0.6), Scene(lr=1.2)])
def test_names_never_collide(qtbot, scene):
    stage = staged(qtbot, scene.changed(close_up=True), size=(1024, 768))
    camera, placer = stage.landscape.camera, LabelPlacer()
    taken = [camera.close_up.box] if camera.close_up else []
    for position in range(101):
        _, names = annotations.name_marks(
            LIGHT, camera.main, Moment(stage.moment.race, position), placer, taken, camera.paths
        )
        boxes = [name.box for name in names]
        assert len(boxes) == scene.run_count + 2
        assert all(camera.main.box.contains(box) for box in boxes)
        assert not any(one.intersects(other) for one, other in combinations(boxes + taken, 2))


def test_a_name_goes_further_off_rather_than_run_its_leader_under_another(qapp):
    anchor, room = QPointF(300, 300), QRectF(0, 0, 600, 600)
    labels = [Label("near", anchor, 80, (20.0,)), Label("far", anchor, 80, (80.0,))]
    # Close by, only a lane straight down is free.
    taken = [QRectF(120, 160, 135, 280), QRectF(345, 160, 135, 280), QRectF(120, 160, 360, 145)]
    near, far = LabelPlacer().place(labels, room, taken, np.empty((0, 2)))
    leader = nearest_point(far, anchor) - anchor
    assert not any(near.contains(anchor + leader * (step / 50)) for step in range(51))


@pytest.mark.parametrize("start", [(-1, -1), (-1, 4), (7, -1), (6, 5), (3, -4)])
def test_the_close_up_keeps_clear_of_the_paths(qtbot, start):
    stage = staged(qtbot, Scene(start=start, steps=300, close_up=True))
    camera = stage.landscape.camera
    assert region_of(camera.close_up).holds((3.051, 1.911))
    for track in stage.moment.race.tracks:
        assert not any(
            camera.close_up.box.contains(QPointF(*spot)) for spot in camera.main.place(track.weights)
        )


def test_playing_scrubbing_and_jumping_leave_the_same_paths(qtbot):
    scene = Scene(steps=5_000, close_up=True)
    jumped, played = staged(qtbot, scene, 3_000), staged(qtbot, scene, 0)
    for position in (*range(0, 5_000, 170), 3_000):
        played.display(Moment(played.moment.race, position))
        played.landscape.finish()
    box = jumped.landscape.camera.close_up.box.toRect()
    one, other = (
        pixels(each.landscape)[box.top() : box.bottom(), box.left() : box.right()]
        for each in (jumped, played)
    )
    assert np.abs(one - other).max() < 30


@pytest.mark.parametrize("reach", [1.0, 0.1])
def test_thinning_leaves_the_picture_as_it_was(qapp, reach):
    path = run_race(Scene(batch_size=1, steps=100_000)).tracks[0].weights
    frame = Frame(QRectF(0, 0, 400, 300), Axis(3.3 - reach, 3.3 + reach), Axis(2 - reach, 2 + reach))
    thinner = Thinner(frame)
    while thinner.scanned < len(path) - 1:
        thinner.scan(path)
    inked = []
    for segments in (thinner.segments, segments_of(frame.place(path))):
        canvas, image = Canvas(frame.box, 1, "white"), QImage(400, 300, QImage.Format.Format_RGB32)
        with canvas.painting() as painter:
            draw_segments(painter, segments, "black", 4)
        with QPainter(image) as painter:
            canvas.show(painter)
        inked.append(pixels(image)[..., 0] < 128)
    assert len(thinner.segments) < len(path) / 3
    assert (inked[0] == inked[1]).mean() > 0.99
