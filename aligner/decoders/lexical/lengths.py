"""What the sentences' lengths alone say, after Gale and Church."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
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


@kernel
def _fit(
    source: Lengths, target: Lengths, first: int, end: int, left: int, right: int, shift: float
) -> float:
    a, b = end - first - 1, right - left - 1
    ours, theirs = source.logs[first, a], target.logs[left, b]
    by_chance = source.by_chance[first, a] + target.by_chance[left, b]
    spread = np.sqrt(_SPREAD * _SPREAD + _SHORT_SPREAD * np.exp(-(ours + theirs) / 2))
    return -abs(theirs - ours - shift) / spread - np.log(2 * spread) - by_chance / 2


def length_ratios(source: Lengths, target: Lengths, beads: Array, shift: float) -> Array:
    """How much likelier than by chance each bead's lengths are. `shift` is the usual log ratio."""
    out = np.empty(len(beads))
    _fit_beads(source, target, beads, shift, out)
    return out


@kernel
def _fit_beads(source: Lengths, target: Lengths, beads: Array, shift: float, out: Array) -> None:
    for b in range(len(beads)):
        out[b] = _fit(source, target, beads[b, 0], beads[b, 1], beads[b, 2], beads[b, 3], shift)


def best_path(source: Lengths, target: Lengths, shift: float) -> tuple[Array, float]:
    """The first cells of the beads that keep the order and fit best, and their log ratio."""
    count, width = len(source.logs), len(target.logs)
    reach = max(_MOST_CELLS // (2 * count), _LEAST_REACH, width // count + 3)
    lefts = np.maximum(np.arange(count + 1) * width // count - reach, 0)
    # The best totals of the last four rows: in any state, and inside a gap.
    best, in_gap = np.full((2, 4, width + 1), -1e30)
    moves = np.zeros((2, count + 1, min(2 * reach + 1, width + 1)), np.int8)
    path = np.empty((min(count, width), 2), np.int64)
    _fill_moves(source, target, shift, lefts, best, in_gap, moves)
    return path[: _trace_back(moves, lefts, width, path)], best[count % 4, width]


@kernel
def _fill_moves(
    source: Lengths,
    target: Lengths,
    shift: float,
    lefts: Array,
    best: Array,
    in_gap: Array,
    moves: Array,
) -> None:
    width, gap = len(target.logs), len(SHAPES)
    for i in range(len(lefts)):
        row, above, left = i % 4, (i - 1) % 4, lefts[i]
        for stale in range(lefts[max(i - 4, 0)], left):
            best[row, stale] = in_gap[row, stale] = -1e30
        for j in range(left, min(left + moves.shape[2], width + 1)):
            gaps = (
                best[above, j] + _OPEN_GAP if i else -1e30,
                best[row, j - 1] + _OPEN_GAP if j else -1e30,
                in_gap[above, j] + _WIDEN_GAP if i else -1e30,
                in_gap[row, j - 1] + _WIDEN_GAP if j else -1e30,
            )
            top = in_gap[row, j] = max(gaps[0], gaps[1], gaps[2], gaps[3]) if i or j else 0.0
            move = gap
            for way in range(4):
                if gaps[way] == top:
                    moves[1, i, j - left] = way
            for shape in range(gap):
                a, b = SHAPES[shape, 0], SHAPES[shape, 1]
                if a <= i and b <= j:
                    fit = _fit(source, target, i - a, i, j - b, j, shift)
                    total = best[(i - a) % 4, j - b] + SHAPE_PRIORS[shape] + fit
                    if total > top:
                        top, move = total, shape
            best[row, j], moves[0, i, j - left] = top, move


@kernel
def _trace_back(moves: Array, lefts: Array, width: int, path: Array) -> int:
    i, j, inside_gap, length = len(lefts) - 1, width, False, 0
    while i and j:
        move = moves[0, i, j - lefts[i]]
        if inside_gap or move == len(SHAPES):
            way = moves[1, i, j - lefts[i]]
            i, j, inside_gap = i - (way % 2 == 0), j - (way % 2 == 1), way > 1
        else:
            i, j = i - SHAPES[move, 0], j - SHAPES[move, 1]
            path[length, 0], path[length, 1] = i, j
            length += 1
    return length
