import pytest

from sgdviz.tables.columns import TableError
from tests.tables.loading import load, table_of

ROWS = "1,5,2.5,9\n2,3,1.5,4\n3,8,7.5,6\n"


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        (",tv,radio,sales\n" + ROWS, (1, 3)),
        ("n,tv,radio,sales\n" + ROWS, (1, 3)),
        (ROWS, (1, 3)),
        ("PassengerId,a,b,Year\n" + ROWS.replace("1,5,", "9,5,"), (1, 2)),
        ("a,Y,X,b\n" + ROWS, (2, 1)),
        ("id,label,a,b\n" + ROWS, (2, 1)),
        ("hours,score\n1,5\n2,3\n3,8\n", (0, 1)),
        ("a,b,id\n5,4,1\n3,9,2\n8,1,3\n", (0, 1)),
        ("name,k,mass,sex,note\nA,1,5,m,p\nB,1,3,f,q\nC,1,8,m,r\n", (2, 3)),
        ("5203117,2,0\n5203964,7,1\n5210458,3,0\n5203964,8,1\n", (1, 2)),
        ("31000,2,5\n33500,7,1\n37200,3,4\n", (0, 2)),
        ("height,day\n1,2024-02-27\n3,2024-02-28\n7,2024-03-01\n", (1, 0)),
        ("day,heat,sales\n2024-02-27,5,1\n2024-02-28,4,3\n2024-03-01,9,7\n", (1, 2)),
        ("1,5,m\n2,3,f\n3,8,m\n", (1, 2)),
    ],
)
def test_first_choices(text, chosen):
    assert table_of(text).choose(None, None) == chosen


def test_the_open_choice_avoids_the_given_one():
    table = table_of("id,a,b,c\n" + ROWS)
    assert (table.choose("c", None), table.choose(None, "a")) == ((3, 2), (2, 1))


def test_names_and_numbers():
    text = "id,Body  Mass,2019,c\n" + ROWS
    assert table_of(text).choose(" body mass ", "2019") == (1, 2)
    assert table_of(text).choose("body_mass", "c") == (1, 3)
    columns = load(text, "4", "2")
    assert (columns.x.tolist(), columns.chosen_x[0][1], columns.y_number) == ([9, 4, 6], 4, 2)


@pytest.mark.parametrize("wanted", ["mass", "0", "5", "²", ""])
def test_an_unknown_column_lists_those_there_are(wanted):
    with pytest.raises(TableError, match=r'no column .*; choose from 1 "id", 2 "a", 3 "b", 4 "c"$'):
        table_of("id,a,b,c\n" + ROWS).choose(wanted, None)


def test_names_that_differ_only_in_case_are_not_guessed():
    table = table_of("id,Ab,aB,c\n" + ROWS)
    assert table.choose("aB", "c") == (2, 3)
    with pytest.raises(TableError, match=r'two columns have the name "ab"; .* from 2 "Ab", 3 "aB"$'):
        table.choose("ab", None)


def test_a_name_that_two_columns_share_is_not_guessed():
    table = table_of("Year  Rain  Sun  Year\n2001  3  39  2001\n2002  5  36  2002\n")
    assert table.choose("year (column 4)", "2") == (3, 1)
    with pytest.raises(TableError, match=r'two columns have the name "Year"; .* 1 "Year .* 4 "Year '):
        table.choose("Year", None)
