"""Like sentences that follow each other in both texts. Chance makes single ones, but no rows."""

from collections.abc import Sequence

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.core.groups import Groups

# A cosine counts for as much as it exceeds that of the sentences' other neighbours, and this.
_CHANCE = 0.03
# The cosine of far neighbours in a large corpus. In a small one they count as no farther.
_BACKGROUND = 0.3
# Sentences of fewer tokens are often alike by chance, and count for less.
_FULL_TOKENS = 20
# A diagonal skips at most this many sentences at a time, and pays this for each.
_REACH, _SKIP = 6, 0.02


def evidence(cosines: Array, background: Array, tokens: Array) -> Array:
    """What each hit says for a shared passage. `tokens` are those of its shorter sentence."""
    return (cosines - np.maximum(background, _BACKGROUND) - _CHANCE) * weight_of(tokens)


def weight_of(tokens: Array) -> Array:
    return np.minimum(tokens / _FULL_TOKENS, 1)


def diagonal_evidence(groups: Array, rows: Array, columns: Array, weights: Array) -> Array:
    """For each hit, that of the best diagonal through it. They are sorted by group and row."""
    groups, rows, columns = (np.array(one, np.int64) for one in (groups, rows, columns))
    weights = weights.astype(np.float64)
    before, after = weights.copy(), weights[::-1].copy()
    _sum_up(groups, rows, columns, before)
    _sum_up(groups[::-1].copy(), -rows[::-1], -columns[::-1], after)
    return before + after[::-1] - weights


@kernel
def _sum_up(groups: Array, rows: Array, columns: Array, sums: Array) -> None:
    """Adds to each hit's weight those of the best diagonal that leads to it."""
    for hit in range(len(rows)):
        other, weight = hit - 1, sums[hit]
        while other >= 0 and groups[other] == groups[hit] and rows[hit] - rows[other] <= _REACH:
            down, across = rows[hit] - rows[other], columns[hit] - columns[other]
            if down > 0 and 0 < across <= _REACH:
                sums[hit] = max(sums[hit], weight + sums[other] - _SKIP * (down + across - 2))
            other -= 1


def clusters(rows: Sequence[int], columns: Sequence[int], reach: int) -> list[list[int]]:
    """The points that lie within reach of each other in both texts. They are sorted by row."""
    groups: Groups[int] = Groups()
    for point, (row, column) in enumerate(zip(rows, columns, strict=True)):
        near, other = [point], point - 1
        while other >= 0 and row - rows[other] <= reach:
            if abs(column - columns[other]) <= reach:
                near.append(other)
            other -= 1
        groups.join(near)
    return sorted(map(sorted, groups))
