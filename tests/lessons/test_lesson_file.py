import os
import subprocess
import sys
from dataclasses import fields
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from sgdviz.generators import finish
from sgdviz.lessons import lesson_file
from sgdviz.lessons.lesson import Lesson, LessonError
from sgdviz.lessons.lesson_file import built_in_lesson, read_lesson, write_lesson
from sgdviz.lessons.scene import RUN_SETTINGS, SETTINGS, Scene
from sgdviz.lessons.table_source import read_table
from sgdviz.tables.columns import Columns

FORMAT_1 = Path(__file__).parent / "lesson_data" / "format-1.toml"


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("lessons") / "lesson.toml"


def meaning(scene):
    """All that a scene says, in a form that can be compared."""
    values = {name: getattr(scene, name) for name in SETTINGS}
    values |= {each.name: values[each.name] and scene.each_run(each.name) for each in RUN_SETTINGS}
    if isinstance(table := scene.table, Columns):
        about = table.x_name, table.y_name, table.classes, table.skipped, table.name
        values["table"] = table.x.tobytes(), table.y.tobytes(), about
    return values | {"ghosts": scene.ghosts and meaning(scene.ghosts)}


def saved(path, *scenes, title="", tables="carry all"):
    notices = write_lesson(Lesson(scenes, title), path, tables, overwrite=True).notices
    return read_lesson(path), notices


def long_table(path, header, rows=100_001):
    path.write_text(header + "\n" + "".join(f"a,{row % 97},{row % 89}\n" for row in range(rows)))
    return path


def test_format_1_stays_readable():
    lesson = read_lesson(FORMAT_1)
    first, carried, referred = lesson.scenes
    assert lesson.title == "Every key"
    assert first == Scene(
        "Runs, η and <b>text</b>", 'Which "one"?', "This one.",
        batch_size=("all", 8), lr=(0.05, 0.01), optimizer=("nesterov", "adam"), momentum=0.5,
        betas=((0.9, 0.999), (0.8, 0.99)), alpha=0.9, sampling="replace", schedule=("step", "cosine"),
        visible=(False, True), seed=7, start=(1, -2.5), steps=40, model="line-mse", scale=True,
        records=64, data_seed=3, noise=0.25, true=(-1, 4), x_range=(1, 3), outliers=2, sorted=True,
        view="cost", enlarged=True, selected=2, close_up=False, bounds=(-3, 3, -4, 5), excess=True,
        ring=0.5, chart=True, at=10, stepwise=True, replays=2, then_view="map",
    )  # fmt: skip
    table = Columns([0.5, 1.75, 2, 1e16], [0, 1, 0, 1], "Hours", "Passed", 1, ("no", "yes"), "exam.csv")
    assert meaning(carried) == meaning(Scene(time=50, overhead=2, parallel=16, table=table))
    path = FORMAT_1.resolve().parent / "tables" / "marks.xlsx"
    assert referred == Scene(budget=500, table=path, x="Hours", y="3", sheet="Autumn")


def test_every_setting_survives_saving_elsewhere(tmp_path):
    scenes = read_lesson(FORMAT_1).scenes + read_lesson(FORMAT_1.with_name("format-2.toml")).scenes
    for each in fields(Scene):
        assert any(getattr(scene, each.name) != each.default for scene in scenes), each.name
    again, _ = saved(tmp_path / "copy.toml", *scenes)
    assert list(map(meaning, again.scenes)) == list(map(meaning, scenes))


@pytest.mark.parametrize(
    ("scene", "number"),
    [
        *((scene, 1) for scene in read_lesson(FORMAT_1).scenes),
        (Scene(ghosts=Scene()), 2),
        (Scene(view="none"), 2),
        (Scene(notes='\n[[scene]]\n# """ \\\n\r\x1b"'), 2),
        (Scene(table=Path("t.csv"), x=("a", "b")), 2),
        (Scene(table=Columns([0, 1], [2, 3], "day", "y", first_date=date(2020, 1, 2))), 2),
        (Scene(table=Path("t.csv"), header=False), 2),
        (Scene(table=Path("t.csv"), missing=0), 2),
    ],
)
def test_only_a_lesson_with_a_new_key_or_value_says_format_2(scratch, scene, number):
    saved(scratch, Scene(), scene)
    assert scratch.read_text(encoding="utf-8").startswith(f"format = {number}\n")


