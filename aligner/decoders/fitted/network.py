"""The fitted part of the decoder: small perceptrons."""

from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.core.threads import blocks, in_threads

_ROWS_AT_ONCE = 1024


class Network(NamedTuple):
    """Several perceptrons of one shape, whose outputs are averaged. Axis 0 counts them."""

    matrices: tuple[Array, ...]
    biases: tuple[Array, ...]

    def __call__(self, *parts: Array) -> Array:
        """Scores from the features in `parts`, side by side."""
        scores = np.empty((len(parts[0]), self.biases[-1].shape[-1]), np.float32)

        def score(rows: slice) -> None:
            values = np.concatenate([part[rows] for part in parts], axis=1)
            for layer, (matrix, bias) in enumerate(zip(self.matrices, self.biases, strict=True)):
                values = (np.maximum(values, 0, out=values) if layer else values) @ matrix
                values += bias
            scores[rows] = values.sum(axis=0) / len(values)

        in_threads(score, blocks(len(scores), _ROWS_AT_ONCE))
        return scores

    def probabilities(self, features: Array, prior: float = 0) -> Array:
        return (1 + np.tanh((self(features)[:, 0].astype(float) + prior) / 2)) / 2


class Networks(NamedTuple):
    # Drops hopeless beads by the cells' sums.
    screen: Network
    # Scores the steps of a chain, first by a bead's own features and then in context.
    first: Network
    second: Network
    # Whether a sentence inside a link is foreign to it, and whether a distant one completes it.
    inserted: Network
    distant: Network
    related: Network
