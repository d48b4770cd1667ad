import pytest

from aligner.core.alignment import Alignment, Link
from aligner.tables.paragraphs import paragraph_links
from tests.tables.helpers import align, document, random_alignment


def paragraphs(*sizes):
    return document([f"{'¶' * (i == 0)}Text." for size in sizes for i in range(size)])


def linked(source, target, *pairs):
    links = paragraph_links(align(source, target, *(([i], [j]) for i, j in pairs)))
    return [(link.source, link.target, link.moved) for link in links]


def test_split_cut_added_and_moved_paragraphs():
    pairs = [(0, 1), (1, 2), (2, 3), (3, 4), (5, 0)]
    assert linked(paragraphs(4, 1, 1), paragraphs(1, 2, 2, 1), *pairs) == [
        ((0,), (1, 2), False),
        ((), (3,), False),
        ((1,), (), False),
        ((2,), (0,), True),
    ]


def test_a_stray_sentence_does_not_fuse_paragraphs():
    pairs = [(0, 0), (1, 1), (2, 4), (3, 2), (4, 3)]
    assert linked(paragraphs(3, 2), paragraphs(2, 3), *pairs) == [
        ((0,), (0,), False),
        ((1,), (1,), False),
    ]


def test_the_score_is_the_mean_over_sentences():
    alignment = align(paragraphs(2), paragraphs(1), Link((0,), (0,), 0.9), Link((1,), (), 0.6))
    assert paragraph_links(alignment)[0].score == pytest.approx(0.8)


@pytest.mark.parametrize("seed", range(20))
def test_each_paragraph_is_in_one_link_whichever_side_is_first(seed):
    alignment = random_alignment(seed, 40, 30)
    links = paragraph_links(alignment)
    assert sorted(p for link in links for p in link.source) == list(range(10))
    assert sorted(p for link in links for p in link.target) == list(range(8))
    swapped = tuple(Link(link.target, link.source) for link in alignment.links)
    mirror = paragraph_links(Alignment(alignment.target, alignment.source, swapped))
    assert {(link.target, link.source) for link in mirror} == {link[:2] for link in links}
