"""Lengths give a first path, the path a lexicon, and the lexicon a better path."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders import crf
from aligner.decoders.beads import for_both_sides, mirrored, widen
from aligner.decoders.lexical.lengths import (
    SHAPE_PRIORS,
    SHAPES,
    Lengths,
    best_path,
    length_ratios,
    span_lengths,
)
from aligner.decoders.lexical.lexicon import Lexicon, best_matches, learn, log_ratios
from aligner.decoders.lexical.pieces import cut_pieces
from aligner.decoders.order import disjoint

_ROUNDS = 3
_RADIUS = 3
# Pieces are far from independent, so their log ratios count only in part.
_LEXICON_WEIGHT = 0.7
# Log odds of each step of crf.py. A jump also pays for the places that it could go to.
_STEP_SCORES = np.array([0, -3.5, -3.5, -5, -9, -6.0])
_LIKELY, _POSSIBLE = 0.3, 0.002
# More beads teach little more, and the lexicon's memory grows with them.
_MOST_TEACHING = 4000


class Bootstrap(NamedTuple):
    """The beads that are possible, in source order, with their probabilities."""

    beads: Array
    probabilities: Array
    # From the source to the target, and back.
    lexicons: tuple[Lexicon, Lexicon]
    # Log ratios a sentence: of the lengths over those of a reversed text, and of the lexicon.
    length_fit: float
    lexicon_fit: float


def bootstrap(source: Sequence[str], target: Sequence[str], hints: Array) -> Bootstrap:
    """`hints` are cells that may well correspond, a row each."""
    sizes = len(source), len(target)
    characters = [np.array([len(text) for text in side], float) for side in (source, target)]
    ours, theirs = map(span_lengths, characters)
    path, shift, length_fit = _by_length(ours, theirs, *characters)
    pieces = cut_pieces(source, target)

    def read(beads: Array, scores: Array) -> Array:
        steps = np.zeros((len(beads), 2 * crf.STEPS))
        fits = length_ratios(ours, theirs, beads, shift)
        steps[:, : crf.STEPS] = (scores + fits)[:, None] + _STEP_SCORES
        steps[:, crf.JUMP] -= np.log(max(sizes))
        views = (beads, steps, *sizes), (mirrored(beads), steps, *sizes[::-1])
        return np.minimum(*for_both_sides(lambda side: crf.posteriors(*views[side]), beads))

    beads, priors = _beads_at(widen(np.concatenate([path, hints]), _RADIUS, *sizes), *sizes)
    probabilities = read(beads, priors)
    for _ in range(_ROUNDS):
        teaching, weights = _teaching(beads, probabilities)
        lexicons = (
            learn(*pieces, teaching, weights),
            learn(*pieces[::-1], mirrored(teaching), weights),
        )
        if weights.sum() > 10:
            i, end, j, right = teaching.T
            ratios = theirs.logs[j, right - j - 1] - ours.logs[i, end - i - 1]
            shift = float(np.average(ratios, weights=weights))
        near = np.concatenate(
            [beads[probabilities > 0.05][:, [0, 2]], _mutual(*lexicons), path, hints]
        )
        beads, priors = _beads_at(widen(near, _RADIUS, *sizes), *sizes)
        ratios = (log_ratios(lexicons[0], beads) + log_ratios(lexicons[1], mirrored(beads))) / 2
        probabilities = read(beads, priors + _LEXICON_WEIGHT * ratios)
    possible = probabilities > _POSSIBLE
    lexicon_fit = float(probabilities @ ratios) / (probabilities.sum() + 10)
    return Bootstrap(beads[possible], probabilities[possible], lexicons, length_fit, lexicon_fit)


def _by_length(
    ours: Lengths, theirs: Lengths, source: Array, target: Array
) -> tuple[Array, float, float]:
    """The texts may be equally long, or their sentences: whichever fits better."""
    shifts = {round(float(np.log(whole(target) / whole(source))), 1) for whole in (np.sum, np.mean)}
    (path, total), shift = max(
        ((best_path(ours, theirs, shift), shift) for shift in sorted(shifts)),
        key=lambda found: found[0][1],
    )
    _, by_chance = best_path(ours, span_lengths(target[::-1]), shift)
    return path, shift, (total - by_chance) / (min(len(source), len(target)) + 10)


def _beads_at(cells: Array, count: int, width: int) -> tuple[Array, Array]:
    """Those of each shape that begin at these cells, with the shapes' log odds."""
    rows, columns = np.divmod(np.unique(cells)[:, None], width)
    corners = rows, rows + SHAPES[:, 0], columns, columns + SHAPES[:, 1]
    beads = np.stack(np.broadcast_arrays(*corners), axis=2).reshape(-1, 4)
    inside = (beads[:, 1] <= count) & (beads[:, 3] <= width)
    return beads[inside], np.tile(SHAPE_PRIORS, len(rows))[inside]


def _teaching(beads: Array, probabilities: Array) -> tuple[Array, Array]:
    """The likeliest beads that share no sentence."""
    likely = np.flatnonzero(probabilities > _LIKELY)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")]
    spans = ((range(*beads[bead, :2]), range(*beads[bead, 2:]), bead) for bead in likely.tolist())
    chosen = [bead for *_, bead in islice(disjoint(spans), _MOST_TEACHING)]
    return beads[chosen], probabilities[chosen]


def _mutual(forward: Lexicon, backward: Lexicon) -> Array:
    ours, theirs = best_matches(forward), best_matches(backward)
    rows = np.flatnonzero((ours >= 0) & (theirs[ours] == np.arange(len(ours))))
    return np.stack([rows, ours[rows]], axis=1)
