"""Detection names the language, or stays silent."""

import csv

import pytest

from aligner.text.language import detect_language


@pytest.mark.parametrize("text", ["", "Ja.", "Kapitel IV", "1 2 3 4 5. " * 100, "\ud800\0\n"])
def test_a_few_words_or_none_have_no_language(text):
    assert detect_language(text) is None


@pytest.mark.parametrize("name", ["books", "far", "mac", "textberg", "unknown"])
def test_whole_texts(shared, name):
    folder = shared / "gold/train" / name
    for row in csv.DictReader((folder / "corpus.csv").read_text("utf-8").splitlines()):
        for side in ("source", "target"):
            language = row[f"{side}_lang"]
            expected = None if language in ("cop", "kab", "gv") else language
            assert detect_language((folder / row[side]).read_text("utf-8")) == expected
