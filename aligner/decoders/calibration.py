"""Put any scorer's scores on one scale, taken from the pair itself and not from gold.

0 is what the two sentences score with unrelated neighbours, and 1 is the pair's typical match.
"""

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.candidates import Candidates, ranks

# A text of a few sentences says little about the scale, so these count as so many observations.
UNRELATED, MATCHED, PRIOR_WEIGHT = 0.15, 0.8, 2
# In unrelated texts the best matches are noise: a typical match must stand this far above that.
LEAST_DEVIATIONS = 4.5


def calibrate(candidates: Candidates, scores: Array) -> Array:
    sides = candidates.source, candidates.target
    best_of_source, best_of_target = (ranks(side, scores) == 0 for side in sides)
    noise = ~(best_of_source | best_of_target)
    level = (scores[noise].sum() + UNRELATED * PRIOR_WEIGHT) / (noise.sum() + PRIOR_WEIGHT)
    above = scores - level
    for side in sides:
        bias = np.bincount(side, above * noise) / (np.bincount(side, noise) + 10)
        above = above - bias[side]
    matches = above[best_of_source & best_of_target]
    typical = (matches.sum() + (MATCHED - level) * PRIOR_WEIGHT) / (len(matches) + PRIOR_WEIGHT)
    deviation = np.sqrt(np.square(above[noise]).sum() / (noise.sum() + PRIOR_WEIGHT))
    return above / max(typical, min(LEAST_DEVIATIONS * deviation, 0.8 * (1 - level)), 1e-3)