def test_the_built_in_lesson_survives_saving(scratch):
    write_lesson(built_in_lesson(), scratch, overwrite=True)
    assert read_lesson(scratch) == built_in_lesson()


def test_only_what_differs_is_written_and_shared_values_once(scratch):
    scene = Scene(batch_size=(5, 5), lr=(0.1, 0.2), optimizer=("sgd", "sgd"), betas=((0.5, 0.6),) * 2)
    saved(scratch, Scene(), scene)
    assert scratch.read_text() == (
        "format = 1\n\n[[scene]]\n\n[[scene]]\nbatch-size = 5\nlr = [0.1, 0.2]\nbetas = [0.5, 0.6]\n"
    )


@given(st.integers(1, 6), st.data())
def test_runs_survive_however_alike(scratch, runs, data):
    def values(*options):
        return data.draw(st.sampled_from([1, runs]).flatmap(
            lambda count: st.lists(st.sampled_from(options), min_size=count, max_size=count)
        ))  # fmt: skip

    scene = Scene(batch_size=values("all", 1), lr=values(0.1, 1e-7), betas=values((0.9, 0.999), (0, 0.5)))
    scene = scene.changed(selected=scene.run_count)
    assert meaning(saved(scratch, scene)[0].scenes[0]) == meaning(scene)


@settings(max_examples=200)
@example("1/√B")
@example("\x1b\\e\x7f\n[[scene]] # '''")
@given(st.text(max_size=60) | st.text("aé€ηÃ©√“”'\"\\\r\n 学", max_size=200))
def test_any_text_survives(scratch, text):
    scene = Scene(title=text, table=Columns([1, 2], [0, 1], text, text, classes=(text, "b"), name=text))
    lesson, _ = saved(scratch, scene, title=text)
    assert (lesson.title, meaning(lesson.scenes[0])) == (text, meaning(scene))


@given(st.lists(st.floats(-1e150, 1e150), max_size=20))
def test_carried_numbers_keep_every_bit(scratch, values):
    scene = Scene(table=Columns([0, 1, *values], [-0.0, 5e-324, *values[::-1]], "x", "y"))
    assert meaning(saved(scratch, scene)[0].scenes[0]) == meaning(scene)


def test_a_shared_table_is_carried_once_and_outlives_its_file(tmp_path):
    table = tmp_path / "marks.csv"
    table.write_text("Hours,Passed\n1,no\nNA,no\n2,yes\n3,no\n")
    columns = finish(read_table(Scene(table=table, x="Hours", y="Passed")))
    path = tmp_path / "lesson.toml"
    _, notices = saved(path, Scene(table=table, x="Hours", y="Passed"), Scene(table=columns, x="1"))
    table.unlink()
    one, other = read_lesson(path).scenes
    assert notices == []
    assert one.table is other.table
    assert meaning(one) == meaning(Scene(table=columns))
    assert (one.table.classes, one.table.skipped) == (("no", "yes"), 1)


@pytest.mark.parametrize("header", ["id,Hours,Mark", "id,3,Mark"])
def test_a_long_table_is_referred_to_and_moves_with_the_lesson(tmp_path, header):
    (tmp_path / "old" / "data").mkdir(parents=True)
    columns = finish(
        read_table(Scene(table=long_table(tmp_path / "old/data/long.csv", header), x="2", y="3"))
    )
    _, notices = saved(tmp_path / "old/lesson.toml", Scene(table=columns), Scene(table=columns))
    assert len(notices) == 2
    assert "more than 100,000 rows" in notices[0]
    assert "data/long.csv" in notices[1]
    scene = read_lesson((tmp_path / "old").rename(tmp_path / "new") / "lesson.toml").scenes[0]
    assert np.array_equal(finish(read_table(scene)).x, columns.x)


def test_a_table_at_the_limit_is_carried(tmp_path):
    table = long_table(tmp_path / "long.csv", "id,Hours,Mark", 100_000)
    lesson, notices = saved(tmp_path / "lesson.toml", Scene(table=table))
    assert (len(lesson.scenes[0].table.x), notices) == (100_000, [])


