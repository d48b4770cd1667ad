"""What paragraphs and headings say. No gold marks them, so the log odds are small and fixed."""

from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead

_SHARED_EDGE, _CROSSED_EDGE = 0.5, -1.0
_HEADING_WITH_HEADING, _HEADING_RUN_INTO_TEXT = 1.0, -3.0


class Structure(NamedTuple):
    """A row a sentence."""

    paragraphs: Array
    headings: Array


def structure_prior(beads: Array, source: Structure, target: Structure) -> Array:
    prior = np.zeros(len(beads))
    shared_edges, both_headings = np.ones((len(beads), 2)), np.ones(len(beads), bool)
    for spans, side in ((beads[:, :2], source), (beads[:, 2:], target)):
        edges = np.concatenate([[True], np.diff(side.paragraphs) != 0, [True]])
        # Edges say nothing where every sentence is a paragraph, or where there are none.
        telling = 1 - edges[1:-1].mean() if edges[1:-1].any() else 0
        shared_edges *= edges[spans] * telling
        prior += _CROSSED_EDGE * telling * (per_bead(spans, edges) - edges[spans[:, 0]])
        headings = per_bead(spans, side.headings)
        only_headings = headings == spans[:, 1] - spans[:, 0]
        prior += _HEADING_RUN_INTO_TEXT * ((headings > 0) & ~only_headings)
        both_headings &= only_headings
    return prior + _SHARED_EDGE * shared_edges.sum(axis=1) + _HEADING_WITH_HEADING * both_headings
