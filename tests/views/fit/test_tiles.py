import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from sklearn.metrics import confusion_matrix

from sgdviz.drawing.theme import THEMES, Look
from sgdviz.lessons.scene import Scene
from sgdviz.race.moment import Moment
from sgdviz.tables.columns import Columns
from sgdviz.views.fit.tiles.classes import tint
from sgdviz.views.fit.tiles.dots import class_colours
from tests.stage.pixels import coloured, pixels
from tests.views.fit.many_weights import SPIRAL, batch_of, classes_of, split, sums, table_scene
from tests.views.lone_view import BLACK, GOLD, LIGHT, HeldJobs, at, lone_view, within

LARGE = 1200, 760
FORMS = {"chances": (1, 3), "boundary": (2, 3), "confusion": (3, 3), "against actual": (2, 0)}


def tiles_of(view):
    return view.tiled.layout(view.area).tiles


@pytest.fixture
def written(monkeypatch):
    """Every text that is painted, with where."""
    texts, draw = [], QPainter.drawText

    def record(painter, spot, text):
        texts.append((text.strip("\u2068\u2069"), spot))
        draw(painter, spot, text)

    monkeypatch.setattr(QPainter, "drawText", record)
    return texts


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
@pytest.mark.parametrize("scene", [SPIRAL, table_scene(2, 5)], ids=["spiral", "table"])
def test_each_tile_is_tinted_by_its_own_runs_prediction(qtbot, scene, theme):
    view, race = lone_view(qtbot, "fit", scene, 55, (1860, 750))
    view.set_look(Look(theme, 1))
    picture = pixels(view)
    for tile in tiles_of(view):
        frame = tile.frame
        low, high = np.array([(frame.x.low, frame.y.low), (frame.x.high, frame.y.high)])
        points = low + (high - low) * np.random.default_rng(0).uniform(0.01, 0.99, (1000, 2))
        across, down = frame.place(points).astype(int).T
        seen = np.array([coloured(picture[down, across], tint(theme, number), 1) for number in range(5)])
        bare, expected = seen.any(axis=0), classes_of(scene, race.tracks[tile.run].weights[55], points)
        assert bare.mean() > 0.6
        assert np.mean(seen.argmax(axis=0)[bare] == expected[bare]) > 0.995


def test_the_batch_is_strong_other_records_pale_and_held_out_ones_hollow(qtbot):
    scene = table_scene(2, 2, records=24, holdout=0.25, batch_size=4)
    view, _ = lone_view(qtbot, "fit", scene, 6, LARGE)
    picture, frame, ((x, y), (held_x, _)) = pixels(view), tiles_of(view)[0].frame, split(scene)
    strong = [coloured(picture, colour) for colour in class_colours(LIGHT)[:2]]
    ground = coloured(picture, tint(LIGHT, 0)) | coloured(picture, tint(LIGHT, 1))
    batch = batch_of(18, 4, 6)

    def clear_of(others, points):
        return [np.hypot(*(frame.place(others) - frame.place(each)).T).min() > 20 for each in points]

    lit = np.array([at(strong[int(number)], frame.at(each)) for each, number in zip(x, y, strict=True)])
    assert lit[batch].all()
    assert lit[clear_of(np.vstack([x[batch], held_x]), x)].tolist() == [False] * 12
    assert not any(at(ground, frame.at(each)) for each in x)
    apart = held_x[clear_of(x, held_x)]
    assert len(apart) >= 4
    for spot in map(frame.at, apart):
        assert at(ground, spot)
        assert within(strong[0] | strong[1], QRectF(spot.x() - 7, spot.y() - 7, 14, 14)).any()


@pytest.mark.parametrize("size", [10, "all"])
def test_the_batch_stands_at_its_actual_and_predicted_values(qtbot, size):
    scene = table_scene(3, 0, records=60, batch_size=size)
    view, race = lone_view(qtbot, "fit", scene, 50, LARGE)
    (x, y), frame = split(scene)[0], tiles_of(view)[0].frame
    predicted = sums(scene, race.tracks[0].weights[50], x)[:, 0]
    ink = coloured(pixels(view), GOLD if size == "all" else BLACK)
    lit = np.array([at(ink, frame.at(point)) for point in zip(y, predicted, strict=True)])
    if size == "all":
        assert lit.mean() > 0.85
    else:
        assert lit[batch_of(60, 10, 50)].all()
        assert lit.sum() < 14


