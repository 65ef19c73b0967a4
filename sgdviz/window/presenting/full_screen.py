"""The window on a projector: full screen, awake, with no menus, and no idle pointer or controls."""

import logging
import threading
from collections.abc import Callable

from PySide6.QtCore import QByteArray, QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent, QMouseEvent, QPalette, QScreen
from PySide6.QtWidgets import QMainWindow, QWidget

from sgdviz.window.preferences import Preferences
from sgdviz.window.presenting.clicker import ClickerFirst
from sgdviz.window.presenting.placement import Placement

_IDLE_MILLISECONDS = 2_500
_SCREENS_MILLISECONDS = 150
"""Plugging a screen in makes several changes in a row."""
_LEAST_MOVE = 6
"""In pixels. A knock on the lectern must not bring the controls back."""


class FullScreen(QObject):
    """Starts and stops presenting, and owns the blank screen."""

    toggled = Signal(bool)
    controls_wanted = Signal(bool)
    screens_chosen = Signal()
    """`notes_screen` may be another."""
    blanked = Signal()

    def __init__(
        self, window: QMainWindow, preferences: Preferences, controls_in_use: Callable[[], bool]
    ) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        self._controls_in_use = controls_in_use
        self._resting_at = QPoint()
        self.active = False
        self.placement = Placement(window)
        self._was_maximised = False
        self._came_from = QRect(), QByteArray()
        """The area of the window's screen before presenting, and the window's geometry there."""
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
        self._screens_settle = QTimer(self, singleShot=True, interval=_SCREENS_MILLISECONDS)
        self._screens_settle.timeout.connect(self._on_screens_changed)
        application.screenAdded.connect(self._on_screen_added)
        application.screenRemoved.connect(self._await_screens)
        for screen in application.screens():
            screen.geometryChanged.connect(self._await_screens)

    def stage_screen(self) -> QScreen:
        """The one picked last time if it is here, or else one that is not primary, as projectors are."""
        screens, primary = QGuiApplication.screens(), QGuiApplication.primaryScreen()
        picked = [screen for screen in screens if screen.name() == self._preferences.screen]
        others = sorted(_apart_from(primary), key=lambda screen: screen.geometry() != self._came_from[0])
        return (picked or others or [primary])[0]

    def notes_screen(self) -> QScreen | None:
        """The lecturer's own screen, while presenting with more than one."""
        return next(iter(_apart_from(self.stage_screen())), None) if self.active else None

    def swap_screens(self) -> None:
        if screen := self.notes_screen():
            self.start_on(screen.name())

    def start_on(self, screen_name: str) -> None:
        self._preferences.keep("screen", screen_name)
        self.start()

    def start(self) -> None:
        if not self.active:
            self.active = True
            if self.placement.settled and not self._window.isFullScreen():
                self._was_maximised = self._window.isMaximized()
                self._came_from = self._window.screen().geometry(), self._window.saveGeometry()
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
        self.screens_chosen.emit()
        self._may_sleep.set()
        self._window.windowHandle().removeEventFilter(self)
        self._window.windowHandle().removeEventFilter(self.clicker_first)
        self._idle.stop()
        self._show_pointer()
        self._window.menuBar().show()
        self.placement.leave(self._go_back, self._was_maximised)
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
        self.blanked.emit()

    def _fill_screen(self) -> None:
        self._show_pointer()
        self.screens_chosen.emit()
        self.placement.fill(self.stage_screen())

    def _go_back(self) -> None:
        """The editor and the menus do not belong on the projector."""
        area, geometry = self._came_from
        if self._window.isVisible() and not area.contains(self._window.geometry().center()):
            self._window.restoreGeometry(geometry)
            self._window.activateWindow()

    @Slot(QScreen)
    def _on_screen_added(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._await_screens)
        self._await_screens()

    @Slot()
    def _await_screens(self) -> None:
        self._screens_settle.start()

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
        # The pointer is hidden for all windows at once, and the lecturer's own screen needs it.
        if not self._pointer_hidden and self._window.isActiveWindow() and not self.notes_screen():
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


def _apart_from(screen: QScreen) -> list[QScreen]:
    """The screens that do not mirror this one, with the primary screen first."""
    return [each for each in QGuiApplication.screens() if not each.geometry().intersects(screen.geometry())]


def _stay_awake(until: threading.Event) -> None:
    """Runs on its own thread, since wakepy can block, and must start and stop on the same thread."""
    from wakepy import keep

    with keep.presenting(on_fail="pass") as mode:
        if not mode.active:
            logging.getLogger("sgdviz").info("This desktop offers no way to keep the screen awake.")
        until.wait()
