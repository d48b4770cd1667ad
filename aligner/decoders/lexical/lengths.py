"""What the sentences' lengths alone say, after Gale and Church."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array

# The shapes of a bead, with the log of their share.
SHAPES = np.array([(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)])
SHAPE_PRIORS = np.log([0.76, 0.08, 0.08, 0.008, 0.01, 0.01])
_OPEN_GAP, _WIDEN_GAP = -4.2, -0.5
# The scale of the log ratio of two counterparts' lengths: for any length, and for a short one.
_SPREAD, _SHORT_SPREAD = 0.1, 1.0
# The path may stray from the diagonal as far as so many cells allow, and at least this far.
_MOST_CELLS, _LEAST_REACH = 20_000_000, 200


class Lengths(NamedTuple):
    """Of the spans of one to three sentences: a row for each start, a column for each size."""

    logs: Array
    # The log density of such a length in this text, which is how often it fits by chance.
    by_chance: Array


def span_lengths(characters: Array) -> Lengths:
    running = np.cumsum([0, *characters, *[characters.mean()] * 2])
    logs = np.log(
        np.stack(
            [running[n:][: len(characters)] - running[: len(characters)] for n in (1, 2, 3)], 1
        )
        + 5
    )
    spread = np.sqrt((logs.var(axis=0) * len(logs) + 1.0) / (len(logs) + 4))
    deviations = np.minimum(abs(logs - logs.mean(axis=0)) / spread, 2.5)
    return Lengths(logs, -(deviations**2) / 2 - np.log(spread * np.sqrt(2 * np.pi)))


@compiled
def _fit(ours: float, theirs: float, by_chance: float, shift: float) -> float:
    spread = np.sqrt(_SPREAD**2 + _SHORT_SPREAD * np.exp(-(ours + theirs) / 2))
    return -abs(theirs - ours - shift) / spread - np.log(2 * spread) - by_chance / 2


@compiled
def length_ratios(source: Lengths, target: Lengths, beads: Array, shift: float) -> Array:
    """How much likelier than by chance each bead's lengths are. `shift` is the usual log ratio."""
    out = np.empty(len(beads))
    for bead, (i, end, j, right) in enumerate(beads):
        a, b = end - i - 1, right - j - 1
        by_chance = source.by_chance[i, a] + target.by_chance[j, b]
        out[bead] = _fit(source.logs[i, a], target.logs[j, b], by_chance, shift)
    return out


@compiled
def best_path(source: Lengths, target: Lengths, shift: float) -> tuple[Array, float]:
    """The first cells of the beads that keep the order and fit best, and their log ratio."""
    count, width = len(source.logs), len(target.logs)
    reach = max(_MOST_CELLS // (2 * count), _LEAST_REACH, width // count + 3)
    lefts = np.maximum(np.arange(count + 1) * width // count - reach, 0)
    gap = len(SHAPES)
    # The best totals of the last four rows: in any state, and inside a gap.
    best, in_gap = np.full((2, 4, width + 1), -1e30)
    moves = np.zeros((2, count + 1, min(2 * reach + 1, width + 1)), np.int8)
    for i in range(count + 1):
        row, above, left = i % 4, (i - 1) % 4, lefts[i]
        stale = lefts[max(i - 4, 0)]
        best[row, stale:left] = in_gap[row, stale:left] = -1e30
        for j in range(left, min(left + moves.shape[2], width + 1)):
            gaps = (
                best[above, j] + _OPEN_GAP if i else -1e30,
                best[row, j - 1] + _OPEN_GAP if j else -1e30,
                in_gap[above, j] + _WIDEN_GAP if i else -1e30,
                in_gap[row, j - 1] + _WIDEN_GAP if j else -1e30,
            )
            top = in_gap[row, j] = max(gaps) if i or j else 0.0
            move = gap
            for way in range(4):
                if gaps[way] == top:
                    moves[1, i, j - left] = way
            for shape in range(gap):
                a, b = SHAPES[shape, 0], SHAPES[shape, 1]
                if a <= i and b <= j:
                    by_chance = source.by_chance[i - a, a - 1] + target.by_chance[j - b, b - 1]
                    fit = _fit(
                        source.logs[i - a, a - 1], target.logs[j - b, b - 1], by_chance, shift
                    )
                    total = best[(i - a) % 4, j - b] + SHAPE_PRIORS[shape] + fit
                    if total > top:
                        top, move = total, shape
            best[row, j], moves[0, i, j - left] = top, move
    return _trace_back(moves, lefts, width), best[count % 4, width]


@compiled
def _trace_back(moves: Array, lefts: Array, width: int) -> Array:
    i, j, inside_gap = len(lefts) - 1, width, False
    path, length = np.empty((min(i, j), 2), np.int64), 0
    while i and j:
        move = moves[0, i, j - lefts[i]]
        if inside_gap or move == len(SHAPES):
            way = moves[1, i, j - lefts[i]]
            i, j, inside_gap = i - (way % 2 == 0), j - (way % 2 == 1), way > 1
        else:
            i, j = i - SHAPES[move, 0], j - SHAPES[move, 1]
            path[length] = i, j
            length += 1
    return path[:length]
