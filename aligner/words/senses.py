"""Compare each word with the sense of its passage, which is the sum of that passage's words."""

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.words.matching.vectors import STRENGTH, UNIT, WordVectors
from aligner.words.pair import WordPair


def sense_features(pair: WordPair, vectors: WordVectors) -> dict[str, Array]:
    weights = vectors.strength * pair.lexical / np.float32(STRENGTH * UNIT)
    products = np.zeros((len(pair), 2), np.float32)
    squares = np.zeros((len(pair.links), 3), np.float32)
    words, edges = pair.words_in(np.ones(len(pair.sizes), bool)), np.append(0, pair.sizes.cumsum())
    sums = np.empty((2, vectors.units.shape[1]), np.float32)
    _multiply(vectors.units, weights, words, edges, sums, products, squares)
    lengths = np.sqrt(squares[:, :2]).ravel() + np.float32(1e-6)
    own, opposite = products.T / UNIT
    link = squares[:, 2] / (lengths[::2] * lengths[1::2])
    return {
        "like_own": own / lengths[pair.passage],
        "like_opposite": opposite / lengths[pair.passage ^ 1],
        # A word without a counterpart is what remains when one side is taken from the other.
        "like_surplus": (own - opposite).clip(-3, 5),
        "link_cosine": link[pair.link],
    }


@kernel
def _multiply(
    units: Array,
    weights: Array,
    words: Array,
    edges: Array,
    sums: Array,
    products: Array,
    squares: Array,
) -> None:
    """`squares` gets each side's sum times itself, and then the one's times the other's."""
    for link in range(len(squares)):
        for side in range(2):
            total = sums[side]
            for k in range(len(total)):
                total[k] = 0
            for word in words[edges[2 * link + side] : edges[2 * link + side + 1]]:
                unit, weight = units[word], weights[word]
                for k in range(len(total)):
                    total[k] += np.float32(unit[k]) * weight
        for side in range(2):
            ours, theirs = sums[side], sums[1 - side]
            squares[link, side], squares[link, 2] = _dot(ours, ours), _dot(ours, theirs)
            for word in words[edges[2 * link + side] : edges[2 * link + side + 1]]:
                products[word, 0] = _dot(units[word], ours)
                products[word, 1] = _dot(units[word], theirs)


# The decoder has one too, but compiled code is cached by its own folder alone.
@kernel
def _dot(first: Array, second: Array) -> np.float32:
    total = np.float32(0)
    for k in range(len(first)):
        total += np.float32(first[k]) * second[k]
    return total
