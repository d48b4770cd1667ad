"""One way to drive Chromium, by Playwright, and Firefox, by Marionette."""

import gc
import shutil
import socket
import time
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType

import pytest

# Beyond Marionette's own, which end updates and telemetry: no name resolves.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
DOWNLOADS = {"browser.download.folderList": 2, "browser.download.alwaysOpenPanel": False}
# Waits until no script is scrolling the page, and the scroll events have been heard.
SETTLED = """new Promise((done) => {
  let calm = 0;
  const check = () => (calm = settling ? 0 : calm + 1) > 3 ? done() : requestAnimationFrame(check);
  check();
})"""


class Chromium:
    def __init__(self, page):
        self.page = page
        self.open, self.reload, self.evaluate = page.goto, page.reload, page.evaluate
        self.back, self.forward = page.go_back, page.go_forward
        self.click, self.press, self.read = page.click, page.keyboard.press, page.evaluate

    def new_tab(self):
        return Chromium(self.page.context.new_page())

    def download(self, selector):
        with self.page.expect_download() as download:
            self.click(selector)
        return download.value.suggested_filename, download.value.path().read_bytes()

    def type(self, selector, text):
        self.page.click(selector)
        self.page.keyboard.type(text)

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 800})


class Firefox:
    KEYS = MappingProxyType(
        {"Enter": "\ue007", "Escape": "\ue00c", "Tab": "\ue004", "ArrowRight": "\ue014"}
    )

    def __init__(self, client):
        self._client, self._handle = client, client.open("tab")["handle"]

    @property
    def client(self):
        if self._client.window != self._handle:
            self._client.switch_to_window(self._handle)
        return self._client

    def open(self, address):
        self.client.navigate(address)

    def reload(self):
        self.client.refresh()

    def back(self):
        self.client.go_back()

    def forward(self):
        self.client.go_forward()

    def new_tab(self):
        return Firefox(self.client)

    def close_all(self):
        first, *others = self._client.window_handles
        for handle in others:
            self._client.switch_to_window(handle)
            self._client.close()
        self._client.switch_to_window(first)

    def evaluate(self, expression):
        # The scripts' own names are seen only from the page's global scope.
        return self.client.execute_script(
            "return window.eval(arguments[0])", [expression], sandbox=None
        )

    def read(self, expression):
        """It sees the document alone, but works where a server forbids `eval`."""
        return self.client.execute_script(f"return {expression}")

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def press(self, key):
        key = self.KEYS.get(key, key)
        self.client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def type(self, selector, text):
        self.click(selector)
        self.client.actions.sequence("key", "keyboard").send_keys(text).perform()

    def resize(self, width):
        self.client.set_window_rect(width=width, height=900)

    def download(self, selector):
        folder = Path(self.client.instance.prefs["browser.download.dir"])
        self.click(selector)
        path = eventually(lambda: [own for own in folder.glob("*.jsonl") if own.stat().st_size])[0]
        data = path.read_bytes()
        path.unlink()
        return path.name, data


def eventually(find, seconds=20):
    """The first result that is true."""
    end = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < end, "It did not come about."
        time.sleep(0.03)
    return found


@contextmanager
def firefox_client(folder):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox-esr is not on PATH")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = Marionette(
        bin=program,
        app="fxdesktop",
        port=port,
        headless=True,
        prefs=OFFLINE | DOWNLOADS | {"browser.download.dir": str(folder)},
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
    )
    try:
        client.start_session()
        yield client
    finally:
        client.cleanup()
        # The profile tidies up when it is collected, which fails once Python is shutting down.
        client.instance = None
        gc.collect()
