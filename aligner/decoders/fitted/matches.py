"""Match tokens within each cell."""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.fitted.side import UNIT, Side, dot

# How far below both tokens' best a match may fall before it hardly counts as a word link.
_LINK_SOFTNESS = 0.06
# Matches count as word links from the first of these similarities, and fully from the second.
_LINK_FLOOR, _LINK_FULL = 0.2, 0.6


class Matches(NamedTuple):
    """The cells as one side sees them: those of sentence `i` are `starts[i]:starts[i + 1]`."""

    starts: Array
    # A row a cell: the other side's sentence, the cosine, the first slot, the word links' weight.
    others: Array
    cosines: Array
    slots: Array
    linked: Array
    # A slot is one of our tokens in one cell: its best match there, and that as a word link.
    similarities: Array
    partners: Array
    links: Array
    # A row a token: its best similarity in any cell, and its mean in the other cells.
    best: Array
    background: Array
    # A row a sentence: the weight of its word links in all cells.
    totals: Array


def link_tokens(source: Side, target: Side, rows: Array, columns: Array) -> tuple[Matches, Matches]:
    forward, backward = match_tokens(source, target, rows, columns)
    _link(source, forward, backward.best)
    _link(target, backward, forward.best)
    return forward, backward


def match_tokens(
    source: Side, target: Side, rows: Array, columns: Array
) -> tuple[Matches, Matches]:
    """The similarities alone, without word links."""
    by_column = np.argsort(columns, kind="stable")
    forward, backward = (
        _empty(source, rows, columns),
        _empty(target, columns[by_column], rows[by_column]),
    )
    _compare(source, target, forward, backward, rows, by_column)
    return forward, backward


def _empty(side: Side, own: Array, others: Array) -> Matches:
    count = len(side.vectors)
    slots = np.concatenate([[0], np.cumsum(np.diff(side.offsets)[own])])
    return Matches(
        starts=np.searchsorted(own, np.arange(count + 1)),
        others=others,
        cosines=np.empty(len(own), np.float32),
        slots=slots,
        linked=np.zeros(len(own), np.float32),
        similarities=np.zeros(slots[-1], np.float32),
        partners=np.full(slots[-1], -1, np.int32),
        links=np.zeros(slots[-1], np.float32),
        best=np.zeros(len(side.ids), np.float32),
        background=np.zeros(len(side.ids), np.float32),
        totals=np.full(count, 1e-3, np.float32),
    )


@compiled
def find_cell(starts: Array, others: Array, sentence: int, other: int) -> int:
    """The cell of these two sentences, or -1."""
    low, high = starts[sentence], starts[sentence + 1]
    end = high
    while low < high:
        middle = (low + high) // 2
        if others[middle] < other:
            low = middle + 1
        else:
            high = middle
    return low if low < end and others[low] == other else -1


@compiled
def _compare(
    source: Side, target: Side, forward: Matches, backward: Matches, rows: Array, by_column: Array
) -> None:
    longest = np.diff(target.offsets).max()
    products = np.empty((4, longest + 1), np.int32)
    for twin, cell in enumerate(by_column):
        i, j = rows[cell], forward.others[cell]
        forward.cosines[cell] = backward.cosines[twin] = dot(source.vectors[i], target.vectors[j])
        first, end, left = source.offsets[i], source.offsets[i + 1], target.offsets[j]
        theirs = target.units[left : target.offsets[j + 1]]
        their_slots = slice(backward.slots[twin], backward.slots[twin + 1])
        similarities, partners = backward.similarities[their_slots], backward.partners[their_slots]
        for top in range(first, end, 4):
            ours = source.units[top : min(top + 4, end)]
            _multiply(ours, theirs, products)
            for row in range(len(ours)):
                best, partner = np.float32(0), -1
                for column in range(len(theirs)):
                    similarity = np.float32(products[row, column]) * np.float32(UNIT**-2.0)
                    if similarity > best:
                        best, partner = similarity, left + column
                    if similarity > similarities[column]:
                        similarities[column], partners[column] = similarity, top + row
                slot = forward.slots[cell] + top + row - first
                forward.similarities[slot], forward.partners[slot] = best, partner
                forward.best[top + row] = max(forward.best[top + row], best)
        for column in range(len(theirs)):
            backward.best[left + column] = max(backward.best[left + column], similarities[column])


@compiled
def _multiply(ours: Array, theirs: Array, out: Array) -> None:
    """Up to four rows against two at a time: each loaded vector serves several products."""
    last, int32 = len(ours) - 1, np.int32
    a, b, c, d = ours[0], ours[min(1, last)], ours[min(2, last)], ours[last]
    for column in range(0, len(theirs), 2):
        x, y = theirs[column], theirs[min(column + 1, len(theirs) - 1)]
        ax = bx = cx = dx = ay = by = cy = dy = int32(0)
        for k in range(len(x)):
            ax, ay = int32(ax + a[k] * x[k]), int32(ay + a[k] * y[k])
            bx, by = int32(bx + b[k] * x[k]), int32(by + b[k] * y[k])
            cx, cy = int32(cx + c[k] * x[k]), int32(cy + c[k] * y[k])
            dx, dy = int32(dx + d[k] * x[k]), int32(dy + d[k] * y[k])
        out[0, column], out[1, column], out[2, column], out[3, column] = ax, bx, cx, dx
        column += 1
        out[0, column], out[1, column], out[2, column], out[3, column] = ay, by, cy, dy


@compiled
def _link(side: Side, matches: Matches, their_best: Array) -> None:
    """A match is a word link as far as it is close, and the best that either token has."""
    for sentence in range(len(side.vectors)):
        first, end = side.offsets[sentence], side.offsets[sentence + 1]
        for cell in range(matches.starts[sentence], matches.starts[sentence + 1]):
            for token in range(first, end):
                slot = matches.slots[cell] + token - first
                similarity = matches.similarities[slot]
                matches.background[token] += similarity
                if similarity > _LINK_FLOOR:
                    behind = (
                        matches.best[token] + their_best[matches.partners[slot]] - 2 * similarity
                    )
                    if behind < 5 * _LINK_SOFTNESS:
                        close = min((similarity - _LINK_FLOOR) / (_LINK_FULL - _LINK_FLOOR), 1)
                        link = side.weights[token] * close * np.exp(-behind / _LINK_SOFTNESS)
                        matches.links[slot] = link
                        matches.linked[cell] += link
            matches.totals[sentence] += matches.linked[cell]
        cells = matches.starts[sentence + 1] - matches.starts[sentence]
        for token in range(first, end):
            others = matches.background[token] - matches.best[token]
            matches.background[token] = (others + _LINK_FLOOR) / max(cells, 1)
