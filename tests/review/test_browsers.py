"""Both ways of saving, through the real editor, in Chromium and in Firefox."""

import random
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import aligner
from aligner.corrections.file import append
from aligner.corrections.quotes import squeeze
from tests.report.drivers import eventually
from tests.review.helpers import ONE, TWO

pytestmark = pytest.mark.network

# The texts of each corrected link, and of each sentence. A cut leaves a sentence in pieces.
SHOWN = """((rows, texts) => [
  rows.filter((row) => row.matches(".corrected"))
    .map((row) => [...row.querySelectorAll("p")].map((cell) => texts(cell).join("")).join("=")),
  rows.flatMap(texts).join("").split("|").filter(Boolean),
].map((own) => own.sort()))(
  [...document.querySelectorAll(".row:not(.replaced, .arrival)")],
  (root) => [...root.querySelectorAll(".s")]
    .map((span) => span.textContent.replace(/\\s/g, "") + (span.matches(".glued") ? "" : "|")),
)"""
ENABLED = """[...document.querySelectorAll(".commands button:enabled:not(#least-sure) kbd")]
  .map((key) => key.textContent)"""
SETTLED = """document.readyState === "complete" && !document.querySelector(".draft") &&
  document.querySelector("#status").value.includes("all saved")"""


def shown_by(alignment):
    sides = [[f"{squeeze(t)}|" for t in own.texts] for own in (alignment.source, alignment.target)]
    corrected = [
        "=".join("".join(sides[side][n] for n in link[side]) for side in (0, 1))
        for link in alignment.links
        if link.corrected
    ]
    return [sorted(corrected), sorted(text[:-1] for side in sides for text in side)]


def reads(tab, expression):
    """None while the page loads again."""
    try:
        return tab.read(expression)
    except Exception as error:
        if not any(word in str(error) for word in ("navigat", "unloaded", "null")):
            raise


def is_open(tab, selector):
    return tab.read(f"Boolean(document.querySelector('{selector}'))")


def edit_at_random(tab, rng):
    if not is_open(tab, ".editing"):
        tab.press("e")
    for key in rng.choice(["j", "jj", "jjj", "k", "kk", ""]):
        tab.press(key)
    for key in rng.choice([*tab.read(ENABLED), "1j2l", "1jj2l"]):
        tab.press(key)
    if is_open(tab, "dialog[open]"):
        for key in [*["ArrowRight"] * rng.choice([0, 0, 3]), "Enter"]:
            tab.press(key)
    tab.press("Escape")


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in (2, 3))])
@pytest.mark.parametrize("way", ["download", "server"])
def test_no_decision_is_lost_or_revived(driver, edition, tmp_path, way, seed):
    """What the tab that acted last shows, the others come to show, and so does the next run."""
    rng, site = random.Random(seed), tmp_path / "site"

    def save_and_run(own):
        if way == "download" and "unsaved" in own.read("document.querySelector('#status').value"):
            name, data = own.download("#save")
            (edition.corpus / "one" / name.replace(".jsonl", f"-{rng.random()}.jsonl")).write_bytes(
                data
            )
        alignment = edition.run()
        aligner.write_report(edition.out, site)
        assert not alignment.warnings
        return shown_by(alignment)

    def all_show(truth):
        for own in tabs:
            eventually(lambda own=own: reads(own, SHOWN) == truth)
            eventually(lambda own=own: way == "download" or reads(own, SETTLED))

    with ExitStack() as stack:
        aligner.write_report(edition.out, site)
        address = (site / f"{ONE}.html").as_uri()
        if way == "server":
            address = f"{stack.enter_context(edition.serve()).url}pairs/{ONE}.html"
        tabs, decided = [driver, driver.new_tab()], 0
        for own in tabs:
            own.open(address)
            if way == "download":
                own.press("e")
                for key in "AB":
                    own.press(key)
                own.press("Enter")
        for step in range(16):
            own = rng.choice(tabs)
            edit_at_random(own, rng)
            all_show(truth := eventually(lambda own=own: reads(own, SHOWN)))
            decided += len(truth[0])
            if step % 8 == 7:
                assert save_and_run(own) == truth
                # The other tab of a report stays as it was.
                if way == "server":
                    time.sleep(1.5)
                own.reload()
                all_show(truth)
        assert decided and len(edition.log) > 8


def open_pair(page, review):
    page.goto(f"{review.url}pairs/{ONE}.html")
    expect(page.locator("#progress")).to_contain_text("decided")
    return page


def test_only_the_rows_near_a_decision_change_and_the_reader_keeps_her_place(page, review):
    open_pair(page, review).set_viewport_size({"width": 700, "height": 600})
    page.evaluate("all('.row').forEach((row) => (row.dataset.old = ''))")
    page.locator(".s", has_text="Line1x10").first.click()
    top = page.locator(".current").bounding_box()["y"]
    page.keyboard.press("u")
    page.wait_for_selector(".corrected.current:not(.draft)")
    assert page.locator(".current").bounding_box()["y"] == pytest.approx(top, abs=2)
    assert page.locator(".row[data-old]").count() >= 6
    expect(page.locator("[data-kind=corrected] .count")).to_have_text("2")
    page.keyboard.type("kk")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#spoken")).to_contain_text("Line1x8: Line1x8")


def test_the_queue_goes_from_pair_to_pair_until_nothing_is_doubtful(page, review):
    page.goto(review.url)
    left = int(page.get_attribute("#queue progress", "max"))
    page.keyboard.press("x")
    visited = set()
    for decided in range(left):
        page.wait_for_selector(".editing .doubtful.current")
        expect(page.locator("#progress")).to_have_text(
            f"{decided} decided, {left - decided} doubtful left"
        )
        visited.add(page.evaluate("pair.id"))
        page.keyboard.press("c")
    expect(page.locator("#progress")).to_have_text(f"{left} decided, 0 doubtful left")
    assert visited == {ONE, TWO}


def test_what_a_stopped_server_never_got_is_not_shown_as_saved_and_is_sent_later(page, edition):
    with edition.serve() as review:
        open_pair(page, review)
    page.keyboard.type("jc")
    expect(page.locator("#status")).to_contain_text("1 NOT SAVED. The server does not answer")
    assert page.is_visible(".tag.unsaved") and page.is_visible("#save") and not edition.log
    with edition.serve(urlsplit(review.url).port) as review:
        expect(page.locator("#status")).to_contain_text("NOT SAVED. Open the address")
        open_pair(page.context.new_page(), review).wait_for_selector(".corrected.row:not(.draft)")
    assert [line.author for line in edition.log] == ["Editor A"]
    expect(page.locator("#status")).to_contain_text("all saved")


def test_a_colleagues_rival_decision_arrives_and_is_settled(page, edition, review):
    open_pair(page, review).keyboard.type("jc")
    page.wait_for_selector(".corrected.row:not(.draft)")
    rival = edition.link([0], [1], author="B")
    append(str(edition.corpus / f"one/{ONE}.corrections.B.jsonl"), [rival])
    page.click("#settle")
    page.locator("article", has_text="Editor A").get_by_text("Keep this").click()
    page.wait_for_selector(".corrected.row:not(.draft)")
    alignment = edition.run()
    assert alignment.links[0][:2] == ((0,), (0,)) and alignment.links[0].corrected
    assert not alignment.warnings
