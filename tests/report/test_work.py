"""The page with all versions of a work."""

import random
from dataclasses import replace

import pytest
from lxml import html
from playwright.sync_api import expect

import aligner
from aligner.report.work import work_page
from aligner.tables.rows import Outcome
from aligner.tables.synopsis import follow_passages
from tests.report.discovered import discovered
from tests.report.helpers import (
    current_text,
    in_step,
    middle_of,
    publish,
    texts,
    wait_for_light,
    with_fields,
    worded,
)
from tests.tables.helpers import align, document, numbered, pair, random_links


def work_of(tmp_path, *aligned):
    publish(tmp_path / "out", *(Outcome(*one) for one in aligned))
    aligner.write_report(tmp_path / "out", tmp_path / "site")
    return tmp_path / "site/works/work.html"


def test_a_work_has_a_column_a_version():
    first = document(["It was dark.", "We left."], "1818", "en")
    second = document(["It was very dark.", "We left."], "1823", "en")
    third = document(["It was very cold.", "Snow fell."], "1831", "en")
    synopsis = follow_passages(
        [
            (pair("a", "1818", "1823"), align(first, second, ([0], [0]), ([1], [1]))),
            (pair("b", "1823", "1831"), align(second, third, ([0], [0]))),
        ]
    )
    page = html.fromstring(work_page("Night", synopsis, {}, {}, "../"))
    rows = page.find_class("row")
    assert [[texts(cell, "span") for cell in row.xpath("p")] for row in rows] == [
        [["It was dark."], ["It was very dark."], ["It was very cold."]],
        [[], [], ["Snow fell."]],
        [["We left."], ["We left."], []],
    ]
    assert (texts(rows[0], ".//del"), texts(rows[0], ".//ins")) == (["dark"], ["very", "cold"])
    assert [texts(row, "div/*") for row in rows] == [[], ["added in 1831"], ["cut in 1831"]]


@pytest.mark.parametrize(
    ("base", "others", "prefix", "order"),
    [
        ("10", ["2", "9"], "", ["2", "9", "10"]),
        ("v9", ["v10", "v2"], "", ["v2", "v9", "v10"]),
        ("print", ["draft", "reprint"], "work--print--", ["draft", "print", "reprint"]),
        ("original", ["abridged", "new"], "", ["original", "abridged", "new"]),
    ],
)
def test_older_wording_is_never_marked_as_new(tmp_path, base, others, prefix, order):
    wordings = dict(zip(order, ["It was dark.", "It was cold.", "It was late."], strict=True))
    text = {name: document([wording], name, "en") for name, wording in wordings.items()}
    aligned = [
        (pair(prefix + name, base, name), in_step(text[base], text[name])) for name in others
    ]
    page = html.fromstring(work_of(tmp_path, *aligned).read_text("utf-8"))
    assert texts(page, "//h2/bdi") == order
    assert (texts(page, "//main//del"), texts(page, "//main//ins")) == (["dark"], ["cold", "late"])


@pytest.mark.parametrize("seed", range(15))
def test_each_column_reads_as_its_version_and_each_move_has_its_other_end(seed):
    versions = {name: numbered(20, name, name) for name in ("de", "en", "fr")}
    order = random.Random(seed).sample(sorted(versions), 3)
    aligned = [
        (pair(a + b, a, b), align(versions[a], versions[b], *random_links(f"{seed}{a}", 20, 20)))
        for a, b in (order[:2], order[1:])
    ]
    page = html.fromstring(work_page("Work", follow_passages(aligned), {}, {}, "../"))
    homes = {span.get("id"): span.getparent().getparent() for span in page.xpath("//span[@id]")}
    for name, version in versions.items():
        cells = [texts(cell, "span[@id]") for cell in page.xpath(f"//p[@data-version='{name}']")]
        assert sorted(text for cell in cells for text in cell) == sorted(version.texts)
        firsts = [version.texts.index(cell[0]) for cell in cells if cell]
        assert firsts == sorted(firsts)
    for sign in page.xpath("//a[@class='tag moved']"):
        there = homes[sign.get("href")[1:]]
        back = [homes[address[1:]] for address in there.xpath("div/a/@href")]
        assert sign.getparent().getparent() in back


