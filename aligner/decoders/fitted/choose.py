"""From the probabilities of overlapping beads to links that hold every sentence once."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead, per_sentence

# The choice has the greatest expected strict F1. There a link is worth its probability less half of
# the F1, and an unmatched sentence, which counts for precision alone, half of its probability less
# the same.
_HALF_F1 = 0.47
_UNMATCHED_WORTH = 0.5
# A bead must beat its sentences' being unmatched, but that cannot make a hopeless one a link.
_LEAST_PROBABILITY = 0.15
_BEAM = 32


def choose(beads: Array, probabilities: Array, count: int, width: int) -> list[Link]:
    cut = (1 - per_sentence(beads, probabilities, count)).clip(0, 1)
    added = (1 - per_sentence(beads[:, 2:], probabilities, width)).clip(0, 1)
    gains, wanted = probabilities - _HALF_F1, np.zeros(len(beads), bool)
    for spans, unmatched in ((beads, cut), (beads[:, 2:], added)):
        gains -= per_bead(spans, _UNMATCHED_WORTH * unmatched - _HALF_F1)
        wanted |= per_bead(spans, unmatched < 0.5) > 0
    # F1 would gain from some links whose sentences all probably have no counterpart. Users do not.
    worthy = np.flatnonzero(wanted & (gains > 0) & (probabilities > _LEAST_PROBABILITY))
    worthy = worthy[np.argsort(beads[worthy, 0], kind="stable")]
    contested = _contested(beads[worthy], count, width)
    rivals = worthy[contested]
    best = rivals[list(_best_disjoint(beads[rivals].tolist(), gains[rivals].tolist()))]
    chosen = np.concatenate([worthy[~contested], best])
    links, scores = [], probabilities[chosen].clip(0, 1).tolist()
    for (first, end, left, right), score in zip(beads[chosen].tolist(), scores, strict=True):
        links.append(Link(tuple(range(first, end)), tuple(range(left, right)), score))
        cut[first:end] = added[left:right] = -1
    links += [Link((i,), (), score) for i, score in enumerate(cut.tolist()) if score >= 0]
    return links + [Link((), (j,), score) for j, score in enumerate(added.tolist()) if score >= 0]


def _contested(beads: Array, *sizes: int) -> Array:
    """Whether each shares a sentence with another."""
    ours, theirs = (
        per_bead(spans, per_sentence(spans, np.ones(len(beads)), size) > 1)
        for spans, size in zip((beads, beads[:, 2:]), sizes, strict=True)
    )
    return ours + theirs > 0


def _best_disjoint(beads: list[list[int]], gains: list[float]) -> Iterator[int]:
    """Beads come in source order. Choices that leave the same open to later beads are merged."""
    last_use = {j: number for number, bead in enumerate(beads) for j in range(*bead[2:])}
    # By the first free source sentence and the taken targets: the gain, and the beads, nested.
    states: dict[tuple[int, frozenset[int]], tuple[float, Any]] = {(0, frozenset()): (0, None)}
    for number, (first, end, left, right) in enumerate(beads):
        targets = frozenset(range(left, right))
        settled = {j for j in targets if last_use[j] == number}
        options = []
        for (free, taken), (gain, chosen) in states.items():
            options.append((gain, max(free, first), taken, chosen))
            if free <= first and taken.isdisjoint(targets):
                options.append((gain + gains[number], end, taken | targets, (number, chosen)))
        options.sort(key=lambda option: -option[0])
        states = {}
        for gain, free, taken, chosen in options[:_BEAM]:
            states.setdefault((free, taken - settled), (gain, chosen))
    _, chosen = max(states.values(), key=lambda state: state[0])
    while chosen:
        number, chosen = chosen
        yield number
