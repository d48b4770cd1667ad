"""One way to drive Chromium, by Playwright, and Firefox, by Marionette."""

import gc
import shutil
import socket
from contextlib import contextmanager

import pytest

# Beyond Marionette's own, which end updates and telemetry: no name resolves.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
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
        self.click, self.press = page.click, page.keyboard.press

    def type(self, selector, text):
        self.page.click(selector)
        self.page.keyboard.type(text)

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": 800})


class Firefox:
    def __init__(self, client):
        self.client = client
        self.open, self.reload = client.navigate, client.refresh
        self.back, self.forward = client.go_back, client.go_forward

    def evaluate(self, expression):
        # The scripts' own names are seen only from the page's global scope.
        return self.client.execute_script(
            "return window.eval(arguments[0])", [expression], sandbox=None
        )

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def press(self, key):
        key = {"Enter": "\ue007", "Escape": "\ue00c", "Tab": "\ue004"}.get(key, key)
        self.client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def type(self, selector, text):
        self.click(selector)
        self.client.actions.sequence("key", "keyboard").send_keys(text).perform()

    def resize(self, width):
        self.client.set_window_rect(width=width, height=900)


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
        prefs=OFFLINE,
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
