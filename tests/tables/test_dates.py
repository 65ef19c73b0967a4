"""A column of dates as x counts days from the earliest."""

import tomllib
from datetime import date, timedelta

import pytest
import tomlkit

from sgdviz.lessons.carried_table import columns_of, section_of
from sgdviz.lessons.lesson import LessonError
from sgdviz.tables.columns import TableError
from tests.tables.loading import load, pairs

DAYS = [date(2024, 2, 28), date(2024, 2, 27), date(2024, 3, 1), date(2024, 3, 4)]


def table(cells):
    return "day,height\n" + "".join(f'"{cell}",{row}\n' for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d. %m. %Y", "%d/%m/%y", "%m/%d/%y"),
        *("%d-%b-%y", "%d %B %Y", "%b %d, %Y", "%A, %B %dth, %Y", "%Y年%m月%d日"),
        *("%Y-%m-%d 00:00:00", "%Y-%m-%dT00:00:00.000Z", "%Y-%m-%dT00:00+01:00", "%m/%d/%Y 12:00 AM"),
    ],
)
def test_spellings(spelling):
    # On Windows, strftime takes only the letters of the system's code page.
    escaped = spelling.encode("unicode_escape").decode()
    columns = load(table(day.strftime(escaped).encode().decode("unicode_escape") for day in DAYS))
    assert (columns.x.tolist(), columns.first_date, columns.skipped) == ([1, 0, 3, 6], DAYS[1], 0)
    assert columns.assumptions == ("x counts days from 2024-02-27.",)


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("2024-01|2024-02|2024-03", [0, 31, 60]),
        ("Jan 2024|Feb 2024|Sept 2024", [0, 31, 244]),
        ("2024-01-01 06:00|2024-01-02 6:00 pm", [0.25, 1.75]),
        ("2024-01-01T00:00+01:00|2024-01-02T06:00+07:00", [0, 1]),
        ("31/12/99|01/01/00", [0, 1]),
        ("01/01/2023|01/01/2024", [0, 365]),
        ("2024-02-28|2024-02-30|NA|soon|2024-03-01|2024-03-02", [0, 2, 3]),
    ],
)
def test_days(cells, days):
    columns = load(table(cells.split("|")))
    assert (columns.x.tolist(), columns.skipped) == (days, cells.count("|") + 1 - len(days))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("01/01/2024|01/02/2024|01/03/2024", '"01/02/2024" on line 3 is the day and which the month'),
        ("24/02/27|24/02/28|24/03/01", '"24/02/27" on line 2 is the day and which the month'),
        ("13/01/2024|01/14/2024", 'mixes orders .* "01/14/2024" on line 3 and "13/01/2024" on line 2'),
    ],
)
def test_an_unsettled_order_is_refused(cells, cause):
    with pytest.raises(TableError, match=cause):
        load(table(cells.split("|")))


def test_a_late_date_settles_the_earlier_ones():
    columns = load(table(["01/02/2024"] * 20_000 + ["13/02/2024"]))
    assert (columns.first_date, columns.x[-1]) == (date(2024, 2, 1), 12)


def test_many_different_dates():
    columns = load(table(DAYS[0] + timedelta(days) for days in range(9000)))
    assert columns.x.tolist() == list(range(9000))


def test_dates_cannot_be_y():
    with pytest.raises(TableError, match="only x can hold dates"):
        load(table(DAYS), "height", "day")


def test_a_carried_table_keeps_its_first_date():
    columns = load(table(DAYS))
    section = tomllib.loads(
        tomlkit.dumps({key: value for key, value in section_of(columns).items() if value})
    )
    again = columns_of(section)
    assert (pairs(again), again.first_date, again.assumptions) == (
        pairs(columns),
        DAYS[1],
        columns.assumptions,
    )
    with pytest.raises(LessonError, match="first-date must be a date"):
        columns_of(section | {"first-date": "spring"})
