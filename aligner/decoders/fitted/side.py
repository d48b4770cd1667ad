"""One text, made ready for comparison."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array, Encodings
from aligner.decoders.fitted.surface import LENGTH, surface_of

# The length of a token's vector in int8. No component of one comes near a third of that.
UNIT = 384
# A short text's mean vector is its content, not its language, so little of it is taken away.
_CENTRING_TOKENS = 100
# Each token takes in this much of its neighbours, so that phrases outweigh stray words.
_NEIGHBOUR_SHARE = 0.2


class Side(NamedTuple):
    # A row a token: centred vector of length UNIT, vocabulary id, weight, and characters up to six.
    units: Array
    ids: Array
    weights: Array
    letters: Array
    # A row a sentence. Vectors have length 1; `sizes` holds the lengths that they had.
    offsets: Array
    vectors: Array
    sizes: Array
    masses: Array
    # Characters, scaled to the text's tokens so that scripts compare.
    lengths: Array
    surface: Array
    # Whether the same sentence stands next to it, or nearly so.
    repeated: Array
    # The share of the commonest token, and of those that only continue a word. The first is high
    # in a script that the encoder lacks, and the second in a language that it lacks.
    commonest: float
    fragmented: float


def prepare(texts: Sequence[str], encodings: Encodings) -> Side:
    ids, offsets = np.ascontiguousarray(encodings.tokens[:, 0]), encodings.offsets
    # A sentence counts once, or a refrain would pass for the background of its text.
    distinct = np.zeros(len(texts), bool)
    distinct[list({text: i for i, text in enumerate(texts)}.values())] = True
    counted = np.repeat(distinct, np.diff(offsets))
    weights = _rarity(ids, counted)
    units, vectors, sizes, masses = _centre(encodings.vectors, counted, weights, offsets)
    surface = surface_of(texts)
    lengths = surface[:, LENGTH] * np.float32(max(len(ids), 1) / surface[:, LENGTH].sum())
    letters = np.diff(encodings.tokens[:, 1:])[:, 0].clip(1, 6).astype(np.float32)
    repeated = np.array(
        [texts[max(i - 3, 0) : i + 4].count(text) > 1 for i, text in enumerate(texts)]
    )
    commonest, fragmented = _strangeness(encodings.tokens[counted])
    return Side(
        units,
        ids,
        weights,
        letters,
        offsets,
        vectors,
        sizes,
        masses,
        lengths,
        surface,
        repeated,
        commonest,
        fragmented,
    )


def _strangeness(tokens: Array) -> tuple[float, float]:
    ids, starts, ends = tokens.T
    commonest = np.unique(ids, return_counts=True)[1].max(initial=1) - 1
    # A single character after a word is mostly punctuation, or an ideograph.
    inside = (starts[1:] == ends[:-1]) & (ends[1:] - starts[1:] > 1)
    return float(commonest / (len(ids) + 5)), float(inside.sum() / (len(ids) + 5))


def _rarity(ids: Array, counted: Array) -> Array:
    """Inverse frequency in this text, levelled off so that its range is that of any text."""
    _, kinds = np.unique(ids, return_inverse=True)
    share = (np.bincount(kinds, counted)[kinds] - 1).clip(0) / (counted.sum() + 50)
    return (1 / (1 + 150 * share) + 0.05).astype(np.float32)


@compiled
def _centre(
    raw: Array, counted: Array, weights: Array, offsets: Array
) -> tuple[Array, Array, Array, Array]:
    count, width = len(offsets) - 1, raw.shape[1]
    total = np.zeros(width, np.int64)
    for place in np.flatnonzero(counted):
        for k in range(width):
            total[k] += raw[place, k]
    mean = (total / (counted.sum() + _CENTRING_TOKENS)).astype(np.float32)
    units, vectors = np.empty(raw.shape, np.int8), np.zeros((count, width), np.float32)
    sizes, masses = np.empty(count, np.float32), np.empty(count, np.float32)
    for sentence in range(count):
        first, end, vector = offsets[sentence], offsets[sentence + 1], vectors[sentence]
        # With an empty row at each end, as the neighbour of the first and the last token.
        centred = np.zeros((end - first + 2, width), np.float32)
        for token in range(first, end):
            row = centred[token - first + 1]
            for k in range(width):
                row[k] = np.float32(raw[token, k]) - mean[k]
            inverse, weight = np.float32(1 / np.sqrt(dot(row, row) + 1e-6)), weights[token]
            for k in range(width):
                row[k] *= inverse
                vector[k] += row[k] * weight
        _blend(centred, units[first:end])
        masses[sentence] = weights[first:end].sum() + 1e-3
        sizes[sentence] = np.sqrt(dot(vector, vector)) + 1e-6
        vector /= sizes[sentence]
    return units, vectors, sizes, masses


@compiled
def _blend(centred: Array, units: Array) -> None:
    blend = np.empty(centred.shape[1], np.float32)
    for token in range(len(units)):
        before, own, after, out = (
            centred[token],
            centred[token + 1],
            centred[token + 2],
            units[token],
        )
        for k in range(len(blend)):
            blend[k] = own[k] + np.float32(_NEIGHBOUR_SHARE) * (before[k] + after[k])
        scale = np.float32(UNIT / np.sqrt(dot(blend, blend) + 1e-6))
        for k in range(len(blend)):
            out[k] = np.int32(
                np.rint(min(max(blend[k] * scale, np.float32(-127)), np.float32(127)))
            )


@compiled
def join(vectors: Array, weights: Array, out: Array) -> None:
    """One vector of length 1 for several sentences."""
    out[:] = 0
    for row in range(len(vectors)):
        vector, weight = vectors[row], weights[row]
        for k in range(len(out)):
            out[k] += vector[k] * weight
    out *= np.float32(1 / np.sqrt(dot(out, out) + 1e-12))


@compiled
def dot(first: Array, second: Array) -> np.float32:
    total = np.float32(0)
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
