import shutil

import pytest
from playwright.sync_api import sync_playwright

from aligner.report.pages import pair_page
from tests.report.drivers import Chromium, Firefox, firefox_client


# Playwright runs an event loop while it is open, which other parts' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A fresh profile. A script error, or a request for anything but a file, fails the test."""
    faults = []
    context = browser.new_context(viewport={"width": 1200, "height": 800}, offline=True)
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
    yield context.new_page()
    context.close()
    assert not faults


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with firefox_client(tmp_path_factory.mktemp("firefox")) as client:
        yield client


@pytest.fixture(params=["chromium", "firefox"])
def driver(request, browser):
    """A new tab in either browser."""
    if request.param == "chromium":
        yield Chromium(request.getfixturevalue("page"))
    else:
        tab = Firefox(request.getfixturevalue("firefox"))
        yield tab
        tab.close_all()


@pytest.fixture
def show(page, tmp_path):
    def show(alignment, address=""):
        path = tmp_path / "page.html"
        path.write_text(pair_page(alignment, "walk"), "utf-8")
        page.goto("about:blank")
        page.goto(path.as_uri() + address)
        return page

    return show
