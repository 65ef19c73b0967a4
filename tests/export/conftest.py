import matplotlib.pyplot
import pytest


@pytest.fixture
def plt(monkeypatch):
    """Matplotlib with no window, whose figures stay open for the test to look at."""
    matplotlib.pyplot.switch_backend("agg")
    monkeypatch.setattr(matplotlib.pyplot, "show", lambda: None)
    yield matplotlib.pyplot
    matplotlib.pyplot.close("all")
