"""The window on a projector: full screen, awake, with no menus, and no idle pointer or controls."""

import logging
import threading
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent, QMouseEvent, QPalette, QScreen
from PySide6.QtWidgets import QMainWindow, QWidget

from sgdviz.window.preferences import Preferences
from sgdviz.window.presenting.clicker import ClickerFirst

_IDLE_MILLISECONDS = 2_500
_LEAST_MOVE = 6
"""In pixels. A knock on the lectern must not bring the controls back."""


class FullScreen(QObject):
    """Starts and stops presenting, and owns the blank screen."""

    toggled = Signal(bool)
    controls_wanted = Signal(bool)

    def __init__(
        self, window: QMainWindow, preferences: Preferences, controls_in_use: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self._controls_in_use = controls_in_use
        self._resting_at = QPoint()
        self.active = False
        self._was_maximised = False
        self._pointer_hidden = False
        self._may_sleep = threading.Event()
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MILLISECONDS)
        self._idle.timeout.connect(self._on_idle)
        self.blank = QWidget(window)
        self.blank.setAccessibleName("Blank screen")
        self.blank.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.blank.setAutoFillBackground(True)
        self.blank.hide()
        self.clicker_first = ClickerFirst(lambda: self.active, self.blank, self)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenAdded.connect(self._on_screens_changed)
        application.screenRemoved.connect(self._on_screens_changed, Qt.ConnectionType.QueuedConnection)

    def chosen_screen(self) -> QScreen:
        """The one picked last time if it is here, and otherwise the one that the window is on."""
        named = (screen for screen in QGuiApplication.screens() if screen.name() == self._preferences.screen)
        return next(named, self._window.screen())

    def start_on(self, screen_name: str) -> None:
        self._preferences.keep("screen", screen_name)
        self.start()

    def start(self) -> None:
        if not self.active:
            self.active, self._was_maximised = True, self._window.isMaximized()
            self._may_sleep = threading.Event()
            threading.Thread(target=_stay_awake, args=(self._may_sleep,), name="awake", daemon=True).start()
            self._window.menuBar().hide()
            self.toggled.emit(True)
            self.put_controls_away()
        self._fill_screen()
        self._window.windowHandle().installEventFilter(self)
        self._window.windowHandle().installEventFilter(self.clicker_first)
        self._idle.start()

    def stop(self) -> None:
        self.blank.hide()
        if not self.active:
            return
        self.active = False
        self._may_sleep.set()
        self._window.windowHandle().removeEventFilter(self)
        self._window.windowHandle().removeEventFilter(self.clicker_first)
        self._idle.stop()
        self._show_pointer()
        self._window.menuBar().show()
        if self._was_maximised:
            self._window.showMaximized()
        else:
            self._window.showNormal()
        self.controls_wanted.emit(True)
        self.toggled.emit(False)

    @Slot()
    def put_controls_away(self) -> None:
        self._resting_at = QCursor.pos()
        self.controls_wanted.emit(False)

    def toggle_blank(self) -> None:
        self.blank.setGeometry(self._window.rect())
        self.blank.setVisible(self.blank.isHidden())
        self.blank.raise_()

    def _fill_screen(self) -> None:
        window, screen = self._window, self.chosen_screen()
        if window.screen() is not screen:
            window.showNormal()
            window.setScreen(screen)
            window.move(screen.geometry().topLeft())
        window.showFullScreen()

    @Slot()
    def _on_screens_changed(self) -> None:
        window = self._window
        if self.active:
            self._fill_screen()
        elif QGuiApplication.screenAt(window.geometry().center()) is None:
            window.move(QGuiApplication.primaryScreen().availableGeometry().topLeft())

    @Slot()
    def _on_idle(self) -> None:
        if self._controls_in_use():
            self._idle.start()
        else:
            self.put_controls_away()
        if not self._pointer_hidden and self._window.isActiveWindow():
            self._pointer_hidden = True
            QGuiApplication.setOverrideCursor(Qt.CursorShape.BlankCursor)

    def _show_pointer(self) -> None:
        if self._pointer_hidden:
            self._pointer_hidden = False
            QGuiApplication.restoreOverrideCursor()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.MouseMove, QEvent.Type.FocusOut, QEvent.Type.FocusIn):
            self._show_pointer()
            self._idle.start()
        if isinstance(event, QMouseEvent) and kind == QEvent.Type.MouseMove:
            if (event.globalPosition().toPoint() - self._resting_at).manhattanLength() >= _LEAST_MOVE:
                self.controls_wanted.emit(True)
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            # Tab reaches the controls without a mouse, and they stay while keys are typed into them.
            self._idle.start()
            if event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
                self.controls_wanted.emit(True)
        return False


def _stay_awake(until: threading.Event) -> None:
    """Runs on its own thread, since wakepy can block, and must start and stop on the same thread."""
    from wakepy import keep

    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            logging.getLogger("sgdviz").info("This desktop offers no way to keep the screen awake.")
        until.wait()
