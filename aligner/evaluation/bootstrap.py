"""Precision, recall and F1 from counts, and their intervals by resampling."""

from functools import lru_cache

import numpy as np

from aligner.core.encodings import Array
from aligner.evaluation.counts import MEASURES

FIGURES = [f"{measure}_{name}" for measure in MEASURES for name in ("precision", "recall", "f1")]

_RESAMPLES = 1000
_TAIL = 0.025
# With fewer units than this, an interval would claim more than is known.
_FEWEST_UNITS = 5
# Summing independent units in groups leaves the spread of their total as it is.
_MOST_UNITS = 2000


def figures(counts: Array) -> Array:
    """FIGURES in place of COUNTS along the last axis. A share of nothing is 0."""
    right, found, recalled, gold = (counts[..., offset::4] for offset in range(4))
    precision, recall = right / np.maximum(found, 1), recalled / np.maximum(gold, 1)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return np.stack([precision, recall, f1], axis=-1).reshape(*counts.shape[:-1], len(FIGURES))


def intervals(units: Array) -> Array:
    """The low and high end of each figure's 95% interval, from COUNTS a row; NaN for too few."""
    if len(units) < _FEWEST_UNITS:
        return np.full((len(FIGURES), 2), np.nan)
    if len(units) > _MOST_UNITS:
        shuffled = np.random.default_rng(0).permutation(units)
        units = np.add.reduceat(shuffled, np.arange(_MOST_UNITS) * len(units) // _MOST_UNITS)
    resampled = np.sort(figures(_draws(len(units)) @ units.astype(float)), axis=0)
    tail = round(_RESAMPLES * _TAIL)
    # A sample without errors resamples to a point, yet proves no more than the binomial bound.
    _, found, _, gold = units.sum(axis=0).reshape(-1, 4).T
    sizes = np.stack([found, gold, np.maximum(found, gold)], axis=-1).ravel()
    bound = np.where(sizes, _TAIL ** (1 / np.maximum(sizes, 1)), 0)
    return np.stack(
        [np.minimum(resampled[tail], bound), np.maximum(resampled[-tail - 1], 1 - bound)], axis=-1
    )


@lru_cache(maxsize=64)
def _draws(units: int) -> Array:
    """How often each resample holds each unit. Seeded, so that an evaluation repeats."""
    chances = np.full(units, 1 / units)
    return np.random.default_rng(0).multinomial(units, chances, _RESAMPLES).astype(float)
