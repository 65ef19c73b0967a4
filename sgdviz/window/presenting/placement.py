"""Takes a window into full screen, from one screen to another, and back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Slot
from PySide6.QtGui import QGuiApplication, QScreen, QWindow
from PySide6.QtWidgets import QWidget

_LONGEST_WAIT_MILLISECONDS = 2_000


class Placement(QObject):
    """macOS takes its time to leave full screen and ignores requests meanwhile, so the next step waits."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._filled = QRect()
        self._next: Callable[[], object] | None = None
        # In case a window manager never reports the change.
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._go_on)

    @property
    def settled(self) -> bool:
        return not self._wait.isActive()

    def fill(self, screen: QScreen) -> None:
        window, area = self._window, screen.geometry()
        if not (window.isFullScreen() and area == self._filled and window.screen() is screen):
            # By its area, since the screen itself may be gone by then.
            self.leave(partial(self._fill, area))

    def leave(self, then: Callable[[], object], maximised: bool = False) -> None:
        """Leaves full screen, if need be. `then` takes the place of any step that is still waiting."""
        window, self._next = self._window, then
        if window.isFullScreen():
            window.windowHandle().installEventFilter(self)
            self._wait.start(_LONGEST_WAIT_MILLISECONDS)
            if maximised:
                window.showMaximized()
            else:
                window.showNormal()
        elif self.settled:
            self._go_on()

    def _fill(self, area: QRect) -> None:
        window, self._filled = self._window, area
        screen = QGuiApplication.screenAt(area.center()) or QGuiApplication.primaryScreen()
        if window.screen() is not screen or not area.contains(window.geometry().center()):
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.setScreen(screen)
            # Window managers fill the screen that holds most of the window.
            window.setGeometry(screen.availableGeometry().adjusted(40, 40, -40, -40))
        window.showFullScreen()

    @Slot()
    def _go_on(self) -> None:
        step, self._next = self._next, None
        if handle := self._window.windowHandle():
            handle.removeEventFilter(self)
        if step:
            step()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt announces the change itself when it asks for it. Only a spontaneous event is the system's answer.
        answered = event.type() == QEvent.Type.WindowStateChange and event.spontaneous()
        if (
            answered
            and isinstance(watched, QWindow)
            and watched.windowState() != Qt.WindowState.WindowFullScreen
        ):
            self._wait.start(0)
        return False
