"""However a table is laid out, it gives the same records."""

import pytest

from sgdviz.tables.columns import TableError
from tests.tables.loading import load, pairs, table_of

RECORDS = [(1.5, 2), (2.5, 7), (4, 5), (6, 9)]
BODY = "1.5,2\n2.5,7\n4,5\n6,9\n"
CLEAN = "dose,effect\n" + BODY
NAMED = "name,dose,effect\nAl,1.5,2\nBo,2.5,7\nCy,4,5\nDi,6,9\n"

SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "padded commas": CLEAN.replace(",", " , "),
    "comma and space": CLEAN.replace(",", ", "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "uneven tabs": "dose\teffect\n1.5\t\t2\n2.5\t7\n4\t\t5\n6\t9\n",
    "aligned": "  dose   effect\n  ----   ------\n   1.5        2\n   2.5        7\n     4\t5\n 6  9  \n",
    "aligned names": "city  dose  effect\nNew York  1.5  2\nRome  2.5  7\nSan Luis Rey  4  5\nLa Paz  6  9",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, spaces": "dose effect\n1,5 2,0\n2,5 7,0\n4,0 5,0\n6,0 9,0\n",
    "decimal commas, quoted": 'dose,effect\n"1,5",2\n"2,5",7\n4,5\n6,9\n',
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "stated": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Trial 3, spring 2024\n\n" + CLEAN,
    "padded title": "Trial 3,\n,\n" + CLEAN,
    "title with a stray quote": '"Trial 3\n' + CLEAN,
    "prose": "We gave 4 doses, in 2 weeks, to 36 mice.\nSee page 12 for more.\n" * 6 + CLEAN,
    "details": "Exported by,Lab\nRows,4\n\n" + CLEAN,
    "details over names": "Rows,4,4\n" + NAMED,
    "comments": "# made in 2024, by us\n# 1,2\ndose,effect\n# mg\n" + BODY + "# the end\n",
    "hashtags": NAMED.replace("Al", "#ai").replace("Cy", "# 1").replace("Di", "#ml"),
    "hashtags, aligned": NAMED.replace("Bo", "#ai").replace("Di", "#ml").replace(",", " "),
    "R row names, commas": '"dose","effect"\n"plot a",1.5,2\n"plot b",2.5,7\n"c",4,5\n"d",6,9\n',
    "arff": "% By us, 2024\n@RELATION t\n\n@attribute dose real\n@attribute 'effect' {2,5,7,9}\n@data\n"
    + BODY
    + "%\n",
    "an unnamed column of notes": "dose,effect,\n1.5,2,late\n2.5,7,\n4,5,\n6,9,\n",
    "an unnamed column of numbers": "dose,effect,\n1.5,2,0.5\n2.5,7,0.1\n4,5,\n6,9,\n",
    "commented header": "# dose effect\n" + BODY.replace(",", " "),
    "labelled header": "Data: dose effect\n" + BODY.replace(",", " "),
    "units": "dose,effect\nmg,cm\n" + BODY,
    "bracketed units": "dose,effect\n(drops),[score]\n" + BODY,
    "groups": "Given,Seen\n" + CLEAN,
    "empty rows": "\n\ndose,effect\n\n1.5,2\n,\n2.5,7\n   \n4,5\n6,9\n,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below": "dose,effect\n" + BODY.replace("\n", ",\n"),
    "empty first column": ",dose,effect\n,1.5,2\n,2.5,7\n,4,5\n,6,9\n",
    "footnote": CLEAN + "\nSource: our lab\n",
    "markdown": "```\n| dose | effect |\n|:--|--:|\n| 1.5 | 2 |\n| 2.5 | 7 |\n| 4 | 5 |\n| 6 | 9 |\n```\n",
    "R row names": 'dose effect\n"1" 1.5 2\n"2" 2.5 7\n"3" 4 5\n"4" 6 9\n',
    "R row names, tabs": NAMED.removeprefix("name,").replace(",", "\t"),
    "omitted last cells": "dose,effect,note\n1.5,2\n2.5,7,late\n4,5\n6,9\n",
    "cells of two lines": 'note,dose,effect\n"a\n3,3,3\nb",1.5,2\n"c, ""d""",2.5,7\n,4,5\n5" nail,6,9\n',
    "unclosed quote": NAMED.replace("Bo", '"Bo'),
    "two unclosed quotes": NAMED.replace("Al", '"Al').replace("Cy", '"Cy'),
    "spaces before quotes": 'name, dose, effect\n"A, l", "1.5", 2\nBo, "2.5", 7\nCy, 4, 5\nDi, 6, 9\n',
    "commas in names": NAMED.replace(",", ";")
    .replace(".", ",")
    .replace("o;", "o, 3;")
    .replace("l;", "l, 1;"),
    "lists in cells": "tags,dose,effect\na;1;b,1.5,2\na;2;b,2.5,7\nc;3;b,4,5\nc;4;d,6,9\n",
    "numbers in names": "room;dose;effect\nA 101 x;1.5;2\nB 102 y;2.5;7\nC 103 z;4;5\nD 104 z;6;9\n",
    "colours": "colour,dose,effect\n#f00,1.5,2\n#0f0,2.5,7\n#00f,4,5\n#fff,6,9\n",
    "average as a category": NAMED.replace("Bo", "Average").replace("Di", "Average"),
    "Max as a name": NAMED.replace("Di", "Max"),
    "half a surrogate pair": "tags,dose,effect\n\ud800;1;b,1.5,2\na;2;b,2.5,7\nc;3;b,4,5\nc;4;d,6,9\n",
    "times": "when;dose;effect\n" + "".join(f"31.01.2024 10:00;{x};{y}\n" for x, y in RECORDS),
    "padded with NULs": NAMED.replace("Bo", "Bo\0\0\0"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_reads_as_the_clean_table(text):
    columns = load(text, " DOSE", "effect")
    assert (pairs(columns), columns.skipped) == (RECORDS, 0)
    assert (columns.x_name, columns.y_name, columns.name) == ("dose", "effect", "Pasted table")


@pytest.mark.parametrize("above", ["", "Trial 3\n", "Trial, spring, north\n\n", "# a note\n"])
@pytest.mark.parametrize("delimiter", ",; \t")
def test_no_header_loses_no_row(above, delimiter):
    columns = load(above + BODY.replace(",", delimiter))
    assert pairs(columns) == RECORDS


@pytest.mark.parametrize("mark", ["#", "%"])
@pytest.mark.parametrize("names", ["   decimal   water\n#   time    level cm", "      time   level"])
def test_a_comment_that_does_not_name_every_column_is_no_header(names, mark):
    rows = "2001   1    2001.0    10.0\n2001   7    2001.5    11.0\n2002   1    2002.0    12.0\n"
    text = f"# Pond gauge\n#{names}\n{rows}".replace("#", mark)
    assert pairs(load(text, "3", "4")) == [(2001, 10), (2001.5, 11), (2002, 12)]
    with pytest.raises(TableError, match='no column "time"'):
        load(text, "time", "level")


@pytest.mark.parametrize(
    "rows",
    ["about 1,no\n2,yes\n3,no\n4,yes\n", "2024-02-27,about 1\n2024-02-28,3\n2024-02-29,5\n2024-03-01,7\n"],
)
def test_an_unreadable_first_record_is_no_second_row_of_names(rows):
    columns = load("a,b\n" + rows)
    assert (columns.x_name, len(columns.x), columns.skipped) == ("a", 3, 1)


def test_a_word_beside_a_known_label_starts_no_second_table():
    columns = load("x,y\n1,no\n2,yes\nunknown,no\n3,no\n4,yes\n")
    assert (columns.x.tolist(), columns.skipped) == ([1, 2, 3, 4], 1)


def test_thousands_commas_between_spaces_are_no_delimiters():
    columns = load("Run 7, day 2\n\n$876,655.5 $0.25 ok\n$935,815.5 $1 ok\n$76 $2 ok\n", "1", "2")
    assert pairs(columns) == [(876655.5, 0.25), (935815.5, 1), (76, 2)]


ONE_SKIPPED = {
    **{
        cell: f"{CLEAN}{cell},3\n"
        for cell in ("", "NA", "nan", "-inf", "1e999", "?", "#DIV/0!", "12abc", "1_0")
    },
    "first, without a header": "NA,3\n" + BODY,
    "first, under the header": "dose,effect\nabout 3,3\n" + BODY,
    "all text": "dose,effect\n1.5,2\nlost,lost\n2.5,7\n4,5\n6,9\n",
    "commented out": CLEAN.replace("4,5", "#3,3\n4,5"),
    "commented out, last": CLEAN + "#3,3\n",
    "a comment between records": CLEAN.replace("4,5", "# a, b, c\n4,5"),
    "prose between records": CLEAN.replace("4,5", "\nSecond week\n4,5"),
    "cut short": CLEAN + "8",
    "too many cells": CLEAN + "1,200,3\n",
    "aligned with a hole": "k dose effect\n0 1.5 2\n1 2.5 7\n3 3\n0 4 5\n1 6 9\n",
    "total": NAMED + "Total,14,23\n",
    "subtotal": NAMED.replace("Cy", "Subtotal:,4,9\nCy"),
    "mean": NAMED + "Mean,3.5,5.75\n",
    "unlabelled total": CLEAN + "14,23\n",
    "repeated header": "dose,effect\n1.5,2\n2.5,7\n\ndose,effect\n4,5\n6,9\n",
}


@pytest.mark.parametrize("text", ONE_SKIPPED.values(), ids=ONE_SKIPPED)
def test_a_row_that_is_no_record_is_skipped_and_counted(text):
    columns = load(text, *(("dose", "effect") if "dose" in text else ("1", "2")))
    assert (pairs(columns), columns.skipped) == (RECORDS, 1)


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("country,2019,2020\nA,1,2\nB,3,5\n", ("country", "2019", "2020")),
        ("dose,2019\n1,2\n3,5\n4,4\n", ("dose", "2019")),
        (",0,1\n0,1.5,2.5\n1,3.5,5.5\n", ("column 1", "0", "1")),
        ("0,1\n0.5,1.6\n1,2.7\n", ("column 1", "column 2")),
        ("0,1\n150,52\n160,58\n170,66\n", ("0", "1")),
        ("0,1\n150,0\n160,1\n170,1\n", ("0", "1")),
        ("0,1\n1,10\n2,11\n3,12\n", ("column 1", "column 2")),
        ("1990,1995\n1992,1999\n1980,1993\n", ("column 1", "column 2")),
        ("2theta,counts\n1,2\n3,5\n", ("2theta", "counts")),
        ("a,b,a\n1,2,3\n3,5,4\n", ("a (column 1)", "b", "a (column 3)")),
        ("Body mass   Wing span\n1   2\n3   5\n", ("Body mass", "Wing span")),
        ('"Body\nmass",<b>y</b>\n1,2\n3,5\n', ("Body mass", "<b>y</b>")),
        ("Height (cm) Weight (kg)\n170 60\n180 75\n", ("Height (cm)", "Weight (kg)")),
        ("m,s\n1,2\n3,5\n", ("m", "s")),
    ],
)
def test_headers(text, headers):
    assert table_of(text).headers == headers


