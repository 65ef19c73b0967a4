"""A real X11 screen, with a window manager, that nobody has to look at."""

import os
import shutil
import subprocess
import time
from contextlib import ExitStack, contextmanager

AVAILABLE = all(map(shutil.which, ("Xvfb", "openbox", "xdotool")))


@contextmanager
def running(words, **options):
    with subprocess.Popen(words, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(width, height):
    """Yields the environment that puts a program on it."""
    quiet = {"stderr": subprocess.DEVNULL}
    with ExitStack() as stack:
        words = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{width}x{height}x24"]
        server = stack.enter_context(running(words, stdout=subprocess.PIPE, **quiet))
        display = f":{int(server.stdout.readline())}"
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        stack.enter_context(running(["openbox"], env=environment, stdout=subprocess.DEVNULL, **quiet))
        while subprocess.run(["xdotool", "get_desktop"], env=environment, capture_output=True).returncode:
            time.sleep(0.05)
        yield environment
