"""Read the doubtful sentences again with the whole encoder, and compare their sentence vectors.

Token vectors find where sentences end, but mistake an unrelated one for a free translation.
The whole encoder, trained on just that question, does not. It is too slow for every sentence.
"""

from collections.abc import Callable, Sequence

import numpy as np

from aligner.core.compiled import compiled
from aligner.core.encodings import Array
from aligner.decoders.beads import mirrored, per_sentence
from aligner.decoders.fitted.feature_table import SECOND_LOOK, column
from aligner.decoders.fitted.side import dot, join
from aligner.decoders.fitted.view import PairView, View

# From the chosen sentences of each side to their unit vectors, the source's first.
Reread = Callable[[Array, Array], Array]

# A sentence is doubtful if its having a counterpart, or its having none, is less sure than this.
_SURE = 0.97
# The beads that are looked at for a doubtful sentence.
_PLAUSIBLE = 0.04
# At most this share of the pair's tokens is read again, or this many.
_SHARE, _TOKENS = 0.11, 700
# How far a free translation's cosine may lie under the pair's level.
_LEEWAY = 0.2
# How much lower still that of unrelated sentences begins, and the log odds for each unit beyond.
_UNRELATED, _PENALTY = 0.1, 12
# Unchanged sentences raise the level of a pair, and say nothing of its rewritten ones.
_HIGHEST_LEVEL = 0.75


def second_look(
    pair: PairView, beads: Array, probabilities: Array, reread: Reread | None
) -> list[Array]:
    """Each side's features, as records. They are 0 for what was not read again."""
    views = pair.views
    chosen = _choose(views, beads, probabilities) if reread else [np.zeros(0, np.int64)] * 2
    vectors = reread(*chosen) if reread and len(chosen[0]) else np.zeros((0, 1), np.float32)
    rows = [np.full(len(view.lengths), -1) for view in views]
    rows[0][chosen[0]] = np.arange(len(chosen[0]))
    rows[1][chosen[1]] = np.arange(len(chosen[0]), len(vectors))
    looks = [
        _features(views[side], views[1 - side], own, rows[side], rows[1 - side], vectors)
        for side, own in enumerate((beads, mirrored(beads)))
    ]
    # True links have low cosines too where the encoder finds little.
    for look in () if pair.bootstrap else looks:
        least = min(views[0].level, _HIGHEST_LEVEL) - _LEEWAY
        look["deep_shortfall"] = look["reread"] * np.minimum(look["deep_cosine"] + 0.5 - least, 0)
        look["translation_shortfall"] = look["deep_shortfall"] * (1 - pair.one_language)
    return looks


def unrelated_prior(features: Array) -> Array:
    """Log odds against a cosine as low as that of any two sentences. The networks see too few."""
    return _PENALTY * np.minimum(features[:, column("deep_shortfall")] + _UNRELATED, 0)


def _choose(views: Sequence[View], beads: Array, probabilities: Array) -> list[Array]:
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
    budget = max(_SHARE * sum(map(sum, tokens)), _TOKENS)
    chosen: tuple[set[int], set[int]] = set(), set()
    for _, *spans in sorted(waiting, key=lambda entry: entry[0]):
        cost = sum(tokens[s][i] for s, span in enumerate(spans) for i in span if i not in chosen[s])
        if cost <= budget:
            budget -= cost
            for sentences, span in zip(chosen, spans, strict=True):
                sentences.update(span)
    return [np.array(sorted(side), np.int64) for side in chosen]


@compiled
def _features(
    view: View, other: View, beads: Array, ours: Array, theirs: Array, vectors: Array
) -> Array:
    """`ours` and `theirs` give each sentence's row in `vectors`, or -1."""
    matches, out = view.matches, np.zeros(len(beads), SECOND_LOOK)
    joined, their_joined = np.empty((2, vectors.shape[1]), np.float32)
    for b, (first, end, left, right) in enumerate(beads):
        if ours[first:end].max() < 0 or theirs[left:right].min() < 0:
            continue
        join(vectors[theirs[left:right]], np.sqrt(other.lengths[left:right]), their_joined)
        row, weakest, lead = out[b], 1.0, 1.0
        for i in range(first, end):
            if ours[i] >= 0:
                cosine, rival = float(dot(vectors[ours[i]], their_joined)), 0.35
                for j in matches.others[matches.starts[i] : matches.starts[i + 1]]:
                    if theirs[j] >= 0 and not left <= j < right:
                        rival = max(rival, float(dot(vectors[ours[i]], vectors[theirs[j]])))
                weakest, lead = min(weakest, cosine), min(lead, cosine - rival)
        row.deep_weakest, row.deep_lead = weakest - 0.5, lead
        if ours[first:end].min() >= 0:
            join(vectors[ours[first:end]], np.sqrt(view.lengths[first:end]), joined)
            cosine = float(dot(joined, their_joined))
            row.reread, row.deep_cosine = 1, cosine - 0.5
            row.deep_under_level = min(cosine - view.level + 0.1, 0)
    return out
