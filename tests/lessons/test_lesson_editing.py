"""Saving edits a lesson's file in place, and replaces nothing that it should not."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_file import read_lesson, write_lesson
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.table_source import read_table
from sgdviz.lessons.toml_editing import edited
from sgdviz.tables.columns import Columns
from tests.lessons.test_lesson_file import FORMAT_1, long_table, meaning, saved

BY_HAND = """\
# Week 4, by hand
format = 1

# Warm up
[[scene]]
steps = 30   # enough
title = '''One
[[scene]] # still the title'''
betas = [
  [0.9, 0.999],  # usual
]

# --- Real data ---

[[scene]]
table = './t.csv'  # from the office
y = 2
lr = 1e-1

# The end
"""


@pytest.fixture
def by_hand(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n2,5\n3,6\n")
    (path := tmp_path / "week.toml").write_bytes(BY_HAND.encode())
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_unchanged_lesson_is_saved_byte_for_byte(by_hand, line_end):
    for text in (BY_HAND, FORMAT_1.read_text(encoding="utf-8")):
        by_hand.write_bytes(content := text.replace("\n", line_end).encode())
        write_lesson(write_lesson(read_lesson(by_hand), by_hand).lesson, by_hand)
        assert by_hand.read_bytes() == content


def test_a_change_touches_only_its_own_line(by_hand):
    lesson = read_lesson(by_hand)
    lesson = lesson.with_scene(0, lesson.scenes[0].changed(steps=40))
    write_lesson(
        lesson.with_scene(1, lesson.scenes[1].changed(seed=3)).with_new_scene(2, Scene("New")), by_hand
    )
    expected = BY_HAND.replace("= 30", "= 40").replace(
        "1e-1\n", '1e-1\nseed = 3\n\n[[scene]]\ntitle = "New"\n'
    )
    assert by_hand.read_text() == expected


def test_comments_move_with_their_scene_and_outlive_a_key(by_hand):
    lesson = read_lesson(by_hand).in_order([1, 0])
    lesson = lesson.with_scene(1, lesson.scenes[1].changed(budget=9, betas=(0.5, 0.6), ghosts=Scene(seed=2)))
    write_lesson(lesson, by_hand)
    text = by_hand.read_text()
    marks = ["# Week 4", "format = 2", "# --- Real", "# from the", "# Warm up", "[scene.ghosts]", "# The end"]
    assert sorted(marks, key=text.index) == marks
    assert all(comment in text for comment in ("# enough", "# usual"))
    assert read_lesson(by_hand) == lesson


def test_saving_elsewhere_keeps_comments_and_leads_references_back(by_hand):
    (folder := by_hand.parent / "copies").mkdir()
    write_lesson(read_lesson(by_hand), folder / "copy.toml")
    assert (folder / "copy.toml").read_text() == BY_HAND.replace("'./t.csv'", '"../t.csv"')


def test_tables_are_carried_on_request_and_go_with_their_last_scene(by_hand):
    lesson = write_lesson(read_lesson(by_hand), by_hand, "carry all").lesson
    other = Scene(table=Columns([1, 2], [3, 4], "x", "y"))
    lesson = write_lesson(lesson.with_new_scene(2, other), by_hand).lesson
    assert read_lesson(by_hand).scenes[1].table.y.tolist() == [2, 5, 6]
    assert "table = 1  # from the office" in by_hand.read_text()
    write_lesson(lesson.without_scenes([1]), by_hand)
    assert meaning(read_lesson(by_hand).scenes[1]) == meaning(other)
    assert by_hand.read_text().count("[[table]]") == 1


def test_a_long_table_whose_file_has_changed_is_carried_as_it_was_read(tmp_path):
    columns = finish(read_table(Scene(table=long_table(tmp_path / "long.csv", "id,a,b"))))
    long_table(tmp_path / "long.csv", "id,a,b", rows=9)
    lesson, (notice,) = saved(tmp_path / "lesson.toml", Scene(table=columns))
    assert (len(lesson.scenes[0].table.x), "has changed" in notice) == (100_001, True)


def test_only_the_lessons_own_unchanged_file_is_replaced(by_hand):
    lesson = read_lesson(by_hand)
    by_hand.write_text(newer := BY_HAND.replace("30", "31"))
    for each, path, overwrite, cause in (
        (lesson, by_hand, False, "has changed since it was read"),
        (Lesson((Scene(),)), by_hand, False, "already exists"),
        (lesson, by_hand.with_name("t.csv"), True, "a file that the lesson reads"),
    ):
        with pytest.raises(LessonError, match=cause):
            write_lesson(each, path, overwrite=overwrite)
    by_hand.chmod(0o444)
    with pytest.raises(LessonError, match="write-protected"):
        write_lesson(lesson, by_hand, overwrite=True)
    assert by_hand.read_text() == newer


LAYOUTS = [
    BY_HAND,
    "format = 1 # a\nscene = [{lr = [0.1, 0.1], batch-size = 5}, # b\n{table = 1}]\n"
    "table = [{rows = '''1 2\n2 3'''}]",
    "format = 2\n[[scene]] # a\nghosts.lr = 1 # b\n[[ 'scene' ]]\nghosts = {seed = 1}",
    "format = 2\n[[scene]]\n[[table]] # a\nrows = '''1 2\n2 3'''\n[scene.ghosts] # b\ntable = 1\n[[scene]]",
]
CHANGES = [
    *({"lr": 0.2}, {"lr": None}, {"budget": 7}, {"title": "#"}, {"table": None, "y": None}, {"ghosts": None}),
    *({"ghosts": Scene(lr=2, seed=4)}, {"ghosts": Scene(table=Columns([5, 6], [7, 8], "x", "y"))}),
]


@settings(max_examples=200, deadline=None)
@given(
    st.sampled_from(LAYOUTS), st.lists(st.tuples(st.integers(0, 1), st.sampled_from(CHANGES), st.booleans()))
)
def test_any_edits_to_any_layout_read_back(tmp_path_factory, text, edits):
    scratch = tmp_path_factory.getbasetemp() / "edited.toml"
    scratch.write_text(text)
    lesson = read_lesson(scratch)
    for index, change, move in edits[:4]:
        lesson = lesson.with_scene(index, lesson.scenes[index].changed(**change))
        lesson = write_lesson(lesson.in_order([1, 0]) if move else lesson, scratch).lesson
        assert list(map(meaning, read_lesson(scratch).scenes)) == list(map(meaning, lesson.scenes))
        assert all(note in scratch.read_text() for note in ("# b", "# usual", "# enough") if note in text)


def test_a_value_may_be_a_table_or_a_list_of_tables():
    presses = ({"say": "a" * 60, "set": {"lr": 1}}, {"say": "b" * 60})
    scene = {"press": presses, "change": ({"after": 2, "lr": 0.5},), "style": {"size": (1, 2)}, "seed": 1}
    text = edited("[[scene]] # mine\n", {"scene": [scene]})
    assert all(part in text for part in ("[[scene.press]]", "change = [{after = 2", "[scene.style]"))
    text = text.replace('bb"', 'bb" # second')
    scene |= {"press": (presses[0], {"say": "c"}, {}), "change": ({"after": 3}, {"after": 4})}
    text = edited(text, {"scene": [scene]})
    assert 'say = "c" # second' in text
    assert tomllib.loads(text)["scene"] == [
        {
            "press": [presses[0], {"say": "c"}, {}],
            "change": [{"after": 3}, {"after": 4}],
            "style": {"size": [1, 2]},
            "seed": 1,
        }
    ]
