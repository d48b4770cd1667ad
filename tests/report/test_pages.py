"""What the pages hold before any script runs."""

import pytest
from lxml import html

from aligner.core.alignment import Link
from aligner.report.pages import notebook_table
from tests.report.helpers import GERMAN, parsed, texts, walk
from tests.tables.helpers import align, document, random_alignment


@pytest.mark.parametrize("seed", range(20))
def test_each_column_reads_as_its_text_and_each_link_is_one_row(seed):
    alignment = random_alignment(seed)
    rows = parsed(alignment).find_class("row")
    own = [row for row in rows if "arrival" not in row.classes]
    at_home = [row for row in rows if "moved" not in row.classes or "arrival" in row.classes]
    assert [text for row in rows for text in texts(row[0], "span")] == alignment.source.texts
    assert [text for row in at_home for text in texts(row[2], "span")] == alignment.target.texts
    shown = [tuple(" ".join(texts(cell, "span")) for cell in (row[0], row[2])) for row in own]
    assert sorted(shown) == sorted(map(alignment.texts, alignment.links))


def test_every_kind_is_named_in_words():
    assert [texts(row, "div/*") for row in parsed(walk()).find_class("row")] == [
        [],
        ["moved to 2.4"],
        ["split 1:2", "0.70"],
        ["cut"],
        ["merged 2:1"],
        ["added"],
        ["0.40"],
        ["moved from 1.2"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "language", "deleted", "inserted"),
    [
        ("I am by birth a Genevese.", "I am a proud Genevese.", "en", ["by birth"], ["proud"]),
        ("Es regnet.", "Es  regnet. ", "de", [], []),
        ("Die Geſchichte iſt ſchoͤn.", "Die Geschichte ist schön.", "de", [], []),
        ("He came, and left.", "He came; and left.", None, [","], [";"]),
        ("The fall of Rome.", "The rise of Athens.", "en", ["fall of Rome"], ["rise of Athens"]),
        ("今天下雨了。", "今天下雪了。", "zh", ["雨"], ["雪"]),
        ("वह किताब पढ़ता है।", "वह किताबें पढ़ता है।", "hi", ["किताब"], ["किताबें"]),
        ("Der Hund schläft.", "The dog sleeps.", None, [], []),
    ],
)
def test_word_diff(old, new, language, deleted, inserted):
    page = parsed(align(document([old], "a", language), document([new], "b", language), ([0], [0])))
    assert (texts(page, "//main//del"), texts(page, "//main//ins")) == (deleted, inserted)
    assert bool(page.find_class("revised")) == bool(deleted)


def test_across_languages_the_aligners_own_words_are_marked():
    source, target = document(["Der alte Hund."], "a", "de"), document(["The dog."], "b", "en")
    page = parsed(align(source, target, Link((0,), (0,), change=0.6, source_only=((4, 8),))))
    assert texts(page, "//main//u") == ["alte"]
    assert texts(page, "//main//*[@class='tag rewritten']") == ["rewritten"]


def test_addresses_are_unique_and_outlive_an_insertion():
    def addresses(german):
        return parsed(walk(german, [])).xpath("//span[starts-with(@id, 's-')]/@id")

    before = addresses([*GERMAN, "Ja.", "Ja."])
    assert len(set(before)) == len(GERMAN) + 2
    assert addresses(["Vorwort.", *GERMAN, "Ja.", "Ja."])[1:] == before


def test_direction_follows_most_of_the_letters():
    hebrew = document(["Darwin כתב את הספר הזה."], "a")
    page = parsed(align(hebrew, document(["Darwin wrote this book."]), ([0], [0])))
    assert page.xpath("//main//p/@dir") == ["rtl", "ltr"]


def test_notebook_table_is_escaped_and_says_when_it_is_cut_short():
    table = html.fromstring(notebook_table(align(document(["<b>$1</b>"] * 150), document(["x"]))))
    assert texts(table, "//tbody/tr[2]/td") == ["<b>$1</b>", "", "1:0", "1.00"]
    assert texts(table, "//p") == ["The first 100 of 151 links."]
