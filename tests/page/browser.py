"""Headless Chromium, through ChromeDriver. Both are found on PATH."""

import base64
import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TAB, ENTER, END, DOWN, BACKSPACE = "\ue004", "\ue007", "\ue010", "\ue015", "\ue003"
QUIET_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


class Browser:
    def __init__(self, port: int, profile: str) -> None:
        self.port, self.session = port, "/session"
        # Chromium will not start as root with its sandbox.
        flags = [*QUIET_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        wanted = {
            "goog:chromeOptions": {"binary": find("chromium"), "args": flags},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        }
        self.session += "/" + self.call("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        self.resize(1200, 800)

    def call(self, path: str, body: object, method: str = "POST") -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        connection.request(method, self.session + path, json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, (path, body, value["message"])
        return value

    def devtools(self, command: str, **parameters: object) -> Any:
        return self.call("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)

    def prefer(self, scheme: str) -> None:
        wish = {"name": "prefers-color-scheme", "value": scheme}
        self.devtools("Emulation.setEmulatedMedia", features=[wish])

    def open(self, page: Path, fragment: str = "") -> None:
        self.call("/url", {"url": "about:blank"})
        self.call("/se/log", {"type": "performance"})
        self.call("/url", {"url": page.resolve().as_uri() + fragment})
        self.settle()

    def settle(self) -> None:
        """Waits until the page has handled its events and drawn itself."""
        script = "requestAnimationFrame(() => setTimeout(() => requestAnimationFrame(arguments[0])))"
        self.call("/execute/async", {"script": script, "args": []})

    def evaluate(self, expression: str, *arguments: object) -> Any:
        return self.call("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def texts(self, selector: str) -> list[str]:
        query = "[...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return list(self.evaluate(query, selector))

    def text(self, selector: str) -> str:
        return self.texts(selector)[0]

    def click(self, selector: str) -> None:
        (reference,) = self.call("/element", {"using": "css selector", "value": selector}).values()
        self.call(f"/element/{reference}/click", {})
        self.settle()

    def press(self, keys: str) -> None:
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})
        self.settle()

    def photograph(self, file: Path) -> None:
        file.write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))

    def complaints(self) -> list[str]:
        """What the console has got, and each request for anything but the page, since it was opened."""
        log = self.call("/se/log", {"type": "performance"})
        events = [json.loads(entry["message"])["message"] for entry in log]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        of_page = [sent["request"]["url"] for sent in requests if sent["documentURL"].startswith("file:")]
        assert of_page and of_page[0].endswith(".html"), "requests are not being logged"
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})] + of_page[1:]


@contextmanager
def browser() -> Iterator[Browser]:
    command = [find("chromedriver"), "--port=0"]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as driver,
    ):
        try:
            assert driver.stdout
            announcements = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            port = int(next(filter(None, announcements))[1])
            threading.Thread(target=driver.stdout.read, daemon=True).start()
            opened = Browser(port, profile)
            try:
                yield opened
            finally:
                opened.call("", {}, "DELETE")
        finally:
            driver.terminate()


def find(program: str) -> str:
    path = shutil.which(program)
    assert path, f"{program} is not on PATH; on Debian, install chromium and chromium-driver"
    return path
