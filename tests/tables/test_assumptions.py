"""What the reader had to assume is said, and one setting corrects it."""

import pytest

from sgdviz.tables import encodings
from sgdviz.tables.columns import TableError
from tests.tables.loading import load, load_file, pairs

RUSSIAN = "часы;баллы\r\n1;3\r\n2;5\r\n".encode("cp1251")
JAPANESE = "勉強時間（週）,点数\r\n1,3\r\n2,5\r\n".encode("shift_jis")


def with_y(values):
    return "x,y\n" + "".join(f"{row},{value}\n" for row, value in enumerate(values.split()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["x", "Größe"])
def test_a_plain_table_needs_no_assumption(tmp_path, encoding, name):
    assert load_file(tmp_path, f"{name},y\n1,3\n2,5\n".encode(encoding)).assumptions == ()


def test_an_assumed_code_page_is_named(tmp_path):
    assert load_file(tmp_path, RUSSIAN).assumptions == ("Read as Windows-1252.",)


@pytest.mark.parametrize(("content", "page", "name"), [(RUSSIAN, "1251", "баллы"), (JAPANESE, "932", "点数")])
def test_the_code_page_is_that_of_this_computer(tmp_path, monkeypatch, content, page, name):
    monkeypatch.setattr(encodings, "excel_code_page", lambda: f"cp{page}")
    columns = load_file(tmp_path, content)
    assert (columns.y_name, columns.assumptions) == (name, (f"Read as Windows-{page}.",))


@pytest.mark.parametrize(
    ("content", "encoding", "name"), [(RUSSIAN, "cp1251", "баллы"), (JAPANESE, "shift_jis", "点数")]
)
def test_a_chosen_encoding(tmp_path, content, encoding, name):
    columns = load_file(tmp_path, content, encoding=encoding)
    assert (columns.y_name, pairs(columns), columns.assumptions) == (name, [(1, 3), (2, 5)], ())


@pytest.mark.parametrize("encoding", encodings.COMMON_ENCODINGS)
def test_every_listed_encoding_reads(tmp_path, encoding):
    assert load_file(tmp_path, "a,b\n1,3\n2,5\n".encode(encoding), encoding=encoding).y_name == "b"


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        (None, "Windows-1252; choose its encoding with --encoding"),
        ("utf-8", 'not text in "utf-8"; choose its encoding'),
        ("klingon", 'no encoding "klingon"'),
        ("hex", 'no encoding "hex"'),
    ],
)
def test_text_that_cannot_be_decoded(tmp_path, encoding, cause):
    with pytest.raises(TableError, match=cause):
        load_file(tmp_path, JAPANESE, encoding=encoding)


@pytest.mark.parametrize(
    ("text", "header", "xs", "skipped", "said"),
    [
        ("0,1\n150,52\n160,58\n170,66\n", None, [150, 160, 170], 0, "The first row is taken as the header."),
        ("0,1\n150,52\n160,58\n170,66\n", False, [0, 150, 160, 170], 0, ""),
        ("0,1\n1,3\n2,5\n3,7\n", None, [0, 1, 2, 3], 0, "No header: the first row is a record."),
        ("0,1\n1,3\n2,5\n3,7\n", True, [1, 2, 3], 0, ""),
        ("Trial\n\n0;1\n1;3\n2;5\n", True, [1, 2], 0, ""),
        ("a,b\n1,3\n2,5\n", True, [1, 2], 0, ""),
        ("a,b\n1,3\n2,5\n", False, [1, 2], 1, ""),
        (
            "p,q\n7,8\n8,9\n\na,b,c\n1,3,4\n2,5,4\n3,5,6\n",
            None,
            [1, 2, 3],
            0,
            "The numbers above line 6 are left out.",
        ),
    ],
)
def test_the_header(tmp_path, text, header, xs, skipped, said):
    columns = load_file(tmp_path, text, header=header, x=1, y=2)
    assert (columns.x.tolist(), columns.skipped, " ".join(columns.assumptions)) == (xs, skipped, said)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ("3 5 -999 9 -999", -999),
        ("3 5 -999 9 11", -999),
        ("650 2040 -200 -200 900", -200),
        ("3.5 999.9 -2 999.9", 999.9),
        ("3 5 -200 9 11", None),
        ("-20 -20 -5 3 12", None),
        ("-1 1 -1 1 1", None),
        ("99 99 60 85 20", None),
        ("0 0 120 130 125", None),
    ],
)
def test_a_likely_missing_value_code_is_pointed_out_and_still_fitted(values, code):
    columns = load(with_y(values))
    assert (columns.likely_missing, columns.y.tolist()) == (code, list(map(float, values.split())))
    assert [f"y = {code} in" in said for said in columns.assumptions] == [True] * (code is not None)


def test_the_missing_value_code_is_skipped_in_any_column_and_spelling(tmp_path):
    columns = load_file(tmp_path, with_y("3 -999 7 -999.0") + "-999,4\n", missing=-999)
    assert (pairs(columns), columns.skipped, columns.assumptions) == ([(0, 3), (2, 7)], 3, ())


def test_the_reading_settings_read_the_same_columns_again(tmp_path):
    content = "7;8;часы\n1;3;4\n2;-9;5\n3;7;6\n".encode("cp1251")
    first = load_file(tmp_path, content, x=3, y=2, encoding="cp1251", header=True, missing=-9)
    again = load_file(tmp_path, content, **first.reading_settings)
    assert (again.x_name, again.y_name, pairs(again)) == ("часы", "8", [(4, 3), (6, 7)])