def test_a_move_names_its_version_and_leads_to_its_other_end(tmp_path, page):
    lines = ["The bell rang.", "We rose at once.", "Nobody spoke.", "Snow fell."]
    first = with_fields(
        document(lines, "1", "en"), {n: {"ref": f"I.{n}", "section": ("One",)} for n in range(4)}
    )
    last = document([*lines[1:], lines[0]], "3", "en")
    moved = align(first, last, ([0], [3]), ([1], [0]), ([2], [1]), ([3], [2]))
    same = in_step(first, document(lines, "2", "en"))
    page.goto(work_of(tmp_path, (pair("a", "1", "2"), same), (pair("b", "1", "3"), moved)).as_uri())
    assert page.locator(".running").all_inner_texts() == ["One"]
    page.click("text=moved in 3 to 4")
    expect(page.locator(".row").last).to_contain_class("current")
    assert current_text(page) == lines[0]
    page.click("text=moved from I.0 in 1")
    expect(page.locator(".row").first).to_contain_class("current")


def test_the_run_and_not_the_tags_says_which_versions_are_in_one_language(tmp_path):
    """Old spelling is easily detected as another language."""
    old, new = document(["It was darke."], "1", "nl"), document(["It was dark."], "2", "en")
    mistagged = document(["Es war Nacht."], "3", "en")
    work = work_of(
        tmp_path,
        (pair("a", "1", "2"), replace(in_step(old, new), one_language=True)),
        (pair("b", "2", "3"), replace(in_step(new, mistagged), one_language=False)),
    )
    pages = [work, *(tmp_path / f"site/{key}.html" for key in "ab")]
    marked = [texts(html.fromstring(page.read_text("utf-8")), "//main//ins") for page in pages]
    assert marked == [["dark"], ["dark"], []]


def test_a_word_lights_its_partners_in_every_version(tmp_path, page):
    base = document(["Die Haustür knarrt."], "2", "de")
    english, french = document(["The front door creaks."], "1"), document(["La porte grince."], "3")
    aligned = [
        (pair("a", "2", "1"), worded(in_step(base, english), [("Haustür", "door")], {})),
        (pair("b", "2", "3"), worded(in_step(base, french), [("Haustür", "porte")], {})),
    ]
    page.goto(work_of(tmp_path, *aligned).as_uri())
    words = {"door", "Haustür", "porte"}
    for word in sorted(words):
        page.mouse.move(*middle_of(page, word))
        assert sorted(wait_for_light(page, word)) == sorted(words - {word})


def test_the_chapters_of_each_pair_lead_to_their_rows(tmp_path, page):
    def version(name):
        lines = [f"Chapter 1 of {name}", "It rained.", f"Chapter 2 of {name}", "It snowed."]
        sections = {n: {"section": (lines[n - n % 2],)} for n in range(4)}
        return with_fields(document(lines, name, "en"), sections)

    aligned = [(pair(name, "a", name), in_step(version("a"), version(name))) for name in "bc"]
    page.goto(work_of(tmp_path, *aligned).as_uri())
    page.keyboard.press("t")
    page.click("summary >> text=a and c")
    page.click("#chapters >> text=Chapter 2 of c")
    expect(page.locator(".row.current")).to_contain_text("Chapter 2 of c")


def test_the_margin_leads_to_a_shared_passage(tmp_path, page):
    texts = [document(["It rained all day.", "We left."], name, "en") for name in "abcd"]
    discovered(tmp_path / "out", texts, [["a", "b", "c"]], {"p": [("b", [1]), ("d", [1])]})
    aligner.write_report(tmp_path / "out", tmp_path / "site")
    page.goto((tmp_path / "site/works/a.html").as_uri())
    assert page.locator("p[data-version=b] .also").all_text_contents() == ["also in d"]
    page.click(".also")
    expect(page.locator("article:target")).to_contain_text("We left.")


def test_heads_leave_out_the_folder_that_the_versions_share(tmp_path):
    names = ["letters/1890/a.txt", "letters/1890/b.txt", "letters/1891/a.txt"]
    first, *others = (document(["It rained."], name, "en") for name in names)
    aligned = [
        (pair(key, first.name, other.name), in_step(first, other))
        for key, other in zip("bc", others, strict=True)
    ]
    pages = work_of(tmp_path, *aligned), tmp_path / "site/b.html"
    assert [texts(html.fromstring(page.read_text("utf-8")), "//h2/bdi") for page in pages] == [
        ["1890/a.txt", "1890/b.txt", "1891/a.txt"],
        ["a.txt", "b.txt"],
    ]
