"""In the table dialog, one action corrects each thing that the reader assumed."""

import pytest
from PySide6.QtCore import Qt

from sgdviz.lessons.scene import Scene
from sgdviz.window.dialogs.table import TableDialog
from tests.tables.loading import pairs
from tests.tables.test_files import write_xlsx

SKIP = "Skip the missing-value code"


@pytest.fixture
def opened(launch, tmp_path):
    def open_table(content):
        (tmp_path / "t.csv").write_bytes(content)
        app = launch().rest()
        app.window.dialogs.table(tmp_path / "t.csv")
        return app.rest()

    return open_table


def summary(app):
    return app.rest().find("What was read").text()


def ticked(app):
    items = map(app.find("x").item, range(app.find("x").count()))
    return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


def used(app):
    app.rest().window.findChild(TableDialog).accept()
    return app.rest().scene.table


def test_the_encoding_list_mends_the_names_and_keeps_the_columns(opened):
    app = opened("часы;баллы;рост\n1;3;9\n2;5;7\n".encode("cp1251"))
    assert summary(app) == "2 records, 0 rows skipped. Read as Windows-1252."
    app.choose("y", app.find("y").itemText(1)).rest().choose("Encoding", "Cyrillic (cp1251)")
    assert summary(app) == "2 records, 0 rows skipped."
    columns = used(app)
    assert (columns.y_name, columns.reading_settings["encoding"]) == ("баллы", "cp1251")


def test_the_encoding_list_serves_a_file_that_was_refused(opened):
    app = opened("時間（週）,点数\n1,3\n2,5\n".encode("shift_jis"))
    assert "Encoding list" in summary(app)
    assert app.find("Encoding").isVisible()
    assert used(app.choose("Encoding", "Japanese, Shift JIS (cp932)")).y_name == "点数"


def test_the_header_tick(opened):
    app = opened(b"0,1\n1,3\n2,5\n")
    assert summary(app) == "3 records, 0 rows skipped. No header: the first row is a record."
    assert not app.find("Header").isChecked()
    assert not app.find(SKIP).isVisible()
    app.find("Header").click()
    assert pairs(used(app)) == [(1, 3), (2, 5)]


def test_one_click_skips_the_code_and_another_brings_it_back(opened):
    app = opened(b"x,y\n1,3\n2,-999\n3,7\n4,-999\n")
    assert "y = -999 in 2 of the records" in summary(app)
    assert app.find(SKIP).isVisible()
    for expected in ("2 records, 2 rows", "4 records, 0 rows", "2 records, 2 rows"):
        app.find(SKIP).click()
        assert summary(app).startswith(expected)
    assert pairs(used(app)) == [(1, 3), (3, 7)]


def test_it_starts_from_a_scene_and_forgets_it_for_the_next_file(opened, tmp_path):
    app = opened("7,8,ч\n1,3,4\n2,-9,5\n3,7,6\n".encode("koi8-r"))
    dialog = app.window.findChild(TableDialog)
    dialog.load(tmp_path / "t.csv", Scene(x="ч", y=2, encoding="koi8-r", header=True, missing=-9))
    assert summary(app) == "2 records, 1 row skipped."
    assert [app.find(name).currentText() for name in ("y", "Encoding")] == ["8", "koi8-r"]
    assert ticked(app) == ["ч"]
    assert app.find(SKIP).isChecked()
    dialog.load("a,b\n1,-9\n2,5\n")
    assert pairs(used(app)) == [(1, -9), (2, 5)]


def test_a_sheet_named_by_a_number_is_the_one_chosen(opened, tmp_path):
    write_xlsx(tmp_path / "b.xlsx", {"2": [["a", "b"], [1, 3], [2, 5]], "1": [["a", "b"], [7, 8], [9, 9]]})
    app = opened((tmp_path / "b.xlsx").read_bytes())
    assert not app.find("Encoding").isVisible()
    assert pairs(used(app.choose("Sheet", "1"))) == [(7, 8), (9, 9)]


def test_the_shown_table_can_be_read_again_with_a_correction(launch, tmp_path):
    (file := tmp_path / "t.csv").write_text("a,b,c\n1,2,9\n2,4,7\n3,6,5\n")
    app = launch(Scene(table=file, x="b", y="c")).press("Ctrl+T").rest()
    assert (ticked(app), app.find("y").currentText()) == (["b"], "c")


def test_columns_are_ticked_as_x(opened, qtbot):
    app = opened(b"a,b,who,y\n7,5,p,2\n2,NA,q,4\n3,6,r,5\n4,9,s,9\n")

    def toggle(row):
        app.find("x").setCurrentRow(row)
        qtbot.keyClick(app.find("x"), Qt.Key.Key_Space)
        return summary(app)

    assert ticked(app) == ["a"]
    assert toggle(0) == "Tick at least one column as x."
    assert toggle(1) == "3 records, 1 row skipped."
    app.find("All columns as x").click()
    assert summary(app) == '3 records of 2 inputs, 1 row skipped. Left out: "who" (text).'
    assert "takes one x" in summary(app.choose("Model", "wave"))
    assert ticked(app.choose("y", "a").rest()) == ["b", "who", "y"]
    assert used(app).inputs.tolist() == [[5, 2], [6, 5], [9, 9]]


def test_several_labels_need_the_logistic_model(opened):
    app = opened(b"x,y\n1,b\n2,c\n3,a\n")
    assert summary(app) == '3 records, 0 rows skipped. 3 classes: "a", "b", "c".'
    assert "use the logistic model" in summary(app.choose("Model", "line"))
