"""Say what the gold makes of a lattice's beads, and of the gaps that a link might have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligner.core.alignment import Link
from aligner.core.encodings import Array
from aligner.decoders.beads import per_bead
from aligner.decoders.fitted.gaps import distant_sentences, inner_sentences
from aligner.decoders.fitted.lattice import Lattice
from aligner.decoders.fitted.view import View


class LabelledLattice(NamedTuple):
    lattice: Lattice
    right: Array
    # Beads over sentences whose gold bead is unknown or not in the lattice: they may be right.
    open: Array


def label_beads(
    beads: Array, gold: Sequence[Link], lengths: Sequence[Array]
) -> tuple[Array, Array]:
    """The masks `right` and `open`. Of a link with a gap, its longest part is right."""
    # For each sentence that begins a gold bead, that bead.
    expected = np.full((len(lengths[0]), 4), -1)
    settled = [np.zeros(len(side)) for side in lengths]
    for link in gold:
        if link.matched:
            bead = [*_longest_run(link.source, lengths[0]), *_longest_run(link.target, lengths[1])]
            expected[bead[0]] = bead
        else:
            settled[0][list(link.source)] = settled[1][list(link.target)] = 1
    right = (expected[beads[:, 0]] == beads).all(axis=1)
    found = set(beads[right, 0].tolist())
    for link in gold:
        if not found.isdisjoint(link.source):
            settled[0][list(link.source)] = settled[1][list(link.target)] = 1
    return right, per_bead(beads, settled[0]) + per_bead(beads[:, 2:], settled[1]) == 0


def _longest_run(indices: tuple[int, ...], lengths: Array) -> tuple[int, int]:
    starts = [index for index in indices if index - 1 not in indices]
    ends = [index + 1 for index in indices if index + 1 not in indices]
    return max(zip(starts, ends, strict=True), key=lambda run: lengths[run[0] : run[1]].sum())


def label_inner(
    links: Sequence[Link], views: Sequence[View], gold: Sequence[Link]
) -> Iterator[tuple[Array, bool]]:
    """The features of each inner sentence, and whether the gold has its link's ends without it."""
    holders = _holders(gold)
    # The decoder seldom spans an insertion in the texts that it was trained on, so the gold does.
    links = [*links, *filter(None, map(_spanning, gold))]
    for (place, side, index), row in zip(*inner_sentences(links, views), strict=True):
        first, *_, last = (holders.get((side, i)) for i in links[place][:2][side])
        if first and first.matched and first is last and (side, index) in holders:
            yield row, holders[side, index] is not first


def label_distant(
    links: Sequence[Link], views: Sequence[View], gold: Sequence[Link]
) -> Iterator[tuple[Array, bool]]:
    """The features of each distant sentence, and whether its link is exactly right with it."""
    holders = _holders(gold)
    for (place, side, index), row in zip(*distant_sentences(links, views), strict=True):
        sides = [set(links[place].source), set(links[place].target)]
        sides[side].add(index)
        right = holders.get((side, index), Link((), ()))
        yield row, sides == [set(right.source), set(right.target)]


def _spanning(link: Link) -> Link | None:
    """The link with a small gap filled, if it has one."""
    source, target = (tuple(range(side[0], side[-1] + 1)) if side else () for side in link[:2])
    filled = len(source) + len(target) - len(link.source) - len(link.target)
    return Link(source, target) if 0 < filled <= 2 else None


def _holders(gold: Sequence[Link]) -> dict[tuple[int, int], Link]:
    return {(side, i): link for link in gold for side, own in enumerate(link[:2]) for i in own}
