from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from sgdviz.drawing.frame import FAR
from sgdviz.drawing.theme import THEMES, Look
from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.race.contours import SHARP, trace_contours
from sgdviz.race.jobs import InlineJobs
from sgdviz.race.moment import Moment
from sgdviz.race.plane import Plane
from sgdviz.race.region import Region
from sgdviz.stage.landscape.surface.frame import SurfaceFrame
from sgdviz.stage.landscape.surface.relief import survey_relief
from sgdviz.stage.landscape.view import Landscape
from sgdviz.tables.columns import Columns
from tests.race.races import run_race
from tests.stage.pixels import coloured, pixels, staged
from tests.views.lone_view import AWKWARD_SCENES, GOLD, GREEN, LIGHT, HeldJobs, at
from tests.window.driver import Driver, wait_until

VALLEY = Scene(surface="valley", close_up=False, view="fit")
_AREAS = np.linspace(500, 3500, 40)
MODELS = {
    "line": VALLEY,
    "from the side": VALLEY.changed(start=(-1, 4)),
    "logistic": VALLEY.changed(model="logistic", records=200),
    "wave": VALLEY.changed(model="wave"),
    "unequal axes": VALLEY.changed(
        table=Columns(_AREAS, 120 * _AREAS + 3e4 * np.sin(_AREAS), "x", "y"), scale=False
    ),
}


def ended(scene):
    race = run_race(scene)
    return Moment(race, race.plan.clock.length)


def shown(qtbot, moment, jobs=None, size=(1000, 800), theme="light"):
    landscape = Landscape(Look(THEMES[theme], 1), jobs or InlineJobs(), None)
    qtbot.addWidget(landscape)
    landscape.resize(*size)
    landscape.show()
    landscape.display(moment)
    landscape.finish()
    return landscape


def scattered(frame, count):
    low, high = (frame.x.low, frame.y.low), (frame.x.high, frame.y.high)
    return np.random.default_rng(1).uniform(low, high, (count, 2))


@pytest.mark.parametrize("shape", ["valley", "mountain"])
@pytest.mark.parametrize("name", MODELS)
def test_height_follows_the_cost_and_the_default_view_shows_the_race(qtbot, name, shape):
    moment = ended(MODELS[name].changed(surface=shape))
    landscape = shown(qtbot, moment)
    frame, objective = landscape.frame, moment.plan.problem.objective
    points = scattered(frame, 200)
    projection, places = frame.projection, frame.shares(points)
    above_base = projection.spots(places, 0.0)[:, 1] - projection.spots(places)[:, 1]
    ranks = [np.argsort(np.argsort(each)) for each in (above_base, objective.cost(points))]
    assert np.corrcoef(*ranks)[0, 1] * (1 if shape == "valley" else -1) > 0.995

    assert not frame.hides(moment.race.start)
    assert not frame.hides(moment.race.plane.best)
    path = moment.race.tracks[0].weights
    assert np.mean(frame.place(path) < FAR) > 0.9
    alone = shown(qtbot, ended(moment.plan.scene.changed(visible=(True, False, False))))
    gold = coloured(pixels(alone), GOLD, 40)
    assert np.mean([at(gold, alone.frame.at(point)) for point in path[2:]]) > 0.8


@pytest.mark.parametrize("orbit", [(0, 60), (-60, 75), (90, 70), (200, 50)])
def test_a_point_is_hidden_when_the_ground_crosses_the_line_of_sight(qtbot, orbit):
    frame = shown(qtbot, ended(MODELS["wave"].changed(orbit=orbit))).frame
    projection, agreed, hidden = frame.projection, [], []
    ground = np.stack(np.meshgrid(*[np.linspace(0, 1, 500)] * 2), axis=-1).reshape(-1, 2)
    tops, feet = projection.spots(ground), projection.spots(ground, 0.0)
    for point in scattered(frame, 150):
        spot, foot = frame.at(point), projection.spots(frame.shares(point[None]), 0.0)[0]
        in_front = (np.abs(tops[:, 0] - spot.x()) < 0.7) & (feet[:, 1] > foot[1] + 2)
        hidden.append(bool((tops[in_front, 1] < spot.y() - 1).any()))
        agreed.append(hidden[-1] == frame.hides(point))
    assert any(hidden)
    assert not all(hidden)
    assert np.mean(agreed) > 0.95


def test_a_path_behind_a_ridge_is_faint(qtbot):
    scene = VALLEY.changed(batch_size=1, steps=5000, start=(2, 2.5), bounds=(-1, 7, -1, 5))
    inked = []
    for orbit in ((37, 50), (-53, 80)):
        landscape = shown(qtbot, ended(scene.changed(orbit=orbit)))
        spot = landscape.frame.at((3, 2)).toPoint()
        patch = pixels(landscape)[spot.y() - 8 : spot.y() + 8, spot.x() - 8 : spot.x() + 8]
        inked.append(coloured(patch, GREEN, 40).mean())
    assert inked[0] > 0.3
    # What is left is the line to its name.
    assert inked[1] < 0.05


