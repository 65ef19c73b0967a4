"""Files on disk: encodings, workbooks, limits, and what is no table."""

import datetime
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from sgdviz.generators import finish
from sgdviz.lessons.scene import Scene
from sgdviz.lessons.table_source import read_table
from sgdviz.tables import opening
from sgdviz.tables.columns import TableError
from sgdviz.tables.opening import open_table
from tests.tables.loading import load, pairs, table_of

SHEETS = {
    "Notes": [["Read me first"]],
    "Trial": [[], [None, "Trial 3"], [], [None, "dose", "effect"]]
    + [[None, *row] for row in ([1.234, 2], [2.345, "7,5"], ["3,5", 1.125], [None, 4], [1e-7, 3])],
    "Sexes": [["mass", "male"], [3, True], [2, False], [4, True]],
}


def write_xlsx(path, sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for index, value in enumerate(row):
                sheet.write(line, index, value)
    book.save(path)


def write_ods(path, sheets):
    book = OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = Table(name=name)
        for row in rows:
            cells = TableRow()
            for value in row or [None]:
                if isinstance(value, str | bool):
                    cell = TableCell(valuetype="string")
                    cell.addElement(P(text=str(value)))
                else:
                    cell = TableCell() if value is None else TableCell(valuetype="float", value=value)
                cells.addElement(cell)
            sheet.addElement(cells)
        book.spreadsheet.addElement(sheet)
    book.save(str(path))


@pytest.fixture(params=[write_xlsx, write_xls, write_ods])
def workbook(request, tmp_path):
    path = tmp_path / request.param.__name__.replace("write_", "book.")
    request.param(path, SHEETS)
    return path


def test_the_first_sheet_with_a_table_is_read(workbook):
    table, columns = table_of(workbook), load(workbook)
    assert (table.sheets, table.sheet, table.headers) == (tuple(SHEETS), "Trial", ("dose", "effect"))
    assert table.preview[0] == ("1.234", "2")
    assert pairs(columns) == [(1.234, 2), (2.345, 7.5), (3.5, 1.125), (1e-7, 3)]
    assert (columns.skipped, columns.sheet, columns.path) == (1, "Trial", workbook)


def test_sheets_by_name_or_number(workbook):
    assert load(workbook, sheet="3").classes == load(workbook, sheet="sexes ").classes == ("False", "True")
    with pytest.raises(TableError, match='no sheet "4"; choose from 1 "Notes", 2 "Trial", 3 "Sexes"'):
        table_of(workbook, "4")
    with pytest.raises(TableError, match='on sheet "Notes", no table'):
        table_of(workbook, "Notes")


def test_a_damaged_workbook_gives_records_or_a_refusal(workbook):
    whole, random, refused = workbook.read_bytes(), np.random.default_rng(0), 0
    for attempt in range(60):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[random.integers(len(whole), size=4)] = random.integers(256, size=4)
        workbook.write_bytes(damaged.tobytes()[: len(whole) // 2 if attempt % 10 == 0 else None])
        try:
            assert len(load(workbook).x) >= 2
        except TableError:
            refused += 1
    assert refused >= 6


def test_a_workbook_s_dates_count_as_days(tmp_path):
    days = [[datetime.date(2024, 1, 2), 1], [datetime.datetime(2024, 2, 1, 6), 5]]
    write_xlsx(tmp_path / "days.xlsx", {"Empty": [], "Days": [[], [], ["day", "sales"], *days]})
    columns = load(tmp_path / "days.xlsx")
    assert (pairs(columns), columns.first_date) == ([(0, 1), (30.25, 5)], datetime.date(2024, 1, 2))


def with_far_cell(path, place, value):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Tidy")):
        for row in [("x", "y"), (1, 3), (2, 5), (3, 7), (4, 9)]:
            sheet.append(row)
    book.active[place] = value
    book.active[place].number_format = "0.0"
    book.save(path)
    return path


@pytest.mark.parametrize(("place", "columns"), [("Z1048576", "26"), ("XFD1048576", "16,384")])
def test_a_stray_cell_far_away_is_refused_and_spares_other_sheets(tmp_path, place, columns):
    """The wider sheet is past what the library loads, so only a look before loading can tell its size."""
    path = with_far_cell(tmp_path / "far.xlsx", place, "oops")
    with pytest.raises(TableError, match=f'"Sheet", with 1,048,576 rows by {columns} columns, .* stray'):
        load(path)
    assert len(load(path, sheet="Tidy").x) == 4


@pytest.mark.parametrize(("place", "value"), [("Z1048576", None), ("Z9000", "oops")])
def test_an_empty_or_nearer_stray_cell_does_no_harm(tmp_path, place, value):
    assert load(with_far_cell(tmp_path / "far.xlsx", place, value)).y.tolist() == [3, 5, 7, 9]


def test_the_reading_settings_find_a_sheet_and_columns_named_by_numbers(tmp_path):
    sheets = {"2": [["a", "2019", "2020"], ["p", 1, 3], ["q", 2, 5]], "1": [["a", "b"], [7, 8], [9, 9]]}
    write_xlsx(tmp_path / "years.xlsx", sheets)
    settings = load(tmp_path / "years.xlsx").reading_settings
    assert pairs(finish(read_table(Scene(table=tmp_path / "years.xlsx", **settings)))) == [(1, 3), (2, 5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["t.csv", "t.xls"])
def test_encodings(tmp_path, encoding, name):
    (tmp_path / name).write_bytes("Größe °C;Coût €\r\n1,5;2 €\r\n2,5;7 €\r\n".encode(encoding))
    columns = load(tmp_path / name)
    assert (columns.x_name, columns.y_name, pairs(columns)) == ("Größe °C", "Coût €", [(1.5, 2), (2.5, 7)])


def test_the_path_is_kept_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("1,2\n3,5\n")
    columns = load(Path("t.csv"))
    assert (columns.path, columns.name) == (tmp_path / "t.csv", "t.csv")
    with pytest.raises(TableError, match='text file, so it has no sheet "Data"'):
        table_of(Path("t.csv"), "Data")


def test_what_is_no_table(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "noise").write_bytes(np.random.default_rng(0).bytes(5000))
    (tmp_path / "counts").write_bytes(np.arange(100, dtype=np.int32).tobytes())
    with zipfile.ZipFile(tmp_path / "archive", "w") as archive:
        archive.writestr("t.csv", "1,2\n3,5\n")
    causes = {
        "empty": "it is empty",
        "folder": "it is a folder",
        "absent": "there is no such file",
        "noise": "it is no workbook, nor text",
        "counts": "it is not a table",
        "archive": "it is damaged, or not an xlsx",
        "long" * 100: "it cannot be read|there is no such file",
    }
    for name, cause in causes.items():
        with pytest.raises(TableError, match=f"^{name}: ({cause})"):
            table_of(tmp_path / name)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(TableError, match="limit of 500 MB"):
        next(open_table(tmp_path / "huge.csv"))


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_the_limit_on_rows(tmp_path, end):
    path = tmp_path / "long.csv"
    path.write_bytes(b"x,y" + end + (b"1,2" + end) * opening.MOST_ROWS)
    assert table_of(path).headers == ("x", "y")
    with path.open("ab") as file:
        file.write(b"1,2" + end)
    with pytest.raises(TableError, match="limit of 10,000,000 rows"):
        table_of(path)


def test_importing_loads_no_reader():
    check = "import sys, sgdviz.tables; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.run(
        [sys.executable, "-c", check], cwd=root, capture_output=True, check=True, text=True
    )
    assert not {"python_calamine", "clevercsv", "charset_normalizer", "PySide6"} & set(loaded.stdout.split())
