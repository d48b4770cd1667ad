"""Self-attention in one kernel, a sequence and a head at a time, so that it stays in the cache."""

from collections.abc import Sequence

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.scorers.bert.int8.linear import aligned, rounded_up
from aligner.scorers.bert.int8.tile import COLUMNS, ROWS, multiply_tile

# Two to the power of x, within 4e-6 on [0, 1].
_POWER = tuple(np.array([0.01351154, 0.05198954, 0.24150885, 0.69297426, 1.00000349], np.float32))


def attend(projected: Array, lengths: Sequence[int], heads: int) -> Array:
    """A row of `projected` holds a token's queries, keys and values."""
    width = projected.shape[1] // 3
    size, room = width // heads, rounded_up(max(lengths) + ROWS, COLUMNS)
    wide = rounded_up(size, COLUMNS)
    shapes = (size, room), (room, size), (room, wide), (room, room), (2, room), (ROWS, COLUMNS)
    queries, keys, values, scores, spare, sums = (aligned(shape, np.float32) for shape in shapes)
    # Tiles reach past a sequence's end. What they meet there must not be slow to multiply.
    queries[:] = keys[:] = values[:] = scores[:] = 0
    out, ends = np.empty((len(projected), width), np.float32), np.cumsum([0, *lengths])
    _attend(projected, ends, queries, keys, values, scores, scores.T, spare, sums, out)
    return out


@kernel
def _attend(
    projected: Array,
    ends: Array,
    queries: Array,
    keys: Array,
    values: Array,
    scores: Array,
    by_query: Array,
    spare: Array,
    sums: Array,
    out: Array,
) -> None:
    """`queries` and `scores` have a column for each query, so the softmax needs no shuffling."""
    size, width = len(queries), out.shape[1]
    # In bits, for a power of two.
    scale = np.float32(1.442695 / np.sqrt(size))
    for sequence in range(len(ends) - 1):
        first = ends[sequence]
        count = ends[sequence + 1] - first
        for head in range(0, width, size):
            for i in range(count):
                row = projected[first + i]
                query, key, value = row[head:], row[width + head :], row[2 * width + head :]
                for k in range(size):
                    queries[k, i] = query[k] * scale
                for k in range(size):
                    keys[i, k] = key[k]
                for k in range(size):
                    values[i, k] = value[k]
            for column in range(0, count, COLUMNS):
                for i in range(0, count, ROWS):
                    multiply_tile(keys, queries, scores[i:, column:], i, column, size)
            _exponentiate(scores, count, spare[0], spare[1])
            for column in range(0, size, COLUMNS):
                for row_at in range(0, count, ROWS):
                    multiply_tile(by_query, values, sums, row_at, column, count)
                    for i in range(min(ROWS, count - row_at)):
                        line = out[first + row_at + i, head + column :]
                        inverse = np.float32(1) / spare[1, row_at + i]
                        for k in range(min(COLUMNS, size - column)):
                            line[k] = sums[i, k] * inverse


@kernel
def _exponentiate(scores: Array, count: int, largest: Array, totals: Array) -> None:
    """Each column's softmax, but for the division by `totals`."""
    queries = -(-count // COLUMNS) * COLUMNS
    for k in range(queries):
        largest[k], totals[k] = scores[0, k], 0
    for i in range(count):
        for k in range(queries):
            score, most = scores[i, k], largest[k]
            largest[k] = score if score > most else most
    for i in range(count):
        for k in range(queries):
            x = max(scores[i, k] - largest[k], np.float32(-40))
            whole = np.floor(x)
            power = np.float32(0)
            for degree in range(len(_POWER)):
                power = power * (x - whole) + _POWER[degree]
            power *= np.int32((np.int32(whole) + 127) << 23).view(np.float32)
            scores[i, k] = power
            totals[k] += power
