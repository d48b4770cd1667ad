"""Make a close translation look like a free one, or like one that the encoder knows less well."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from aligner.core.encodings import Array, Encodings, unit
from aligner.decoders.fitted.second_look import Reread

_MOST_NOISE, _SENTENCE_SHARE = 0.5, 0.8


def add_noise(text: Encodings, donor: Encodings, rng: np.random.Generator) -> Array:
    """Blend unrelated tokens in, in place: a little all over, and much in stretches.

    Returns how much, for each sentence.
    """
    if not len(donor.vectors):
        return np.zeros(len(text))
    noise = rng.uniform(0, _MOST_NOISE)
    shares = np.full(len(text.vectors), rng.uniform(0, noise), np.float32)
    for first, end in pairwise(text.offsets):
        size = int((end - first) * min(rng.exponential(noise * 0.7), 0.9) + rng.random())
        start = rng.integers(first, max(end - size, first) + 1)
        shares[start : min(start + size, end)] = rng.uniform(0.4, 1)
    rows = (np.arange(len(shares)) + rng.integers(len(donor.vectors))) % len(donor.vectors)
    blend = (
        np.sqrt(1 - shares)[:, None] * text.vectors + np.sqrt(shares)[:, None] * donor.vectors[rows]
    )
    text.vectors[:] = blend.round().clip(-127, 127)
    text.tokens[shares > 0.5, 0] = donor.tokens[rows[shares > 0.5], 0]
    return np.diff(np.cumsum([0, *shares])[text.offsets]) / np.maximum(np.diff(text.offsets), 1)


def reread_with_noise(
    reread: Reread, noise: Sequence[Array], source: Array, target: Array
) -> Array:
    """The sentence vectors lose what their tokens lost, but less: it is what they are good at."""
    vectors = reread.vectors(source, target)
    shares = np.concatenate([noise[0][source], noise[1][target]])[:, None] * _SENTENCE_SHARE
    unrelated = np.roll(vectors, 1, axis=1)
    return unit(np.sqrt(1 - shares) * vectors + np.sqrt(shares) * unrelated).astype(np.float32)
