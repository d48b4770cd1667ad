"""Link the words of two passages, given the similarity of each with each.

Two words are linked if they prefer each other. Links then lend support to the cells around them,
since neighbours stay neighbours in translation, and the words choose again.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.words.matching.vectors import UNIT

# What a word is. Particles are short: the shortest take no second partner.
SIGN, SHORTEST, PARTICLE, FULL = range(4)
# What is noted of each word: its best and second similarity, and of its likeliest link the share,
# the support, and whether the word only leans on its neighbour's partner.
BEST, SECOND, SHARE, SUPPORT, LEANS = range(5)

_ROUNDS, _SOFTNESS, _SQUARINGS = 3, 0.07, 10
_A_STEP = np.float32(1 / _SOFTNESS / 2**_SQUARINGS)
# Having no partner is as good as one of this similarity. Far below it a cell is not worth a look.
_NO_PARTNER, _HOPELESS = 0.3, 0.1
_SAME_LETTERS = 0.75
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
# A word with no partner leans on that of a neighbour, if none suits it much better.
_LEAST_TO_LEAN, _SLACK = 0.3, 0.05


class Board(NamedTuple):
    """A row a word of the pair."""

    # Words of one key, if that is not negative, are spelt alike.
    keys: Array
    classes: Array
    # These two are filled in: the columns named above, and the likeliest partner.
    notes: Array
    nearest: Array


class Grids(NamedTuple):
    """Several, end to end, so that one call of a kernel does them all."""

    # The first grid's rows, its columns, the second grid's rows and so on, and where each begins.
    words: Array
    edges: Array
    # The similarities, row by row.
    cells: Array

    @classmethod
    def of(cls, words: Array, sizes: Array, units: Array) -> "Grids":
        """`sizes` has each grid's height and width."""
        grids = cls(words, np.append(0, sizes.cumsum()), np.empty(sizes.prod(axis=1).sum(), "f4"))
        _fill(units, *grids)
        return grids

    def each(self) -> Iterator[tuple[Array, Array, Array]]:
        """Its rows, its columns and a view of its cells."""
        sides, cells = np.split(self.words, self.edges[1:-1]), self.cells
        for rows, columns in zip(sides[::2], sides[1::2], strict=True):
            own, cells = np.split(cells, [len(rows) * len(columns)])
            yield rows, columns, own.reshape(len(rows), len(columns))


def link_words(grids: Grids, board: Board, may_lean: bool) -> Array:
    """The links, a row each, most of them both ways."""
    sizes = np.diff(grids.edges)
    scratch = np.empty((4, (sizes[::2] * sizes[1::2]).max() + 1), np.float32)
    # No word has ten links whose shares pass a third.
    links = np.empty((10 * len(grids.words), 2), np.int64)
    return links[: _link(*grids, *board, may_lean, scratch, links)].copy()


@kernel
def _fill(units: Array, words: Array, edges: Array, cells: Array) -> None:
    cell = 0
    for side in range(0, len(edges) - 1, 2):
        for i in range(edges[side], edges[side + 1]):
            for j in range(edges[side + 1], edges[side + 2]):
                ours, theirs, total = units[words[i]], units[words[j]], np.int32(0)
                for k in range(len(ours)):
                    total = np.int32(total + ours[k] * theirs[k])
                cells[cell] = total / UNIT**2
                cell += 1


@kernel
def _link(
    words: Array,
    edges: Array,
    cells: Array,
    keys: Array,
    classes: Array,
    notes: Array,
    nearest: Array,
    may_lean: bool,
    scratch: Array,
    links: Array,
) -> int:
    """`supported` is a cell's similarity with its support, and `linked` is 1 for a link."""
    shares, supported, linked, totals = scratch[0], scratch[1], scratch[2], scratch[3]
    count = first = 0
    for side in range(0, len(edges) - 1, 2):
        rows = words[edges[side] : edges[side + 1]]
        columns = words[edges[side + 1] : edges[side + 2]]
        height, width = len(rows), len(columns)
        similar = cells[first : first + height * width]
        first += len(similar)
        _heed_classes(similar, shares, rows, columns, keys, classes)
        for _ in range(_ROUNDS):
            _support(similar, shares, supported, height, width)
            _share(supported, shares, totals, height, width)
        _choose(similar, shares, supported, linked, rows, columns, classes)
        # From one cell to the next: down a column, and along a row.
        down, along = width, 1
        for _ in range(2):
            view = similar, shares, supported, linked, down, along
            count += _read_rows(
                view, rows, columns, classes, may_lean, notes, nearest, links[count:]
            )
            rows, columns, down, along = columns, rows, along, down
    return count


