"""How one text's pieces are translated in the other: IBM model 1, learnt from likely beads.

A sentence is judged without its own bead's counts, so that a guess hardly confirms itself.
"""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.decoders.lexical.pieces import Pieces

_ROUNDS = 3
# A piece counts as seen this often with any piece at all, and this often with its own letters.
_SMOOTHING, _SAME_LETTERS = 1.0, 0.6
# The share of a sentence's pieces that its counterpart explains.
_EXPLAINED = 0.7
# A piece leads the search if the lexicon expects it this many times as often as chance does.
_TELLING = 4.0
_MOST_SENTENCES_SEARCHED = 300
_WIDEST = 8


class Lexicon(NamedTuple):
    ours: Pieces
    theirs: Pieces
    # Our piece `u` was seen `counts[k]` times with `partners[k]`, for k in `starts[u]:starts[u+1]`.
    starts: Array
    partners: Array
    counts: Array
    totals: Array
    # For each of our sentences, the entries that its bead gave: their pieces, and what they added.
    own: Array
    own_pieces: Array
    own_partners: Array
    own_counts: Array


def learn(ours: Pieces, theirs: Pieces, beads: Array, weights: Array) -> Lexicon:
    """No two beads share one of our sentences."""
    size = len(ours.shares)
    pieces, partners, slots, edges = _entries(ours, theirs, beads)
    pairs, pair = np.unique(pieces * size + partners, return_inverse=True)
    weights = np.repeat(weights, np.diff(edges))
    same = _SAME_LETTERS * (pieces == partners)
    chance = theirs.shares[partners]
    likely = chance + same
    for _ in range(_ROUNDS):
        added = weights * likely / np.bincount(slots, likely + chance * (1 / _EXPLAINED - 1))[slots]
        counts, totals = np.bincount(pair, added), np.bincount(pieces, added, size)
        likely = (counts[pair] + same + _SMOOTHING * chance) / (totals[pieces] + _SMOOTHING)
    own = np.zeros((len(ours.offsets) - 1, 2), np.int64)
    for bead, (first, end) in enumerate(beads[:, :2]):
        own[first:end] = edges[bead : bead + 2]
    starts = np.searchsorted(pairs, np.arange(size + 1) * size)
    counts, totals = counts.astype(float), totals.astype(float)
    return Lexicon(ours, theirs, starts, pairs % size, counts, totals, own, pieces, partners, added)


def _entries(ours: Pieces, theirs: Pieces, beads: Array) -> tuple[Array, Array, Array, Array]:
    """Each of our pieces with each of theirs, bead by bead. A slot is one of theirs in a bead."""
    (tops, bottoms), (lefts, rights) = ours.offsets[beads[:, :2]].T, theirs.offsets[beads[:, 2:]].T
    heights, widths = bottoms - tops, rights - lefts
    their_places, owners = _ranges(lefts, widths)
    places, slots = _ranges(tops[owners], heights[owners])
    edges = np.append(0, np.cumsum(heights * widths))
    return ours.ids[places], theirs.ids[their_places][slots], slots, edges


