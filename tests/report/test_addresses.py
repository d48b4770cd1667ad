"""An address opens its own sentence, or the page says that it may not."""

import random
from zlib import crc32

import pytest
from playwright.sync_api import expect

from aligner.report.addresses import addresses
from tests.report.helpers import click_sentence, current_text, walk
from tests.tables.helpers import align, document

SCENE = [
    *["ANNA.", "Will you come to the harbour?", "BEN.", "Yes."],
    *["ANNA.", "And will the captain come too?", "CARL.", "Yes."],
]
EARLIER = ["DORA.", "Yes.", "Nobody had asked her anything."]


def opened(show, lines, address):
    page = show(align(document(lines), document(["Ende."])), f"#{address}")
    row = page.evaluate("current && Number(one('.s', current).dataset.n)")
    return row, page.inner_text("#notice")


def by_wording(text):
    return f"{crc32(text.encode()):08x}"


def test_a_repeated_line_keeps_its_address_when_an_earlier_one_is_added(show):
    address = addresses(document(SCENE), "s")[7]
    assert opened(show, [*EARLIER, *SCENE], address) == (10, "")
    # With a change beside it, it is still found, but no longer for certain.
    row, notice = opened(show, [*EARLIER, *SCENE, "Exeunt."], address)
    assert row == 10 and "has changed" in notice
    assert "has changed" in opened(show, SCENE[:5], address)[1]


def test_addresses_of_earlier_pages_open_as_they_did_and_say_what_they_cannot_know(show):
    assert opened(show, SCENE, f"s-{by_wording(SCENE[5])}") == (5, "")
    for suffix, expected in [("", 3), ("-2", 7)]:
        row, notice = opened(show, SCENE, f"s-{by_wording('Yes.')}{suffix}")
        assert row == expected and "may have meant another" in notice
    assert "may have meant another" in opened(show, SCENE * 2, f"s-{by_wording(SCENE[5])}")[1]


@pytest.mark.parametrize("prefix", ["t", "at-t"])
def test_a_moved_sentence_is_cited_where_its_own_text_has_it(show, prefix):
    page = show(walk(), f"#{prefix}-{by_wording('We eat bread.')}")
    expect(page.locator(".arrival.current")).to_contain_text("We eat bread.")


def test_an_address_follows_its_sentence_through_a_correction(show):
    page = show(walk())
    page.keyboard.press("e")
    click_sentence(page, "Es regnet")
    page.keyboard.press("u")
    for number, text in [(1, "It rains."), (2, "Nobody comes.")]:
        page.evaluate(f"location.hash = sentences.target[{number}].id")
        expect(page.locator(".current")).to_contain_text(text)
        assert current_text(page) == text


@pytest.mark.parametrize("seed", range(50))
def test_no_insertion_or_cut_hands_an_address_to_another_sentence(seed):
    rng = random.Random(seed)

    def speech(n):
        return [(n, f"This is what was asked in line {n}."), (n, rng.choice("AB")), (n, "Yes.")]

    speeches = [speech(n) for n in range(30)]
    editions = [[line for own in speeches if rng.random() < 0.7 for line in own] for _ in "12"]
    old, new = (
        dict(zip(addresses(document([text for _, text in lines]), "s"), lines, strict=True))
        for lines in editions
    )
    assert len(old) == len(editions[0])
    assert old.keys() & new.keys()
    assert all(old[address] == new[address] for address in old.keys() & new.keys())