@pytest.mark.parametrize("classes", [2, 3, 20])
def test_each_count_is_written_in_its_cell_and_the_batchs_cell_is_marked(qtbot, written, classes):
    scene = table_scene(4, classes, batch_size=1)
    view, race = lone_view(qtbot, "fit", scene, 37, LARGE)
    written.clear()
    picture, (x, y), (tile,) = pixels(view), split(scene)[0], tiles_of(view)
    guessed, (record,) = classes_of(scene, race.tracks[0].weights[37], x), batch_of(240, 1, 37)
    marker = coloured(picture, LIGHT.runs[tile.style], 40)
    for place, count in np.ndenumerate(confusion_matrix(y, guessed)):
        cell = view.tiled.picture.cell(tile.frame.box, *place)
        texts = [text for text, spot in written if cell.contains(spot)]
        assert texts[:1] == ([str(count)] if count else [])
        assert within(marker, cell).any() == (place == (y[record], guessed[record]))


def test_each_class_has_its_curve_of_chances(qtbot):
    scene = table_scene(1, 3, batch_size=1)
    view, race = lone_view(qtbot, "fit", scene, 60, LARGE)
    picture, frame, x = pixels(view), tiles_of(view)[0].frame, np.linspace(500, 525, 20)[:, None]
    chances = np.exp(sums(scene, race.tracks[0].weights[60], x))
    for colour, curve in zip(class_colours(LIGHT), chances.T / chances.sum(axis=1), strict=False):
        ink = coloured(picture, colour)
        assert np.mean([at(ink, frame.at(point)) for point in zip(x[:, 0], curve, strict=True)]) >= 0.8


@pytest.mark.parametrize("classes", [0, 2])
def test_a_network_on_one_input_draws_its_curve_and_never_a_point_of_the_slice(qtbot, classes):
    scene = table_scene(1, classes, records=30, hidden=(6,), batch_size=1, holdout=0.2, point=(1, 1))
    view, race = lone_view(qtbot, "fit", scene, 60, LARGE)
    picture, frame, ((x, _), held) = pixels(view), view.parts.frame, split(scene)
    along = np.linspace(x.min(), x.max(), 12)[1:-1]
    z = sums(scene, race.tracks[0].weights[60], along[:, None])[:, 0]
    ink = coloured(picture, LIGHT.runs[race.plan.runs[0].style])
    curve = zip(along, 1 / (1 + np.exp(-z)) if classes else z, strict=True)
    # The batch's marker may cover one point of the curve, and one ring.
    assert sum(at(ink, frame.at(point)) for point in curve) >= 9
    assert not coloured(picture, LIGHT.warning).any()
    rings, spots = coloured(picture, LIGHT.accent, 40), frame.place(np.column_stack(held))
    assert sum(within(rings, QRectF(x - 11, y - 11, 22, 22)).any() for x, y in spots) >= 5


def test_the_words_name_the_columns_the_classes_and_the_scores(qtbot, written):
    scene = table_scene(2, 3, holdout=0.25, batch_size=7, worked=True)
    view, race = lone_view(qtbot, "fit", scene, 9, LARGE)
    pixels(view)
    theta = race.tracks[0].weights[9]
    trained, held = (np.mean(classes_of(scene, theta, x) == y) for x, y in split(scene))
    words = {"a", "b", "kind 02", "500", "held out", f"{trained:.0%} right", f"held out: {held:.0%}"}
    assert words | {"Worked needs a model of two weights."} <= {text for text, _ in written}


def test_a_typed_landscape_says_that_it_has_no_records(qtbot, written):
    pixels(lone_view(qtbot, "fit", Scene(cost="w^2 + b^2"))[0])
    assert {text for text, _ in written} == {"A typed landscape has no records to fit."}


def test_a_diverged_run_says_so_and_draws_no_fit(qtbot, written):
    view, _ = lone_view(qtbot, "fit", table_scene(3, 0, batch_size=10, lr=(0.05, 1e3)))
    inked = ~coloured(pixels(view), LIGHT.card)
    assert [within(inked, tile.frame.box.adjusted(3, 3, -3, -3)).any() for tile in tiles_of(view)] == [1, 0]
    assert "diverged" in {text for text, _ in written}