@pytest.mark.parametrize("name", ["line", "unequal axes"])
def test_the_point_under_a_spot_and_the_arrows_from_it_are_right(qtbot, name):
    frame = shown(qtbot, ended(MODELS[name])).frame
    size = np.array([frame.x.high - frame.x.low, frame.y.high - frame.y.low])
    points = [point for point in scattered(frame, 60) if not frame.hides(point)]
    misses = [np.abs((frame.data_at(frame.at(point)) - point) / size).max() for point in points]
    assert np.quantile(misses, 0.9) < 0.003
    assert not frame.covers(frame.box.topLeft() + QPointF(5, 5))
    point, step = np.array([frame.x.value(0.3), frame.y.value(0.3)]), size * (0.002, -0.001)
    moved = frame.at(point + step) - frame.at(point)
    assert frame.steps(point, step[None])[0] == pytest.approx(moved.toTuple(), abs=0.05)


def test_a_long_step_lies_on_the_surface_and_does_not_bridge_the_valley(qtbot):
    moment = ended(VALLEY.changed(batch_size="all", lr=0.7, steps=1, bounds=(-2, 8, -2, 7), orbit=(37, 50)))
    landscape = shown(qtbot, moment)
    first, last = moment.race.tracks[0].weights
    gold, frame = coloured(pixels(landscape), GOLD, 40), landscape.frame
    assert at(gold, frame.at(0.35 * first + 0.65 * last))
    assert not at(gold, 0.35 * frame.at(first) + 0.65 * frame.at(last))


def test_the_tilt_is_gradual_and_ends_in_the_picture_that_is_drawn_at_once(qtbot):
    landscape = shown(qtbot, ended(VALLEY.changed(surface="flat")))
    for shape in ("valley", "mountain", "flat"):
        moment, spots = ended(VALLEY.changed(surface=shape)), [landscape.frame.at((0, 0))]
        landscape.display(moment)
        wait_until(lambda spots=spots: spots.append(landscape.frame.at((0, 0))) or landscape.settled)
        moves = [(after - before).manhattanLength() for before, after in pairwise(spots)]
        assert np.count_nonzero(moves) > 2
        assert isinstance(landscape.frame, SurfaceFrame) == (shape != "flat")
        assert np.abs(pixels(landscape) - pixels(shown(qtbot, moment))).mean() < 0.05


def test_playing_and_scrubbing_leave_the_picture_that_a_jump_does(qtbot):
    race = run_race(VALLEY.changed(start=(-1, 4), steps=300))
    jumped, played = (shown(qtbot, Moment(race, position)) for position in (200, 0))
    for position in (*range(0, 300, 17), 200):
        played.display(Moment(race, position))
        played.finish()
    one, other = (coloured(pixels(each), GREEN) for each in (jumped, played))
    spot = jumped.frame.at(race.tracks[0].weights[60])
    assert one[: int(spot.y())].sum() > 300
    assert (one != other).mean() < 0.002


def test_ghosts_lie_on_the_surface(qtbot):
    landscape, ghosts = shown(qtbot, ended(VALLEY)), ended(Scene(start=(0, 3.5), batch_size="all"))
    before = pixels(landscape)
    landscape.ghosts = ghosts
    landscape.redraw()
    landscape.finish()
    changed = (pixels(landscape) != before).any(axis=2)
    assert all(at(changed, landscape.frame.at(point)) for point in ghosts.race.tracks[0].weights[1:6])


def test_a_dear_cost_is_coarse_until_the_worker_has_it_sharp(qtbot):
    jobs, moment = HeldJobs(), ended(MODELS["wave"])
    landscape = shown(qtbot, moment, jobs)
    coarse = pixels(landscape)
    jobs.work()
    landscape.finish()
    sharp = shown(qtbot, moment)
    assert np.array_equal(landscape.frame.projection.relief.heights, sharp.frame.projection.relief.heights)
    assert 0 < np.abs(pixels(landscape) - coarse).mean() < 10


def test_the_note_says_whether_height_is_logarithmic(qtbot):
    for bounds, logarithmic in ((None, True), ((-1.01, -0.99, -1.01, -0.99), False)):
        moment = ended(VALLEY.changed(bounds=bounds))
        landscape = shown(qtbot, moment)
        frame, picture = landscape.frame, landscape._surface.picture
        points = scattered(frame, 50)
        places = frame.shares(points)
        heights = frame.projection.spots(places, 0.0)[:, 1] - frame.projection.spots(places)[:, 1]
        linear = np.corrcoef(heights, moment.plan.problem.objective.cost(points))[0, 1] > 0.999
        assert linear != logarithmic
        assert ("logarithmic" in picture.note) == logarithmic


