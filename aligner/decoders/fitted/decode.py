"""From two prepared texts to links with probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.choose import choose
from aligner.decoders.fitted.gaps import close_gaps, open_gaps
from aligner.decoders.fitted.lattice import Lattice, screen_beads
from aligner.decoders.fitted.network import Networks
from aligner.decoders.fitted.notes import compare_calls
from aligner.decoders.fitted.pair_features import relatedness_features
from aligner.decoders.fitted.priors import Structure, structure_prior, within_bounds
from aligner.decoders.fitted.second_look import Reread, unrelated_prior
from aligner.decoders.fitted.view import PairView

# Log odds that no chain passes up.
_CERTAIN = 60
# On texts that they never saw the networks are too sure, by this factor in the log odds.
_TEMPERATURE = 1.3
# The doubt that lengths alone leave after one sentence, and the share that each further one keeps.
_DOUBT_OF_ONE, _DOUBT_KEPT, _TELLING_LEXICON = 0.4, 0.75, 2


class Decoded(NamedTuple):
    links: list[Link]
    # The probability that the texts share anything at all.
    related: float
    # The share of the shorter text that has anchors in a row.
    anchored: float


def decode(
    pair: PairView,
    structures: tuple[Structure, Structure],
    networks: Networks,
    reread: Reread | None,
    pinned: Sequence[Link] = (),
) -> Decoded:
    """Pinned links are returned as they are, and guide their neighbours as certain beads do."""
    taken = [np.zeros(len(view.lengths)) for view in pair.views]
    for link in pinned:
        taken[0][list(link.source)] = taken[1][list(link.target)] = 1
    beads = screen_beads(pair, networks.screen)
    if len(pair.notes):
        beads = np.unique(np.concatenate([beads, pair.notes]), axis=0)
    beads = beads[within_bounds(beads, *structures)]
    beads = beads[per_bead(beads, taken[0]) + per_bead(beads[:, 2:], taken[1]) == 0]
    free = len(beads)
    beads = np.concatenate([beads, _guides(pinned)])
    prior = structure_prior(beads, *structures)
    prior[free:] = _CERTAIN

    lattice = Lattice.of(pair, beads)
    first = lattice.read(networks.first, prior)
    places = compare_calls(beads, np.mean(first, axis=0), structures, lattice.lengths[0])
    lattice = lattice.in_context(first, pair, reread)
    prior += places.prior + unrelated_prior(lattice.features[0])
    probabilities = np.mean(lattice.read(networks.second, prior, places.same), axis=0)
    related = 1.0
    if free == len(beads):
        whole = relatedness_features(pair, lattice.features[0], probabilities)
        doubt = _least_doubt(pair)
        related = networks.related.probabilities(whole).clip(doubt, 1 - doubt).item()
    # No link is surer than the pair, and no sentence more surely unmatched.
    probabilities *= related / max(probabilities.max(initial=0), related, 1e-9)
    links = [
        link
        for link in choose(beads[:free], probabilities[:free], *lattice.sizes(0))
        if not (taken[0][link.source[0]] if link.source else taken[1][link.target[0]])
    ]
    if related < 0.5:
        apart = (link._replace(score=1 - link.score) if link.matched else link for link in links)
        links = [part for link in apart for part in link.undone()]
    sure = max(related, 1 - related)
    links = open_gaps(links, pair.views, networks.inserted)
    links = close_gaps(links, pair.views, networks.distant, [side.parts for side in structures])
    links = [link._replace(score=min(_tempered(link.score), sure)) for link in links]
    return Decoded([*pinned, *links], related, pair.anchored)


def _least_doubt(pair: PairView) -> float:
    """A few sentences in an unreadable script have only their lengths, which fit by chance too."""
    if pair.unreadable and pair.bootstrap and pair.bootstrap.lexicon_fit < _TELLING_LEXICON:
        return _DOUBT_OF_ONE * _DOUBT_KEPT ** (min(len(view.lengths) for view in pair.views) - 1)
    return 0


def _tempered(probability: float) -> float:
    right, wrong = (max(p, 0) ** (1 / _TEMPERATURE) for p in (probability, 1 - probability))
    return right / (right + wrong)


def _guides(pinned: Sequence[Link]) -> Array:
    """A bead for each matched link; of one with holes, its first sentences."""

    def span(indices: tuple[int, ...]) -> tuple[int, int]:
        whole = indices[-1] - indices[0] + 1 == len(indices)
        return indices[0], indices[-1 if whole else 0] + 1

    beads = [(*span(link.source), *span(link.target)) for link in pinned if link.matched]
    return np.array(beads, np.int64).reshape(-1, 4)
