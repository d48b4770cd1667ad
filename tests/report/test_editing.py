"""The editor's commands in Chromium."""

import random
import re

import pytest
from playwright.sync_api import expect

from aligner.core.alignment import Link
from aligner.corrections.log import live
from aligner.report.overview import draw_overview
from tests.report.helpers import (
    ENGLISH,
    GERMAN,
    click_sentence,
    current_text,
    decide,
    edit,
    pick_sentence,
    pinned,
    save,
    saved,
    shown_links,
    walk,
)

ALIGNED = ["0:0", "1:6", "2:1,2", "3:", "4,5:3", ":4", "6:5"]
SHIFT_CLICK = """n => all(`${LINK_ROW} .s`)[n]
  .dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey: true }))"""


def test_review_starts_from_the_least_sure(show):
    page = edit(show(walk()))
    assert current_text(page).startswith("Alle gehen")
    page.keyboard.press("c")
    assert current_text(page).startswith("Es regnet")
    assert re.fullmatch(r"walk\.corrections\.Editor_A-\d{8}-\d{6}\.jsonl", save(page)[0])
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
    page = edit(show(walk()))
    for text in clicks:
        (pick_sentence if len(clicks) > 1 else click_sentence)(page, text)
    page.keyboard.press(key)
    assert set(shown_links(page)) == set(ALIGNED) - set(gone) | {*decided, *left_open}
    assert pinned(saved(page)) == set(decided)
    page.keyboard.press("z")
    assert shown_links(page) == ALIGNED
    assert live(saved(page)) == []


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_no_sentence_is_lost_and_the_file_says_what_is_shown(show, seed):
    rng, page = random.Random(seed), edit(show(walk()))
    for _ in range(30):
        for _ in range(rng.randrange(4)):
            sentence = rng.randrange(len(GERMAN + ENGLISH))
            page.evaluate(SHIFT_CLICK, sentence)
        page.keyboard.press(rng.choice("clllsmurzx"))
        for side in zip(*(link.split(":") for link in shown_links(page)), strict=True):
            assert sorted(",".join(side).replace(",", " ").split()) == list("0123456")
    lines = saved(page)
    page.evaluate("all('.row:not(.corrected)').forEach(row => row.hidden = true)")
    assert pinned(lines) == set(shown_links(page))


def test_a_confirmed_move_still_leads_to_its_other_end_and_back(show):
    page = edit(show(walk()))
    click_sentence(page, "Wir eſſen")
    page.keyboard.press("c")
    page.keyboard.press("o")
    page.wait_for_selector(".arrival.current")
    page.keyboard.press("o")
    page.wait_for_selector(".corrected.current")
    page.keyboard.press("u")
    assert page.locator(".arrival").is_hidden()


def test_unsaved_work_and_its_undo_survive_a_reload(show):
    page = edit(show(walk()))
    page.keyboard.press("u")
    page.reload()
    assert {"6:", ":5"} < set(shown_links(page))
    assert "unsaved" in page.text_content("#status")
    page.keyboard.press("z")
    assert shown_links(page) == ALIGNED


def test_a_link_with_a_gap_is_shown_drawn_and_confirmed_with_it(show):
    alignment = walk(links=[Link((0,), (0,)), Link((2,), (1, 4), 0.1), Link((6,), (5,))])
    assert draw_overview(alignment).kept.count("Z") == 4
    page = edit(show(alignment))
    assert shown_links(page) == ["0:0", "1:", "2:1,4", "3:", "4:", "5:", ":2", ":3", "6:5", ":6"]
    assert page.locator(".skip:visible").count() == 1
    page.keyboard.press("c")
    assert page.locator(".draft .skip").count() == 1 and pinned(saved(page)) == {"2:1,4"}


def test_choosing_rows_picks_nothing_and_lets_go_of_what_was_picked(show):
    page = edit(show(walk()))
    pick_sentence(page, "Der Hund")
    for text in ["Der Ofen", "Tariffs", "Nobody comes"]:
        click_sentence(page, text)
    assert page.locator(".picked").count() == 0 and page.is_disabled("#relink")
    page.keyboard.press("s")
    assert pinned(saved(page)) == {"2:1", ":2"}


def test_a_finger_picks_while_the_switch_is_on(show):
    page = edit(show(walk()))
    page.click("#pick")
    click_sentence(page, "Der Ofen")
    click_sentence(page, "Tariffs")
    expect(page.locator("#status")).to_contain_text(
        "left: “Der Ofen ist kalt.”. On the right: “Tar"
    )
    page.click("#relink")
    click_sentence(page, "Der Hund")
    assert page.locator(".picked").count() == 0 and pinned(saved(page)) == {"3:4"}


def test_merge_first_shows_the_row_that_a_filter_hides(show):
    page = edit(show(walk()))
    page.click("[data-kind=cut]")
    page.keyboard.press("c")
    decide(page, "Der Ofen", "m")
    assert shown_links(page) == ALIGNED and page.locator(".draft").count() == 0
    page.keyboard.press("m")
    assert pinned(saved(page)) == {"3,4,5:3"}


def test_a_double_click_or_a_held_key_confirms_one_link(show):
    page = edit(show(walk()))
    page.dblclick("#confirm")
    assert pinned(saved(page)) == {"6:5"}
    for _ in range(3):
        page.keyboard.down("c")
    assert pinned(saved(page)) == {"6:5", "2:1,2"}


def test_keys_alone_link_comment_sign_and_save(show):
    page = show(walk())
    page.keyboard.type("ekk")
    page.keyboard.type("k1jj1a<b>Zoll</b>, c\nl")
    page.keyboard.press("Control+s")
    expect(page.locator("#status")).to_contain_text("Give your name")
    with page.expect_download() as download:
        page.keyboard.type("../Editor <i>B\n")
    assert download.value.suggested_filename.startswith("walk.corrections._Editor_i_B-")
    (line,) = saved(page)
    assert (line.author, line.comment) == ("../Editor <i>B", "<b>Zoll</b>, c") and line.time
    assert pinned([line]) == {"3:4"}
    expect(page.locator("#about")).to_contain_text(re.compile("<i>B, .*: <b>Zoll</b>, c"))
