import threading

import pytest
from PySide6.QtCore import QStandardPaths

from tests.window.driver import Driver, wait_until


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Preferences, logs and safety copies go to a folder of the test's own."""
    folder = tmp_path / "home"
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(folder / kind.name))
    return folder


@pytest.fixture
def launch(qtbot):
    drivers = []

    def open_window(*arguments, **options):
        drivers.append(Driver(*arguments, **options))
        return drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
    wait_until(lambda: not any(thread.name == "awake" for thread in threading.enumerate()))
