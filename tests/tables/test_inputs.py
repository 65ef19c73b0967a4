"""Several columns as x, and more than two labels as y."""

import tomllib

import numpy as np
import pytest

from sgdviz.lessons.carried_table import columns_of, section_of
from sgdviz.lessons.file_keys import format_needed
from sgdviz.lessons.lesson import LessonError
from sgdviz.lessons.lesson_writing import _table_text
from sgdviz.tables.columns import Columns, TableError
from tests.tables.loading import load, load_file

BIRDS = """name,wing,sex,site,mass,seen,kind
Ann,10.5,F,7,300,2024-01-03,tern
Bob,11.5,m,NA,NA,2024-01-04,Gull
Cyd,12.5,f,7,350,2024-01-02,auk
Dan,13.5,NA,7,360,2024-01-05,auk
NA,14.5,M,NA,410,2024-01-09,gull
Eve,15.5,f,7,420,2024-01-10,
Fay,16.5,m,7,390,2024-01-12,Tern
Total,94.5,,42,2230,,
"""


def test_all_takes_what_can_be_used_and_names_the_rest():
    columns = load(BIRDS, "all")
    assert (columns.x_names, columns.y_name) == (("wing", "sex", "mass", "seen"), "kind")
    assert columns.inputs.tolist() == [
        [10.5, 0, 300, 1],
        [12.5, 0, 350, 0],
        [14.5, 1, 410, 7],
        [16.5, 1, 390, 10],
    ]
    assert (columns.x_name, columns.x[0], columns.skipped) == ("wing", 10.5, 4)
    assert (columns.y.tolist(), columns.classes) == ([2, 0, 1, 2], ("auk", "gull", "tern"))
    assert columns.suggested_model == "logistic"
    assert columns.assumptions == (
        'Left out: "name" (text); "site" (constant).',
        '"seen" counts days from 2024-01-02.',
        'In "sex", "F" counts as 0 and "m" as 1.',
    )


def test_named_columns_keep_their_order_and_y_is_never_among_them():
    columns = load(BIRDS, ("mass", "2", "Mass", "kind"), "kind")
    assert (columns.x_names, columns.assumptions) == (("mass", "wing"), ('Left out: "kind" (it is y).',))


def test_a_column_named_all_wins():
    assert load("a,All,y\n1,5,2\n2,7,3\n", "all").x_names == ("All",)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (("name", "site"), r'no column of x can be used: "name" \(text\); "site" \(constant\)'),
        ("name", 'column "name" holds text'),
        ("site", 'column "site" is constant'),
        (("wing", "beak"), 'there is no column "beak"'),
        (tuple("1234567"), "x leaves no column for y"),
    ],
)
def test_refusals(x, message):
    with pytest.raises(TableError, match=message):
        load(BIRDS, x)


def test_a_hundred_columns_beside_a_long_column_of_names():
    values = np.random.default_rng(0).normal(size=(1500, 101))
    names = ",".join(["who", *(f"c{k}" for k in range(101))])
    rows = (",".join([f"person {k} of us", *map(repr, row)]) for k, row in enumerate(values.tolist()))
    columns = load("\n".join([names, *rows]), "all")
    np.testing.assert_array_equal(np.column_stack([columns.inputs, columns.y]), values)
    assert columns.assumptions == ('Left out: "who" (text).',)


def test_closing_rows_are_no_records_and_no_class():
    rows = "a,b,y\n1,-5,1\n2,4,2\n3,-3,4\n4,2,3\n5,1,6\n"
    assert load(rows + "15,-1,16\n", "all").y.tolist() == [1, 2, 4, 3, 6]
    columns = load("who,a,y\np,1,u\nq,2,v\nr,3,w\nMean,2,any\n", "a", "y")
    assert (columns.y.tolist(), columns.classes) == ([0, 1, 2], ("u", "v", "w"))


def test_twenty_labels_are_the_most():
    def table(count):
        return "x,y\n" + "".join(f"{k},kind {chr(97 + k % count)}\n" for k in range(60))

    assert load(table(20)).labels()[0].tolist() == list(range(20)) * 3
    with pytest.raises(TableError, match='2 to 20 labels, and column "y" has 21'):
        load(table(21))


def test_another_spelling_makes_no_new_label():
    columns = load("x,y\n1,Caf\u00e9\n2,tea\n3,cafe\u0301\n4,tea.\n5,ｔｅａ\n6,milk\n")
    assert (columns.y.tolist(), columns.classes) == ([0, 2, 0, 2, 2, 1], ("Café", "milk", "tea"))


def test_numbers_serve_as_classes_but_labels_not_as_amounts():
    values, names = Columns([1, 2, 3, 4], [10, 9, -1, 9], "x", "y").targets(classifies=True)
    assert (values.tolist(), names) == ([2, 1, 0, 1], ("-1", "9", "10"))
    with pytest.raises(TableError, match="3 labels, which are not amounts; use the logistic model"):
        load(BIRDS, "all").targets(classifies=False)


def test_the_reading_settings_read_the_same_rows_again(tmp_path):
    # b is constant only in the rows that are complete, and its own gap is one that is skipped.
    content = "2019,b,c,y\n1,5,2,3\n2,6,NA,4\n3,5,7,8\n4,NA,1,2\n5,5,3,1\n"
    first = load_file(tmp_path, content, x="all", header=True)
    again = load_file(tmp_path, content, **first.reading_settings)
    assert first.x_names == ("2019", "c")
    assert (again.same_as(first), again.assumptions) == (True, first.assumptions)


def test_tables_that_differ_in_a_later_input_are_not_the_same():
    one, other = (Columns([[1, 2], [3, last]], [0, 1], ("a", "b"), "y") for last in (4, 5))
    assert not one.same_as(other)


@pytest.mark.parametrize(
    ("x", "y", "needed"), [("all", "kind", 2), ("wing", "kind", 2), ("sex", "mass", 2), ("wing", "sex", 1)]
)
def test_a_lesson_carries_them(x, y, needed):
    columns = load(BIRDS, x, y)
    document = tomllib.loads(_table_text(columns))
    again = columns_of(document["table"][0])
    assert (again.same_as(columns), again.meanings, format_needed(document)) == (
        True,
        columns.meanings,
        needed,
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"inputs": ["a", "b"]}, "line 1 of rows must be 3 numbers"),
        ({"inputs": "a"}, "inputs must be a list of texts"),
        ({"x": "a"}, "inputs takes the place of x"),
        ({"classes": ["a", "b"]}, "classes must be 2 to 20 names"),
    ],
)
def test_a_wrong_carried_table_is_refused(change, message):
    entry = {key: value for key, value in section_of(load(BIRDS, "all")).items() if value is not None}
    with pytest.raises(LessonError, match=message):
        columns_of(entry | change)
