"""Find the directions in which words differ from each other but not from their translations."""

from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from aligner.core.encodings import Array, Encodings
from aligner.scorers.bert.projection import SPREAD, WIDTH, rotation
from aligner.training.examples import Example

# Shrinking the differences' covariance towards the identity spares languages that were not seen.
_SHRINKAGE = 0.3
# Evening out the variances, but only in part, stresses what is particular to a word.
_WHITENING = 0.25
_LEAST_SIMILARITY = 0.3


# The order of a sum, and so its rounding, would follow the number of threads.
@threadpool_limits.wrap(limits=1, user_api="blas")
def fit_projection(examples: Sequence[Example], encode: Callable[[list[str]], Encodings]) -> Array:
    """`encode` gives token vectors at their full width."""
    tokens, differences, means = [], [], []
    for example in examples:
        source, target = (encode([text for text, _ in lines]) for lines in example)
        for side in (source, target):
            means.append(side.vectors.mean(axis=0))
            side.vectors[:] -= means[-1]
            tokens.append(side.vectors)
        for link in example.links():
            if link.matched:
                differences.append(
                    _differences(_rows(source, link.source), _rows(target, link.target))
                )
    words, noise = _covariance(tokens), _covariance(differences)
    noise = (1 - _SHRINKAGE) * noise + _SHRINKAGE * np.trace(noise) / len(noise) * np.eye(
        len(noise)
    )
    variances, axes = np.linalg.eigh(noise)
    level = axes / np.sqrt(variances)
    variances, axes = np.linalg.eigh(level.T @ words @ level)
    variances, axes = variances[-WIDTH:], axes[:, -WIDTH:]
    # Turning the axes towards fixed random ones spreads the variance over all components, as one
    # int8 scale needs it. And another processor's rounding then changes the result only slightly.
    left, _, right = np.linalg.svd(axes.T @ rotation(len(axes)))
    matrix = level @ (axes / variances**_WHITENING) @ left @ right
    matrix *= SPREAD / np.sqrt(np.trace(matrix.T @ words @ matrix) / WIDTH)
    mean = np.average(means, axis=0, weights=[len(side) for side in tokens])
    return np.vstack([matrix, -mean @ matrix]).astype(np.float16)


def _rows(side: Encodings, sentences: tuple[int, ...]) -> Array:
    return np.concatenate([side.vectors[side.offsets[i] : side.offsets[i + 1]] for i in sentences])


def _differences(ours: Array, theirs: Array) -> Array:
    """Between the tokens that are each other's best match."""
    if not len(ours) or not len(theirs):
        return ours[:0]
    cosines = ours @ theirs.T / np.outer(*(np.linalg.norm(side, axis=1) for side in (ours, theirs)))
    best = cosines.argmax(axis=1)
    mutual = cosines.argmax(axis=0)[best] == np.arange(len(ours))
    return (ours - theirs[best])[mutual & (cosines.max(axis=1) > _LEAST_SIMILARITY)]


def _covariance(parts: list[Array]) -> Array:
    rows = np.concatenate(parts)
    return (rows.T @ rows).astype(np.float64) / len(rows)
