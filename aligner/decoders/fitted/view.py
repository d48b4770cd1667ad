"""Everything known about a pair before any bead is weighed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import cells_of, widen
from aligner.decoders.fitted.cells import Anchors, choose_cells
from aligner.decoders.fitted.matches import Matches, link_tokens
from aligner.decoders.fitted.notes import note_candidates
from aligner.decoders.fitted.priors import Structure
from aligner.decoders.fitted.side import Side
from aligner.decoders.fitted.surface import LENGTH
from aligner.decoders.lexical.bootstrap import Bootstrap, bootstrap
from aligner.decoders.search import nearest

# The pair learns its own lexicon unless this share of the shorter text has anchors in a row,
# and also if one token, the unknown one, makes up this share of a text.
_WELL_ANCHORED, _UNREADABLE = 0.2, 0.25
# Anchors are in a row if they lie this near each other in both texts.
_IN_A_ROW = 3
# The share of their words that translations have in common at most, and retellings at least.
_OVERLAP = 0.15, 0.27


class View(NamedTuple):
    """One side, compared with the other."""

    side: Side
    matches: Matches
    # For each sentence, the cosines of its nearest sentences in the other text.
    rivals: Array
    # Sentence lengths, scaled so that counterparts are equally long.
    lengths: Array
    # The typical cosine of counterparts in this pair.
    level: float
    # For each sentence, the other side's sentence with which it is a trusted anchor, or -1.
    anchors: Array


class PairView(NamedTuple):
    views: tuple[View, View]
    # The share of the shorter text that has anchors in a row.
    anchored: float
    # The share of one text's tokens that the other has too, for the text where it is greater.
    shared_tokens: float
    # From 0 to 1: whether the texts use their words about equally often, as in one language.
    one_language: float
    # Only where the encoder finds too little.
    bootstrap: Bootstrap | None
    # Beads of notes that are called at about the same place.
    notes: Array

    @property
    def unreadable(self) -> bool:
        return _unreadable(*(view.side for view in self.views))


def view_pair(
    source: Side,
    target: Side,
    texts: Sequence[Sequence[str]],
    pinned: Array,
    structures: Sequence[Structure],
    *,
    lexicon: bool = True,
) -> PairView:
    """`pinned` holds cells that are known to correspond, a row each.

    With `lexicon`, a pair in which the encoder finds too little learns its own.
    """
    forward, backward = nearest(source.vectors, target.vectors)
    cells, anchors = choose_cells(source.vectors, target.vectors, forward, backward, pinned)
    i, j = anchors.source[anchors.trusted], anchors.target[anchors.trusted]
    level = _typical(forward.cosines[i, 0], 0.7)
    partners = np.full(len(source.lengths), -1), np.full(len(target.lengths), -1)
    partners[0][i], partners[1][j] = j, i
    sizes, learnt = (len(source.lengths), len(target.lengths)), None
    anchored = _in_a_row(anchors, *sizes).sum() / min(sizes)
    if lexicon and (anchored < _WELL_ANCHORED or _unreadable(source, target)):
        learnt = bootstrap(texts[0], texts[1], np.concatenate([np.stack([i, j], axis=1), pinned]))
        corners = np.concatenate([learnt.beads[:, [0, 2]], learnt.beads[:, [1, 3]] - 1])
        cells = np.union1d(cells, widen(corners, 2, *sizes))
        single = (np.diff(learnt.beads)[:, ::2] == 1).all(axis=1)
        sure = learnt.beads[single & (learnt.probabilities > 0.9)]
        i, j = np.concatenate([i, sure[:, 0]]), np.concatenate([j, sure[:, 2]])
    notes = note_candidates(structures, i, j)
    if len(notes):
        cells = np.union1d(cells, cells_of(notes, sizes[1]))
    # From anchors, not totals: what only one text has would distort the ratio.
    ratios = np.log(target.lengths[j] / source.lengths[i])
    by_characters = np.log(_scale(target) / _scale(source)) if learnt else 0
    stretch = np.float32(np.exp(_typical(ratios, by_characters) / 2))
    ours, theirs = link_tokens(source, target, *np.divmod(cells, sizes[1]))
    views = (
        View(source, ours, forward.cosines, source.lengths * stretch, level, partners[0]),
        View(target, theirs, backward.cosines, target.lengths / stretch, level, partners[1]),
    )
    return PairView(views, float(anchored), *_common_words(source, target), learnt, notes)


def _unreadable(source: Side, target: Side) -> bool:
    """Whether the encoder lacks the script of a text."""
    return max(source.commonest, target.commonest) > _UNREADABLE


def _common_words(source: Side, target: Side) -> tuple[float, float]:
    """A pair's `shared_tokens` and `one_language`."""
    ids, kinds = np.unique(np.concatenate([source.ids, target.ids]), return_inverse=True)
    masses, shares = [], []
    for side, own in ((source, kinds[: len(source.ids)]), (target, kinds[len(source.ids) :])):
        masses.append(np.bincount(own, side.weights * side.letters, len(ids)))
        counts = np.bincount(own[side.letters > 1], minlength=len(ids))
        shares.append(counts / (counts.sum() + 3))
    in_both = np.minimum(*masses) > 0
    shared = max(mass[in_both].sum() / (mass.sum() + 10) for mass in masses)
    return float(shared), float(np.interp(np.minimum(*shares).sum(), _OVERLAP, (0, 1)))


def _scale(side: Side) -> float:
    return float(side.lengths.sum() / side.surface[:, LENGTH].sum())


def _in_a_row(anchors: Anchors, count: int, width: int) -> Array:
    """Whether each anchor closely follows the one before or the start, or precedes the next."""
    source, target = np.r_[-1, anchors.source, count], np.r_[-1, anchors.target, width]
    close = (np.diff(source) <= _IN_A_ROW) & (abs(np.diff(target) - 0.5) <= _IN_A_ROW)
    return close[:-1] | close[1:]


def _typical(values: Array, prior: float) -> float:
    """The median, drawn towards the prior where there are few values."""
    median = float(np.median(values)) if len(values) else prior
    return float(prior + (median - prior) * len(values) / (len(values) + 5))
