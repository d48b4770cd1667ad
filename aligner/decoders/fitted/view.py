"""Everything known about a pair before any bead is weighed."""

from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.fitted.cells import choose_cells
from aligner.decoders.fitted.matches import Matches, link_tokens
from aligner.decoders.fitted.side import Side
from aligner.decoders.search import nearest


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


def make_views(source: Side, target: Side, pinned: Array) -> tuple[View, View]:
    """`pinned` holds cells that are known to correspond, a row each."""
    forward, backward = nearest(source.vectors, target.vectors)
    rows, columns, anchors = choose_cells(source.vectors, target.vectors, forward, backward, pinned)
    ours, theirs = link_tokens(source, target, rows, columns)
    i, j = anchors.source[anchors.trusted], anchors.target[anchors.trusted]
    # From anchors, not totals: what only one text has would distort the ratio.
    stretch = np.float32(np.exp(_typical(np.log(target.lengths[j] / source.lengths[i]), 0) / 2))
    level = _typical(forward.cosines[i, 0], 0.7)
    partners = np.full(len(source.lengths), -1), np.full(len(target.lengths), -1)
    partners[0][i], partners[1][j] = j, i
    return (
        View(source, ours, forward.cosines, source.lengths * stretch, level, partners[0]),
        View(target, theirs, backward.cosines, target.lengths / stretch, level, partners[1]),
    )


def _typical(values: Array, prior: float) -> float:
    """The median, drawn towards the prior where there are few values."""
    median = float(np.median(values)) if len(values) else prior
    return prior + (median - prior) * len(values) / (len(values) + 5)
