"""Linking in batches, and the features that sum over stretches of words."""

import numpy as np
import pytest

from aligner.core.alignment import Link
from aligner.words.matching import grid
from aligner.words.matching.partners import cosines
from aligner.words.matching.vectors import STRENGTH, UNIT, WordVectors
from aligner.words.pair import WordPair
from aligner.words.senses import sense_features
from aligner.words.surroundings import surroundings
from tests.words.helpers import text_of


def random_units(rng, count):
    """Of a dozen meanings, so that many words are alike."""
    vectors = rng.normal(size=(12, 256))[rng.integers(12, size=count)]
    vectors += rng.normal(size=vectors.shape) / 2
    return np.rint(UNIT * vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.int8)


def board_of(classes):
    count = len(classes)
    return grid.Board(np.full(count, -1), classes, np.zeros((count, 5), "f4"), np.arange(count))


@pytest.mark.parametrize("seed", range(5))
def test_grids_give_the_same_in_a_batch_as_alone(seed):
    rng = np.random.default_rng(seed)
    sizes = np.array([[1, 1], [1, 30], [30, 1], *rng.integers(1, 25, (8, 2))])
    words = rng.permutation(sizes.sum())
    units, classes = random_units(rng, len(words)), rng.integers(4, size=len(words))
    batch, together, apart = grid.Grids.of(words, sizes, units), *map(board_of, [classes] * 2)
    alone = []
    for rows, columns, similar in batch.each():
        np.testing.assert_allclose(similar, cosines(units, rows, columns), atol=1e-6)
        one = grid.Grids.of(np.append(rows, columns), np.array([similar.shape]), units)
        alone += grid.link_words(one, apart, True).tolist()
    links = grid.link_words(batch, together, True)
    assert links.tolist() == alone != []
    assert np.array_equal(together.notes, apart.notes)
    assert np.array_equal(together.nearest, apart.nearest)
    signs = links[classes[links[:, 0]] == grid.SIGN]
    assert (classes[signs] == grid.SIGN).all()
    assert len(set(signs[:, 0])) == len(signs)


@pytest.fixture
def pair():
    texts = text_of(["aaaa bbbb (cccc dddd)", "eeee"], "en"), text_of(["ffff gggg"], "de")
    return WordPair(texts, [Link((0,), (0,)), Link((1,), ())])


def test_surroundings_end_with_the_clause_and_with_the_text(pair):
    matched = np.isin(pair.words, ["aaaa", "bbbb", "eeee"]).astype(np.float32)
    found = surroundings(pair, matched, matched, 0 * matched)
    lexical = {name: values[pair.lexical].tolist() for name, values in found.items()}
    assert lexical["clause_best"] == [1, 1, 0, 0, 1, 0, 0]
    assert lexical["sentence_share"] == [0.5] * 4 + [1, 0, 0]
    assert lexical["bracketed"] == [0, 0, 1, 1, 0, 0, 0]
    assert lexical["share_afar"] == pytest.approx([12 / 21] * 5 + [0, 0])


def test_words_without_a_counterpart_make_up_the_surplus(pair):
    meaning = {"ffff": "aaaa", "gggg": "bbbb"}
    axes = [ord(meaning.get(word, word)[0]) for word in pair.words]
    units = np.repeat(np.eye(128, dtype=np.int8)[axes] * (UNIT // 4), 16, axis=1)
    ones = np.ones(len(pair), np.float32)
    found = sense_features(pair, WordVectors(units, STRENGTH * ones, ones, ones, ones))
    assert found["like_surplus"][pair.lexical] == pytest.approx([0, 0, 1, 1, 1, 0, 0], abs=1e-4)
    assert found["link_cosine"][[0, 6]] == pytest.approx([0.5**0.5, 0], abs=1e-4)
