"""The CRF: each bead's probability, summed over all ways to read one text from start to end.

Such a chain takes beads in the order of our side and may go anywhere on the other. So order counts,
but is no constraint: each kind of step has a score, on leaving a bead and on entering one.
"""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array

ADJACENT, SKIP_OURS, SKIP_THEIRS, NEAR, ONWARD, JUMP = range(6)
STEPS = 6
# A near step passes over at most this many sentences of each side.
_NEAR = 3
_NEVER = -1e30
# Adding in log space is most of the work. So log(1 + exp(-x)) comes from a table, and its slope.
_KNOTS, _PER_UNIT = 1024, 50
_SMALLER = np.append(np.exp(-np.arange(_KNOTS - 1) / _PER_UNIT), 0)
_GAINS, _SLOPES = np.log1p(_SMALLER), _SMALLER / (1 + _SMALLER)


class _Sweep(NamedTuple):
    """The log weight of all chains that enter each bead: by step, and in all."""

    entered: Array
    reached: Array


def step_posteriors(beads: Array, scores: Array, count: int, width: int) -> Array:
    """`scores` and the result have a row a bead: entering by each step, then leaving by each."""
    (entered, reached), (left, ahead) = _both_ways(beads, scores, count, width)
    joint = np.hstack([entered + ahead[:, None], left + reached[:, None]])[1:-1]
    return np.exp(np.maximum(joint - reached[-1], -60))


def posteriors(beads: Array, scores: Array, count: int, width: int) -> Array:
    (_, reached), (_, ahead) = _both_ways(beads, scores, count, width)
    return np.exp(np.maximum(reached[1:-1] + ahead[1:-1] - reached[-1], -60))


def _both_ways(beads: Array, scores: Array, count: int, width: int) -> tuple[_Sweep, _Sweep]:
    """With one more bead before the texts' start, and one after their end."""
    beads = np.concatenate([[[-1, 0, -1, 0]], beads, [[count, count + 1, width, width + 1]]])
    entering, leaving = np.zeros((2, len(beads), STEPS))
    entering[1:-1], leaving[1:-1] = scores[:, :STEPS], scores[:, STEPS:]
    # A corner is where beads start or end, as one number.
    stride = width + _NEAR + 2
    starts, ends = (beads[:, edge] * stride + beads[:, edge + 2] for edge in (0, 1))

    def sweep(starts: Array, ends: Array, entering: Array, leaving: Array) -> _Sweep:
        found = _Sweep(np.zeros(entering.shape), np.zeros(len(beads)))
        behind = _Behind(
            corners=np.empty(len(beads), np.int64),
            weights=np.full(entering.shape, _NEVER),
            onward=np.full(width + 3, _NEVER),
            cursors=np.zeros(_NEAR + 1, np.int64),
        )
        orders = starts.argsort(), ends.argsort()
        _sweep(starts, ends, *orders, entering, leaving, stride, behind, np.empty(STEPS), *found)
        return found

    last = count * stride + width
    return sweep(starts, ends, entering, leaving), sweep(
        last - ends, last - starts, leaving, entering
    )


class _Behind(NamedTuple):
    """The beads that a sweep has passed."""

    # Where they end, in order, and the log weight of leaving there by each step.
    corners: Array
    weights: Array
    # A Fenwick tree over their ends on the other side.
    onward: Array
    # For each of the last rows, the first corner that may still be near.
    cursors: Array


@kernel
def _add(first: float, second: float) -> float:
    gap = min(abs(first - second), (_KNOTS - 1) / _PER_UNIT)
    knot = np.int64(gap * _PER_UNIT + 0.5) & (_KNOTS - 1)
    beyond, slope = gap - knot / _PER_UNIT, _SLOPES[knot]
    return max(first, second) + _GAINS[knot] - beyond * slope * (1 - beyond * (1 - slope) / 2)


@kernel
def _sweep(
    starts: Array,
    ends: Array,
    by_start: Array,
    by_end: Array,
    entering: Array,
    leaving: Array,
    stride: int,
    behind: _Behind,
    ways: Array,
    entered: Array,
    reached: Array,
) -> None:
    corners, weights, onward, _ = behind
    anywhere, corner, finished, known = _NEVER, -1, 0, 0
    for number in range(1, len(by_start)):
        bead = by_start[number]
        if starts[bead] != corner:
            corner = starts[bead]
            next_row = corner - corner % stride + stride
            while ends[by_end[finished]] < next_row:
                done = by_end[finished]
                for step in range(STEPS):
                    weights[known, step] = _add(
                        weights[known, step], reached[done] + leaving[done, step]
                    )
                finished += 1
                if ends[by_end[finished]] != ends[done]:
                    corners[known], anywhere = ends[done], _add(anywhere, weights[known, JUMP])
                    node = ends[done] % stride + 1
                    while node < len(onward):
                        onward[node] = _add(onward[node], weights[known, ONWARD])
                        node += node & -node
                    known += 1
            _ways_to(corner, stride, behind, known, ways)
            ways[JUMP] = anywhere
        total = _NEVER
        for step in range(STEPS):
            entered[bead, step] = ways[step] + entering[bead, step]
            total = _add(total, entered[bead, step])
        reached[bead] = total


@kernel
def _ways_to(corner: int, stride: int, behind: _Behind, known: int, ways: Array) -> None:
    """The log weight of arriving there by each step but a jump."""
    corners, weights, onward, cursors = behind
    for step in range(STEPS):
        ways[step] = _NEVER
    node = corner % stride + 1
    while node:
        ways[ONWARD] = _add(ways[ONWARD], onward[node])
        node &= node - 1
    for ours in range(_NEAR + 1):
        above, place = corner - ours * stride, cursors[ours]
        while place < known and corners[place] < above - _NEAR:
            place += 1
        cursors[ours] = place
        while place < known and corners[place] <= above:
            theirs = above - corners[place]
            step = NEAR if ours + theirs > 1 else ours * SKIP_OURS + theirs * SKIP_THEIRS
            ways[step] = _add(ways[step], weights[place, step])
            place += 1
