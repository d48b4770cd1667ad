"""From two prepared texts to links with probabilities."""

from collections.abc import Sequence

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.choose import choose
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Networks
from aligner.decoders.fitted.priors import Structure, structure_prior
from aligner.decoders.fitted.side import Side
from aligner.decoders.fitted.view import View, make_views

# Log odds that no chain passes up.
_CERTAIN = 60
# Log odds for a repeated sentence's anchor, if their cosine is at least that of a translation.
_IN_ITS_PLACE, _ALIKE = 8, 0.5


def decode(
    source: Side,
    target: Side,
    structures: tuple[Structure, Structure],
    networks: Networks,
    pinned: Sequence[Link] = (),
) -> list[Link]:
    """Pinned links are returned as they are, and guide their neighbours as certain beads do."""
    cells = [(i, j) for link in pinned for i in link.source for j in link.target]
    views = make_views(source, target, np.array(cells, np.int64).reshape(-1, 2))
    taken = np.zeros(len(source.lengths)), np.zeros(len(target.lengths))
    for link in pinned:
        taken[0][list(link.source)] = taken[1][list(link.target)] = 1
    beads = screen_beads(*views, networks.screen)
    beads = beads[per_bead(beads, taken[0]) + per_bead(beads[:, 2:], taken[1]) == 0]
    free = len(beads)
    beads = np.concatenate([beads, _guides(pinned)])
    prior = structure_prior(beads, *structures) + _repetition_prior(beads, views[0])
    prior[free:] = _CERTAIN

    lattice = Lattice.of(*views, beads)
    read = lattice.in_context(lattice.read(networks.first, prior)).read(networks.second, prior)
    links = choose(beads[:free], np.mean(read, axis=0)[:free], *lattice.sizes(0))
    return [
        *pinned,
        *(
            link
            for link in links
            if not (taken[0][link.source[0]] if link.source else taken[1][link.target[0]])
        ),
    ]


def _repetition_prior(beads: Array, source: View) -> Array:
    """The features cannot tell the repetitions of a refrain apart. Anchors do, by their place."""
    vectors = source.side.vectors
    repeated = np.zeros(len(vectors), bool)
    for step in (1, 2, 3):
        same = (vectors[step:] == vectors[:-step]).all(axis=1)
        repeated[step:] |= same
        repeated[:-step] |= same
    first, end, left, right = beads.T
    anchored = (source.anchors[first] == left) & (end - first == 1) & (right - left == 1)
    return _IN_ITS_PLACE * (anchored & repeated[first] & (source.rivals[first, 0] > _ALIKE))


def _guides(pinned: Sequence[Link]) -> Array:
    """A bead for each matched link; of one with holes, its first sentences."""

    def span(indices: tuple[int, ...]) -> tuple[int, int]:
        whole = indices[-1] - indices[0] + 1 == len(indices)
        return indices[0], indices[-1 if whole else 0] + 1

    beads = [(*span(link.source), *span(link.target)) for link in pinned if link.matched]
    return np.array(beads, np.int64).reshape(-1, 4)