@kernel
def _heed_classes(
    similar: Array, shares: Array, rows: Array, columns: Array, keys: Array, classes: Array
) -> None:
    for i in range(len(rows)):
        key, sign = keys[rows[i]], classes[rows[i]] == SIGN
        for j in range(len(columns)):
            cell = i * len(columns) + j
            shares[cell] = 0
            if sign != (classes[columns[j]] == SIGN):
                similar[cell] = 0
            elif key >= 0 and key == keys[columns[j]]:
                similar[cell] = max(similar[cell], _SAME_LETTERS)


@kernel
def _support(similar: Array, shares: Array, supported: Array, height: int, width: int) -> None:
    for cell in range(len(similar)):
        supported[cell] = similar[cell]
    for cell in range(len(similar)):
        if shares[cell] > 0.02:
            i, j = cell // width, cell % width
            for row in range(max(i - 2, 0), min(i + 3, height)):
                for column in range(max(j - 2, 0), min(j + 3, width)):
                    support = shares[cell] * _SUPPORT[row - i + 2, column - j + 2]
                    supported[row * width + column] += support


@kernel
def _share(supported: Array, shares: Array, totals: Array, height: int, width: int) -> None:
    """The geometric mean of the softmax over a cell's row and that over its column."""
    for cell in range(height * width):
        # The limit that defines the exponential. Unlike a call of it, it is vectorised.
        odds = np.float32(1) + (supported[cell] - np.float32(_NO_PARTNER)) * _A_STEP
        for _ in range(_SQUARINGS):
            odds *= odds
        shares[cell] = odds if supported[cell] > _HOPELESS else np.float32(0)
    by_column = totals[height : height + width]
    for j in range(width):
        by_column[j] = 1
    for i in range(height):
        row, total = shares[i * width : (i + 1) * width], np.float32(1)
        for j in range(width):
            total += row[j]
            by_column[j] += row[j]
        totals[i] = total
    for k in range(height + width):
        totals[k] = np.float32(1) / np.sqrt(totals[k])
    for i in range(height):
        row = shares[i * width : (i + 1) * width]
        for j in range(width):
            row[j] *= totals[i] * by_column[j]


@kernel
def _choose(
    similar: Array,
    shares: Array,
    supported: Array,
    linked: Array,
    rows: Array,
    columns: Array,
    classes: Array,
) -> None:
    width = len(columns)
    for cell in range(len(similar)):
        chosen = shares[cell] > _LEAST_SHARE and similar[cell] > _HOPELESS
        if chosen:
            i, j = cell // width, cell % width
            fuller = max(classes[rows[i]], classes[columns[j]])
            if fuller == SIGN:
                # A punctuation mark has one partner at most.
                for other in range(width):
                    chosen &= shares[cell] >= shares[i * width + other]
                for other in range(len(rows)):
                    chosen &= shares[cell] >= shares[other * width + j]
            elif fuller < FULL:
                chosen = supported[cell] > _LEAST_FOR_PARTICLES
        linked[cell] = chosen


@kernel
def _read_rows(
    view: tuple[Array, Array, Array, Array, int, int],
    rows: Array,
    columns: Array,
    classes: Array,
    may_lean: bool,
    notes: Array,
    nearest: Array,
    links: Array,
) -> int:
    """Fill the rows' `notes` and `nearest` words, write their links, and say how many those are."""
    similar, shares, supported, linked, down, along = view
    count = 0
    for i in range(len(rows)):
        word, before = rows[i], count
        best = second = np.float32(0)
        likeliest = i * down
        nearest[word] = columns[0]
        for j in range(len(columns)):
            cell = i * down + j * along
            second, best = max(second, min(best, similar[cell])), max(best, similar[cell])
            if supported[cell] > supported[likeliest]:
                likeliest, nearest[word] = cell, columns[j]
            if linked[cell]:
                links[count, 0], links[count, 1] = word, columns[j]
                count += 1
        notes[word, BEST], notes[word, SECOND] = min(best, 1), min(second, 1)
        notes[word, SHARE] = shares[likeliest]
        notes[word, SUPPORT] = supported[likeliest] - similar[likeliest]
        if count > before or not may_lean or classes[word] == SIGN:
            continue
        # Particles belong to what follows them, an adjective perhaps between. The parts of a
        # compound lean either way.
        least, host, full = max(best - _SLACK, _LEAST_TO_LEAN), -1, classes[word] == FULL
        for other in range(max(i - full, 0), min(i + 3 - full, len(rows))):
            if other > i and classes[rows[other]] == SIGN:
                break
            for j in range(len(columns)):
                if linked[other * down + j * along] and classes[columns[j]] > SHORTEST:
                    fit = similar[i * down + j * along]
                    least, host = (fit, j) if fit >= least else (least, host)
        if host >= 0:
            links[count, 0], links[count, 1], notes[word, LEANS] = word, columns[host], 1
            count += 1
    return count
