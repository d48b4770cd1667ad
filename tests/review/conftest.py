"""Real runs without a model, but with an encoder that counts words."""

import pytest

from tests.report.conftest import browser, driver, firefox  # noqa: F401
from tests.review.helpers import Edition


@pytest.fixture
def edition(tmp_path):
    return Edition(tmp_path)


@pytest.fixture
def review(edition):
    with edition.serve() as review:
        yield review


@pytest.fixture
def page(browser):  # noqa: F811
    """A fresh profile. A script error fails the test."""
    faults, context = [], browser.new_context(viewport={"width": 1200, "height": 800})
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: faults.append(error.error))
    yield context.new_page()
    context.close()
    assert not faults
