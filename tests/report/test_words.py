"""Graded marks, partners and the kinds of change, in the page."""

import pytest
from playwright.sync_api import expect

from aligner.core.alignment import Link
from tests.report.helpers import (
    current_text,
    middle_of,
    parsed,
    shown_links,
    texts,
    wait_for_light,
    with_fields,
    worded,
)
from tests.tables.helpers import align, document


@pytest.fixture(scope="module")
def translation():
    """The first sentence moved. Letters of two halves and italics lie before the words."""
    source = document(["𝔄𝔅 alte\r\nHaustür knarrt.", "Es regnet.", "Wir gehen."], "a", "de")
    source = with_fields(source, {0: {"emphasis": ((9, 13),)}})
    target = document(["It rains hard.", "We go.", "The 😀 front door creaks loudly."], "b", "en")
    partners = [("Haustür", "front"), ("Haustür", "door"), ("knarrt", "creaks"), ("Wir", "We")]
    alignment = align(source, target, ([0], [2]), ([1], [0]), ([2], [1]))
    return worded(alignment, partners, {"alte": 0.95, "loudly": 0.65, "hard": 0.4})


def test_marks_are_graded_by_difference(translation):
    marks = parsed(translation).xpath("//span[@id]//u")
    assert {mark.text: mark.get("class") for mark in marks} == {
        "alte": "strong",
        "loudly": None,
        "hard": "faint",
    }


def test_pointing_at_a_word_lights_its_partners(show, translation):
    page = show(translation)
    for word, partners in [("Haustür", ["front", "door"]), ("creaks", ["knarrt"]), ("alte", [])]:
        page.mouse.move(*middle_of(page, word))
        assert wait_for_light(page, word) == partners
    page.mouse.move(0, 0)
    assert wait_for_light(page, "") == []


def test_a_tap_and_the_arrow_keys_light_them_too(show, translation):
    page = show(translation)
    x, y = middle_of(page, "Wir")
    page.locator(".s", has_text="Wir").dispatch_event("click", {"clientX": x, "clientY": y})
    assert wait_for_light(page, "Wir") == ["We"]
    for key, word in [("ArrowRight", "gehen"), ("ArrowRight", "We")]:
        page.keyboard.press(key)
        wait_for_light(page, word)
    expect(page.locator("#spoken")).to_have_text("We: Wir")


def test_kinds_of_change_filter_and_spelling_can_be_hidden(show):
    old = document(["Sie gieng, und schwieg.", "Der Theil kostet 30 Thaler.", "Ja."], "a", "de")
    new = document(["Sie ging und schwieg.", "Der Teil kostet 60 Taler!", "Ja."], "b", "de")
    links = Link((0,), (0,), spelling_only=True), Link((1,), (1,), number_changed=True), ([2], [2])
    page = show(align(old, new, *links))
    for kind, shown in [("number", ["1:1"]), ("spelling-only", ["0:0"])]:
        page.click(f"[data-kind={kind}]")
        assert shown_links(page) == shown
        page.click(f"[data-kind={kind}]")

    page.click("#spelling")
    marked = """all('main del, main ins')
      .filter((mark) => getComputedStyle(mark).textDecorationLine !== 'none')
      .map((mark) => mark.textContent)"""
    assert page.evaluate(marked) == ["30", "60"]
    page.keyboard.press("n")
    assert current_text(page).startswith("Der Theil")
    page.click("[data-kind=revised]")
    assert shown_links(page) == ["1:1"]
    expect(page.locator("[data-kind=revised] .count")).to_have_text("1")


def test_within_one_language_every_differing_word_is_marked_and_graded():
    old = document(["Then a big shaggy dog ran to-day."], "a", "en")
    new = document(["A large shaggy dog then slept today."], "b", "en")
    differences = {"big": 0.3, "large": 0.3, "ran": 0.9, "slept": 0.9}
    page = parsed(worded(align(old, new, ([0], [0])), [], differences))
    assert texts(page, "//main//*[@class='faint']") == ["Then", "big", "large", "then"]
    assert texts(page, "//main//*[@class='strong']") == ["ran", "slept"]
    assert " ".join(texts(page, "//main//*[@class='spelling']")) == "a to-day A today"
