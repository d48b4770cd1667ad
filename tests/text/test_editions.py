"""Real files, as their publishers saved them."""

import re

import pytest

from tests.text.helpers import headings, read_path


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
