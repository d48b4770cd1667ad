"""Several tabs, pages and editors on one pair, in Chromium. No decision is lost or comes back."""

import json

import msgspec
from playwright.sync_api import expect

from aligner.core.correction import Correction
from aligner.corrections.log import live
from tests.report.helpers import (
    GERMAN,
    LINKS,
    click_sentence,
    correction,
    current_text,
    decide,
    edit,
    pick_sentence,
    pinned,
    saved,
    shown_links,
    walk,
)

DOG = correction("Der Hund schläft.", "The dog sleeps.")
OVEN = correction("Der Ofen ist kalt.", "Tariffs rose in May.", author="A", comment="<img src=x>")
NO_OVEN = correction("Der Ofen ist kalt.", None, author="<script>B")
GONE = correction("Ein Satz, den es nicht mehr gibt.", "Everybody goes home.", comment="Why")


def other_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return edit(tab)


def test_two_tabs_follow_each_other(show):
    first = edit(show(walk()))
    second = other_tab(first)
    first.keyboard.press("c")
    second.wait_for_selector(".draft")
    decide(second, "Der Hund", "c")
    assert pinned(saved(second)) == {"6:5", "0:0"}
    expect(first.locator("#status")).to_contain_text("2 corrections.")


def test_a_stale_tab_loses_nothing_after_a_run_and_a_second_tab(show):
    page = edit(show(walk()))
    stale = other_tab(page)
    for text in ["Der Hund", "Alle gehen"]:
        decide(stale, text, "c")
    log = saved(stale)
    show(walk(corrections=log))
    assert page.locator(".draft").count() == 0
    decide(stale, "Der Ofen", "c")
    decide(stale, "Der Hund", "r")
    assert pinned([*log, *saved(stale)]) == {"6:5", "3:"}


def test_what_a_colleague_has_withdrawn_does_not_come_back(show):
    page = edit(show(walk()))
    page.keyboard.press("c")
    (line,) = saved(page)
    log = [line, Correction(kind="withdraw", replaces=(line.id,))]
    edit(show(walk(corrections=log)))
    assert page.locator(".row.corrected").count() == 0
    page.keyboard.press("z")
    expect(page.locator("#status")).to_contain_text("decided again since")
    decide(page, "Der Hund", "c")
    assert pinned([*log, *saved(page)]) == {"0:0"}


def test_unsaved_withdrawals_and_changes_survive_a_new_report(show):
    page = edit(show(walk(corrections=[DOG, OVEN])))
    decide(page, "Der Hund", "r")
    decide(page, "Der Ofen", "u")
    german = ["Ein Vorwort, das lang genug ist.", *GERMAN]
    show(walk(german, [], [DOG, OVEN]))
    assert page.locator(".row.open").count() == 1
    assert pinned([DOG, OVEN, *saved(page)], german) == {"4:", ":4"}


def test_undo_after_saving_restores_the_decision_with_its_author(show):
    page = edit(show(walk(corrections=[OVEN])))
    decide(page, "Der Ofen", "u")
    decide(page, "Der Ofen", "m")
    log = [OVEN, *saved(page)]
    edit(show(walk(corrections=log)))
    page.keyboard.type("zz")
    (line,) = live([*log, *saved(page)])
    assert (line.author, line.comment, pinned([line])) == ("A", OVEN.comment, {"3:4"})


def test_unsaved_work_survives_a_new_report_of_a_changed_text(show):
    page = edit(show(walk()))
    for text in ["Der Hund", "Alle gehen"]:
        decide(page, text, "c")
    german = ["Ein Vorwort.", *GERMAN]
    show(walk(german, []))
    assert "7:5" in shown_links(page)
    page.keyboard.press("g")
    expect(page.locator(".matters")).to_contain_text("made on an earlier text")
    page.keyboard.press("Escape")
    log = saved(page)
    assert pinned(log, german) == {"1:0", "7:5"}
    # Once the run has taken them, they are no longer the page's own.
    show(walk(german, [], log))
    assert page.locator(".draft").count() == 0
    assert not page.evaluate("Object.keys(localStorage).filter((key) => key.includes('line:'))")


