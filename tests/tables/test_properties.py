"""Long tables, tables written in random styles, and damaged ones."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdviz.tables.columns import TableError
from sgdviz.tables.reading import read_columns
from tests.tables.loading import load, pairs, table_of
from tests.tables.test_layouts import ONE_SKIPPED, SAME

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

STYLES = {
    "plain": "{:.2f}".format,
    "exact": repr,
    "scientific": "{:e}".format,
    "thousands": "{:,.2f}".format,
    "comma": lambda value: f"{value:.2f}".replace(".", ","),
    "european": lambda value: f"{value:,.2f}".translate(str.maketrans(",.", ".,")),
    "dollars": "${:,.2f}".format,
}


def written(rows, delimiter, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


@seeded
@given(
    cents=st.lists(
        st.tuples(*[st.integers(-(10**8), 10**8)] * 2), min_size=2, max_size=4, unique_by=lambda r: r[0]
    ),
    style=st.sampled_from(sorted(set(STYLES) - {"scientific"})),
    delimiter=st.sampled_from(",;\t| "),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from(["", "Results\n", "Run 7 of 9, day 2\n\n"]),
    header=st.booleans(),
    note=st.sampled_from([[], ["ok"], ['a, "b"; c'], ["two\nlines"]]),
)
def test_any_style_gives_back_the_numbers(cents, style, delimiter, quoting, title, header, note):
    records = [(x / 100, y / 100) for x, y in cents]
    rows = [["a", "b", "note"][: 2 + len(note)]] * header + [
        [*map(STYLES[style], row), *note] for row in records
    ]
    columns = load(title + written(rows, delimiter, quoting=quoting), "1", "2")
    assert (pairs(columns), columns.skipped) == (records, 0)


@seeded
@given(
    text=st.sampled_from([*SAME.values(), *ONE_SKIPPED.values()]),
    edits=st.lists(
        st.tuples(
            st.integers(0, 120),
            st.integers(0, 6),
            st.binary(max_size=3) | st.text('",;\t |\n\r#-.e019(%€\u00a0\x0c', max_size=4).map(str.encode),
        ),
        max_size=6,
    ),
)
def test_a_damaged_file_gives_records_or_one_line(tmp_path_factory, text, edits):
    content = text.encode(errors="replace")
    for position, length, inserted in edits:
        content = content[:position] + inserted + content[position + length :]
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(content)
    try:
        outcome = load(path).name
    except TableError as error:
        (outcome,) = str(error).splitlines()
    assert outcome.startswith("damaged.csv")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("delimiter", ",; ")
def test_a_long_table_with_odd_rows_far_down(style, delimiter):
    records = (np.random.default_rng(0).integers(-(10**6), 10**6, (20_000, 2)) / 100).tolist()
    rows = [["ok", *map(STYLES[style], record)] for record in records]
    for row in rows[5000:9000]:
        row[0] = "two\nlines"
    odd = [
        ["#a"],
        ["a", "NA", "1"],
        ["b", "-", "1"],
        ["c", "1", "1-2"],
        ["Total", "1", "1"],
        ["d", "1", "2", "3"],
    ]
    for count, row in enumerate([*odd, []]):
        rows.insert(19_000 - 2500 * count, row)
    columns = load(written([["note", "x", "y"], *rows], delimiter))
    assert (pairs(columns), columns.skipped) == ([tuple(record) for record in records], len(odd))


def test_a_late_cell_settles_the_earlier_ones():
    columns = load("x\ty\n" + "1,250\t1\n" * 30_000 + "2,5\t3\n")
    assert (columns.x[0], columns.x[-1]) == (1.25, 2.5)


def test_a_late_refusal_names_its_line():
    with pytest.raises(TableError, match='"3 lb" on line 40,003'):
        load("x,y\n\n" + "1,1 kg\n2,2 kg\n" * 20_000 + "3,3 lb\n")


def test_progress_rises_from_0_to_1():
    progress = list(read_columns(table_of("x,y\n" + "1.5,2\n2.5,3\n" * 150_000), 0, 1))
    assert len(progress) > 1
    assert [0, *progress, 1] == sorted([0, *progress, 1])


@pytest.mark.parametrize(
    ("late", "value"), [("2.5", 2.5), ("2,5", 2.5), ("1e3", 1000), ("1" + "0" * 20, 1e20)]
)
def test_a_late_fraction_among_whole_numbers(late, value):
    columns = load("x;y\n" + "1;2\n" * 40_000 + f"{late};3\n")
    assert (columns.x[-1], columns.skipped) == (value, 0)


def test_a_late_doubtful_mark_among_whole_numbers_is_refused():
    with pytest.raises(TableError, match=r'"1\.200" on line 40,002 could'):
        load("x;y\n" + "950;2\n" * 40_000 + "1.200;3\n")


def test_a_column_can_be_both_x_and_y():
    assert pairs(load("x,y\n" + "1.5,2\n2,3\n" * 20_000, "x", "x")) == [(1.5, 1.5), (2, 2)] * 20_000