@pytest.mark.parametrize("path", [None, Path("gone.csv")])
def test_a_long_table_without_a_file_is_carried(scratch, path):
    scene = Scene(table=Columns(np.arange(100_001), np.ones(100_001), "x", "y", path=path))
    assert meaning(saved(scratch, scene)[0].scenes[0]) == meaning(scene)


def test_an_unreadable_table_keeps_its_reference(tmp_path):
    scene = Scene(table=tmp_path.resolve() / "gone.csv", x="a", y="2")
    lesson, (notice, _) = saved(tmp_path / "lesson.toml", scene)
    assert lesson.scenes == (scene,)
    assert "gone.csv: there is no such file" in notice


def test_a_windows_path_opens_anywhere(scratch):
    scratch.write_text("format = 1\n[[scene]]\ntable = 'data\\marks.csv'")
    assert read_lesson(scratch).scenes[0].table == scratch.resolve().parent / "data" / "marks.csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(scratch, encoding, line_end):
    text = "format = 1\n[[scene]]\ntitle = 'Größe – “café” for 5 €'\nsteps = 7\n".replace("\n", line_end)
    scratch.write_bytes(("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding))
    assert read_lesson(scratch).scenes == (Scene("Größe – “café” for 5 €", steps=7),)


def test_no_break_spaces_from_a_web_page_matter_only_in_texts(scratch):
    scratch.write_text("format = 1\n[[scene]]\n\xa0\xa0title\xa0=\xa0'5\xa0km'", encoding="utf-8")
    assert read_lesson(scratch).scenes == (Scene("5\xa0km"),)


TWO_SCENES = "format = 1\n[[scene]]\n[[scene]]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO_SCENES + "lr = -1", "scene 2: lr must be a number from"),
        (TWO_SCENES + "lr = nan", "scene 2: lr must be a number from"),
        (TWO_SCENES + "batch_size = 1", 'scene 2: unknown key "batch_size"; did you mean "batch-size"?'),
        (TWO_SCENES + "learning-rate = 1", 'scene 2: unknown key "learning-rate"; did you mean "lr"?'),
        (TWO_SCENES + "steps = 5\nbudget = 5", "scene 2: budget cannot go with steps"),
        (TWO_SCENES + "table = 1", "scene 2: table must be a path in quotes or the number of a [[table]]"),
        (TWO_SCENES + "x = 'a'", "scene 2: x needs a table"),
        (TWO_SCENES + "lr = 0,1", "it is not valid TOML"),
        (TWO_SCENES + "lr = " + "[" * 5000, "it is not valid TOML"),
        (TWO_SCENES + "[[table]]\nrows = '''\n1 2\n3 x\n'''", "table 1: line 2 of rows must be two numbers"),
        (TWO_SCENES + "[[table]]\nrows = '1 2'", "table 1: fewer than two rows"),
        (TWO_SCENES + "[[scene]]\n" * 999, "it has 1,001 scenes; the limit is 1,000"),
        (TWO_SCENES + 'steps = "30"', "scene 2: steps must be a whole number from 1"),
        (TWO_SCENES + "[scene.ghosts]\nlr = -1", "scene 2: ghosts: lr must be a number from"),
        (TWO_SCENES + "[scene.ghosts.ghosts]", "scene 2: ghosts must be settings below"),
        ("```toml\n" + TWO_SCENES + "```", "line 1 begins with ```; remove the code fence"),
        *(
            (TWO_SCENES + form.format(".".join([part] * 30_000)), "line 4 has a key of more than 8 dotted")
            for form in ("{} = 1", "[{}]", "x = {{{} = 1}}")
            for part in ("a", ' "a" ')
        ),
        ("format = 3\nnovel = 1", "format 3 needs a newer sgdviz"),
        ("format = 1\nsteps = 1", 'unknown key "steps"; settings go below a [[scene]] line'),
        ("format = 1\n[scene]", "each scene must begin with the line [[scene]]"),
        ("format = 1", "a lesson needs at least one scene"),
        ("", "format is missing"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_refusal_names_the_file_the_place_and_the_cause(scratch, text, message):
    scratch.write_text(text)
    with pytest.raises(LessonError) as refusal:
        read_lesson(scratch)
    assert str(refusal.value).startswith(f"lesson.toml: {message}")


@pytest.mark.parametrize(
    ("line", "advised"),
    [
        *(
            (line, True)
            for line in ('steps = "30"', 'lr = ["0.1", 1, 2]', 'sorted = "true"', 'start = "[1, 2]"')
        ),
        *((line, False) for line in ('steps = "many"', 'steps = "-3"', "steps = 0")),
    ],
)
def test_removing_the_quotes_is_advised_where_it_would_help(scratch, line, advised):
    scratch.write_text(TWO_SCENES + line)
    with pytest.raises(LessonError) as refusal:
        read_lesson(scratch)
    assert str(refusal.value).endswith("; remove the quotes") == advised


def test_dots_and_fences_in_texts_and_comments_are_only_text(scratch):
    text = "a." * 20 + "\n```"
    scratch.write_text(f"format = 1 # {'a.' * 20}\n[[scene]]\ntitle = '''{text}'''")
    assert read_lesson(scratch).scenes[0].title == text


def test_what_is_no_lesson_file_is_refused(tmp_path):
    with (tmp_path / "huge.toml").open("wb") as huge:
        huge.truncate(lesson_file.MOST_BYTES + 1)
    (tmp_path / "folder.toml").mkdir()
    for name, cause in (("huge", "limit of 100 MB"), ("folder", "it is a folder"), ("gone", "no such file")):
        with pytest.raises(LessonError, match=f"{name}.toml: .*{cause}"):
            read_lesson(tmp_path / f"{name}.toml")


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "lesson.toml"
    path.write_text("old")
    monkeypatch.setattr(lesson_file, "MOST_BYTES", 100)
    with pytest.raises(LessonError, match="larger than"):
        write_lesson(built_in_lesson(), path, overwrite=True)
    with pytest.raises(LessonError, match="there is no folder"):
        write_lesson(Lesson((Scene(),)), tmp_path / "gone" / "lesson.toml")
    assert (os.listdir(tmp_path), path.read_text()) == (["lesson.toml"], "old")


def test_a_file_name_in_no_encoding_does_not_stop_a_save(scratch):
    lesson, _ = saved(scratch, Scene(table=Columns([1, 2], [3, 4], "x", "y", name="caf\udce9.csv")))
    assert lesson.scenes[0].table.name == "caf?.csv"


def read_or_refuse(path):
    try:
        return isinstance(read_lesson(path), Lesson)
    except LessonError as error:
        return str(error).startswith(path.name) and len(str(error).splitlines()) == 1


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 30), st.binary(max_size=4)), max_size=3))
def test_damaged_bytes_give_a_lesson_or_a_refusal(scratch, wounds):
    content = bytearray(FORMAT_1.read_bytes())
    for place, length, stuffing in wounds:
        content[place : place + length] = stuffing
    scratch.write_bytes(content)
    assert read_or_refuse(scratch)


