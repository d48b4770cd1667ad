"""Say which of a lattice's beads the gold allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.lattice import Lattice


class LabelledLattice(NamedTuple):
    lattice: Lattice
    right: Array
    # Beads over sentences whose gold bead is unknown or not in the lattice: they may be right.
    open: Array


def label_beads(beads: Array, gold: Sequence[Link], count: int, width: int) -> tuple[Array, Array]:
    """The masks `right` and `open` of a lattice."""
    # For each sentence that begins a gold bead without a hole, that bead.
    expected = np.full((count, 4), -1)
    settled = np.zeros(count), np.zeros(width)
    for link in gold:
        if not link.matched:
            settled[0][list(link.source)] = settled[1][list(link.target)] = 1
        elif all(span[-1] - span[0] + 1 == len(span) for span in (link.source, link.target)):
            expected[link.source[0]] = (
                link.source[0],
                link.source[-1] + 1,
                link.target[0],
                link.target[-1] + 1,
            )
    right = (expected[beads[:, 0]] == beads).all(axis=1)
    for first, end, left, last in beads[right]:
        settled[0][first:end] = settled[1][left:last] = 1
    return right, per_bead(beads, settled[0]) + per_bead(beads[:, 2:], settled[1]) == 0
