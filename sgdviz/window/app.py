"""Starts Qt and runs the window until it is closed or interrupted."""

import gc
import os
import signal
import socket
import sys
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QSocketNotifier,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from sgdviz import __version__
from sgdviz.drawing.text import font
from sgdviz.signals import on_ending_signal
from sgdviz.window.errors import report_errors_to
from sgdviz.window.launch import Launch
from sgdviz.window.main_window import MainWindow

# With Python's 5 ms, a worker busy with small NumPy calls starves the GUI thread for whole frames.
_SWITCH_SECONDS = 0.0002


class Application(QApplication):
    """macOS hands a file that is double-clicked, or dropped on the Dock, to the application as an event."""

    file_offered = Signal(object)

    def __init__(self) -> None:
        super().__init__(["sgdviz"])
        # It also hands over the files on the command line, once, such as main.py.
        self._arguments = set(map(os.path.abspath, sys.orig_argv))

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        if (name := os.path.abspath(event.file())) in self._arguments:
            self._arguments.remove(name)
        else:
            self.file_offered.emit(Path(name))
        return True


def run_window(launch: Launch) -> int:
    application = start_qt()
    window = MainWindow(launch)
    report_errors_to(window)
    if isinstance(application, Application):
        application.file_offered.connect(window.files.open)
    window.show()
    # What is alive now lives for good. Leaving it out of collections keeps them too short to drop a frame.
    gc.freeze()
    reader, writer = socket.socketpair()
    with reader, writer:
        # Python handles signals only while it runs, so a socket wakes Qt's idle loop for them.
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, window)
        notifier.activated.connect(lambda: reader.recv(64))
        on_ending_signal(lambda: application.exit(0))
        try:
            return application.exec()
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
            window.shut_down()


def start_qt(advice: str = "'sgdviz table' and 'sgdviz export' work without a display") -> QApplication:
    """Qt aborts the process when it finds no display, so its last words are replaced with ours."""
    warnings: list[str] = []

    def on_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        warnings.append(text)
        if kind == QtMsgType.QtFatalMsg:
            no_display = any("could not connect to display" in each for each in warnings)
            cause = "there is no display" if no_display else " ".join(warnings[0].split()).rstrip(".")
            print(f"sgdviz: the window cannot open: {cause}. {advice}.", file=sys.stderr, flush=True)
            os._exit(2)

    QApplication.setApplicationName("sgdviz")
    QApplication.setApplicationVersion(__version__)
    QApplication.setDesktopFileName("sgdviz")
    qInstallMessageHandler(on_message)
    application = QApplication.instance() or Application()
    qInstallMessageHandler(None)
    assert isinstance(application, QApplication)
    sys.setswitchinterval(_SWITCH_SECONDS)
    application.setStyle("Fusion")
    everyday = application.font()
    everyday.setFamily(font().family())
    application.setFont(everyday)
    return application
