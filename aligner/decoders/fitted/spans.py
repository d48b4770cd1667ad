"""Move values between beads and the sentences of their first side."""

import numpy as np

from aligner.core.encodings import Array


def per_sentence(beads: Array, values: Array, count: int) -> Array:
    """For each sentence, the sum over the beads that hold it."""
    opened = np.bincount(beads[:, 0], values, count + 1) - np.bincount(
        beads[:, 1], values, count + 1
    )
    return opened.cumsum()[:-1]


def per_bead(beads: Array, values: Array) -> Array:
    """For each bead, the sum over its sentences."""
    running = np.concatenate([[0], np.cumsum(values)])
    return running[beads[:, 1]] - running[beads[:, 0]]