def test_large_data_is_left_to_the_worker_and_a_sample_is_called_one(qtbot, written):
    jobs, scene = HeldJobs(), table_scene(3, 3, records=9000, batch_size=5)
    view, race = lone_view(qtbot, "fit", scene, 30, jobs=jobs, playing=True)
    assert view.tiled.answer is None
    for playing, note in ((True, "Sample: 2,000 of 9,000 records."), (False, "All 9,000 records.")):
        view.display(Moment(race, 30, playing=playing))
        jobs.work()
        written.clear()
        pixels(view)
        texts = {text for text, _ in written}
        assert note in texts
        assert any(text.startswith("≈") for text in texts) == playing
    view.display(Moment(race, 0, asking=True))
    assert view.tiled.answer is None
    view.rest()
    assert not jobs.waiting


def test_one_view_goes_from_any_form_to_any_other(qtbot):
    scenes = [Scene(), Scene(cost="w^2 + b^2"), *(table_scene(*shape) for shape in FORMS.values())]
    fresh = [lone_view(qtbot, "fit", scene, 20) for scene in scenes]
    view, _ = lone_view(qtbot, "fit", Scene())
    for index in (2, 3, 0, 4, 1, 5, 0, 1, 3):
        view.display(Moment(fresh[index][1], 20))
        assert np.array_equal(pixels(view), pixels(fresh[index][0]))


@pytest.mark.parametrize("shape", [(1, 3), (2, 0), (2, 20), (3, 20)], ids=str)
def test_one_to_six_tiles_keep_apart_and_within_the_view(qtbot, shape):
    for runs in range(1, 7):
        scene = table_scene(*shape, batch_size=("all", 90, 30, 9, 3, 1)[:runs], steps=3, holdout=0.2)
        view, _ = lone_view(qtbot, "fit", scene)
        for size in ((670, 300), (675, 560), (1860, 750)):
            view.resize(*size)
            picture, boxes = pixels(view), [tile.frame.box for tile in tiles_of(view)]
            assert len(boxes) == runs
            assert all(view.area.contains(box) and np.ptp(within(picture, box)) > 100 for box in boxes)
            assert not any(one.intersects(two) for one in boxes for two in boxes if one is not two)


_X = np.random.default_rng(0).normal(size=(12, 2))
_Y = np.arange(12.0) % 3
AWKWARD_SCENES = {
    "two records": SPIRAL.changed(records=2, steps=5),
    "blown up": SPIRAL.changed(lr=1e6, activation="relu", steps=40),
    "all hidden": SPIRAL.changed(visible=False, steps=5),
    "far line": table_scene(1, 0, hidden=(4,), lr=1e3, stepwise=True),
    "huge": Scene(table=Columns(_X * 1e140, _Y * 1e140, ("<b>" * 40, "b"), "y" * 200), steps=5),
    "tiny": Scene(table=Columns(_X * 1e-140, _Y, ("a", "b"), "y"), model="logistic", scale=False, steps=5),
    "long names": Scene(table=Columns(_X, _Y, ("a", "b"), "y", classes=("a" * 90, "b" * 90, "c")), steps=5),
}


@pytest.mark.parametrize("name", AWKWARD_SCENES)
def test_awkward_scenes_are_drawn(qtbot, name):
    for size in ((670, 130), (785, 350)):
        view, race = lone_view(qtbot, "fit", AWKWARD_SCENES[name], size=size)
        for position in (0, 2, race.plan.clock.length):
            view.display(Moment(race, position))
            assert not coloured(pixels(view), LIGHT.card).all()


def test_an_exported_drawing_holds_the_regions_as_vectors(tmp_path):
    out = tmp_path / "fit.svg"
    settings = "--pattern moons --hidden 4 --steps 20 --records 60 --view fit --part view"
    subprocess.run([sys.executable, "-m", "sgdviz", "export", *settings.split(), "-o", out], check=True)
    drawing = out.read_text(encoding="utf-8")
    assert all(drawing.count(f'fill="{tint(LIGHT, number).name()}"') >= 3 for number in (0, 1))
    assert "<image" not in drawing
