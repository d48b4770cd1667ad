"""Pair notes by where they are called. One "Ibid." reads like any other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.priors import Structure

# A note is compared with this many to each side of the place at which the anchors expect it.
_CANDIDATES = 3
# Longer notes are found by their words.
_MOST_SENTENCES = 3
# Log odds for two notes whose calls are in one link, in neighbouring sentences, or further apart.
_ODDS = 5.0, -2.0, -10.0
# The odds hold in full up to this many tokens. A longer note speaks for itself.
_SHORT, _LEAST_WEIGHT = 4, 0.15


def note_candidates(structures: Sequence[Structure], source: Array, target: Array) -> Array:
    """Short notes that may correspond, as beads. The sentences `source` answer to `target`."""
    (ours, our_calls), (theirs, their_calls) = map(_called_notes, structures)
    if not (len(ours) and len(theirs)):
        return np.zeros((0, 4), np.int64)
    in_text = structures[0].notes[source] < 0
    order = np.argsort(source[in_text])
    source, target = np.r_[0, source[in_text][order]], np.r_[0, target[in_text][order]]
    # From the anchor before each call and the one after it, as a cut or move may lie between.
    after = np.searchsorted(source, our_calls)
    anchors = np.stack([after - 1, after], axis=1).clip(0, len(source) - 1)
    expected = target[anchors] + our_calls[:, None] - source[anchors]
    near = np.searchsorted(their_calls, expected)[..., None] + np.arange(-_CANDIDATES, _CANDIDATES)
    near = near.clip(0, len(theirs) - 1).reshape(len(ours), -1)
    beads = np.hstack([np.repeat(ours, near.shape[1], axis=0), theirs[near.ravel()]])
    return np.unique(beads[(np.diff(beads)[:, ::2] <= _MOST_SENTENCES).all(axis=1)], axis=0)


def _called_notes(structure: Structure) -> tuple[Array, Array]:
    """The first sentence and the end of each, and its call, in the order of the calls."""
    edges = np.flatnonzero(np.diff(structure.notes, prepend=-2, append=-2))
    spans, calls = np.stack([edges[:-1], edges[1:]], axis=1), structure.calls[edges[:-1]]
    order = np.argsort(calls, kind="stable")[(calls < 0).sum() :]
    return spans[order], calls[order]


class Places(NamedTuple):
    """What the calls say of each bead."""

    # Its notes are called in one link, so their order among the notes does not matter.
    same: Array
    prior: Array


def compare_calls(
    beads: Array, probabilities: Array, structures: Sequence[Structure], lengths: Array
) -> Places:
    """By a first pass's `probabilities`. `lengths` are those of the source's sentences."""
    calls = [structure.calls[beads[:, 2 * side]] for side, structure in enumerate(structures)]
    called = (calls[0] >= 0) & (calls[1] >= 0)
    # It stays infinite where neither call lies in a sentence with a likely counterpart.
    distance = np.full(len(beads), np.inf)
    for side, structure in enumerate(structures) if called.any() else ():
        counterparts = np.full((len(structure.calls), 2), -np.inf)
        for bead in np.roll(beads[probabilities > 0.5], 2 * side, axis=1):
            counterparts[bead[0] : bead[1]] = bead[2:]
        (first, end), theirs = counterparts[calls[side][called]].T, calls[1 - side][called]
        distance[called] = np.minimum(
            distance[called], np.maximum(first - theirs, theirs - end + 1)
        )
    odds = np.select([distance <= 0, distance == 1, distance < np.inf], _ODDS)
    weight = ((_SHORT / per_bead(beads, lengths)) ** 2).clip(_LEAST_WEIGHT, 1)
    return Places(distance <= 0, odds * weight)
