"""How well the words around a word are matched. People mark whole phrases and clauses."""

import numpy as np

from aligner.core.encodings import Array
from aligner.words.pair import WordPair

_PAUSES, _BRACKETS = ",;:.()[]，；：、（）", "([（"
# In words, on either hand.
_FURTHEST = 60


def surroundings(pair: WordPair, best: Array, share: Array, outside: Array) -> dict[str, Array]:
    """From each word's best similarity and share in its link, and its best similarity outside."""
    weights = pair.weights.astype(np.float32)
    weighed = np.array([weights, best, share, np.maximum(best, outside)])
    weighed[1:] *= weights
    clauses = np.flatnonzero(pair.opens | pair.among(_PAUSES))
    return {
        **_of_stretches("clause", clauses, weighed),
        **_of_stretches("sentence", np.flatnonzero(pair.opens), weighed),
        "bracketed": pair.among(_BRACKETS)[clauses].repeat(np.diff(clauses, append=len(pair))),
        **_of_windows(pair, weighed[:3]),
    }


def _of_stretches(stretch: str, starts: Array, weighed: Array) -> dict[str, Array]:
    sums = np.add.reduceat(weighed, starts, axis=1)
    sums[1:] /= sums[0].clip(1)
    sums[0] = np.log1p(sums[0])
    columns = sums.repeat(np.diff(starts, append=weighed.shape[1]), axis=1)
    names = (f"{stretch}_{name}" for name in ("weight", "best", "share", "anywhere"))
    return dict(zip(names, columns, strict=True))


def _of_windows(pair: WordPair, weighed: Array) -> dict[str, Array]:
    # Zeros keep a window from reaching into the other text.
    gap = np.zeros((len(weighed), _FURTHEST + 1), np.float32)
    ours, theirs = (weighed[:, side] for side in pair.sides)
    weights, best, share = np.hstack([gap, ours, gap, theirs, gap]).cumsum(axis=1, dtype=float)
    places = np.arange(len(pair)) + gap.shape[1] * (1 + pair.side)

    def mean(sums: Array, reach: int) -> Array:
        size = 2 * reach + 1
        means = (sums[size:] - sums[:-size]) / (weights[size:] - weights[:-size] + 1)
        return means[places - reach - 1]

    return {
        "best_around": mean(best, 1),
        "share_around": mean(share, 3),
        "share_nearby": mean(share, 15),
        "share_afar": mean(share, _FURTHEST),
    }
