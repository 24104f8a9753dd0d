"""Starting the dashboard and using it in Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Frame, Locator, Route

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PATIENCE_SECONDS = 120
# An expander slides open for half a second, and what is clicked in it meanwhile moves away from under the pointer.
_NO_SLIDING = """{
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames) { return animate.call(this, frames, 0); };
}"""
_START_WATCH = """() => {
  const app = document.querySelector("[data-test-script-state]");
  const watch = (window.watch = { map: document.querySelector("iframe")?.srcdoc });
  addEventListener("keydown", () => (watch.pressed = Date.now()), { capture: true, once: true });
  const note = () => (watch.finished = app.dataset.testScriptState === "notRunning" && Date.now());
  new MutationObserver(note).observe(app, { attributeFilter: ["data-test-script-state"] });
}"""
_READ_WATCH = """(drawn) => {
  const frame = document.querySelector("iframe");
  const changed = frame && frame.srcdoc !== watch.map;
  const end = watch.finished && (changed ? frame.contentDocument.querySelector(drawn)?.dataset.drawn : watch.finished);
  return end > watch.pressed && end - watch.pressed;
}"""


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def serving(*arguments: object, port_option: str, home: Path) -> Iterator[str]:
    """Run `python -m` a server on a free port, with the user's own folders replaced by `home`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    home.mkdir(parents=True, exist_ok=True)
    folders = {"DARKFIGURE_CONFIG": str(home / "config"), "DARKFIGURE_DATA": str(home / "data")}
    environment = os.environ | folders | {"STREAMLIT_SERVER_HEADLESS": "true"}
    log = home / f"server-{port}.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", *map(str, arguments), f"{port_option}={port}"]
        server = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def serving_dashboard(study: Path | None = None, *, home: Path) -> Any:
    return serving("darkfigure", "dashboard", *([study] if study else []), port_option="--port", home=home)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Visitor:
    """One person's tab. Requests that would leave the machine are stopped, and listed in `blocked`."""

    def __init__(self, browser: Browser, url: str, *, width: int = 1366, height: int = 900, theme: Any = "light"):
        self.url = url
        self.blocked: list[str] = []
        self.script_errors: list[str] = []
        context = browser.new_context(viewport={"width": width, "height": height}, color_scheme=theme)
        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), self._block)
        context.add_init_script(_NO_SLIDING)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.script_errors.append(str(error)))

    def _block(self, route: Route) -> None:
        self.blocked.append(route.request.url)
        route.abort()

    def open(self, path: str = "") -> None:
        self.page.goto(f"{self.url}/{path}")
        self.page.locator("h1, [data-testid=stAlert], [data-testid=stException]").first.wait_for()
        self.settle()

    def settle(self) -> None:
        """Wait for the script to finish its run, and fail if the page shows a traceback."""
        self.page.wait_for_timeout(300)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
        self.page.wait_for_function("!document.querySelector('[data-testid=stSkeleton], [data-stale=true]')")
        if tracebacks := self.page.get_by_test_id("stException").all_inner_texts():
            raise AssertionError(tracebacks[0])

    def text(self) -> str:
        return self.page.get_by_test_id("stMain").inner_text()

    def map(self, index: int = 0) -> Frame:
        """The page's map of that number, once it is drawn."""
        frame = self.page.locator("iframe").nth(index).element_handle().content_frame()
        assert frame
        frame.locator(".map-view[data-drawn]").wait_for()
        return frame

    def change_filter(self, *, drawn: str = ".map-view[data-drawn]") -> float:
        """Drop the filter's last year. Give the seconds until the map is redrawn or, if unchanged, the run ends."""
        self.page.get_by_role("slider").nth(1).focus()
        self.page.evaluate(_START_WATCH)
        self.page.keyboard.press("ArrowLeft")
        milliseconds = self.page.wait_for_function(_READ_WATCH, arg=drawn, polling=100).json_value()
        self.settle()
        return milliseconds / 1000

    def download(self, button: Locator) -> Path:
        with self.page.expect_download() as started:
            button.click()
        return started.value.path()
