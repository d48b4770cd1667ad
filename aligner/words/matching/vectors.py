"""A vector a word, from those of its tokens."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.words.pair import WordPair

# The length of a vector in int8. No component of one comes near a third of that.
UNIT = 384
# A short text's mean vector is its content, not its language, so little of it is taken away.
_CENTRING_TOKENS, _ENOUGH_TOKENS = 100, 20_000


class WordVectors(NamedTuple):
    # Half the word in its place, and half its mean over the text. That tells "of" from "the".
    units: Array
    # The length of its tokens' mean, and its cosine with the word's mean over the text.
    strength: Array
    typical: Array
    # How many of its tokens the encoder could read, and the highest id among them.
    tokens: Array
    rarest: Array


def word_vectors(pair: WordPair) -> WordVectors:
    """A word that the encoder did not read has zeros, and so has one that is not compared."""
    encodings = [text.encodings for text in pair.texts if text.encodings is not None]
    width = encodings[0].vectors.shape[1] if encodings else 0
    units, columns = np.zeros((len(pair), width), np.int8), np.zeros((4, len(pair)), np.float32)
    # Across languages, an unmatched word may have a counterpart in another link.
    wanted = pair.compared if pair.one_language else pair.compared | ~pair.matched
    for side, cut, encoded in zip(pair.sides, pair.cuts, encodings, strict=False):
        raw, ids = np.ascontiguousarray(encoded.vectors), encoded.tokens[:, 0].copy()
        ids[ids == pair.unknown] = -1
        sample = raw[:: len(raw) // _ENOUGH_TOKENS + 1]
        mean = sample.sum(axis=0, dtype=np.int32) / np.float32(len(sample) + _CENTRING_TOKENS)
        order = np.flatnonzero(wanted[side])
        # Sorting values is many times quicker than sorting by keys.
        order = np.sort(pair.type[side][order] << 32 | order) & 0xFFFFFFFF
        edges = np.flatnonzero(np.diff(pair.type[side][order], prepend=-1, append=-1))
        found = np.zeros((len(cut.start), 4), np.float32)
        scratch = np.empty((2, width), np.float32)
        spans = np.stack([cut.first_token, cut.end_token], axis=1)
        _pool(raw, ids, mean.astype(np.float32), spans, order, edges, units[side], found, scratch)
        columns[:, side] = found.T
    return WordVectors(units, *columns)


@compiled
def _pool(
    raw: Array,
    ids: Array,
    mean: Array,
    spans: Array,
    order: Array,
    edges: Array,
    units: Array,
    found: Array,
    scratch: Array,
) -> None:
    """`order[edges[t] : edges[t + 1]]` are the words of one type."""
    own, usual, width = scratch[0], scratch[1], len(mean)
    for kind in range(len(edges) - 1):
        first, end = edges[kind], edges[kind + 1]
        for k in range(width):
            usual[k] = 0
        # Once to sum the type, and once to blend each word with that sum.
        for step in range(2 * (end - first)):
            word = order[first + step % (end - first)]
            for k in range(width):
                own[k] = 0
            tokens = rarest = 0
            for token in range(spans[word, 0], spans[word, 1]):
                if ids[token] >= 0:
                    tokens, rarest = tokens + 1, max(rarest, ids[token])
                    for k in range(width):
                        own[k] += np.float32(raw[token, k]) - mean[k]
            length = np.sqrt(_dot(own, own) + np.float32(1e-6))
            ours, theirs = np.float32(1) / length, np.float32(1 / (end - first))
            if step < end - first:
                for k in range(width):
                    usual[k] += own[k] * ours * theirs
            elif tokens:
                found[word, 0], found[word, 1] = length / tokens, _dot(own, usual) * ours
                found[word, 2], found[word, 3] = tokens, rarest
                for k in range(width):
                    own[k] = own[k] * ours + usual[k]
                scale = np.float32(UNIT) / np.sqrt(_dot(own, own) + np.float32(1e-6))
                for k in range(width):
                    part = min(max(own[k] * scale, np.float32(-127)), np.float32(127))
                    units[word, k] = np.int32(np.rint(part))


# The decoder has one too, but compiled code is cached by its own folder alone.
@compiled
def _dot(first: Array, second: Array) -> np.float32:
    total = np.float32(0)
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
