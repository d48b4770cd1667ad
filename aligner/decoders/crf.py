"""The CRF: each bead's probability, summed over all ways to read one text from start to end.

Such a chain takes beads in the order of our side and may go anywhere on the other. So order counts,
but is no constraint: each kind of step has a score, on leaving a bead and on entering one.
"""

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array

ADJACENT, SKIP_OURS, SKIP_THEIRS, NEAR, ONWARD, JUMP = range(6)
STEPS = 6
# A near step passes over at most this many sentences of each side.
_NEAR = 3
_NEVER = -1e30


def step_posteriors(beads: Array, scores: Array, count: int, width: int) -> Array:
    """`scores` and the result have a row a bead: entering by each step, then leaving by each."""
    beads = np.concatenate([[[-1, 0, -1, 0]], beads, [[count, count + 1, width, width + 1]]])
    padded = np.zeros((len(beads), 2 * STEPS))
    padded[1:-1] = scores
    entering, leaving = padded[:, :STEPS].copy(), padded[:, STEPS:].copy()
    reverse = np.array([count, count, width, width]) - beads[:, [1, 0, 3, 2]]
    entered, reached = _sweep(beads, entering, leaving, width)
    left, ahead = _sweep(np.ascontiguousarray(reverse), leaving, entering, width)
    joint = np.hstack([entered + ahead[:, None], left + reached[:, None]])[1:-1]
    return np.exp(np.maximum(joint - reached[-1], -60))


def posteriors(beads: Array, scores: Array, count: int, width: int) -> Array:
    return step_posteriors(beads, scores, count, width)[:, :STEPS].sum(axis=1)


@compiled
def _add(first: float, second: float) -> float:
    high, low = max(first, second), min(first, second)
    return high if low < high - 16 or low == _NEVER else high + np.log(1 + np.exp(low - high))


@compiled
def _sweep(beads: Array, entering: Array, leaving: Array, width: int) -> tuple[Array, Array]:
    """The log weight of all chains that enter each bead: by step, and in all."""
    stride = width + _NEAR + 2
    end_keys = beads[:, 1] * stride + beads[:, 3]
    by_end = np.argsort(end_keys)
    end_keys = end_keys[by_end]
    entered, reached = np.full(entering.shape, _NEVER), np.full(len(beads), _NEVER)
    # Finished beads: a Fenwick tree over their ends on the other side, and their sum.
    onward, anywhere = np.full(width + 3, _NEVER), _NEVER
    finished = 0
    for bead in np.argsort(beads[:, 0]):
        first, left = beads[bead, 0], beads[bead, 2]
        if first < 0:
            reached[bead] = 0
            continue
        while beads[by_end[finished], 1] <= first:
            done = by_end[finished]
            anywhere = _add(anywhere, reached[done] + leaving[done, JUMP])
            node = beads[done, 3] + 1
            while node < len(onward):
                onward[node] = _add(onward[node], reached[done] + leaving[done, ONWARD])
                node += node & -node
            finished += 1
        ways = entered[bead]
        ways[JUMP] = anywhere
        node = left + 1
        while node:
            ways[ONWARD] = _add(ways[ONWARD], onward[node])
            node &= node - 1
        for ours in range(min(_NEAR, first) + 1):
            corner = (first - ours) * stride + left
            place = np.searchsorted(end_keys, corner - min(_NEAR, left))
            while end_keys[place] <= corner:
                theirs, done = corner - end_keys[place], by_end[place]
                step = NEAR if ours + theirs > 1 else ours * SKIP_OURS + theirs * SKIP_THEIRS
                ways[step] = _add(ways[step], reached[done] + leaving[done, step])
                place += 1
        for step in range(STEPS):
            ways[step] += entering[bead, step]
            reached[bead] = _add(reached[bead], ways[step])
    return entered, reached
