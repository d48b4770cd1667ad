"""Make a close translation look like a free one, or like one that the encoder knows less well."""

from itertools import pairwise

import numpy as np

from aligner.core.encodings import Encodings

_MOST_NOISE = 0.5


def add_noise(text: Encodings, donor: Encodings, rng: np.random.Generator) -> None:
    """Blend unrelated tokens in, in place: a little all over, and much in stretches."""
    if not len(donor.vectors):
        return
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
