"""Cutting and joining sentences in Chromium."""

import pytest
from playwright.sync_api import expect

from aligner.corrections.log import live
from aligner.corrections.mending import mend
from tests.report.helpers import GERMAN, decide, edit, in_step, pinned, saved, shown_links, walk
from tests.tables.helpers import document


def choose_gap(page, label):
    page.get_by_label(label).last.click()


def test_the_halves_of_a_cut_are_linked_at_once_and_a_run_agrees(show):
    page = edit(show(walk()))
    decide(page, "Es regnet", "b")
    while page.evaluate("document.activeElement.ariaLabel") != "Cut after “regnet,”":
        page.keyboard.press("ArrowRight")
    page.keyboard.type("\ns")
    assert page.locator(".draft.corrected .s").all_text_contents() == [
        *("Es regnet, ", "It rains."),
        *("und niemand kommt.", "Nobody comes."),
    ]
    page.reload()
    log = saved(page)
    assert pinned(log) == {"2:1", "3:2"}
    edit(show(walk(links=[], corrections=log)))
    assert page.locator(".draft").count() == 0
    # Undoing reaches back past the run.
    page.keyboard.type("zz")
    expect(page.locator(".draft .glued")).to_have_text("Es regnet,")
    assert not live([*log, *saved(page)])


def test_a_join_brings_two_links_together_and_is_cut_again(show):
    page = edit(show(walk()))
    decide(page, "Der Hund", "b")
    page.get_by_label("Join").first.click()
    assert shown_links(page)[0] == "0,1:0,6"
    page.keyboard.press("u")
    log = saved(page)
    joined = walk(links=[], corrections=log)
    assert joined.source.texts[0] == "Der Hund schläft. Wir eſſen Brot." and not joined.warnings
    assert pinned(log) == {"0:", ":0", ":6"}
    edit(show(joined))
    decide(page, "Der Hund", "b")
    page.keyboard.press("Enter")
    again = walk(links=[], corrections=[*log, *saved(page)])
    assert len(again.source) == len(GERMAN) and not again.warnings


def test_no_join_crosses_a_paragraph_or_swallows_a_decision(show):
    page = edit(show(walk()))
    decide(page, "Der Ofen", "c")
    page.keyboard.press("b")
    assert page.get_by_label("Join").count() == 1
    choose_gap(page, "Join")
    expect(page.locator("#status")).to_contain_text("one is corrected")
    assert len(saved(page)) == 1


def test_a_moved_sentence_is_cut_at_both_its_ends(show):
    page = edit(show(walk()))
    decide(page, "We eat", "b")
    choose_gap(page, "Cut after “We”")
    assert page.locator(".arrival .s").count() == 2
    page.keyboard.press("c")
    assert pinned(saved(page)) == {"1:6,7"}


@pytest.mark.parametrize(
    ("text", "after", "halves"),
    [
        ("他来了她走了。", "来", ["他来", "了她走了。"]),
        ("Ein 𝔄ﬁ e\u0301.Zwei\r\n Worte.", "e\u0301.", ["Ein 𝔄ﬁ e\u0301.", "Zwei\r\n Worte."]),
        ("אמר <b>לו. הלך", "<b>לו.", ["אמר <b>לו.", "הלך"]),
    ],
)
def test_the_page_and_the_run_cut_at_one_place(show, text, after, halves):
    source, target = document([text]), document(["One."])
    page = edit(show(in_step(source, target)))
    page.keyboard.press("b")
    choose_gap(page, f"Cut after “{after}”")
    shown = page.locator(".draft p:first-child .s").all_text_contents()
    assert [half.strip() for half in shown] == halves == mend(saved(page), source, target)[0].texts