def test_a_conflict_stands_side_by_side_and_is_settled_by_keys(show):
    page = edit(show(walk(corrections=[OVEN, NO_OVEN])))
    assert page.locator(".tag.conflict").count() == page.locator(".warnings li").count() == 2
    page.keyboard.press("g")
    cards = page.locator(".cards article")
    expect(cards).to_contain_text(["A: <img src=x>", "<script>B"])
    assert len({card.bounding_box()["y"] for card in cards.all()}) == 1
    for key in ["Tab", "Enter"]:
        page.keyboard.press(key)
    assert "3:4" in shown_links(page)
    assert page.locator("#settle:visible, .tag.conflict, .warnings:visible").count() == 0
    settled = walk(corrections=[OVEN, NO_OVEN, *saved(page)])
    assert pinned(settled.corrections) == {"3:4"} and not settled.warnings


def test_an_unsaved_decision_that_meets_a_colleagues_replaces_nothing_unseen(show):
    page = edit(show(walk()))
    decide(page, "Der Ofen", "c")
    show(walk(corrections=[OVEN]))
    assert (
        page.text_content("#settle .count") == "1"
        and not page.locator(".corrected:visible.row").count()
    )
    assert len(walk(corrections=[OVEN, *saved(page)]).warnings) == 2
    decide(page, "Der Ofen", "u")
    assert pinned([OVEN, *saved(page)]) == {"3:", ":4"}


def test_a_correction_whose_text_is_gone_is_dismissed_or_re_attached(show):
    page = edit(show(walk(corrections=[GONE])))
    page.click("#settle")
    page.click("text=Dismiss")
    assert not walk(corrections=[GONE, *saved(page)]).warnings
    page.keyboard.type("zg")
    page.click("text=Re-attach")
    assert current_text(page).endswith("Everybody goes home.")
    pick_sentence(page, "Es ist Mitternacht")
    pick_sentence(page, "Everybody")
    page.keyboard.press("l")
    (line,) = live([GONE, *saved(page)])
    assert (pinned([line]), line.comment) == ({"5:5"}, "Why")


def test_a_comment_on_a_corrected_link_leaves_its_author_standing(show):
    page = edit(show(walk(corrections=[OVEN])))
    click_sentence(page, "Der Ofen")
    page.keyboard.type("aSo it is.\nc")
    assert page.locator("#about .byline").count() == 2
    page.keyboard.press("r")
    assert not live([OVEN, *saved(page)])


def test_confirming_ends_the_warning_about_a_sentence_that_has_grown(show):
    part = correction("Es regnet, und", "It rains.")
    page = edit(show(walk(corrections=[part])))
    expect(page.locator(".warnings")).to_contain_text("is applied, but")
    decide(page, "Es regnet", "c")
    checked = walk(corrections=[part, *saved(page)])
    assert pinned(checked.corrections) == {"2:1"} and not checked.warnings


def test_the_draft_of_an_earlier_release_is_taken_over_once(show):
    def link(source, target, decided=None):
        quotes = decided and {side: getattr(decided, side) for side in ("source", "target")}
        return {"source": source, "target": target} | ({"correction": quotes} if quotes else {})

    clock = correction("Die Uhr schlägt. Es ist Mitternacht.", "The clock strikes midnight.")
    home = correction("Alle gehen heim.", "Everybody goes home.")
    edits = [[link([6], [5], home)], [link([0], [0])], [link([4, 5], [3], clock)]]
    edits += [[link([3], [], NO_OVEN)], [link([], [], GONE)]]
    log = [DOG, OVEN, home, Correction(kind="withdraw", replaces=(home.id,))]
    page = show(walk(GERMAN, LINKS, log))
    page.evaluate(
        "kept => localStorage[`aligner:draft:${location.pathname}:walk:${document.title}`] = kept",
        json.dumps({"basis": "0", "edits": msgspec.to_builtins(edits), "saved": None}),
    )
    page.reload()
    page.reload()
    lines = saved(page)
    assert len(lines) == 4 and pinned([*log, *lines]) == {"4,5:3", "3:"}
    assert GONE.source in [line.source for line in lines]


def test_a_browser_without_storage_says_so_and_still_saves(show, page):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full'); }")
    edit(show(walk())).keyboard.press("c")
    expect(page.locator("#status")).to_contain_text("save before you leave")
    assert pinned(saved(page)) == {"6:5"}
