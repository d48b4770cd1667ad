"""Real files, as their publishers saved them."""

import re
from itertools import groupby

import pytest

from aligner.core.document import PARATEXT
from tests.text.helpers import by_text, headings, read_path


@pytest.mark.parametrize(
    ("name", "language", "heading", "words"),
    [
        ("manifesto.1848.de.xml", "de", "I. Bourgeois und Proletarier.", "Patrizier, Ritter, Pl"),
        ("manifesto.1888.en.txt", "en", "I. BOURGEOIS AND PROLETARIANS", "Project Gutenberg"),
        ("origin.1899.de.xml", "de", "Unbewusste Zuchtwahl", "Alterthums, war BUFFON"),
        ("origin.1859.en.txt", "en", "7. INSTINCT.", "Alph. De Candolle has"),
        ("origin-chapter4.1872.en.xhtml", "en-GB", "Sexual Selection", "struggle for existence,"),
        ("frankenstein-chapter1.1818.en.xml", "en", "CHAPTER I.", "affairs of his country; and"),
        ("frankenstein-chapter1.1823-thomas.en.xml", "en", "CHAPTER I.", "into his native country"),
        ("frankenstein-chapter1.1831.en.xml", "en", "CHAPTER I.", "rank and magnificence."),
        ("frankenstein-chapter2.1831.en.xml", "en", "CHAPTER II.", "WE were brought up"),
        ("verwandlung.latin1.de.txt", "de", "II.", "aus unruhigen Träumen erwachte, fand er"),
    ],
)
def test_the_text_is_what_a_reader_sees(shared, name, language, heading, words):
    document = read_path(shared / "texts" / name)
    assert document.language == language
    assert heading in headings(document)
    assert any(words in text for text in document.texts)


def test_the_tokenised_novel_has_the_words_of_the_plain_one(shared):
    plain, tokenised = (
        read_path(shared / f"texts/eltec-deu060.{kind}.de.xml") for kind in ("plain", "tokenised")
    )
    assert re.findall(r"\w+", plain.text) == re.findall(r"\w+", tokenised.text)
    same = set(plain.texts)
    assert sum(text in same for text in tokenised.texts) > 0.94 * len(tokenised)


@pytest.mark.parametrize(
    ("name", "count"), [("origin.1859.en.txt", 14), ("origin.1899.de.xml", 15)]
)
def test_the_chapters_of_the_origin(shared, name, count):
    body = [s for s in read_path(shared / "texts" / name).sentences if s.role == "body"]
    chapters = {s.section[0]: re.match(r"\d+", s.ref)[0] for s in body if s.ref[0].isdigit()}
    assert list(chapters.values()) == [str(number + 1) for number in range(count)]


def test_the_paratext_of_the_origin(shared):
    origin = read_path(shared / "texts/origin.1859.en.txt")
    runs = [role for role, _ in groupby(s.role for s in origin.sentences) if role in PARATEXT]
    assert runs == ["boilerplate", "boilerplate", "contents", "index", "boilerplate"]
    assert by_text(origin, "role")["Zebra, stripes on, 163."] == "index"


def test_the_manifesto_is_cited_by_chapter_and_page(shared):
    manifesto = read_path(shared / "texts/manifesto.1848.de.xml")
    assert by_text(manifesto, "ref")["2) Starke Progressiv-Steuer."] == "II, p. 16"
