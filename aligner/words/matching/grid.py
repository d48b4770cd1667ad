"""Link the words of two passages, given the similarity of each with each.

Two words are linked if they prefer each other. Links then lend support to the cells around them,
since neighbours stay neighbours in translation, and the words choose again.
"""

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array

# What a word is. Particles are short: the shortest take no second partner.
SIGN, SHORTEST, PARTICLE, FULL = range(4)
# What is noted of each word: its best and second similarity, and of its likeliest link the share,
# the support, and whether the word only leans on its neighbour's partner.
BEST, SECOND, SHARE, SUPPORT, LEANS = range(5)

_ROUNDS, _SOFTNESS = 3, 0.07
# Having no partner is as good as one of this similarity. Far below it a cell is not worth a look.
_NO_PARTNER, _HOPELESS = 0.3, 0.1
_SAME_LETTERS = 0.9
_SUPPORT = np.array(
    [
        [0.00, 0.06, 0.00, 0.00, 0.00],
        [0.06, 0.14, 0.06, 0.06, 0.00],
        [0.00, 0.06, 0.00, 0.06, 0.00],
        [0.00, 0.06, 0.06, 0.14, 0.06],
        [0.00, 0.00, 0.00, 0.06, 0.00],
    ],
    np.float32,
)
_LEAST_SHARE = 0.33
# All particles are alike, so two of them need this much similarity and support together.
_LEAST_FOR_PARTICLES = 0.6
# A word with no partner leans on that of one of the next words, if none suits it much better.
_REACH, _LEAST_TO_LEAN, _SLACK = 2, 0.25, 0.05


@compiled
def weigh(similar: Array, rows: Array, columns: Array, keys: Array, classes: Array) -> Array:
    """Three grids: each cell's share in a link, its similarity with support, and 1 for a link.

    Words of one key, if that is not negative, are spelt alike.
    """
    height, width = similar.shape
    for i in range(height):
        key, sign = keys[rows[i]], classes[rows[i]] == SIGN
        for j in range(width):
            if sign != (classes[columns[j]] == SIGN):
                similar[i, j] = 0
            elif key >= 0 and key == keys[columns[j]]:
                similar[i, j] = max(similar[i, j], _SAME_LETTERS)
    grids = np.zeros((3, height, width), np.float32)
    shares, supported, linked = grids[0], grids[1], grids[2]
    for _ in range(_ROUNDS):
        _support(similar, shares, supported)
        _share(supported, shares)
    for i in range(height):
        for j in range(width):
            if shares[i, j] > _LEAST_SHARE and similar[i, j] > _HOPELESS:
                particles = SIGN < max(classes[rows[i]], classes[columns[j]]) < FULL
                linked[i, j] = not particles or supported[i, j] > _LEAST_FOR_PARTICLES
    return grids


@compiled
def _support(similar: Array, shares: Array, supported: Array) -> None:
    height, width = similar.shape
    for i in range(height):
        for j in range(width):
            supported[i, j] = similar[i, j]
    for i in range(height):
        for j in range(width):
            if shares[i, j] > 0.02:
                for row in range(max(i - 2, 0), min(i + 3, height)):
                    for column in range(max(j - 2, 0), min(j + 3, width)):
                        supported[row, column] += (
                            shares[i, j] * _SUPPORT[row - i + 2, column - j + 2]
                        )


@compiled
def _share(supported: Array, shares: Array) -> None:
    """The geometric mean of the softmax over a cell's row and that over its column."""
    height, width = supported.shape
    totals = np.zeros(height + width, np.float32)
    for i in range(height):
        for j in range(width):
            odds = np.float32(0)
            if supported[i, j] > _HOPELESS:
                odds = np.exp(np.float32((supported[i, j] - _NO_PARTNER) * (1 / _SOFTNESS)))
                totals[i] += odds
                totals[height + j] += odds
            shares[i, j] = odds
    for k in range(height + width):
        totals[k] = 1 / np.sqrt(1 + totals[k])
    for i in range(height):
        for j in range(width):
            shares[i, j] *= totals[i] * totals[height + j]


@compiled
def read_rows(
    similar: Array,
    grids: Array,
    rows: Array,
    columns: Array,
    classes: Array,
    may_lean: bool,
    notes: Array,
    nearest: Array,
    links: Array,
) -> int:
    """Fill the rows' `notes` and `nearest` words, write their links, and say how many those are."""
    height, width = similar.shape
    count = 0
    for i in range(height):
        word, before = rows[i], count
        best = second = np.float32(0)
        likeliest = 0
        for j in range(width):
            second, best = max(second, min(best, similar[i, j])), max(best, similar[i, j])
            if grids[1, i, j] > grids[1, i, likeliest]:
                likeliest = j
            if grids[2, i, j]:
                links[count, 0], links[count, 1] = word, columns[j]
                count += 1
        notes[word, BEST], notes[word, SECOND] = min(best, 1), min(second, 1)
        notes[word, SHARE] = grids[0, i, likeliest]
        notes[word, SUPPORT] = grids[1, i, likeliest] - similar[i, likeliest]
        nearest[word] = columns[likeliest]
        if count > before or not may_lean or classes[word] == SIGN:
            continue
        # Particles belong to what follows them; the parts of a compound lean either way.
        least, host = max(best - _SLACK, _LEAST_TO_LEAN), -1
        for other in range(max(i - (classes[word] == FULL), 0), min(i + _REACH + 1, height)):
            if other > i and classes[rows[other]] == SIGN:
                break
            for j in range(width):
                if grids[2, other, j] and classes[columns[j]] > SHORTEST and similar[i, j] >= least:
                    least, host = similar[i, j], j
        if host >= 0:
            links[count, 0], links[count, 1], notes[word, LEANS] = word, columns[host], 1
            count += 1
    return count
