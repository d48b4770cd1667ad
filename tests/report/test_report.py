"""`aligner report`, on the output of a run."""

from dataclasses import replace
from urllib.parse import unquote

import pytest
from lxml import html
from playwright.sync_api import expect

import aligner
from aligner.cli.main import main
from aligner.core.alignment import Link
from aligner.corrections.file import parse_lines
from aligner.tables.rows import Outcome
from tests.report.helpers import (
    LINKS,
    current_text,
    decide,
    pick_sentence,
    publish,
    save,
    saved,
    walk,
)
from tests.tables.helpers import align, document, pair


def rewriting(key, change, score=1.0):
    old = document([f"In {key} the evening came slowly over the hills."], "a", "en")
    new = document([f"In {key} the night fell all at once over the hills."], "b", "en")
    return Outcome(pair(key, work=key), align(old, new, Link((0,), (0,), score, change=change)))


def test_every_link_of_every_page_leads_somewhere(tmp_path):
    names = ["index", "a b#c?d%20", "Größe", "../up"]
    versions = [Outcome(pair(f"w{v}", "a", v, "Über/all"), walk()) for v in "bc"]
    publish(tmp_path / "out", *(rewriting(name, 0.5) for name in names), *versions)
    site = tmp_path / "site"
    assert aligner.write_report(tmp_path / "out", site) == str(site / "index.html")
    pages = {path: html.fromstring(path.read_text("utf-8")) for path in site.rglob("*.html")}
    assert len(pages) == 2 + len(names) + len(versions) + 1
    for path, page in pages.items():
        for address in set(page.xpath("//@href | //@src")) - {"data:,"}:
            file, _, fragment = address.partition("#")
            target = (path.parent / unquote(file)).resolve() if file else path
            assert target.is_relative_to(site) and target.is_file()
            assert not fragment or fragment in pages[target].xpath("//@id")


def test_the_index(tmp_path, page, capsys):
    out, others = tmp_path / "out", [rewriting("mild", 0.2), rewriting("bold", 0.7)]
    publish(out, Outcome(pair("walk"), walk()), rewriting("old", 0.1), *others)
    publish(
        out,
        Outcome(pair("walk"), replace(walk(links=LINKS[1:]), warnings=("Correction 1 is gone.",))),
        Outcome(pair("bad"), error=f"{tmp_path}/bad.xml, line 1: <p> ends with </div>."),
        rewriting("unsure", 0.9, score=0.3),
        *others,
    )
    assert main(["report", str(out), "--to", str(tmp_path / "site")]) == 1
    assert "bad failed" in capsys.readouterr().err
    page.goto((tmp_path / "site/index.html").as_uri())

    assert page.locator("#problems li").all_inner_texts() == [
        "bad failed. bad.xml, line 1: <p> ends with </div>.",
        "walk: Correction 1 is gone.",
    ]
    assert "1 new, 1 redone, 1 removed (old). Links: 2 added, 1 removed" in page.inner_text("main")
    first = page.locator("tbody tr").first.locator("td")
    page.click("th >> text=Cut")
    assert first.all_text_contents()[2:] == ["7 : 7", "29%", "29%", "12%", "25%", "", "+2 −1"]
    page.click("th >> text=Doubtful")
    assert first.first.text_content() == "unsure"

    listed = page.locator("#rewritten small").all_text_contents()
    assert listed == ["bold, a and b, 1 · 70% changed", "mild, a and b, 1 · 20% changed"]
    page.click("#rewritten a")
    expect(page.locator(".current")).to_contain_text("In bold")
    page.go_back()
    assert first.first.text_content() == "unsure"
    expect(page.locator("th[aria-sort=descending]")).to_have_text("Doubtful")


def test_a_new_report_removes_its_own_stale_pages_and_nothing_else(tmp_path):
    out, site = tmp_path / "out", tmp_path / "site"
    aligner.write_report(publish(out, rewriting("kept", 0), rewriting("gone", 0)), site)
    (site / "about.html").write_text("Ours.")
    aligner.write_report(publish(out, rewriting("kept", 0)), site)
    assert {path.stem for path in site.glob("*.html")} == {"index", "kept", "about"}


def test_another_sites_index_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("Ours.")
    with pytest.raises(aligner.UsageError, match="not a report's"):
        aligner.write_report(publish(tmp_path / "out", rewriting("a", 0)), tmp_path)
    assert (tmp_path / "index.html").read_text() == "Ours."


def test_a_correction_made_in_the_browser_outlives_an_insertion(tmp_path, page):
    german = (
        "Der Hund schläft vor der Tür. Wir essen am Abend frisches Brot. Es regnet seit drei Tagen."
        " Die Kinder spielen im Haus.\n\nDer Ofen ist kalt. Morgen fahren wir in die Stadt.\n"
    )
    english = (
        "The dog sleeps outside the door. It has been raining for three days. The children play in"
        " the house.\n\nTomorrow we drive to town. We eat fresh bread in the evening. Tariffs rose"
        " in May.\n"
    )
    (tmp_path / "de.txt").write_text(german, "utf-8")
    (tmp_path / "en.txt").write_text(english, "utf-8")
    (tmp_path / "corpus.csv").write_text("id,source,target\nwalk,de.txt,en.txt\n")
    out, site = str(tmp_path / "out"), tmp_path / "site"

    def run_and_open():
        assert main(["run", str(tmp_path / "corpus.csv"), "--out", out]) == 0
        assert main(["report", out, "--to", str(site)]) == 0
        page.goto((site / "index.html").as_uri())
        page.click("tbody a")

    run_and_open()
    page.click("text=moved to")
    expect(page.locator(".arrival.current")).to_contain_text("We eat fresh bread")
    page.click("#edit")
    pick_sentence(page, "Der Ofen")
    pick_sentence(page, "Tariffs")
    page.click("#relink")
    assert current_text(page) == "Der Ofen ist kalt. Tariffs rose in May."
    name, data = save(page)
    (tmp_path / name).write_bytes(data)

    inserted = german.replace("\n\n", "\n\nEin neuer Absatz steht hier. Er hat zwei Sätze.\n\n")
    (tmp_path / "de.txt").write_text(inserted, "utf-8")
    run_and_open()
    corrected = aligner.read_results(out).links.filter("corrected")
    assert corrected.select("source", "source_text", "target_text").collect().rows() == [
        ([6], "Der Ofen ist kalt.", "Tariffs rose in May.")
    ]
    expect(page.locator(".row.corrected")).to_contain_text("Tariffs")
    assert page.locator(".draft").count() == 0
    page.click("#edit")
    expect(page.locator("#status")).to_contain_text("1 correction.")
    [first] = parse_lines(data, name)
    assert parse_lines(page.evaluate("asText(wholeLog())").encode(), name) == [first]
    # A second save holds only what is new, and names the line that it replaces.
    decide(page, "Der Ofen", "u")
    second = [(own.replaces, [quote.text for quote in own.quotes]) for own in saved(page)]
    assert second == [
        ((first.id,), ["Der Ofen ist kalt."]),
        ((first.id,), ["Tariffs rose in May."]),
    ]
    assert aligner.evaluate(out).confirmed.pooled["strict_recall"] == 0
