"""Opens the real window, with its real worker, and finds its controls as a screen reader would."""

import time
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox, QWidget

from sgdviz.generators import finish
from sgdviz.lessons.lesson import Lesson
from sgdviz.lessons.lesson_file import built_in_lesson
from sgdviz.race.loading import load_problem
from sgdviz.race.plan import make_plan
from sgdviz.window.launch import Launch
from sgdviz.window.main_window import MainWindow


def wait_until(condition, seconds=60):
    """Unlike qtbot's, it lets the worker have the interpreter while it waits."""
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        if condition():
            return
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.001)


@contextmanager
def answering(*starts):
    """Exactly these questions must come. Each is answered by the button whose text begins so."""
    left, asked = list(starts), []

    def answer():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            asked.append(box.text())
            start = left.pop(0) if left else "Cancel"
            next(each for each in box.buttons() if each.text().replace("&", "").startswith(start)).click()

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    yield
    timer.stop()
    assert len(asked) == len(starts), asked


class Driver:
    def __init__(self, scene=None, lesson=None, index=0, path=None, size=(1600, 900), **options):
        lesson = lesson or (Lesson((scene,)) if scene else built_in_lesson())
        scene = lesson.scenes[index]
        plan = make_plan(scene, finish(load_problem(scene)))
        self.window = MainWindow(Launch(lesson, path, index, plan, size, **options))
        self.window.show()
        self.activate()
        wait_until(lambda: self.stage.moment is not None)

    def activate(self):
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)

    def close(self):
        self.window.document.abandon()
        self.window.exporter.cancel()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def stage(self):
        return self.window.workspace.stage

    @property
    def scene(self):
        return self.window.session.plan.scene

    @property
    def position(self):
        return self.stage.moment.position

    @property
    def notice(self):
        return self.window.workspace.notice.text

    @property
    def settled(self):
        return (
            self.window.worker.idle
            and self.window.presenting.placement.settled
            and self.stage.landscape.settled
            and self.window.centralWidget().settled
        )

    def rest(self):
        wait_until(lambda: self.settled)
        return self

    def at_end(self):
        self.window.playback.scrub(1)
        return self.rest()

    def find(self, name):
        (found,) = (each for each in self.window.findChildren(QWidget) if each.accessibleName() == name)
        return found

    def counters(self):
        labels = (each for each in self.window.findChildren(QLabel) if each.isVisible())
        prefix = "Records read: "
        return {
            each.accessibleName().removeprefix(prefix): each.text()
            for each in labels
            if prefix in each.accessibleName()
        }

    def click(self, name):
        QTest.mouseClick(self.find(name), Qt.MouseButton.LeftButton)
        return self

    def press(self, *keys):
        """Through the window, as a keyboard's keys come, so that focus and shortcuts both have their say."""
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.window.windowHandle(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()
        return self

    def type(self, name, text):
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self

    def write(self, name, text):
        """At the end of a field, key by key through the window, whose shortcuts could take them."""
        self.find(name).setFocus()
        self.press("End")
        for letter in text:
            QTest.keyClick(self.window.windowHandle(), letter)
        QApplication.processEvents()
        return self

    def choose(self, name, text):
        chooser = self.find(name)
        chooser.setCurrentText(text)
        assert chooser.currentText() == text
        chooser.activated.emit(chooser.currentIndex())
        chooser.textActivated.emit(text)
        return self

    def pixel_of(self, point):
        """Where a (w, b) lies on the landscape's viewport."""
        return (self.stage.landscape.frame.at(point) * self.stage.look.scale).toPoint()

    def drag(self, widget, *stops):
        QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=stops[0])
        for stop in stops[1:]:
            # pyqtgraph drops moves that come faster than a hundred a second.
            time.sleep(0.012)
            QTest.mouseMove(widget, stop)
            QApplication.processEvents()
        QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=stops[-1])
        return self

    def slide(self, name, *shares):
        slider = self.find(name)
        return self.drag(
            slider, *(QPoint(round(share * (slider.width() - 1)), slider.height() // 2) for share in shares)
        )
