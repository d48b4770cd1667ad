"""The stretches of two documents that are worth the decoder's time."""

from typing import NamedTuple

import numpy as np

from aligner.core.encodings import Array
from aligner.decoders.search import KEPT, Nearest, nearest
from aligner.discovery.diagonals import clusters, diagonal_evidence, evidence
from aligner.discovery.indexed import Indexed
from aligner.discovery.vectors import UNIT

_LEAST_EVIDENCE, _LEAST_OF_BEST = 0.2, 0.12
# Hits this near each other are in one stretch, which has this many sentences of context.
_REACH, _CONTEXT = 12, 6
# A text of no more sentences is read whole; with little evidence, only one of half as many.
_SHORT, _LITTLE = 50, 0.6


class Stretch(NamedTuple):
    evidence: float
    # The hits that speak for it.
    rows: Array
    columns: Array
    source: range
    target: range

    def holds(self, other: "Stretch") -> bool:
        sides = (self.source, other.rows), (self.target, other.columns)
        return all(own.start <= hits.min() and hits.max() < own.stop for own, hits in sides)


def nearest_of(source: Indexed, target: Indexed) -> tuple[Nearest, Nearest]:
    ours, theirs = (side.vectors / np.float32(UNIT) for side in (source, target))
    return nearest(ours, theirs, place_penalty=0.001)


def stretches(source: Indexed, target: Indexed, near: tuple[Nearest, Nearest]) -> list[Stretch]:
    """The likeliest first."""
    rows, columns, weights = _hits(source, target, *near)
    sums = diagonal_evidence(np.zeros_like(rows), rows, columns, weights)
    kept = sums >= np.clip(sums.max(initial=0), _LEAST_OF_BEST, _LEAST_EVIDENCE)
    rows, columns, sums = rows[kept], columns[kept], sums[kept]
    short = _SHORT // 2 if sums.max(initial=0) < _LITTLE else _SHORT
    found = [
        Stretch(
            float(sums[hits].max()),
            rows[hits],
            columns[hits],
            _around(rows[hits], len(source.texts), short),
            _around(columns[hits], len(target.texts), short),
        )
        for hits in clusters(rows.tolist(), columns.tolist(), _REACH)
    ]
    return sorted(found, key=lambda stretch: -stretch.evidence)


def _hits(
    source: Indexed, target: Indexed, forward: Nearest, backward: Nearest
) -> tuple[Array, Array, Array]:
    """Sentences of which one is among the other's nearest, by row, with their evidence."""
    count, width = len(source.texts), len(target.texts)
    rows = np.r_[np.repeat(np.arange(count), KEPT), backward.indices.ravel()]
    columns = np.r_[forward.indices.ravel(), np.repeat(np.arange(width), KEPT)]
    weights = evidence(
        np.r_[forward.cosines.ravel(), backward.cosines.ravel()],
        (forward.cosines[rows, -1] + backward.cosines[columns, -1]) / 2,
        np.minimum(source.tokens[rows], target.tokens[columns]),
    )
    kept = np.flatnonzero(weights > 0)
    kept = kept[np.unique(rows[kept] * width + columns[kept], return_index=True)[1]]
    return rows[kept], columns[kept], weights[kept]


def _around(hits: Array, count: int, short: int) -> range:
    if count <= short:
        return range(count)
    return range(max(int(hits.min()) - _CONTEXT, 0), min(int(hits.max()) + _CONTEXT + 1, count))
