"""Numbers and labels as people write them."""

import pytest

from sgdviz.tables.columns import TableError
from tests.tables.loading import load


def table(cells, delimiter, other="7"):
    rows = [f'"{cell}"{delimiter}{row}{delimiter}"{other}"' for row, cell in enumerate(cells.split("|"))]
    return "\n".join([delimiter.join("vkz"), *rows])


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,234.5|2,000|3", [1234.5, 2000, 3]),
        ("1.234,5|2.000|3", [1234.5, 2000, 3]),
        ("1,234,567|1,001", [1234567, 1001]),
        ("1.234.567|1.001", [1234567, 1001]),
        ("12,34,567|1,001", [1234567, 1001]),
        ("1\u00a0234,5|1\u202f000|2 000", [1234.5, 1000, 2000]),
        ("1'234.5|1’000", [1234.5, 1000]),
        ("0,125|1,250", [0.125, 1.25]),
        ("0.125|1.250", [0.125, 1.25]),
        ("950|1,200|1,234", [950, 1200, 1234]),
        ("1.5|2,5|3", [1.5, 2.5, 3]),
        ("−3|(4.5)|5-|+6|-.5|7.", [-3, -4.5, -5, 6, -0.5, 7]),
        ("1e3|-2.5E-2|1,5e+1", [1000, -0.025, 15]),
        ("$1,200|-$3|($4.50)|5", [1200, -3, -4.5, 5]),
        ("1,5 €|2 €", [1.5, 2]),
        ("12.5%|50 %", [12.5, 50]),
        ("1.5 kg|2kg|3 kg", [1.5, 2, 3]),
        ("1 year|2 years", [1, 2]),
        ("１２|3", [12, 3]),
    ],
)
def test_notations(cells, values, delimiter):
    columns = load(table(cells, delimiter), "v", "k")
    assert (columns.x.tolist(), columns.skipped) == (values, 0)


@pytest.mark.parametrize(
    ("cells", "delimiter", "other", "first"),
    [
        ("1,234|2,345", ",", "7", 1234),
        ("1.234|2.345", ",", "7", 1.234),
        ("1.234|2.345", "\t", "7", 1.234),
        ("1,234|2,345", ";", "7", 1.234),
        ("1,234|2,345", ",", "7,5", 1.234),
        ("1,234|2,345", "\t", "7.5", 1234),
        ("1.234|2.345", ";", "7,5", 1234),
        ("1.234|2.345", ";", "7.5", 1.234),
    ],
)
def test_a_doubtful_mark_follows_the_rest_of_the_table(cells, delimiter, other, first):
    assert load(table(cells, delimiter, other), "v", "k").x[0] == first


@pytest.mark.parametrize(
    ("cells", "delimiter", "cause"),
    [
        ("1,234|2,345", "\t", r'"1,234" on line 2 could .* \(1234\) .* \(1,2340\)'),
        ("1.234|2.345", ";", '"1.234" on line 2 could'),
        ("950|1.200", "\t", '"1.200" on line 3 could'),
        ("1.5|2,5|1,234", ",", '"1,234" on line 4 could'),
        ("2 kg|500 g|3 kg", ",", 'mixes units, as in "2 kg" on line 2 and "500 g" on line 3'),
        ("$2|€3|4|5|6", ",", "mixes units"),
        ("10:30|11:45", ",", 'dates or times, such as "10:30" on line 2'),
        ("red|blue|3", ",", 'holds text, such as "red" on line 2'),
        ("NA|", ",", "has no values"),
        ("1e200|1", ",", "too large to square"),
    ],
)
def test_what_cannot_be_known_is_refused(cells, delimiter, cause):
    with pytest.raises(TableError, match=cause):
        load(table(cells, delimiter), "v", "k")


@pytest.mark.parametrize(
    "cell", ["5k", "50%", "10²", "1-2", "1/2", "<5", "1.2.3", "12 34", "--3", "(3", "0x1F"]
)
def test_an_odd_cell_among_numbers_is_skipped(cell):
    columns = load(table(f"1|{cell}|2|4", ","), "v", "k")
    assert (columns.x.tolist(), columns.skipped) == ([1, 2, 4], 1)


@pytest.mark.parametrize(
    ("cells", "classes", "values"),
    [
        ("yes|No| YES |NA|no", ("No", "yes"), [1, 0, 1, 0]),
        ("TRUE|FALSE|", ("FALSE", "TRUE"), [1, 0]),
        ("class 2|class 1|?", ("class 1", "class 2"), [1, 0]),
        ("None|Some|n/a", ("None", "Some"), [0, 1]),
        ("+|-|NA", ("+", "-"), [0, 1]),
    ],
)
def test_two_labels_become_classes(cells, classes, values):
    columns = load(table(cells, ","), "k", "v")
    assert (columns.classes, columns.y.tolist(), columns.skipped) == (classes, values, 1)
    assert columns.suggested_model == "logistic"


def test_too_many_labels_are_named():
    with pytest.raises(TableError, match=r'has 21: "a" on line 2, "b" on line 3, "c" on line 5'):
        load(table("|".join("abacdefghijklmnopqrstu"), ","), "k", "v")


def test_a_footnote_is_no_label():
    assert load("x,y\n1,a\n2,b\n3,a\nSource,our lab\n").classes == ("a", "b")