def test_any_value_for_any_key_gives_a_lesson_or_a_refusal(scratch):
    lines = FORMAT_1.read_text(encoding="utf-8").splitlines()
    values = ["0", "-1", "inf", "nan", "9" * 400, "true", "''", '"\\u0000\\n"', "2020-01-01", "{a = 1}"]
    values += ["[]", "[[]]", "[1, [2]]", "[1, 2, 3]", "['a', 'b']", "[{}]"]
    for number, line in enumerate(lines):
        for value in values if " = " in line else ():
            changed = [*lines[:number], f"{line.split()[0]} = {value}", *lines[number + 1 :]]
            scratch.write_text("\n".join(changed), encoding="utf-8")
            assert read_or_refuse(scratch), changed[number]


def test_the_built_in_lesson_imports_little():
    code = "import sys; from sgdviz.lessons.lesson_file import *; built_in_lesson(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=Path(__file__).parents[2])
    assert not {"charset_normalizer", "tomlkit", "sgdviz.tables.opening", "PySide6"} & set(modules.split())


def test_the_manuals_examples_are_lessons(scratch):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    counts = []
    for block in manual.split("```toml\n")[1:]:
        scratch.write_text(block.partition("```")[0], encoding="utf-8")
        counts.append(len(read_lesson(scratch).scenes))
    assert counts == [2, 1, 1, 1, 1]
