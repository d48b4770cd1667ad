"""From two prepared texts to links with probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.choose import choose
from aligner.decoders.fitted.gaps import close_gaps
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Networks
from aligner.decoders.fitted.pair_features import relatedness_features
from aligner.decoders.fitted.priors import Structure, structure_prior
from aligner.decoders.fitted.second_look import Reread
from aligner.decoders.fitted.view import Pairing

# Log odds that no chain passes up.
_CERTAIN = 60


class Decoded(NamedTuple):
    links: list[Link]
    # The probability that the texts share anything at all.
    related: float


def decode(
    pairing: Pairing,
    structures: tuple[Structure, Structure],
    networks: Networks,
    reread: Reread | None,
    pinned: Sequence[Link] = (),
) -> Decoded:
    """Pinned links are returned as they are, and guide their neighbours as certain beads do."""
    taken = [np.zeros(len(view.lengths)) for view in pairing.views]
    for link in pinned:
        taken[0][list(link.source)] = taken[1][list(link.target)] = 1
    beads = screen_beads(pairing, networks.screen)
    beads = beads[per_bead(beads, taken[0]) + per_bead(beads[:, 2:], taken[1]) == 0]
    free = len(beads)
    beads = np.concatenate([beads, _guides(pinned)])
    prior = structure_prior(beads, *structures)
    prior[free:] = _CERTAIN

    lattice = Lattice.of(pairing, beads)
    lattice = lattice.in_context(lattice.read(networks.first, prior), pairing.views, reread)
    probabilities = np.mean(lattice.read(networks.second, prior), axis=0)
    links = [
        link
        for link in choose(beads[:free], probabilities[:free], *lattice.sizes(0))
        if not (taken[0][link.source[0]] if link.source else taken[1][link.target[0]])
    ]
    links = close_gaps(links, pairing.views, networks.gaps)
    related = 1.0
    if free == len(beads):
        related = networks.related.probabilities(
            relatedness_features(pairing, probabilities)
        ).item()
    # No link is surer than the pair, and no sentence more surely unmatched.
    sure = max(related, 1 - related)
    capped = [
        link._replace(score=min(link.score, related if link.matched else sure)) for link in links
    ]
    return Decoded([*pinned, *capped], related)


def _guides(pinned: Sequence[Link]) -> Array:
    """A bead for each matched link; of one with holes, its first sentences."""

    def span(indices: tuple[int, ...]) -> tuple[int, int]:
        whole = indices[-1] - indices[0] + 1 == len(indices)
        return indices[0], indices[-1 if whole else 0] + 1

    beads = [(*span(link.source), *span(link.target)) for link in pinned if link.matched]
    return np.array(beads, np.int64).reshape(-1, 4)
