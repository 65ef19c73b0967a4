"""Chromium without a window, driven through its DevTools pipe."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from PIL import Image

PROGRAM = sys.platform == "linux" and next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
_KEYS = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._sent = 0
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method, **params):
        self._sent += 1
        request = {"id": self._sent, "method": method, "params": params} | self._session
        os.write(self._process.stdin.fileno(), json.dumps(request).encode() + b"\0")
        while (message := self._receive()).get("id") != self._sent:
            pass
        assert "error" not in message, message
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = os.read(self._process.stdout.fileno(), 2**20)
            assert more, "the browser has ended"
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        if "method" in (message := json.loads(text)):
            self.events.append(message)
        return message

    def open(self, path, size=(1280, 900), phone=False, scripts=True):
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 2 if phone else 1}
        self.call("Emulation.setDeviceMetricsOverride", mobile=phone, **screen)
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not any(each["method"] == "Page.loadEventFired" for each in self.events):
            self._receive()

    @property
    def complaints(self):
        """Errors, alerts, and requests for anything but the page itself."""
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        asked = [each["params"]["request"]["url"] for each in self.events if "request" in each["params"]]
        others = [url for url in asked[1:] if not url.startswith("data:")]
        return [each for each in self.events if each["method"] in kinds] + others

    def value(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def of(self, selector, expression):
        return self.value(f"document.querySelector({json.dumps(selector)}).{expression}")

    def wait_for(self, condition):
        self.value(f"new Promise(done => setInterval(() => ({condition}) && done(), 20))")

    def key(self, name):
        key = {"key": name, "code": name, "windowsVirtualKeyCode": _KEYS[name]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" * (name == "Enter"), **key)
        self.call("Input.dispatchKeyEvent", type="keyUp", **key)

    def click(self, selector, across=0.5):
        self.of(selector, "scrollIntoView({block: 'center'})")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        spot = {"x": box["x"] + across * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)

    def screenshot(self):
        return picture_of(self.call("Page.captureScreenshot")["data"])


def picture_of(data):
    """From base 64, which may be the end of a URL."""
    return Image.open(io.BytesIO(base64.b64decode(data.rpartition(",")[2]))).convert("RGB")


@contextmanager
def browser(profile):
    words = [
        *(PROGRAM, "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe"),
        *("--disable-background-networking", "--disable-component-update", "--no-first-run"),
        *("--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"),
    ]
    # It reads from descriptor 3 and writes to 4.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    with subprocess.Popen([*shell, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
