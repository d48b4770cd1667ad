"""Correcting links in Chromium."""

import random

import pytest

from aligner.core.alignment import Link
from aligner.corrections.file import parse_file
from aligner.report.overview import draw_overview
from tests.report.helpers import (
    ENGLISH,
    GERMAN,
    click_sentence,
    correction,
    current_text,
    save,
    shown_links,
    walk,
)

ALIGNED = ["0:0", "1:6", "2:1,2", "3:", "4,5:3", ":4", "6:5"]


def edit(show, alignment=None):
    page = show(alignment or walk())
    if page.locator("#editor").is_hidden():
        page.keyboard.press("e")
    return page


def saved(page):
    name, data = save(page)
    return list(parse_file(data, name).corrections)


def pinned(corrections, german=GERMAN):
    links = walk(german, [], corrections).links
    return {":".join(",".join(map(str, side)) for side in x[:2]) for x in links if x.corrected}


def test_review_starts_from_the_least_sure(show):
    page = edit(show)
    assert current_text(page).startswith("Alle gehen")
    page.keyboard.press("c")
    assert current_text(page).startswith("Es regnet")
    assert save(page)[0] == "walk.corrections.json"
    assert pinned(saved(page)) == {"6:5"}


@pytest.mark.parametrize(
    ("clicks", "key", "gone", "decided", "left_open"),
    [
        (["Der Ofen", "Tariffs"], "l", ["3:", ":4"], ["3:4"], []),
        (["Der Ofen", "Nobody"], "l", ["3:", "2:1,2"], ["3:2"], ["2:1"]),
        (["Der Hund", "We eat"], "l", ["0:0", "1:6"], ["0:6"], ["1:", ":0"]),
        (["Es ist Mitternacht", "The clock"], "s", ["4,5:3"], ["5:3", "4:"], []),
        (["Nobody"], "s", ["2:1,2"], ["2:1", ":2"], []),
        (["Der Ofen"], "m", ["3:", "4,5:3"], ["3,4,5:3"], []),
        (["Wir eſſen"], "u", ["1:6"], ["1:", ":6"], []),
        (["Tariffs"], "c", [":4"], [":4"], []),
    ],
)
def test_each_command_and_its_undo(show, clicks, key, gone, decided, left_open):
    page = edit(show)
    for text in clicks:
        click_sentence(page, text)
    page.keyboard.press(key)
    assert set(shown_links(page)) == set(ALIGNED) - set(gone) | {*decided, *left_open}
    assert pinned(saved(page)) == set(decided)
    page.keyboard.press("z")
    assert shown_links(page) == ALIGNED
    assert saved(page) == []


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_no_sentence_is_lost_and_the_file_says_what_is_shown(show, seed):
    rng, page = random.Random(seed), edit(show)
    for _ in range(30):
        for _ in range(rng.randrange(4)):
            sentence = rng.randrange(len(GERMAN + ENGLISH))
            page.evaluate("n => all(`${LINK_ROW} .s`)[n].click()", sentence)
        page.keyboard.press(rng.choice("clllsmurzx"))
        for side in zip(*(link.split(":") for link in shown_links(page)), strict=True):
            assert sorted(",".join(side).replace(",", " ").split()) == list("0123456")
    page.evaluate("all('.row:not(.corrected)').forEach(row => row.hidden = true)")
    assert pinned(saved(page)) == set(shown_links(page))


def test_a_confirmed_move_still_leads_to_its_other_end_and_back(show):
    page = edit(show)
    click_sentence(page, "Wir eſſen")
    page.keyboard.press("c")
    page.keyboard.press("o")
    page.wait_for_selector(".arrival.current")
    page.keyboard.press("o")
    page.wait_for_selector(".corrected.current")
    page.keyboard.press("u")
    assert page.locator(".arrival").is_hidden()


def test_unsaved_work_and_its_undo_survive_a_reload(show):
    page = edit(show)
    page.keyboard.press("u")
    page.reload()
    assert {"6:", ":5"} < set(shown_links(page))
    assert "unsaved" in page.text_content("#status")
    page.keyboard.press("z")
    assert shown_links(page) == ALIGNED


def test_unsaved_work_survives_a_new_report_of_a_changed_text(show):
    page = edit(show)
    for text in ["Der Hund", "Alle gehen"]:
        click_sentence(page, text)
        page.keyboard.press("c")
    german = ["Ein Vorwort.", *GERMAN]
    page = edit(show, walk(german, []))
    assert "7:5" in shown_links(page)
    assert "1 made on an earlier text" in page.text_content("#status")
    corrections = saved(page)
    assert pinned(corrections, german) == {"1:0", "7:5"}
    # Once the run has taken them, they are no longer the page's own.
    page = edit(show, walk(german, [], corrections))
    assert page.locator(".draft").count() == 0
    assert saved(page) == corrections


def test_saving_keeps_earlier_corrections_until_they_are_decided_again(show):
    earlier = [
        correction("Ein Satz, den es nicht mehr gibt.", "Everybody goes home."),
        correction("Der Hund schläft.", "The dog sleeps."),
        correction("Der Ofen ist kalt.", "Tariffs rose in May."),
        correction("Der Ofen ist kalt.", None),
    ]
    page = edit(show, walk(corrections=earlier))
    assert page.locator(".warnings li").count() == 3
    page.keyboard.press("c")
    assert saved(page)[:4] == earlier
    click_sentence(page, "Der Ofen")
    page.keyboard.press("c")
    click_sentence(page, "Der Hund")
    page.keyboard.press("r")
    assert saved(page)[0] == earlier[0]
    assert len(saved(page)) == 3 and pinned(saved(page)) == {"6:5", "3:"}


def test_two_tabs_do_not_overwrite_each_other(show):
    first = edit(show)
    second = first.context.new_page()
    second.goto(first.url)
    first.keyboard.press("c")
    second.wait_for_selector(".draft")
    second.keyboard.press("e")
    click_sentence(second, "Der Hund")
    second.keyboard.press("c")
    assert pinned(saved(second)) == {"6:5", "0:0"}


def test_a_link_with_a_gap_is_shown_drawn_and_confirmed_with_it(show):
    alignment = walk(links=[Link((0,), (0,)), Link((2,), (1, 4), 0.1), Link((6,), (5,))])
    assert draw_overview(alignment).kept.count("Z") == 4
    page = edit(show, alignment)
    assert shown_links(page) == ["0:0", "1:", "2:1,4", "3:", "4:", "5:", ":2", ":3", "6:5", ":6"]
    assert page.locator(".skip:visible").count() == 1
    page.keyboard.press("c")
    assert page.locator(".draft .skip").count() == 1 and pinned(saved(page)) == {"2:1,4"}
