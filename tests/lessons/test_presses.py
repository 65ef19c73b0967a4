import pytest

from sgdviz.lessons import lesson_file
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_file import built_in_lesson, built_in_names, read_lesson, write_lesson
from sgdviz.lessons.lesson_reading import parse_lesson
from sgdviz.lessons.press_edits import with_press_moved, without_press
from sgdviz.lessons.presses import presses_of
from sgdviz.lessons.scene import SETTINGS, Scene
from sgdviz.race.headlines import HEADLINES

TEXTS = {"question": "Q", "takeaway": "T"}


def listed(scene, *names):
    return [
        (each.act, each.text, *(getattr(each.scene, name) for name in names)) for each in presses_of(scene)
    ]


def test_a_plain_scene_asks_races_and_concludes():
    assert listed(Scene(**TEXTS)) == [("ask", "Q"), ("play", "Q"), ("rest", "T")]
    assert listed(Scene(stepwise=True)) == [("ask", ""), ("step", "")]


def test_replays_and_then_view_are_presses_too():
    scene = Scene(seed=5, replays=2, then_view="cost", **TEXTS)
    assert listed(scene, "seed", "view") == [
        ("ask", "Q", 5, None),
        ("play", "Q", 5, None),
        ("play", "Q", 6, None),
        ("play", "Q", 7, None),
        ("rest", "Q", 5, "cost"),
        ("rest", "T", 5, "cost"),
    ]
    assert [each.description for each in presses_of(scene)] == [
        "asks the question",
        "runs the race",
        *["runs the race with new batches"] * 2,
        "opens Cost",
        "shows the takeaway",
    ]


def test_further_presses_take_their_places_and_build_on_each_other():
    further = [
        {"when": "after-takeaway", "act": "play", "text": "Again", "seed": 9},
        {"when": "before-question", "text": "Look", "surface": "valley"},
        {"when": "as-race", "seed": 1},
        {"text": "Cost", "headline": "cost"},
        {"when": "as-takeaway", "surface": "mountain"},
    ]
    scene = Scene(press=further, **TEXTS)
    assert listed(scene, "surface", "seed", "headline") == [
        ("rest", "Look", "valley", 0, "records"),
        ("ask", "Q", "flat", 0, "records"),
        ("play", "Q", "flat", 1, "records"),
        ("rest", "Cost", "flat", 1, "cost"),
        ("rest", "T", "mountain", 1, "cost"),
        ("play", "Again", "mountain", 9, "cost"),
    ]
    assert [each.concludes for each in presses_of(scene)] == [True, False, False, True, True, False]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("press = 3", "press must be settings and a text below a [[scene.press]] line"),
        ("[scene.press]\nlr = 1", "press must be settings and a text below a [[scene.press]] line"),
        ("[[scene.press]]\nheadlin = 1", 'press 1: unknown key "headlin"; did you mean "headline"?'),
        ("[[scene.press]]\n[[scene.press]]\nact = 1", "press 2: act must be one of ask, play, step, rest"),
        ("[[scene.press]]\nlr = -1", "press 1: lr must be a number"),
        ("[[scene.press]]\ntable = 'a.csv'", "press 1: table is not a setting that a press can change"),
        ("[[scene.press]]\nvisible = [true, false]", "press 1: visible has 2 values for 3 runs"),
        ("[[scene.press]]\n" * 51, "press has 51 entries; the limit is 50"),
    ],
)
def test_a_bad_press_is_refused_by_its_number(tmp_path, lines, message):
    with pytest.raises(LessonError) as refusal:
        parse_lesson(f"format = 2\n[[scene]]\n{lines}", tmp_path)
    assert str(refusal.value).startswith(f"scene 1: {message}")


def test_presses_keep_their_comments_and_move_with_their_scene(tmp_path):
    path, press = tmp_path / "a.toml", "[[scene.press]]\n# Slowly.\nsteps = 1_000\n"
    path.write_text(f"format = 2\n\n[[scene]]\nseed = 1\n\n{press}\n[[scene]]\nseed = 2\n")
    lesson = read_lesson(path)
    lesson = lesson.with_scene(0, lesson.scenes[0].changed(lr=0.5)).in_order([1, 0])
    write_lesson(lesson, path)
    assert press in path.read_text()
    assert read_lesson(path) == lesson


def test_a_press_that_does_not_fit_is_never_written(tmp_path):
    with pytest.raises(LessonError, match="scene 1: press 1: selected is 3"):
        write_lesson(Lesson((Scene(batch_size=1, press=[{"selected": 3}]),)), tmp_path / "a.toml")
    assert not list(tmp_path.iterdir())


def test_every_headline_has_its_figure():
    assert list(SETTINGS["headline"].kind.options) == list(HEADLINES)


def test_built_in_lessons_are_found_from_their_files(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    for name in ("adam", "batch-size"):
        (tmp_path / "lessons" / f"{name}.toml").write_text(f"format = 1\ntitle = '{name}'\n[[scene]]")
    monkeypatch.setattr(lesson_file, "resource", tmp_path.joinpath)
    assert built_in_names() == ["batch-size", "adam"]
    assert built_in_lesson("adam").title == "adam"
    with pytest.raises(LessonError, match="choose from batch-size, adam"):
        built_in_lesson("../adam")


@pytest.mark.parametrize(
    "press", ["[[scene.press]]\nseed = N # N\n", "# On\n  # N\n[[scene.press]]\nseed = N\n"]
)
def test_a_press_takes_its_comments_along_when_it_is_moved_or_another_is_removed(tmp_path, press):
    path = tmp_path / "a.toml"
    presses = [press.replace("N", seed) for seed in "123"]
    path.write_text("format = 2\n[[scene]]\n" + "".join(presses))
    lesson = read_lesson(path)
    scene, _ = with_press_moved(without_press(lesson.scenes[0], 0), 0, 1)
    write_lesson(lesson.with_scene(0, scene), path)
    assert presses[2] + presses[1] in path.read_text()
