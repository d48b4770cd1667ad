"""The map of an edition, the pages of shared passages, and the notes in the margin."""

from dataclasses import replace
from urllib.parse import unquote, urldefrag

import pytest
from lxml import html

import aligner
from aligner.report.site import report_names
from aligner.tables.rows import Outcome
from aligner.tables.witnesses import witnesses
from tests.report.discovered import archive, discovered
from tests.report.helpers import publish, texts, walk
from tests.tables.helpers import document, pair

ODD = '<img src=x onerror="alert(1)"> & #1.txt'
MARKUP = "</script><b>Nobody</b> walks there & back."
DOCUMENTS = [
    document(["It rains.", "The dog sleeps by the stove.", "We eat bread.", "End."], "essay", "en"),
    document(["Es regnet.", "Der Hund schläft.", "Wir essen Brot.", "Ende."], "aufsatz", "de"),
    document(
        ["Good evening.", "¶The cat sleeps by the stove.", MARKUP, "We eat bread."], ODD, "en"
    ),
    document(["Le chien dort.", "Nous mangeons du pain."], "lettre-1950.txt", "fr"),
    document(["Alone."], "index", "en"),
]
DATES = {"essay": "1946-03", "aufsatz": "1958", ODD: "1943", "lettre-1950.txt": "2019-01-01"}
PASSAGES = {"00aa": [(ODD, [1, 3]), ("essay", [1, 2]), ("lettre-1950.txt", [0, 1])]}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    documents = [replace(one, date=DATES.get(one.name)) for one in DOCUMENTS]
    discovered(folder / "out", documents, [["essay", "aufsatz"]], PASSAGES)
    aligner.write_report(folder / "out", folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    aligner.write_report(archive(folder / "out", 1000, 1500), folder / "site")
    return folder / "site"


def read(path):
    return html.fromstring(path.read_text("utf-8"))


def chosen(page):
    return page.locator("#documents [aria-current] .name").all_text_contents()


def test_the_map_is_in_order_of_date_with_the_undated_last(site):
    root = read(site / "map/index.html")
    assert texts(root, "//*[@class='name']") == [
        ODD,
        "essay",
        "lettre-1950.txt",
        "aufsatz",
        "index",
    ]
    assert texts(root, "//time") == ["1943", "1946", "1950", "1958", ""]
    assert texts(root, "//*[@class='share version']") == ["", "100%", "", "100%", ""]
    assert texts(root, "//*[@class='share reuse']") == ["50%", "50%", "100%", "", ""]


@pytest.mark.parametrize(
    ("versions", "dates"),
    [
        (["a.1859.en", "1872-02-19_b", "c1900"], ["1859", "1872-02-19", None]),
        (["0007", "1200", "1859"], [None, None, None]),
    ],
)
def test_a_name_gives_a_date_unless_the_names_are_numbered(tmp_path, versions, dates):
    pairs = [pair(name, versions[0], name) for name in versions[1:]]
    results = aligner.read_results(publish(tmp_path, *(Outcome(one, walk()) for one in pairs)))
    found = witnesses(results)
    assert [found[f"work/{name}"].date for name in versions] == dates


def test_a_passage_has_its_occurrences_in_columns_with_their_citations(site):
    (path,) = (site / "passages").iterdir()
    root = read(path)
    assert texts(root, "//h2/a") == [ODD, "essay", "lettre-1950.txt"]
    assert texts(root, "//h2/small/bdi") == ["2.1–2.3", "2–3", "1–2"]
    assert [texts(row, "p") for row in root.xpath("//article/div[contains(@class, 'row')]")] == [
        ["2.1 The cat sleeps by the stove.", "2 The dog sleeps by the stove.", "1 Le chien dort."],
        [f"2.2 {MARKUP}", "", ""],
        ["2.3 We eat bread.", "3 We eat bread.", "2 Nous mangeons du pain."],
    ]
    assert texts(root, "//article//p[@lang]/*[self::del or self::ins]") == ["cat", "dog"]
    assert "words are marked" in root.text_content()


def test_every_link_leads_somewhere_and_text_stays_text(site):
    pages = {path: read(path) for path in site.rglob("*.html")}
    for path, root in pages.items():
        assert not root.xpath("//img | //main//b")
        for address, fragment in map(urldefrag, root.xpath("//a/@href")):
            target = pages[(path.parent / unquote(address)).resolve() if address else path]
            assert not fragment or target.xpath("//*[@id=$id]", id=fragment)
    written = {str(path.relative_to(site)) for path in site.rglob("[!.]*.*")}
    assert written == set(report_names(aligner.read_results(site.parent / "out")))


def test_many_passages_share_few_files(large):
    pages = list((large / "passages").iterdir())
    assert len(pages) <= 256
    assert sum(len(read(path).xpath("//article")) for path in pages) == 1500


def test_the_margin_leads_to_the_passage_and_that_leads_back(page, site):
    page.goto((site / "essay--aufsatz.html").as_uri())
    assert page.locator(".also").all_text_contents() == [f"also in {ODD} +1"]
    note, text = (
        page.locator(f".row:has(.also) {it}").first.bounding_box() for it in (".also", ".s")
    )
    assert note["x"] + note["width"] <= text["x"]
    page.click(".also")
    page.wait_for_selector("article:target")
    assert page.locator("article:visible").count() == 1
    assert not page.is_visible("#gone")
    address = page.url
    page.click("text=in context")
    page.wait_for_selector(".row.current")
    assert page.locator(".row.current .s").first.text_content() == "The dog sleeps by the stove."
    page.goto(address + "0")
    assert page.is_visible("#gone")
    assert not page.locator("article:visible").count()


def test_the_map_works_by_keyboard(page, site):
    page.goto((site / "map/index.html").as_uri())
    assert page.locator("#arcs path").count() == 3
    for key in ("j", "ArrowDown"):
        page.keyboard.press(key)
    assert chosen(page) == ["essay"]
    assert page.locator("#panel li").all_text_contents() == [
        "aufsatz100% of this, 100% of that · side by side",
        "lettre-1950.txt50% of this, 100% of that · the passage",
        f"{ODD}50% of this, 50% of that · the passage",
    ]
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    page.wait_for_selector("#panel h2:has-text('aufsatz')")
    page.keyboard.press("/")
    page.keyboard.type("chien")
    assert chosen(page) == ["lettre-1950.txt"]
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")
    assert not chosen(page)


@pytest.mark.parametrize("width", [390, 1200])
def test_a_thousand_documents_stay_legible(page, large, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((large / "map/index.html").as_uri())
    assert page.locator("#arcs path").count() == 120 + 50
    assert page.is_visible("#thinned")
    chart = page.locator("#chart").bounding_box()
    page.mouse.click(chart["x"] + 20, chart["y"] + chart["height"] / 2)
    row, panel = (page.locator(it).bounding_box() for it in ("[aria-current]", "#panel"))
    assert 0 < row["y"] < (panel["y"] if width == 390 else 800) - row["height"]
    assert 480 < page.evaluate("chosen") < 520
    assert page.locator("#own path").count() == page.locator("#panel li").count()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
