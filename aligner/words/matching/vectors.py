"""A vector a word, from those of its tokens."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.core.threads import in_threads
from aligner.words.pair import MANY_WORDS, WordPair

# The length of a vector in int8. No component of one comes near a third of that.
UNIT = 384
# The usual length of a token's vector.
STRENGTH = 400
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
    units, columns = np.zeros((len(pair), width), np.int8), np.zeros((len(pair), 4), np.float32)
    # Across languages, an unmatched word may have a counterpart in another link.
    wanted = pair.compared if pair.one_language else pair.compared | ~pair.matched
    caseless = pair.caseless

    def fill(number: int) -> None:
        side, cut, encoded = pair.sides[number], pair.cuts[number], encodings[number]
        raw, ids = np.ascontiguousarray(encoded.vectors), encoded.tokens[:, 0].copy()
        ids[ids == pair.unknown] = -1
        sample = raw[:: len(raw) // _ENOUGH_TOKENS + 1]
        mean = sample.sum(axis=0, dtype=np.int32) / np.float32(len(sample) + _CENTRING_TOKENS)
        words = np.flatnonzero(wanted[side])
        counts = np.bincount(caseless[side][words], minlength=len(pair.forms))
        types = (np.cumsum(counts > 0) - 1)[caseless[side]]
        sums = np.zeros((np.count_nonzero(counts), width), np.float32)
        common = words, types, sums, units[side], columns[side], np.empty(width, np.float32)
        spans = np.stack([cut.first_token, cut.end_token], axis=1)
        _pool(raw, ids, mean.astype(np.float32), spans, *common)
        sums /= counts[counts > 0, None].astype(np.float32)
        _blend(*common)

    in_threads(fill, range(len(encodings)), worthwhile=len(pair) > MANY_WORDS)
    return WordVectors(units, *columns.T.copy())


@kernel
def _pool(
    raw: Array,
    ids: Array,
    mean: Array,
    spans: Array,
    words: Array,
    types: Array,
    sums: Array,
    units: Array,
    columns: Array,
    own: Array,
) -> None:
    """Give each word the direction of its tokens, and add that to its type's sum."""
    for word in words:
        for k in range(len(own)):
            own[k] = 0
        tokens = rarest = 0
        for token in range(spans[word, 0], spans[word, 1]):
            if ids[token] >= 0:
                tokens, rarest, vector = tokens + 1, max(rarest, ids[token]), raw[token]
                for k in range(len(own)):
                    own[k] += np.float32(vector[k]) - mean[k]
        length, total = _store(own, units[word]), sums[types[word]]
        for k in range(len(own)):
            total[k] += own[k] / length
        if tokens:
            columns[word, 0], columns[word, 2], columns[word, 3] = length / tokens, tokens, rarest


@kernel
def _blend(
    words: Array, types: Array, means: Array, units: Array, columns: Array, own: Array
) -> None:
    for word in words:
        if columns[word, 2]:
            unit, usual, cosine = units[word], means[types[word]], np.float32(0)
            for k in range(len(own)):
                part = np.float32(unit[k]) * np.float32(1 / UNIT)
                cosine += part * usual[k]
                own[k] = part + usual[k]
            columns[word, 1] = cosine
            _store(own, unit)


@kernel
def _store(vector: Array, unit: Array) -> np.float32:
    """Write its direction into `unit`, and return its length."""
    squares = np.float32(1e-6)
    for k in range(len(vector)):
        squares += vector[k] * vector[k]
    length = np.sqrt(squares)
    scale = np.float32(UNIT) / length
    for k in range(len(vector)):
        # Shifted to be positive, so that cutting off the fraction rounds it.
        shifted = np.int32(vector[k] * scale + np.float32(UNIT + 0.5))
        unit[k] = min(max(np.int32(shifted - UNIT), np.int32(-127)), np.int32(127))
    return length
