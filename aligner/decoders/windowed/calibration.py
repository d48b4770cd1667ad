"""Put any scorer's scores on one scale, taken from the pair itself and not from gold.

0 is what the two sentences score with unrelated neighbours, and 1 is the pair's typical match.
"""

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.windowed.candidates import Candidates, ranks

# A text of a few sentences says little about the scale, so these count as so many observations.
UNRELATED, MATCHED, PRIOR_WEIGHT = 0.15, 0.8, 2
# Matches are in order if they lie this near in both texts, and related texts have this share so.
NEAR, USUAL_ORDER = 3, 0.55


def calibrate(candidates: Candidates, scores: Array) -> Array:
    sides = candidates.source, candidates.target
    best_of_source, best_of_target = (ranks(side, scores) == 0 for side in sides)
    noise = ~(best_of_source | best_of_target)
    level = _mean(scores[noise], UNRELATED)
    above = scores - level
    for side in sides:
        bias = np.bincount(side, above * noise) / (np.bincount(side, noise) + 10)
        above = above - bias[side]
    mutual = best_of_source & best_of_target
    in_order = _in_order(candidates.take(mutual))
    typical = max(_mean(above[mutual][in_order], MATCHED - level), 1e-3)
    # Unrelated texts have best matches too, but those keep no order.
    doubt = max(0.0, USUAL_ORDER - _mean(in_order, 1))
    return above / typical - doubt


def _in_order(matches: Candidates) -> Array:
    """Whether each match closely follows the one before, or closely precedes the next."""
    steps = np.diff(matches.source), np.diff(matches.target)
    close = (steps[0] <= NEAR) & (steps[1] > 0) & (steps[1] <= NEAR)
    return (np.append(close, False) | np.append(False, close))[: len(matches.source)]


def _mean(values: Array, prior: float) -> float:
    return float(values.sum() + prior * PRIOR_WEIGHT) / (len(values) + PRIOR_WEIGHT)
