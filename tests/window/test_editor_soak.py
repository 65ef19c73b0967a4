"""Seeded random use of the window with the editor open. The lesson must always be one that can be saved."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget

from sgdviz.lessons.lesson_file import read_lesson, write_lesson
from tests.window.test_soak import ACTIONS, Monkey, soak


class Writer(Monkey):
    def __init__(self, folder):
        super().__init__(folder)
        self.moves |= {self.open_editor: 10, self.use_list: 20, self.undo: 10, self.save: 2, self.button: 30}

    def open_editor(self):
        self.app.window.presenting.stop()
        if not self.app.window.editor_open:
            self.app.window.toggle_editor()

    def use_list(self):
        if lists := [
            each for each in self.shown(QListWidget) if each.accessibleName() in ("Scenes", "Presses")
        ]:
            rows = self.pick(lists).viewport()
            self.app.drag(rows, *(self.spot(rows) for _ in range(self.random.randint(1, 2))))
            QTest.keyClick(rows.parent(), self.pick((Qt.Key.Key_Shift, Qt.Key.Key_Down, Qt.Key.Key_Delete)))

    def undo(self):
        self.app.window.history.step(back=self.pick((True, True, False)))

    def save(self):
        lesson, path = self.app.window.document.lesson, self.folder / "written.toml"
        write_lesson(lesson, path, overwrite=True)
        read = read_lesson(path).scenes
        assert [(each.title, each.notes, each.press) for each in read] == [
            (each.title, each.notes, each.press) for each in lesson.scenes
        ]


def test_random_writing_never_fails_and_always_saves(qtbot, tmp_path):
    checks, _ = soak(qtbot, Writer, tmp_path, ACTIONS // 2)
    assert checks >= ACTIONS // 400
