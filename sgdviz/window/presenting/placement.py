"""Takes a window into full screen, from one screen to another, and back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QRect, Qt, QTimer, Slot
from PySide6.QtGui import QGuiApplication, QScreen, QWindow
from PySide6.QtWidgets import QWidget

_LONGEST_WAIT_MILLISECONDS = 2_000


class Placement(QObject):
    """Systems lose requests while they enter or leave full screen, so each step waits for the last."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._filled = QRect()
        self._next: Callable[[], object] | None = None
        self._awaits_full = False
        # In case a window manager never reports the change.
        self._wait = QTimer(self, singleShot=True)
        self._wait.timeout.connect(self._go_on)

    @property
    def settled(self) -> bool:
        return not self._wait.isActive()

    @property
    def _is_full(self) -> bool:
        """Never for a window that has been closed, which leaving full screen would show again."""
        return self._window.isVisible() and self._window.isFullScreen()

    def fill(self, screen: QScreen) -> None:
        # By its area, since the screen itself may be gone when the step's turn comes.
        self._take(partial(self._move, screen.geometry()))

    def leave(self, then: Callable[[], object], maximised: bool = False) -> None:
        """Leaves full screen, if need be, and then goes on."""
        self._take(partial(self._leave, then, maximised))

    def _take(self, step: Callable[[], object]) -> None:
        """It takes the place of any step that is still waiting."""
        self._next = step
        if self.settled:
            self._go_on()

    def _move(self, area: QRect) -> None:
        if not (self._is_full and area == self._filled == self._window.screen().geometry()):
            self._leave(partial(self._fill, area), maximised=False)

    def _leave(self, then: Callable[[], object], maximised: bool) -> None:
        window = self._window
        if self._is_full:
            self._next = then
            self._request(window.showMaximized if maximised else window.showNormal, full=False)
        else:
            then()

    def _request(self, show: Callable[[], None], full: bool) -> None:
        self._awaits_full = full
        self._wait.start(_LONGEST_WAIT_MILLISECONDS)
        self._window.winId()
        self._window.windowHandle().installEventFilter(self)
        show()

    def _fill(self, area: QRect) -> None:
        window, self._filled = self._window, area
        screen = QGuiApplication.screenAt(area.center()) or QGuiApplication.primaryScreen()
        if window.screen() is not screen or not area.contains(window.geometry().center()):
            window.setWindowState(Qt.WindowState.WindowNoState)
            window.setScreen(screen)
            # Window managers fill the screen that holds most of the window.
            window.setGeometry(screen.availableGeometry().adjusted(40, 40, -40, -40))
        self._request(window.showFullScreen, full=True)

    @Slot()
    def _go_on(self) -> None:
        step, self._next = self._next, None
        if handle := self._window.windowHandle():
            handle.removeEventFilter(self)
        if step:
            step()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt announces the change itself when it asks for it. Only a spontaneous event is the system's answer.
        if (
            event.type() == QEvent.Type.WindowStateChange
            and event.spontaneous()
            and isinstance(watched, QWindow)
        ):
            full = bool(watched.windowStates() & Qt.WindowState.WindowFullScreen)
            if full == self._awaits_full:
                self._wait.start(0)
        return False
