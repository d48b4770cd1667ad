"""One text, made ready for comparison."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array, Encodings
from aligner.core.threads import blocks, in_threads
from aligner.decoders.fitted.surface import LENGTH, surface_of

# The length of a token's vector in int8. No component of one comes near a third of that.
UNIT = 384
# A short text's mean vector is its content, not its language, so little of it is taken away.
_CENTRING_TOKENS = 100
# Each token takes in this much of its neighbours, so that phrases outweigh stray words.
_NEIGHBOUR_SHARE = 0.2
# A sentence is repeated if it stands again this near.
_NEXT_TO = 3
_SENTENCES_AT_ONCE = 1024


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
    last_place = {text: i for i, text in enumerate(texts)}
    wordings = np.array([last_place[text] for text in texts], np.int64)
    # A sentence counts once, or a refrain would pass for the background of its text.
    counted = np.repeat(wordings == np.arange(len(texts)), offsets[1:] - offsets[:-1])
    kinds = np.unique(ids, return_inverse=True)[1]
    repeats, total = np.maximum(np.bincount(kinds, counted) - 1, 0), counted.sum()
    # Inverse frequency in this text, levelled off so that its range is that of any text.
    weights = (1 / (1 + 150 * repeats / (total + 50)) + 0.05).astype(np.float32)[kinds]
    surface, (starts, ends) = surface_of(texts), encodings.tokens[:, 1:].T
    side = Side(
        units=np.empty(encodings.vectors.shape, np.int8),
        ids=ids,
        weights=weights,
        letters=(ends - starts).clip(1, 6).astype(np.float32),
        offsets=offsets,
        vectors=np.zeros((len(texts), encodings.vectors.shape[1]), np.float32),
        sizes=np.empty(len(texts), np.float32),
        masses=np.empty(len(texts), np.float32),
        lengths=surface[:, LENGTH] * np.float32(max(len(ids), 1) / surface[:, LENGTH].sum()),
        surface=surface,
        repeated=_repeated(wordings),
        commonest=float(repeats.max(initial=0) / (total + 5)),
        fragmented=float(_inside_words(starts[counted], ends[counted]) / (total + 5)),
    )
    _fill_vectors(side, encodings.vectors, counted)
    return side


def _repeated(wordings: Array) -> Array:
    repeated = np.zeros(len(wordings), bool)
    for distance in range(1, _NEXT_TO + 1):
        same = wordings[distance:] == wordings[:-distance]
        repeated[distance:] |= same
        repeated[:-distance] |= same
    return repeated


def _inside_words(starts: Array, ends: Array) -> int:
    """A single character after a word is mostly punctuation, or an ideograph."""
    return int(np.count_nonzero((starts[1:] == ends[:-1]) & (ends[1:] - starts[1:] > 1)))


def _fill_vectors(side: Side, raw: Array, counted: Array) -> None:
    total = np.zeros(raw.shape[1], np.int64)
    _add_rows(raw, counted, total)
    mean = (total / (counted.sum() + _CENTRING_TOKENS)).astype(np.float32)

    def fill(block: slice) -> None:
        scratch = np.empty((4, len(mean)), np.float32)
        _centre(raw, mean, side, block.start, block.stop, scratch)

    in_threads(fill, blocks(len(side.vectors), _SENTENCES_AT_ONCE))


@kernel
def _add_rows(raw: Array, counted: Array, total: Array) -> None:
    for token in range(len(raw)):
        if counted[token]:
            for k in range(len(total)):
                total[k] += raw[token, k]


@kernel
def _centre(raw: Array, mean: Array, side: Side, start: int, stop: int, scratch: Array) -> None:
    width, weights = len(mean), side.weights
    before, own, after, blend = scratch[0], scratch[1], scratch[2], scratch[3]
    for sentence in range(start, stop):
        first, end = side.offsets[sentence], side.offsets[sentence + 1]
        vector, mass = side.vectors[sentence], np.float32(0)
        for k in range(width):
            after[k] = 0
        # One token ahead of the one that is written, whose neighbour it is.
        for token in range(first, end + 1):
            before, own, after = own, after, before
            if token < end:
                for k in range(width):
                    after[k] = np.float32(raw[token, k]) - mean[k]
                inverse, weight = np.float32(1 / np.sqrt(dot(after, after) + 1e-6)), weights[token]
                for k in range(width):
                    after[k] *= inverse
                    vector[k] += after[k] * weight
                mass += weight
            else:
                for k in range(width):
                    after[k] = 0
            if token > first:
                for k in range(width):
                    blend[k] = own[k] + np.float32(_NEIGHBOUR_SHARE) * (before[k] + after[k])
                _quantise(blend, side.units[token - 1])
        size = np.float32(np.sqrt(dot(vector, vector)) + 1e-6)
        side.masses[sentence], side.sizes[sentence] = mass + 1e-3, size
        for k in range(width):
            vector[k] /= size


@kernel
def _quantise(values: Array, out: Array) -> None:
    scale = np.float32(UNIT / np.sqrt(dot(values, values) + 1e-6))
    for k in range(len(out)):
        out[k] = np.int32(np.rint(min(max(values[k] * scale, np.float32(-127)), np.float32(127))))


@kernel
def join(vectors: Array, weights: Array, first: int, end: int, out: Array) -> None:
    """One vector of length 1 for several sentences."""
    for k in range(len(out)):
        out[k] = 0
    for row in range(first, end):
        vector, weight = vectors[row], weights[row]
        for k in range(len(out)):
            out[k] += vector[k] * weight
    inverse = np.float32(1 / np.sqrt(dot(out, out) + 1e-12))
    for k in range(len(out)):
        out[k] *= inverse


@kernel
def dot(first: Array, second: Array) -> np.float32:
    total = np.float32(0)
    for k in range(len(first)):
        total += first[k] * second[k]
    return total
