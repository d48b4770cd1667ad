"""Editions aligned straight from their files, with no option."""

from pathlib import Path

import pytest

import aligner
from aligner.corpus.listing import list_pairs
from aligner.evaluation.gold import read_gold
from tests.text.helpers import read_path

pytestmark = pytest.mark.model

DATA = Path(__file__).parents[2] / "data"


def test_a_novel_aligns_with_its_tokenised_form(shared):
    links = aligner.align(
        shared / "texts/eltec-deu060.plain.de.xml", shared / "texts/eltec-deu060.tokenised.de.xml"
    ).links
    assert sum(link.matched and not link.moved for link in links) > 0.995 * len(links)


def test_the_manifesto_aligns_and_its_boilerplate_does_not(shared):
    result = aligner.align(
        shared / "texts/manifesto.1848.de.xml", shared / "texts/manifesto.1888.en.txt"
    )
    first = result.target.texts.index("MANIFESTO OF THE COMMUNIST PARTY")
    last = result.target.texts.index("WORKING MEN OF ALL COUNTRIES, UNITE!")
    matched = [link for link in result.links if link.matched]
    assert all(first <= index <= last for link in matched for index in link.target)
    assert sum(len(link.source) for link in matched) > 0.97 * len(result.source)


def test_one_chapter_aligns_with_the_two_that_it_became(shared):
    early, *late = (
        shared / f"texts/frankenstein-chapter{name}.en.xml"
        for name in ("1.1818", "1.1831", "2.1831")
    )
    result = aligner.align(early, "|".join(map(str, late)))
    boundary = len(read_path(late[0]))
    targets = [link.target[0] for link in result.links if link.matched]
    assert sum(index < boundary for index in targets) > 15
    assert sum(index >= boundary for index in targets) > 15


def test_the_sample_gold_names_every_sentence_once():
    for pair in list_pairs(DATA):
        source, target = (read_path(v.files[0], split="lines") for v in (pair.source, pair.target))
        gold = read_gold(Path(pair.gold).read_bytes(), pair.gold, source, target)
        assert sorted(i for link in gold for i in link.source) == list(range(len(source)))
        assert sorted(i for link in gold for i in link.target) == list(range(len(target)))
        assert read_path(pair.source.files[0]).texts == source.texts
