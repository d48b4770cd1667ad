"""The reading place on a book-length page, in Chromium and in Firefox."""

import random

import pytest

from aligner.core.alignment import Link
from aligner.report.pages import pair_page
from tests.report.drivers import SETTLED
from tests.tables.helpers import align, document

SIZE = 6000
TOP_ROW = "(row => [one('.s', row).dataset.n, Math.round(topOf(row))])(rowsInView()[0])"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Its rows differ much in height, as guessed heights must not do. Sentence 3000 moved."""
    rng = random.Random(0)

    def text(name):
        lengths = (rng.choice([1, 3, 12, 30]) for _ in range(SIZE))
        rare = ("pigeon " * (n % 500 == 250) for n in range(SIZE))
        texts = [
            f"{'¶' * (n % 5 == 0)}Sentence {n} of {name} {word}{'runs on and on ' * length}."
            for n, (length, word) in enumerate(zip(lengths, rare, strict=True))
        ]
        return document(texts, name, "de" if name == "a" else "en")

    kept = [Link((n,), (n - (3000 < n <= 5000),)) for n in range(SIZE) if n not in (3000, 100)]
    path = tmp_path_factory.mktemp("book") / "book.html"
    path.write_text(pair_page(align(text("a"), text("b"), Link((3000,), (5000,)), *kept)), "utf-8")
    (path.parent / "other.html").write_text("<p>Another page.")
    return path


@pytest.fixture
def reader(driver, book):
    driver.resize(1200)
    driver.open(book.as_uri())
    return driver


def seen(reader):
    """The first sentence in view, and its distance from the top of the window."""
    reader.evaluate(SETTLED)
    number, top = reader.evaluate(TOP_ROW)
    return int(number), pytest.approx(top, abs=2)


def now(reader):
    number, top = seen(reader)
    return number, top.expected


def read_on_to(reader, number):
    """As by the scroll bar, which leaves the address as it is."""
    reader.evaluate(SETTLED)
    for _ in range(2):
        reader.evaluate(f"sentences.source[{number}].scrollIntoView()")
        reader.evaluate(SETTLED)
    assert abs(now(reader)[0] - number) < 5
    return seen(reader)


def test_a_reload_back_and_another_width_keep_the_place(reader, book):
    reader.press("j")
    place = read_on_to(reader, 2998)
    reader.reload()
    assert now(reader) == place

    reader.click(".row:not(.arrival) a.moved")
    assert abs(now(reader)[0] - 5000) < 5
    arrival = seen(reader)
    reader.back()
    assert now(reader) == place
    reader.forward()
    assert now(reader) == arrival

    place = read_on_to(reader, 4321)
    reader.open((book.parent / "other.html").as_uri())
    reader.back()
    assert now(reader) == place
    reader.resize(520)
    assert abs(now(reader)[0] - place[0]) <= 1


def test_a_search_and_a_filter_keep_the_place(reader, book):
    place = read_on_to(reader, 2100)
    reader.type("#search", "pigeon")
    assert reader.evaluate("one('#found').value") == "24 hits"
    reader.press("Escape")
    assert now(reader) == place
    for _ in range(2):
        reader.click("[data-kind=cut]")
        reader.evaluate(SETTLED)
    assert now(reader) == place

    reader.type("#search", "pigeon")
    reader.press("Enter")
    assert reader.evaluate("one('#found').value") == "9 of 24"
    hit = seen(reader)
    reader.open((book.parent / "other.html").as_uri())
    reader.back()
    assert now(reader) == hit
    assert reader.evaluate("[search.value, all(SHOWN).length]") == ["pigeon", 16]
    reader.click("#search")
    reader.press("Escape")
    reader.evaluate(SETTLED)
    assert (
        reader.evaluate("rowsInView().includes(current) && one('.s', current).dataset.n") == "2250"
    )


def test_an_address_opens_its_row_and_tab_goes_on_from_it(reader, book):
    address = reader.evaluate("sentences.target[4444].id")
    reader.open("about:blank")
    reader.open(f"{book.as_uri()}#{address}")
    reader.evaluate(SETTLED)
    assert reader.evaluate("Math.abs(topOf(current) - readingLine())") < 2
    reader.press("j")
    reader.press("Tab")
    assert reader.evaluate("document.activeElement.nextElementSibling.dataset.n") == "4446"