def _ranges(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """The numbers of all these ranges, and the range that each is in."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (starts + sizes - sizes.cumsum())[owners], owners


@kernel
def _expect(lexicon: Lexicon, sentence: int, out: Array, scratch: Array) -> float:
    """How many of each of their pieces the sentence gives. Returns how many it leaves to chance."""
    ids = lexicon.ours.ids[lexicon.ours.offsets[sentence] : lexicon.ours.offsets[sentence + 1]]
    first, end = lexicon.own[sentence, 0], lexicon.own[sentence, 1]
    own_totals, scales = scratch[0], scratch[1]
    for piece in range(len(out)):
        out[piece] = own_totals[piece] = scales[piece] = 0
    for k in range(first, end):
        own_totals[lexicon.own_pieces[k]] += lexicon.own_counts[k]
    by_chance = 0.0
    for piece in ids:
        same = _SAME_LETTERS * (lexicon.theirs.shares[piece] > 0)
        scale = 1 / (lexicon.totals[piece] - own_totals[piece] + same + _SMOOTHING)
        scales[piece] = scale
        out[piece] += same * scale
        by_chance += _SMOOTHING * scale
        for k in range(lexicon.starts[piece], lexicon.starts[piece + 1]):
            out[lexicon.partners[k]] += lexicon.counts[k] * scale
    for k in range(first, end):
        out[lexicon.own_partners[k]] -= lexicon.own_counts[k] * scales[lexicon.own_pieces[k]]
    return by_chance


def log_ratios(lexicon: Lexicon, beads: Array) -> Array:
    """How much likelier than by chance their side of each bead is, given ours."""
    size, out = len(lexicon.ours.shares), np.zeros(len(beads))
    last_sentences = np.full(_WIDEST, -1), np.empty((_WIDEST, size)), np.empty(_WIDEST)
    _add_log_ratios(
        lexicon, beads, beads[:, 0].argsort(), *last_sentences, np.empty((2, size)), out
    )
    return out


@kernel
def _add_log_ratios(
    lexicon: Lexicon,
    beads: Array,
    order: Array,
    held: Array,
    expected: Array,
    by_chance: Array,
    scratch: Array,
    out: Array,
) -> None:
    """Sentence `held[k]` gives `expected[k]`, and leaves `by_chance[k]`."""
    ours, theirs = lexicon.ours, lexicon.theirs
    for bead in order:
        first, left, right = beads[bead, 0], beads[bead, 2], beads[bead, 3]
        end = min(beads[bead, 1], first + _WIDEST)
        unexplained = 0.0
        for i in range(first, end):
            if held[i % _WIDEST] != i:
                held[i % _WIDEST] = i
                by_chance[i % _WIDEST] = _expect(lexicon, i, expected[i % _WIDEST], scratch)
            unexplained += by_chance[i % _WIDEST]
        count = ours.offsets[end] - ours.offsets[first]
        for place in range(theirs.offsets[left], theirs.offsets[right] if count else 0):
            piece, total = theirs.ids[place], 0.0
            for i in range(first, end):
                total += expected[i % _WIDEST, piece]
            ratio = (max(total, 0) / theirs.shares[piece] + unexplained) / count
            out[bead] += np.log(1 - _EXPLAINED + _EXPLAINED * ratio)


def best_matches(lexicon: Lexicon) -> Array:
    """For each of our sentences, the one of theirs, anywhere, with most of the expected pieces."""
    theirs, size, best = lexicon.theirs, len(lexicon.ours.shares), np.full(len(lexicon.own), -1)
    order = np.argsort(theirs.ids, kind="stable")
    holders = np.searchsorted(theirs.offsets, order, side="right") - 1
    starts = np.searchsorted(theirs.ids[order], np.arange(size + 1))
    ballot = np.zeros(len(theirs.offsets)), np.empty(len(theirs.offsets), np.int64)
    _vote(lexicon, starts, holders, *ballot, np.empty(size), np.empty((2, size)), best)
    return best


@kernel
def _vote(
    lexicon: Lexicon,
    starts: Array,
    holders: Array,
    votes: Array,
    voted: Array,
    expected: Array,
    scratch: Array,
    best: Array,
) -> None:
    """Their sentences `holders[starts[u]:starts[u + 1]]` have the piece `u`."""
    ours, theirs = lexicon.ours, lexicon.theirs
    for i in range(len(best)):
        _expect(lexicon, i, expected, scratch)
        length, most, count = max(ours.offsets[i + 1] - ours.offsets[i], 1), 0.0, 0
        for piece in range(len(expected)):
            ratio = expected[piece] / length / (theirs.shares[piece] + 1e-9)
            if ratio > _TELLING and starts[piece + 1] - starts[piece] <= _MOST_SENTENCES_SEARCHED:
                vote = np.log(ratio)
                for place in range(starts[piece], starts[piece + 1]):
                    j = voted[count] = holders[place]
                    count += votes[j] == 0
                    votes[j] += vote
        for place in range(count):
            j = voted[place]
            score = votes[j] / np.sqrt(length + theirs.offsets[j + 1] - theirs.offsets[j])
            if score > most:
                best[i], most = j, score
            votes[j] = 0
