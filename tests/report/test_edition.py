"""What an edition is made of, in the page: citations, chapters, notes, roles and italics."""

import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

import aligner
from aligner.core.alignment import Link
from aligner.report.overview import draw_overview
from aligner.tables.rows import Outcome
from tests.report.helpers import (
    click_sentence,
    in_step,
    parsed,
    publish,
    shown_links,
    texts,
    with_fields,
)
from tests.tables.helpers import align, document, pair, random_alignment
from tests.text.helpers import read_path

EDITIONS = Path(__file__).parent.parent / "text" / "editions"


def chaptered(name, *headings):
    text = document([f"{name} {n} says a little." for n in range(40 * len(headings))], name, name)
    return with_fields(text, {n: {"section": (headings[n // 40],)} for n in range(len(text))})


@pytest.fixture(scope="module")
def novel():
    """The second chapter is new, and a quarter of the last one was cut."""
    source = chaptered("en", "Chapter 1", "Chapter 2")
    target = chaptered("de", "Kapitel 1", "Kapitel 2. Einwände", "Kapitel 3")
    return align(source, target, *(([n], [n + 40 * (n >= 40)]) for n in range(70)))


def annotated(name, lines, *notes):
    """A note is its number, the words after which it is called, and its sentences."""
    text = document([*lines, *(line for _, _, own in notes for line in own)], name, name)
    fields = [
        {
            "role": "note",
            "note": n,
            "note_number": number,
            "note_anchor": text.text.index(after) + len(after),
        }
        for n, (number, after, own) in enumerate(notes)
        for _ in own
    ]
    return with_fields(text, dict(enumerate(fields, len(lines))))


@pytest.fixture(scope="module")
def essay():
    source = annotated("en", ["Paper was dear.", "Ink was not."], ("1", "Paper", ["Of rags."]))
    target = annotated(
        "de",
        ["Papier war teuer.", "Tinte nicht."],
        ("1", "Papier", ["Aus Lumpen.", "Meist."]),
        ("a", "nicht.", ["So der Übersetzer."]),
    )
    return align(source, target, ([0], [0]), ([1], [1]), ([2], [2]))


def test_the_manifesto_is_cited_as_its_edition_is(shared):
    german = read_path(str(shared / "texts/manifesto.1848.de.xml"))
    page = parsed(align(german, document(["Nothing."])))
    (cell,) = page.xpath(
        "//p[contains(., 'Progreſſiv-Steuer') or contains(., 'Progressiv-Steuer')]"
    )
    assert texts(cell, "a") == ["II, p. 16"]


def test_a_title_in_a_citation_gives_way_to_the_running_head_until_rows_are_filtered(show):
    fields = {0: {"section": ("Introduction.",), "ref": "Introduction, p. 7"}}
    page = show(align(with_fields(document(["We sailed."]), fields), document([])))
    assert page.inner_text(".ref") == "p. 7"
    page.fill("#search", "sailed")
    assert page.inner_text(".ref") == "Introduction, p. 7"


def test_a_play_has_speakers_stage_directions_and_line_numbers():
    page = parsed(
        in_step(*(read_path(str(EDITIONS / f"play.{name}.xml")) for name in ("en", "de")))
    )
    assert page.find_class("speaker")[0].text_content() == "Widow"
    assert page.find_class("stage")[0].text_content() == "A river bank at dusk."
    assert texts(page, "//p[span/em = 'alone']/a") == ["1.1.5"]


def test_the_list_of_chapters_sorts_and_leads_on_and_the_heads_follow(show, novel):
    page = show(novel)
    heads = page.locator(".running")
    expect(heads).to_have_text(["Chapter 1", "Kapitel 1"])
    assert page.locator("#overview .chapter").count() == 5
    page.keyboard.press("t")
    assert "2 numbered chapters against 3" in page.inner_text("#chapters")
    page.click("#chapters th >> text=Changed")
    assert [row.locator("td").all_inner_texts() for row in page.locator("tbody tr").all()] == [
        ["new", "Kapitel 2. Einwände", "0 : 40", "0%", "100%", "0%", "0%", "100%"],
        ["Chapter 2", "Kapitel 3", "40 : 40", "25%", "25%", "0%", "0%", "25%"],
        ["Chapter 1", "Kapitel 1", "40 : 40", "0%", "0%", "0%", "0%", "0%"],
    ]
    page.click("#chapters >> text=Einwände")
    expect(page.locator("#chapters")).to_be_hidden()
    expect(heads).to_have_text(["Chapter 1", "Kapitel 2. Einwände"])
    page.keyboard.press("End")
    expect(heads).to_have_text(["Chapter 2", "Kapitel 3"])


def test_the_index_lists_the_most_changed_chapters_of_all_pairs(tmp_path, page, novel):
    other = align(novel.source, novel.source, *(([n], [n]) for n in range(20, 80)))
    out = publish(tmp_path / "out", Outcome(pair("a"), novel), Outcome(pair("b", work="b"), other))
    page.goto(f"file://{aligner.write_report(out, tmp_path / 'site')}")
    assert page.locator("#chapters td:last-child").all_inner_texts() == ["100%", "50%", "25%"]
    page.click("#chapters >> text=Einwände")
    expect(page.locator(".current")).to_contain_text("de 40 says")


def test_paratext_is_shown_and_is_no_cut_or_insertion():
    source = with_fields(document(["I. Dusk, 3.", "It was dusk."]), {0: {"role": "contents"}})
    target = with_fields(document(["It was dusk.", "Dusk, 3.", "The end."]), {1: {"role": "index"}})
    alignment = align(source, target, ([1], [0]))
    page = parsed(alignment)
    signs = [texts(row, "div/*") for row in page.find_class("row")]
    assert signs == [["contents"], [], ["index"], ["added"]]
    assert texts(page, "//*[@data-kind]") == ["added 1"]
    overview = draw_overview(alignment)
    assert (overview.cut, overview.added.count("Z")) == ("", 1)


def test_a_note_stands_below_its_sentence_and_the_editor_works_around_it(show, essay):
    page = show(essay)
    assert shown_links(page) == ["0:0", "2:2", ":3", "1:1", ":4"]
    numbers = "links => links.map(link => link.dataset.number).join('')"
    for kind in (".call", ".note-number"):
        assert page.locator(kind).evaluate_all(numbers) == "11a"
    assert page.evaluate("one('.call').previousSibling.data") == "Paper"
    page.click(".call[data-number=a]")
    expect(page.locator(".current")).to_contain_text("So der Übersetzer.")
    page.fill("#search", "dear. Ink")
    assert shown_links(page) == ["0:0", "1:1"]
    page.keyboard.press("Escape")

    page.keyboard.press("e")
    click_sentence(page, "Paper was")
    page.keyboard.press("m")
    assert shown_links(page) == ["0,1:0,1", "2:2", ":3", ":4"]
    assert page.locator(".draft .call").count() == 3
    assert page.evaluate("draft.lines()[0].source[0].text") == ("Paper was dear.\nInk was not.")


@pytest.mark.parametrize("seed", range(20))
def test_wherever_notes_are_called_no_sentence_is_lost_or_changed(seed):
    rng, plain = random.Random(seed), random_alignment(seed)

    def with_notes(text):
        fields = {
            n: {"role": "note", "note": n, "note_anchor": rng.randrange(len(text.text))}
            for n in rng.sample(range(len(text)), 8)
        }
        return with_fields(text, fields)

    page = parsed(align(with_notes(plain.source), with_notes(plain.target), *plain.links))
    assert sorted(texts(page, "//span[@id]")) == sorted(plain.source.texts + plain.target.texts)
    for kind in ("call", "note-number"):
        assert len(page.xpath(f"//span[@id]/a[@class='{kind}']")) == 16


def test_what_an_edition_says_of_a_sentence_stays_text(show):
    markup = '"></script><img src=x>'
    fields = {n: {"section": (f"{markup} {n}",), "ref": f"{markup} ¶ {n}"} for n in range(2)}
    fields[2] = {"role": "note", "note": 0, "note_anchor": 3}
    fields[2] |= {"note_number": markup, "note_type": markup}
    text = with_fields(document(["One here.", "Two there.", "A note."]), fields)
    page = show(in_step(text, text))
    assert page.locator("img").count() == 0
    assert page.locator(".running").first.inner_text() == f"{markup} 0"
    assert page.get_attribute(".call", "data-number") == markup


def test_italics_overlap_with_word_marks():
    source = with_fields(
        document(["The old grey <dog> barks."], "a", "en"), {0: {"emphasis": ((8, 18),)}}
    )
    link = Link((0,), (0,), source_only=((4, 12),))
    page = parsed(align(source, document(["Der Hund bellt."], "b", "de"), link))
    assert texts(page, "//main//em") == ["grey <dog>"]
    assert "".join(texts(page, "//main//u")) == "old grey"
    assert texts(page, "//span[@id]")[0] == source.texts[0]