@pytest.mark.parametrize("name", AWKWARD_SCENES)
def test_awkward_scenes_have_a_surface(qtbot, name):
    scene = AWKWARD_SCENES[name].changed(point=(1, 1), close_up=True)
    for shape, orbit, size, theme in (
        ("valley", None, (1000, 800), "dark"),
        ("mountain", (90, 360), (420, 330), "light"),
        ("valley", (-180, -5), (1900, 500), "light"),
    ):
        landscape = shown(qtbot, ended(scene.changed(surface=shape, orbit=orbit)), size=size, theme=theme)
        assert isinstance(landscape.frame, SurfaceFrame)
        assert coloured(pixels(landscape), THEMES[theme].card, 3).mean() < 0.95


FORMULAS = {
    "negative": lambda w, b: w**2 + b**2 - 50,
    "saddle": lambda w, b: w**2 - b**2,
    "slope": lambda w, b: -3 * w + b,
    "undefined": lambda w, b: np.sqrt(w) + np.log(b + 1),
    "pole": lambda w, b: 1 / (w - 0.5) + b,
    "infinite": lambda w, b: np.where(w > b + 1, np.inf, np.where(w < -1.5, -np.inf, w * w + b)),
    "overflow": lambda w, b: np.exp(400 * w) + b,
    "constant": lambda w, b: 0 * b - 2,
    "nowhere": lambda w, b: np.nan * b,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class TypedPlane(Plane):
    name: str
    best = None

    def cost(self, across, up, records):
        with np.errstate(all="ignore"):
            return FORMULAS[self.name](across, up)


@pytest.mark.parametrize("name", FORMULAS)
def test_any_cost_can_be_drawn(qtbot, name):
    for shape in ("flat", "valley", "mountain"):
        moment = ended(VALLEY.changed(surface=shape, bounds=(-2, 2, -2, 2)))
        problem = moment.plan.problem
        plane = TypedPlane(problem.objective, np.zeros(2), np.eye(2), name=name)
        moment = replace(moment, race=replace(moment.race, plane=plane))
        assert coloured(pixels(shown(qtbot, moment)), LIGHT.card, 1).mean() < 0.8
    region = Region(-2, 2, -2, 2)
    relief, contours = (
        finish(survey_relief(plane, region, SHARP)),
        finish(trace_contours(plane, region, 1.3, SHARP)),
    )
    assert np.isfinite(relief.heights).all()
    assert (relief.gaps is not None) == (name in ("undefined", "infinite", "overflow", "nowhere"))
    if name in ("negative", "saddle", "slope", "undefined", "infinite"):
        assert len(contours.costs) >= 5
        for cost, lines in zip(contours.costs, contours.rings, strict=True):
            w, b = np.concatenate(lines).T
            # No grid can follow a logarithm through its last few cells.
            traceable = (w > 0.2) & (b > -0.8) if name == "undefined" else slice(None)
            assert plane.cost(w, b, None)[traceable] == pytest.approx(cost, abs=0.05)


@pytest.mark.parametrize("shape", ["flat", "valley"])
def test_the_pointer_shows_its_points_line_in_fit(qtbot, shape):
    stage = staged(qtbot, VALLEY.changed(surface=shape))
    landscape, fit = stage.landscape, stage.view
    assert not coloured(pixels(fit), LIGHT.warning).any()
    QTest.mouseMove(landscape.viewport(), (landscape.frame.at((1, 3)) * stage.look.scale).toPoint())
    red = coloured(pixels(fit), LIGHT.warning, 30)
    assert all(at(red, fit.parts.frame.at((x, x + 3)) * stage.look.scale) for x in (0.2, 1, 1.8))
    stage.display(Moment(stage.moment.race, 0, playing=True))
    assert not coloured(pixels(fit), LIGHT.warning).any()


def test_a_drag_orbits_and_a_click_moves_the_start(qapp):
    app = Driver(VALLEY).at_end()
    landscape = app.stage.landscape
    before, bounds = landscape.frame.projection.pose, (landscape.frame.x, landscape.frame.y)
    assert landscape.steered_settings == {}
    app.drag(landscape.viewport(), *(QPoint(60 + 20 * move, 60 + 5 * move) for move in range(6))).rest()
    turn, tilt = landscape.steered_settings["orbit"]
    assert turn < before.turn - 10
    assert tilt < before.tilt - 2
    assert (landscape.frame.x, landscape.frame.y) == bounds
    assert app.window.workspace.scene_as_shown().orbit == (turn, tilt)
    app.drag(landscape.viewport(), (landscape.frame.at((1, 2.5)) * app.stage.look.scale).toPoint()).rest()
    assert app.scene.start == pytest.approx((1, 2.5), abs=0.06)
    app.press("F", "W").rest()
    assert landscape.steered_settings == {}
    assert landscape.frame.projection.pose.sign == -1
    app.close()
