"""Reading a pair's page in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from aligner.core.alignment import Link
from tests.report.helpers import correction, current_text, shown_links, walk
from tests.tables.helpers import align, document, numbered


@pytest.fixture(scope="module")
def book():
    """3,000 links, of which the eleventh moved to the end."""
    links = [Link((n,), (n - (n > 10),)) for n in range(3000) if n != 10]
    return align(numbered(3000, "a", "de"), numbered(3000, "b", "en"), Link((10,), (2999,)), *links)


def test_a_move_leads_to_its_other_end_and_back(show, book):
    page = show(book)
    page.click("text=moved to")
    expect(page.locator(".arrival.current")).to_be_in_viewport(ratio=1)
    page.keyboard.press("o")
    expect(page.locator(".moved.current:not(.arrival)")).to_be_in_viewport(ratio=1)
    assert current_text(page) == "a 10. b 2999."


def test_the_overview_navigates_and_the_address_can_be_cited(show, book):
    page = show(book)
    box = page.locator("#overview").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.75, box["y"] + 10)
    cited = current_text(page)
    assert abs(int(cited.split()[1].rstrip(".")) - 2250) < 5
    page = show(book, page.evaluate("location.hash"))
    expect(page.locator(".current")).to_be_in_viewport(ratio=1)
    assert current_text(page) == cited
    expect(show(book, "#s-00000000").locator("#notice")).to_contain_text("is gone")


def test_only_the_sheets_in_view_are_laid_out(show, book):
    page = show(book)
    laid_out = (
        "all('.row').filter(row => row.checkVisibility({contentVisibilityAuto: true})).length"
    )
    page.wait_for_function(laid_out)
    assert page.evaluate(laid_out) < 200


def test_keys_go_to_changes_and_doubts(show):
    page = show(walk())
    for key, opening in [("n", "Wir"), ("n", "Es regnet"), ("d", "Alle"), ("D", "Es regnet")]:
        page.keyboard.press(key)
        assert current_text(page).startswith(opening)


def test_filters_and_search(show):
    page = show(walk())
    page.click("[data-kind=cut]")
    page.click("[data-kind=added]")
    assert shown_links(page) == ["3:", ":4"]
    page.fill("#search", "OFEN  ist")
    assert shown_links(page) == ["3:"]
    page.keyboard.press("Escape")
    page.fill("#search", "essen")
    assert shown_links(page) == ["1:6"]
    page.wait_for_function("marks.size")
    assert page.evaluate("[...marks].map(hit => [hit.startOffset, hit.endOffset])") == [[4, 9]]
    # The other end is hidden by the search, which gives way.
    page.click("text=moved to")
    expect(page.locator(".arrival.current")).to_be_visible()


def test_text_stays_text(show):
    markup = '</script><!-- <img src=x onerror="alert(1)"> &amp; {{ 7 * 7 }} </style>'
    text = document([markup, "Ende."], markup, '"><b>')
    alignment = replace(
        align(text, document([markup + " More."], "b", '"><b>'), ([0], [0])),
        corrections=(correction(markup, markup),),
        warnings=(markup,),
    )
    page = show(alignment)
    assert page.locator("img, b").count() == 0
    assert page.locator(".s").first.text_content() == markup
    assert page.title().startswith(markup)
    assert page.evaluate("pair.log[0].source[0].text") == markup


def test_links_are_level_in_a_wide_window_and_stacked_in_a_narrow_one(show):
    page = show(walk())

    def cells():
        return [cell.bounding_box() for cell in page.locator(".row.split p").all()]

    left, right = cells()
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
    page.set_viewport_size({"width": 360, "height": 700})
    upper, lower = cells()
    assert upper["y"] < lower["y"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_phone_shows_whole_citations_and_versions_and_keeps_the_search_in_view(show, book):
    page = show(book)
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("goTo(rowHolding(sentences.source[2990]))")
    for cell, version in zip(page.locator(".current p").all(), "ab", strict=True):
        assert cell.evaluate("cell => getComputedStyle(cell, '::before').content") == f'"{version}"'
        expect(cell.locator(".ref")).to_be_in_viewport(ratio=1)
    page.keyboard.press("/")
    for letter in "a 29x":
        page.keyboard.type(letter)
        expect(page.locator("#search")).to_be_in_viewport(ratio=1)


def test_a_printed_search_says_that_it_is_filtered(show):
    page = show(walk())
    page.click("[data-kind=cut]")
    page.fill("#search", "Ofen")
    expect(page.locator("#excerpt")).to_be_hidden()
    page.emulate_media(media="print")
    assert page.inner_text("#excerpt:visible") == (
        "Filtered: 1 of 7 rows, those that are marked cut and hold “Ofen”."
    )


def test_dark_on_request_but_never_in_print(show):
    page = show(walk())
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.click("#theme")
    page.reload()
    assert page.evaluate(background) != light
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    expect(page.locator("#search")).to_be_hidden()
