"""Read the doubtful sentences again with the whole encoder, and compare their sentence vectors.

Token vectors find where sentences end, but mistake an unrelated one for a free translation.
The whole encoder, trained on just that question, does not. It is too slow for every sentence.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.compiled import kernel
from aligner.core.encodings import Array
from aligner.decoders.beads import mirrored, per_sentence
from aligner.decoders.fitted.feature_table import SECOND_LOOK, column
from aligner.decoders.fitted.matches import bead_at
from aligner.decoders.fitted.side import dot, join
from aligner.decoders.fitted.view import PairView, View

# A sentence is doubtful if its having a counterpart, or its having none, is less sure than this.
_SURE = 0.97
# The beads that are looked at for a doubtful sentence.
_PLAUSIBLE = 0.04
# At most this share of the pair's tokens is read again, or this many.
_SHARE, _TOKENS = 0.11, 700
# A frugal look reads at most this many times the tokens of the beads that are this urgent.
_FRUGAL, _URGENT = 2.5, 0.03
# How far a free translation's cosine may lie under the pair's level.
_LEEWAY = 0.2
# How much lower still that of unrelated sentences begins, and the log odds for each unit beyond.
_UNRELATED, _PENALTY = 0.1, 12
# Unchanged sentences raise the level of a pair, and say nothing of its rewritten ones.
_HIGHEST_LEVEL = 0.75


class Reread(NamedTuple):
    # From the chosen sentences of each side to their unit vectors, the source's first.
    vectors: Callable[[Array, Array], Array]
    # Whether to spend little on a pair in which few links are in doubt as a whole.
    frugal: bool = False


class _Read(NamedTuple):
    """A row for each sentence that was read again, and room for two joined vectors."""

    vectors: Array
    weights: Array
    joined: Array


def second_look(
    pair: PairView, beads: Array, probabilities: Array, reread: Reread | None
) -> list[Array]:
    """Each side's features, as records. They are 0 for what was not read again."""
    views = pair.views
    looks = [np.zeros(len(beads), SECOND_LOOK) for _ in views]
    if not reread or not len((chosen := _choose(views, beads, probabilities, reread.frugal))[0]):
        return looks
    vectors = np.ascontiguousarray(reread.vectors(*chosen), np.float32)
    rows = [np.full(len(view.lengths), -1) for view in views]
    rows[0][chosen[0]] = np.arange(len(chosen[0]))
    rows[1][chosen[1]] = np.arange(len(chosen[0]), len(vectors))
    lengths = [view.lengths[own] for view, own in zip(views, chosen, strict=True)]
    read = _Read(vectors, np.sqrt(np.concatenate(lengths)), np.empty_like(vectors[:2]))
    for side, own in enumerate((beads, mirrored(beads))):
        matches, look = views[side].matches, looks[side]
        _compare(matches.starts, matches.others, own, rows[side], rows[1 - side], read, look)
        under_level = np.minimum(look["deep_cosine"] + 0.5 - views[side].level + 0.1, 0)
        look["deep_under_level"] = look["reread"] * under_level
    # True links have low cosines too where the encoder finds little.
    for look in () if pair.bootstrap else looks:
        least = min(views[0].level, _HIGHEST_LEVEL) - _LEEWAY
        look["deep_shortfall"] = look["reread"] * np.minimum(look["deep_cosine"] + 0.5 - least, 0)
        look["translation_shortfall"] = look["deep_shortfall"] * (1 - pair.one_language)
    return looks


def unrelated_prior(features: Array) -> Array:
    """Log odds against a cosine as low as that of any two sentences. The networks see too few."""
    return _PENALTY * np.minimum(features[:, column("deep_shortfall")] + _UNRELATED, 0)


def _choose(views: Sequence[View], beads: Array, probabilities: Array, frugal: bool) -> list[Array]:
    """The beads most in doubt first, for as long as the budget lasts."""
    tokens = [np.diff(view.side.offsets).tolist() for view in views]
    doubts = []
    for side, view in enumerate(views):
        matched = per_sentence(beads[:, 2 * side :], probabilities, len(view.lengths)).clip(0, 1)
        doubts.append(np.minimum(matched, 1 - matched).tolist())
    waiting = []
    for bead in np.flatnonzero(probabilities > _PLAUSIBLE).tolist():
        first, end, left, right = beads[bead].tolist()
        ours, theirs = max(doubts[0][first:end]), max(doubts[1][left:right])
        # Three sentences may hide an insertion, of which the first pass is seldom aware.
        if max(ours, theirs) > 1 - _SURE or max(end - first, right - left) > 2:
            # Doubt on both sides is whether they correspond at all; on one, where a link ends.
            urgency = (min(ours, theirs) + max(ours, theirs) / 8) * probabilities[bead] ** 0.5
            waiting.append((-urgency, range(first, end), range(left, right)))
    budget = _SHARE * sum(map(sum, tokens))
    if frugal:
        urgent = (spans for order, *spans in waiting if -order >= _URGENT)
        sentences = {(s, i) for spans in urgent for s, span in enumerate(spans) for i in span}
        budget = min(budget, _FRUGAL * sum(tokens[s][i] for s, i in sentences))
    budget = max(budget, _TOKENS)
    chosen: tuple[set[int], set[int]] = set(), set()
    for _, *spans in sorted(waiting, key=lambda entry: entry[0]):
        cost = sum(tokens[s][i] for s, span in enumerate(spans) for i in span if i not in chosen[s])
        if cost <= budget:
            budget -= cost
            for own, span in zip(chosen, spans, strict=True):
                own.update(span)
    return [np.array(sorted(side), np.int64) for side in chosen]


@kernel
def _compare(
    starts: Array, others: Array, beads: Array, ours: Array, theirs: Array, read: _Read, out: Array
) -> None:
    """`ours` and `theirs` give each sentence's row in what was read, or -1."""
    vectors, joined, their_joined = read.vectors, read.joined[0], read.joined[1]
    for b in range(len(beads)):
        first, end, left, right = bead_at(beads, b)
        some_of_ours = False
        for i in range(first, end):
            some_of_ours |= ours[i] >= 0
        if not (some_of_ours and _all_read(theirs, left, right)):
            continue
        join(vectors, read.weights, theirs[left], theirs[right - 1] + 1, their_joined)
        row, weakest, lead = out[b], 1.0, 1.0
        for i in range(first, end):
            if ours[i] >= 0:
                cosine, rival = float(dot(vectors[ours[i]], their_joined)), 0.35
                for cell in range(starts[i], starts[i + 1]):
                    j = others[cell]
                    if theirs[j] >= 0 and not left <= j < right:
                        rival = max(rival, float(dot(vectors[ours[i]], vectors[theirs[j]])))
                weakest, lead = min(weakest, cosine), min(lead, cosine - rival)
        row.deep_weakest, row.deep_lead = weakest - 0.5, lead
        if _all_read(ours, first, end):
            join(vectors, read.weights, ours[first], ours[end - 1] + 1, joined)
            row.reread, row.deep_cosine = 1, dot(joined, their_joined) - 0.5


@kernel
def _all_read(rows: Array, first: int, end: int) -> bool:
    """The rows are in the order of their sentences."""
    return rows[first] >= 0 and rows[end - 1] - rows[first] == end - 1 - first
