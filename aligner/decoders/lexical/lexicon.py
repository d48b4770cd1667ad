"""How one text's pieces are translated in the other: IBM model 1, learnt from likely beads.

A sentence is judged without its own bead's counts, so that a guess hardly confirms itself.
"""

from typing import NamedTuple

import numpy as np

from aligner.core.compiled import compiled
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
    pieces, partners, slots, edges = _entries(ours, theirs, beads, size)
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


@compiled
def _entries(
    ours: Pieces, theirs: Pieces, beads: Array, size: int
) -> tuple[Array, Array, Array, Array]:
    """Each of our pieces with each of theirs, bead by bead. A slot is one of theirs in a bead."""
    edges = np.zeros(len(beads) + 1, np.int64)
    for b, (first, end, left, right) in enumerate(beads):
        height = ours.offsets[end] - ours.offsets[first]
        edges[b + 1] = edges[b] + height * (theirs.offsets[right] - theirs.offsets[left])
    pieces, partners, slots = np.empty((3, edges[-1]), np.int64)
    entry = slot = 0
    for first, end, left, right in beads:
        for their_place in range(theirs.offsets[left], theirs.offsets[right]):
            for place in range(ours.offsets[first], ours.offsets[end]):
                pieces[entry], partners[entry] = ours.ids[place], theirs.ids[their_place]
                slots[entry] = slot
                entry += 1
            slot += 1
    return pieces, partners, slots, edges


@compiled
def _expect(lexicon: Lexicon, sentence: int, out: Array, scratch: Array) -> float:
    """How many of each of their pieces the sentence gives. Returns how many it leaves to chance."""
    ids = lexicon.ours.ids[lexicon.ours.offsets[sentence] : lexicon.ours.offsets[sentence + 1]]
    first, end = lexicon.own[sentence]
    out[:] = scratch[:] = 0
    own_totals, scales = scratch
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


@compiled
def log_ratios(lexicon: Lexicon, beads: Array) -> Array:
    """How much likelier than by chance their side of each bead is, given ours."""
    ours, theirs = lexicon.ours, lexicon.theirs
    size = len(ours.shares)
    expected, scratch = np.zeros((_WIDEST, size)), np.zeros((2, size))
    held, by_chance = np.full(_WIDEST, -1), np.zeros(_WIDEST)
    out = np.zeros(len(beads))
    for bead in np.argsort(beads[:, 0]):
        first, end, left, right = beads[bead]
        end = min(end, first + _WIDEST)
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
    return out


@compiled
def best_matches(lexicon: Lexicon) -> Array:
    """For each of our sentences, the one of theirs, anywhere, with most of the expected pieces."""
    ours, theirs = lexicon.ours, lexicon.theirs
    size, count = len(ours.shares), len(ours.offsets) - 1
    order = np.argsort(theirs.ids)
    holders = np.searchsorted(theirs.offsets, order, side="right") - 1
    starts = np.searchsorted(theirs.ids[order], np.arange(size + 1))
    expected, scratch, best = np.zeros(size), np.zeros((2, size)), np.full(count, -1)
    votes = np.zeros(len(theirs.offsets) - 1)
    for i in range(count):
        _expect(lexicon, i, expected, scratch)
        length, most, voted = max(ours.offsets[i + 1] - ours.offsets[i], 1), 0.0, []
        for piece in range(size):
            ratio = expected[piece] / length / (theirs.shares[piece] + 1e-9)
            if ratio > _TELLING and starts[piece + 1] - starts[piece] <= _MOST_SENTENCES_SEARCHED:
                for j in holders[starts[piece] : starts[piece + 1]]:
                    votes[j] += np.log(ratio)
                    voted.append(j)
        for j in voted:
            score = votes[j] / np.sqrt(length + theirs.offsets[j + 1] - theirs.offsets[j])
            if score > most:
                best[i], most = j, score
            votes[j] = 0
    return best
