"""Detection names the language, or stays silent."""

import csv

import numpy as np
import pytest

from aligner.text.language import detect_language
from aligner.text.language_model import model_arrays


@pytest.mark.parametrize("text", ["", "Ja.", "Kapitel IV", "1 2 3 4 5. " * 100, "\ud800\0\n"])
def test_a_few_words_or_none_have_no_language(text):
    assert detect_language(text) is None


@pytest.mark.parametrize("name", ["books", "far", "mac", "textberg", "unknown"])
def test_whole_texts(shared, name):
    folder = shared / "gold/train" / name
    for row in csv.DictReader((folder / "corpus.csv").read_text("utf-8").splitlines()):
        for side in ("source", "target"):
            language = row[f"{side}_lang"]
            expected = None if language in ("cop", "gv") else language
            assert detect_language((folder / row[side]).read_text("utf-8")) == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae.", "la"),
        ("Ἐν ἀρχῇ ἦν ὁ λόγος, καὶ ὁ λόγος ἦν πρὸς τὸν θεόν, καὶ θεὸς ἦν ὁ λόγος.", "grc"),
    ],
)
def test_classical_languages(text, language):
    assert detect_language(text) == language


def test_a_damaged_copy_of_the_model_is_made_again(tmp_path):
    whole = model_arrays(tmp_path)
    damaged = tmp_path / "moves.npy"
    damaged.write_bytes(damaged.read_bytes()[:1000])
    for _ in range(2):
        assert all(map(np.array_equal, model_arrays(tmp_path), whole))
    assert damaged.stat().st_size > 1000