def test_the_preview_shows_the_first_rows_as_written():
    table = table_of("Title\nx;y\n" + "".join(f"{row},5; NA\n" for row in range(80)).replace("NA", "7", 70))
    assert table.preview[:2] == (("0,5", "7"), ("1,5", "7"))
    assert (len(table.preview), table.sheets, table.sheet) == (50, (), None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ("x,y\n", "no table"),
        ("a,b\nc,d\ne,f\n", "no table with a column of numbers"),
        ("1\n2\n3\n", "two columns"),
        ("price\n1,5\n2,5\n3,7\n", '"1,5" on line 2 could be one number or two'),
        ("x,y\n1,200,3\n2,400,4\n3,100,5\n", "line 1 names 2 columns"),
        ("x,y\n1,2\n3,4,5\n4,4,6\n", "line 1 names 2 columns but line 3"),
        ("x,1,2,3,4\ny,2,4,5,4\n", "transpose"),
        ('[{"x": 1, "y": 2},\n{"x": 3, "y": 5}]', "JSON"),
        pytest.param("1 " * 300_000, "too wide", id="one long line"),
        ("x,y\n1,2\n", "fewer than two rows"),
        ("x,y\n1,2\n1,3\n", 'column "x" is constant'),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "line 1 names 2 columns but line 2 has 4"),
        ("x,y\n950,1\n1,200,2\n800,3\n1,400,4\n700,5\n2,100,6\n600,7\n", "first line 3"),
        ("mass,length,,\n1,5,4,1\n2,5,6,1\n3,2,7,5\n", "line 1 names 2 columns but line 2 has 4 cells"),
        ("name,price\nAl,1,5\nBo,2,5\nCy,3,2\n", "line 1 names 2 columns but line 2 has 3 cells"),
        (" 1.0  1.5  0.1  7.1\n   21.0  3.0\n 2.0  4.5  0.2  7.2\n   22.0  5.0\n" * 2, "run over two lines"),
        ("1,2,3\n4,5\n6,7,8\n9,1\n" * 2, "run over two lines"),
        ("1 2 3\n4 5 6\n7\t8\n" * 3, "run over three lines"),
        (CLEAN + "age,height\n30,170\n40,180\n", "second table starts on line 6"),
        (CLEAN + "effect,dose\n30,170\n40,180\n", "second table starts on line 6"),
        ("a,b,c\n1,2,\n3,4,\n5,7,\nage,height\n30,170\n", "second table starts on line 5"),
        ("x,y\n1,no\n2,yes\n3,no\n4,yes\nage,smokes\n30,no\n", "second table starts on line 6"),
        pytest.param(CLEAN + BODY * 9000 + "a,b\n3,1\n", "second table starts on line 36,006", id="far down"),
        (CLEAN + "\nage,height\n30,170\n40,180\n", "second table starts on line 7"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(TableError, match=f"^Pasted table: .*{cause}"):
        load(text)
