"""Match tokens within each cell."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.core.threads import blocks, in_threads
from aligner.decoders.fitted.side import UNIT, Side, dot

# How far below both tokens' best a match may fall before it hardly counts as a word link.
_LINK_SOFTNESS = 0.06
# Matches count as word links from the first of these similarities, and fully from the second.
_LINK_FLOOR, _LINK_FULL = 0.2, 0.6
_CELLS_AT_ONCE, _SENTENCES_AT_ONCE = 2048, 1024
# A match is one number: the product above these bits, less the token's place. The best is greatest.
_PLACE_BITS = 32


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
    _by_sentences(_link, source, source.weights, forward, backward.best)
    _by_sentences(_link, target, target.weights, backward, forward.best)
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
    longest = max(np.diff(side.offsets).max() for side in (source, target))

    def compare(block: slice) -> None:
        scratch = np.empty((4, longest + 1), np.int32), np.empty((2, longest), np.int64)
        _compare(source, target, forward, backward, by_column[block], block.start, *scratch)

    in_threads(compare, blocks(len(rows), _CELLS_AT_ONCE))
    _by_sentences(_best_and_background, source, forward)
    _by_sentences(_best_and_background, target, backward)
    return forward, backward


def _by_sentences(fill: Callable[..., None], side: Side, *more: object) -> None:
    in_threads(
        lambda block: fill(side.offsets, block.start, block.stop, *more),
        blocks(len(side.vectors), _SENTENCES_AT_ONCE),
    )


def _empty(side: Side, own: Array, others: Array) -> Matches:
    count = len(side.vectors)
    slots = np.concatenate([[0], np.cumsum(np.diff(side.offsets)[own])])
    return Matches(
        starts=np.searchsorted(own, np.arange(count + 1)),
        others=others,
        cosines=np.empty(len(own), np.float32),
        slots=slots,
        linked=np.zeros(len(own), np.float32),
        similarities=np.empty(slots[-1], np.float32),
        partners=np.empty(slots[-1], np.int32),
        links=np.zeros(slots[-1], np.float32),
        best=np.zeros(len(side.ids), np.float32),
        background=np.zeros(len(side.ids), np.float32),
        totals=np.full(count, 1e-3, np.float32),
    )


@kernel
def bead_at(beads: Array, row: int) -> tuple[int, int, int, int]:
    """Unpacking the row itself would compile an iterator and its errors into each kernel."""
    return beads[row, 0], beads[row, 1], beads[row, 2], beads[row, 3]


@kernel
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


@kernel
def _compare(
    source: Side,
    target: Side,
    forward: Matches,
    backward: Matches,
    cells: Array,
    first_twin: int,
    products: Array,
    scratch: Array,
) -> None:
    """The source's `cells` are the target's from `first_twin` on."""
    our_best, their_best = scratch[0], scratch[1]
    for number in range(len(cells)):
        cell, twin = cells[number], first_twin + number
        i, j = backward.others[twin], forward.others[cell]
        forward.cosines[cell] = backward.cosines[twin] = dot(source.vectors[i], target.vectors[j])
        first, left = source.offsets[i], target.offsets[j]
        height, width = source.offsets[i + 1] - first, target.offsets[j + 1] - left
        for column in range(width):
            their_best[column] = 0
        for top in range(0, height, 4):
            rows = min(4, height - top)
            _multiply(source.units, first + top, rows, target.units, left, width, products)
            for row in range(rows):
                best = np.int64(0)
                for column in range(width):
                    product = np.int64(products[row, column]) << _PLACE_BITS
                    best = max(best, product - column)
                    their_best[column] = max(their_best[column], product - top - row)
                our_best[top + row] = best
        _keep(our_best, left, forward.slots, cell, forward.similarities, forward.partners)
        _keep(their_best, first, backward.slots, twin, backward.similarities, backward.partners)


@kernel
def _keep(
    best: Array, first_partner: int, slots: Array, cell: int, similarities: Array, partners: Array
) -> None:
    first = slots[cell]
    for k in range(slots[cell + 1] - first):
        place = -best[k] & ((1 << _PLACE_BITS) - 1)
        product = np.float32((best[k] + place) >> _PLACE_BITS)
        similarities[first + k] = product * np.float32(UNIT**-2.0)
        partners[first + k] = first_partner + place if best[k] else -1


@kernel
def _multiply(
    ours: Array, top: int, height: int, theirs: Array, left: int, width: int, out: Array
) -> None:
    """Up to four rows against two at a time: each loaded vector serves several products."""
    last, int32 = top + height - 1, np.int32
    a, b, c, d = ours[top], ours[min(top + 1, last)], ours[min(top + 2, last)], ours[last]
    for column in range(0, width, 2):
        x, y = theirs[left + column], theirs[left + min(column + 1, width - 1)]
        ax = bx = cx = dx = ay = by = cy = dy = int32(0)
        for k in range(len(x)):
            ax, ay = int32(ax + a[k] * x[k]), int32(ay + a[k] * y[k])
            bx, by = int32(bx + b[k] * x[k]), int32(by + b[k] * y[k])
            cx, cy = int32(cx + c[k] * x[k]), int32(cy + c[k] * y[k])
            dx, dy = int32(dx + d[k] * x[k]), int32(dy + d[k] * y[k])
        out[0, column], out[1, column], out[2, column], out[3, column] = ax, bx, cx, dx
        column += 1
        out[0, column], out[1, column], out[2, column], out[3, column] = ay, by, cy, dy


@kernel
def _best_and_background(offsets: Array, start: int, stop: int, matches: Matches) -> None:
    best, background = matches.best, matches.background
    for sentence in range(start, stop):
        first, end = offsets[sentence], offsets[sentence + 1]
        for cell in range(matches.starts[sentence], matches.starts[sentence + 1]):
            shift = matches.slots[cell] - first
            for token in range(first, end):
                similarity = matches.similarities[token + shift]
                best[token] = max(best[token], similarity)
                background[token] += similarity
        cells = max(matches.starts[sentence + 1] - matches.starts[sentence], 1)
        for token in range(first, end):
            background[token] = (background[token] - best[token] + _LINK_FLOOR) / cells


@kernel
def _link(
    offsets: Array, start: int, stop: int, weights: Array, matches: Matches, their_best: Array
) -> None:
    """A match is a word link as far as it is close, and the best that either token has."""
    for sentence in range(start, stop):
        first, end = offsets[sentence], offsets[sentence + 1]
        for cell in range(matches.starts[sentence], matches.starts[sentence + 1]):
            for token in range(first, end):
                slot = matches.slots[cell] + token - first
                similarity = matches.similarities[slot]
                if similarity > _LINK_FLOOR:
                    behind = (
                        matches.best[token] + their_best[matches.partners[slot]] - 2 * similarity
                    )
                    if behind < 5 * _LINK_SOFTNESS:
                        close = min((similarity - _LINK_FLOOR) / (_LINK_FULL - _LINK_FLOOR), 1)
                        link = weights[token] * close * np.exp(-behind / _LINK_SOFTNESS)
                        matches.links[slot] = link
                        matches.linked[cell] += link
            matches.totals[sentence] += matches.linked[cell]
